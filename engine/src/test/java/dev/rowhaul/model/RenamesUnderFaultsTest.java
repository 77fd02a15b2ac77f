package dev.rowhaul.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.run.Failure;
import dev.rowhaul.testing.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A view, an incremental model on it and a snapshot on that, whose source holds only the newest row. */
class RenamesUnderFaultsTest extends OnAProject {
    private final List<String> names = new ArrayList<>(List.of("v0", "i0", "s0"));
    private final List<String> declared = new ArrayList<>(List.of("", "", ""));
    private int newest = 2;

    /** Stops the build after ever more bytes have passed, so that it dies between any two steps that commit. */
    @Test
    void aBuildThatDiesAtAnyStepConvergesOnAPlainRerun() {
        writeModels();
        built();
        int deaths = 0;
        for (int round = 1; ; round++) {
            purge(++newest);
            for (int model = 0; model < names.size(); model++) {
                renameTo(model, round % 2);
            }
            writeModels();
            if (!dies(round * 2500L)) {
                break;
            }
            deaths++;
            built();
            assertWhole();
        }
        assertThat(deaths).isGreaterThan(20);
        assertWhole();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void randomRenamesAndBuildsLoseNoRow(long seed) {
        Random random = new Random(seed + Long.getLong("seed", 0));
        writeModels();
        built();
        for (int round = 0; round < Integer.getInteger("rounds", 12); round++) {
            List<String> before = List.copyOf(names);
            for (int edits = random.nextInt(4); edits > 0; edits--) {
                renameTo(random.nextInt(3), random.nextInt(3));
            }
            for (int model = 0; model < names.size(); model++) {
                // A line may be added, left behind from an earlier rename, or removed.
                if (!names.get(model).equals(before.get(model)) && random.nextInt(3) == 0) {
                    declared.set(model, before.get(model));
                } else if (declared.get(model).equals(names.get(model)) || random.nextInt(4) == 0) {
                    declared.set(model, "");
                }
            }
            writeModels();
            purge(++newest);
            switch (random.nextInt(4)) {
                case 0 -> built(only("+" + names.get(random.nextInt(2))));
                case 1 -> dies(random.nextInt(100_000));
                default -> {}
            }
            assertThat(codes(built().plan())).allMatch(code -> code.startsWith("M101"));
            assertWhole();
        }
    }

    private void renameTo(int model, int number) {
        String name = names.get(model).charAt(0) + String.valueOf(number);
        rename(names.get(model), name);
        names.set(model, name);
    }

    private void writeModels() {
        model(names.get(0), header(0, "materialized view"), READINGS);
        model(
                names.get(1),
                header(1, "materialized incremental, cursor at, replay_on_change full"),
                "SELECT * FROM __ref(\"" + names.get(0) + "\")");
        model(
                names.get(2),
                header(2, "materialized snapshot, unique_key one, snapshot_strategy check, check_columns [id]"),
                "SELECT 1 AS one, max(id) AS id FROM __ref(\"" + names.get(1) + "\")");
    }

    private String header(int model, String settings) {
        return settings + (declared.get(model).isEmpty() ? "" : ", migrate_from " + declared.get(model));
    }

    /** The link is cut for good, so that, as after a kill, nothing can be cleared up. */
    private boolean dies(long bytes) {
        try (Proxy proxy = Proxy.to(db.ownerUrl())) {
            url = proxy.url();
            proxy.goAwayAfter(bytes);
            return !errors(build()).isEmpty();
        } catch (Failure e) {
            return true;
        } finally {
            url = db.ownerUrl();
        }
    }

    private void assertWhole() {
        assertThat(ids(names.get(1))).isEqualTo(upTo(1));
        assertThat(ids(names.get(2))).isEqualTo(upTo(2));
        assertThat(relations()).noneMatch(name -> name.contains("migration_stage"));
    }

    private String upTo(int first) {
        return IntStream.rangeClosed(first, newest).mapToObj(String::valueOf).collect(Collectors.joining(","));
    }
}
