package dev.rowhaul.target.merge;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.table.Key;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.shape.Named;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.stage.Changes;
import dev.rowhaul.target.stage.Notes;
import dev.rowhaul.target.stage.Stage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Asks what a merge would do, without doing it. */
public final class Comparison {
    private static final int SAMPLES = 100;
    private static final int KEYS_AT_ONCE = 1000;

    private record Found(Differences.Sample sample, long ofKind) {}

    private Comparison() {}

    /** How the table differs from a sealed stage of its rows. */
    public static Differences of(Stage stage, Scope scope) {
        return summary(stage.table().session(), differing(stage, scope), SAMPLES);
    }

    /**
     * The differences that every comparison on this session has found, with the same values on both sides. While a
     * table is being followed, a row that has just changed differs too, but not in the same way twice.
     *
     * @param first whether to forget the earlier comparisons
     */
    public static Differences lasting(Stage stage, boolean first) {
        Session session = stage.table().session();
        String found = "SELECT * FROM (" + differing(stage, Scope.ALL) + ") d";
        session.execute(
                "CREATE TABLE pg_temp.rowhaul_found AS " + found
                        + (first ? "" : " INTERSECT ALL TABLE pg_temp.rowhaul_lasting")
                        + "; DROP TABLE IF EXISTS pg_temp.rowhaul_lasting; ALTER TABLE pg_temp.rowhaul_found RENAME TO rowhaul_lasting");
        return summary(session, "TABLE pg_temp.rowhaul_lasting", SAMPLES);
    }

    private static String differing(Stage stage, Scope scope) {
        TargetTable target = stage.table().target();
        Match match = new Match(stage, scope);
        Notes notes = new Notes(stage.table());
        boolean keyed = target.plan().hasKey();
        String differing = "SELECT " + description(target.identity(), match.written()) + ", concat(t._rowhaul_version, "
                + Match.hash(match.written(), "s") + ") AS version FROM " + match.bothSides()
                + " WHERE t._rowhaul_here IS NULL OR (s._rowhaul_here IS NULL OR " + Match.differ(match.written()) + ")"
                + notes.andNotSetAside(stage);
        if (keyed && stage.table().tally().setAside() > 0) {
            differing +=
                    " UNION ALL SELECT 'missing', key, '{}', '' FROM (" + notes.keysSetAside(stage) + ") aside (key)";
        }
        if (Merge.mayRepeatKeys(target)) {
            differing += " UNION ALL SELECT 'extra', " + Match.describe(target.key(), "t") + ", '{}', '' FROM "
                    + target.sql() + " t WHERE " + Merge.duplicates(target);
        }
        return differing;
    }

    /** The {@code kind}, {@code key} and {@code columns} of a row that differs between {@code s} and {@code t}. */
    public static String description(List<? extends Named> identity, List<? extends Named> compared) {
        String columns = Sql.list(
                compared,
                column ->
                        "CASE WHEN " + Match.differ(List.of(column)) + " THEN " + Sql.literal(column.name()) + " END");
        return "CASE WHEN t._rowhaul_here IS NULL THEN 'missing' WHEN s._rowhaul_here IS NULL THEN 'extra'"
                + " ELSE 'changed' END AS kind, CASE WHEN s._rowhaul_here THEN " + Match.describe(identity, "s")
                + " ELSE " + Match.describe(identity, "t") + " END AS key,"
                + " CASE WHEN s._rowhaul_here AND t._rowhaul_here THEN array_remove(ARRAY[" + columns
                + "]::text[], NULL) ELSE '{}' END AS columns";
    }

    /** @param differing a query of {@link #description}s */
    public static Differences summary(Session session, String differing, int samples) {
        // Without the OFFSET, the sort would carry both sides' columns, and a tuple has room for only 1,664.
        List<Found> found = session.query(
                "SELECT kind, key, columns, total FROM (SELECT *, count(*) OVER (PARTITION BY kind) AS total,"
                        + " row_number() OVER (PARTITION BY kind ORDER BY length(key), key) AS place FROM ("
                        + differing + " OFFSET 0) d) d WHERE place <= " + Math.max(1, samples)
                        + " ORDER BY kind DESC, place",
                row -> new Found(
                        new Differences.Sample(row.getString(1), row.getString(2), List.of((String[])
                                row.getArray(3).getArray())),
                        row.getLong(4)));
        Map<String, Long> totals = new HashMap<>();
        found.forEach(one -> totals.put(one.sample().kind(), one.ofKind()));
        return new Differences(
                totals.getOrDefault("missing", 0L),
                totals.getOrDefault("extra", 0L),
                totals.getOrDefault("changed", 0L),
                samples == 0 ? List.of() : found.stream().map(Found::sample).toList());
    }

    /** Whether a stage of changes has two rows for one key. */
    public static boolean repeatsKey(Stage stage) {
        return !stage.isUnused()
                && stage.table()
                        .session()
                        .holds("SELECT EXISTS (SELECT FROM " + new Match(stage, Scope.NONE).present() + " s GROUP BY "
                                + Sql.list(stage.table().target().key(), Field::quoted) + " HAVING count(*) > 1)");
    }

    /** Hands over, a page at a time, the keys that a merge would take for deleted. The consumer may add to the stage. */
    public static void absentKeys(Stage stage, Scope scope, Consumer<List<Key>> page) {
        TargetTable target = stage.created().table().target();
        Session session = stage.table().session();
        String start = session.strings("SELECT pg_current_xact_id()::xid").get(0);
        long staged = stage.rows();
        pages(stage, keysAsText(target.key(), target.sql()) + " WHERE " + new Match(stage, scope).gone(), page);
        // Asked for 'kim', a source may answer with the 'KIM' that it has sent already.
        if (stage.rows() > staged) {
            session.execute("DELETE FROM " + stage.sql() + " s WHERE age(s.xmin) < age('" + start
                    + "'::xid) AND EXISTS (SELECT FROM " + stage.sql() + " e WHERE age(e.xmin) > age(s.xmin) AND "
                    + Sql.all(target.key(), field -> field.of("e") + " = " + field.of("s")) + ")");
        }
    }

    /** Likewise, every key that a stage of changes mentions. */
    public static void changedKeys(Stage stage, Consumer<List<Key>> page) {
        TargetTable target = stage.table().target();
        List<Field> oldKey = target.fields(Changes.oldKey(target.plan()));
        pages(
                stage,
                keysAsText(target.key(), stage.sql()) + " UNION " + keysAsText(oldKey, stage.sql())
                        + " WHERE _rowhaul_old_0 IS NOT NULL",
                page);
    }

    private static String keysAsText(List<Field> key, String table) {
        return "SELECT " + Sql.list(key, field -> field.of("t") + "::text") + " FROM " + table + " t";
    }

    private static void pages(Stage stage, String query, Consumer<List<Key>> page) {
        Session session = stage.table().session();
        int width = stage.table().plan().key().size();
        session.execute("DECLARE rowhaul_keys CURSOR WITH HOLD FOR " + query);
        try {
            List<Key> keys;
            do {
                keys = session.query("FETCH " + KEYS_AT_ONCE + " FROM rowhaul_keys", row -> {
                    List<String> values = new ArrayList<>();
                    for (int i = 1; i <= width; i++) {
                        values.add(row.getString(i));
                    }
                    return new Key(values);
                });
                if (!keys.isEmpty()) {
                    page.accept(keys);
                }
            } while (keys.size() == KEYS_AT_ONCE);
        } finally {
            if (!session.isDiscarded()) {
                session.execute("CLOSE rowhaul_keys");
            }
        }
    }
}
