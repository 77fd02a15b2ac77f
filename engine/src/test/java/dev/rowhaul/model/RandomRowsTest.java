package dev.rowhaul.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Models on random rows, against histories that are worked out here one row at a time. */
class RandomRowsTest extends OnAProject {
    private static final int KEYS = 30;
    private static final int DAYS = Integer.getInteger("rounds", 12);

    private final Random random = new Random(Long.getLong("seed", 1));

    @Test
    void snapshotsOfPicturesAndOfTheCurrentState() {
        String check = "materialized snapshot, unique_key id, snapshot_strategy check, check_columns [kwh],"
                + " invalidate_hard_deletes true";
        model("pictures", check + ", observed_at at", READINGS);
        model("latest", check, READINGS + " WHERE at = (SELECT max(at) FROM raw.readings)");
        db.execute("TRUNCATE raw.readings");
        Versions ofPictures = new Versions();
        Versions ofBuilds = new Versions();
        for (int day = 1; day <= DAYS; day++) {
            Map<Integer, String> picture = new TreeMap<>();
            random.ints(KEYS, 0, KEYS).boxed().toList().forEach(id -> picture.put(id, value()));
            insert(picture, day);
            ofPictures.see(picture, day);
            if (day == DAYS || random.nextInt(3) > 0) {
                built();
                ofBuilds.see(picture, day);
                db.execute("DELETE FROM raw.readings WHERE at < " + date(day - random.nextInt(4)));
            }
        }

        assertThat(db.rows("SELECT format('%s %s %s-%s', id, kwh, valid_from::date - date '2024-01-01',"
                        + " valid_to::date - date '2024-01-01') FROM marts.pictures"))
                .containsExactlyInAnyOrderElementsOf(ofPictures.all());
        // A build's time stands for the day of the rows that it added.
        assertThat(
                        db.rows(
                                "SELECT format('%s %s %s-%s', id, kwh, at::date - date '2024-01-01', (SELECT min(at)::date"
                                        + " - date '2024-01-01' FROM marts.latest n WHERE n.valid_from = v.valid_to)) FROM marts.latest v"))
                .containsExactlyInAnyOrderElementsOf(ofBuilds.all());
    }

    @Test
    void windowsTakeEveryRowOnceThoughRowsComeLateAndOldOnesGo() {
        String window = "materialized incremental, cursor at, lookback 2d, incremental_strategy ";
        model("appended", window + "append", READINGS);
        model("merged", window + "merge, unique_key id", READINGS);
        model("replaced", window + "delete_insert, cursor_grain day", READINGS);
        db.execute("TRUNCATE raw.readings");
        List<String> expected = new ArrayList<>();
        for (int day = 1; day <= DAYS; day++) {
            for (int late = 0; late < 3; late++) {
                Map<Integer, String> rows = new TreeMap<>();
                for (int left = random.nextInt(4); left > 0; left--) {
                    String value = value();
                    rows.put(expected.size(), value);
                    expected.add(expected.size() + " " + value);
                }
                insert(rows, day - late);
            }
            built();
            db.execute("DELETE FROM raw.readings WHERE at < (SELECT max(at) FROM raw.readings) - interval '2 days'");
        }

        for (String model : List.of("appended", "merged", "replaced")) {
            assertThat(db.rows("SELECT format('%s %s', id, kwh) FROM marts." + model + " ORDER BY id"))
                    .isEqualTo(expected);
        }
    }

    /** Empty for NULL. */
    private String value() {
        return List.of("", "1.0", "2.0").get(random.nextInt(3));
    }

    private void insert(Map<Integer, String> rows, int day) {
        rows.forEach((id, value) -> db.execute("INSERT INTO raw.readings VALUES (" + id + ", " + date(day) + ", "
                + (value.isEmpty() ? "NULL" : value) + ")"));
    }

    private static String date(int day) {
        return "date '2024-01-01' + " + day;
    }

    private static final class Versions {
        private final Map<Integer, String> values = new HashMap<>();
        private final Map<Integer, String> open = new HashMap<>();
        private final List<String> closed = new ArrayList<>();

        void see(Map<Integer, String> picture, int day) {
            for (int id = 0; id < KEYS; id++) {
                if (open.containsKey(id) && !values.get(id).equals(picture.get(id))) {
                    closed.add(open.remove(id) + day);
                }
                if (picture.containsKey(id) && !open.containsKey(id)) {
                    values.put(id, picture.get(id));
                    open.put(id, id + " " + picture.get(id) + " " + day + "-");
                }
            }
        }

        List<String> all() {
            List<String> all = new ArrayList<>(closed);
            all.addAll(open.values());
            return all;
        }
    }
}
