package dev.rowhaul.target.stage;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.merge.Match;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.shape.TargetTable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The columns that make a staged row a change, and the folding of such a log into one row per key. */
public final class Changes {
    /** True if the row is deleted, and then only its key counts. False by default. */
    public static final Column DELETE = control("_rowhaul_delete", Codec.BOOLEAN);

    /** The order of the changes. By default a change comes after all that have one. */
    public static final Column SEQUENCE = control("_rowhaul_sequence", Codec.BIGINT);

    /** One bit per column of the plan, set where the change does not say, so that the earlier value stays. */
    public static final Column ABSENT = control("_rowhaul_absent", Codec.BITS);

    private final Session session;
    private final TargetTable target;
    private final String stage;
    private final List<Field> key;
    private final List<Field> oldKey;

    public Changes(Stage stage) {
        this.session = stage.table().session();
        this.target = stage.table().target();
        this.stage = stage.sql();
        this.key = target.key();
        this.oldKey = target.fields(oldKey(target.plan()));
    }

    /** The key before an update that changed it; NULL otherwise. */
    public static List<Column> oldKey(TablePlan plan) {
        return copies(plan.key(), "_rowhaul_old_");
    }

    /** What a logged change holds, in order. */
    public static List<Column> form(TablePlan plan) {
        return Stream.of(plan.columns(), oldKey(plan), List.of(DELETE, SEQUENCE, ABSENT))
                .flatMap(List::stream)
                .toList();
    }

    /** Whether only the source can say what a changed row becomes, because that takes its SQL. */
    public static boolean isReread(TablePlan plan) {
        return plan.settings().get(Setting.WHERE).isPresent()
                || plan.key().stream().anyMatch(column -> column.source().expression() != null);
    }

    /** Drops what a stage holds from before its table was truncated. */
    public static void truncate(Stage stage, long sequence) {
        Session session = stage.table().session();
        stage.create(session);
        session.execute("DELETE FROM " + stage.sql() + " WHERE _rowhaul_sequence < " + sequence);
    }

    /** Further columns for values of these, which are cast as they are. */
    static List<Column> copies(List<Column> columns, String prefix) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> {
                    Column column = columns.get(i);
                    return new Column(prefix + i, column.source(), column.type(), column.override());
                })
                .toList();
    }

    static String defaultOf(Field field) {
        return field.column().equals(DELETE)
                ? " DEFAULT false"
                : field.column().equals(SEQUENCE) ? " DEFAULT " + Long.MAX_VALUE : "";
    }

    /** Leaves one whole row or one deletion per key: the last. Call it before the target changes. */
    public void fold() {
        if (key.isEmpty()) {
            cancelOut();
            return;
        }
        String keys = Sql.list(key, Field::quoted);
        if (session.holds("SELECT EXISTS (SELECT FROM " + stage + " s WHERE " + hasAbsent("s") + ")")) {
            fillAbsent();
        }
        // A row that moves leaves its old key. A deletion loses the tie if the key is in fact the same.
        session.execute("INSERT INTO " + stage + " (" + keys + ", _rowhaul_delete, _rowhaul_sequence) SELECT "
                + Sql.list(oldKey, Field::quoted) + ", true, _rowhaul_sequence FROM " + stage
                + " WHERE _rowhaul_old_0 IS NOT NULL; " + dropSuperseded(stage, keys, ", _rowhaul_delete"));
    }

    /** The statement that leaves the last row of each key. {@code ties} goes on with its ORDER BY. */
    static String dropSuperseded(String stage, String keys, String ties) {
        return "DELETE FROM " + stage
                + " WHERE ctid IN (SELECT ctid FROM (SELECT ctid, row_number() OVER (PARTITION BY " + keys
                + " ORDER BY _rowhaul_sequence DESC" + ties + ") AS place FROM " + stage + ") r WHERE place > 1)";
    }

    /** Without a key, an insert and a delete of the same values undo each other, in whichever order they came. */
    private void cancelOut() {
        session.execute("DELETE FROM " + stage + " WHERE ctid IN (SELECT ctid FROM (SELECT ctid,"
                + " row_number() OVER (PARTITION BY hash, _rowhaul_delete) AS place,"
                + " least(count(*) FILTER (WHERE _rowhaul_delete) OVER alike, count(*) FILTER (WHERE NOT _rowhaul_delete) OVER alike)"
                + " AS pairs FROM (SELECT ctid, _rowhaul_delete, " + Match.hash(target.fields(), "s")
                + " COLLATE \"C\" AS hash FROM "
                + stage + " s) s WINDOW alike AS (PARTITION BY hash)) r WHERE place <= pairs)");
    }

    /**
     * Walks back from each key's last change through the row's earlier ones, following it across keys, until every
     * column is known. What no change in the stage says comes from the target's row.
     */
    private void fillAbsent() {
        String keys = Sql.list(key, Field::quoted);
        String earlierKey = Sql.all(indexes(key), i -> key.get(i).of("e") + " = w._rowhaul_at_" + i);
        String walk = "SELECT s.ctid AS head, _rowhaul_sequence, _rowhaul_absent, " + keyBefore("s") + ", "
                + Sql.list(target.fields(), field -> field.of("s"))
                + " FROM (SELECT DISTINCT ON (" + keys + ") ctid, * FROM " + stage + " ORDER BY " + keys
                + ", _rowhaul_sequence DESC) s WHERE " + hasAbsent("s")
                + " UNION ALL SELECT w.head, e._rowhaul_sequence, (w._rowhaul_absent & e._rowhaul_absent)::varbit, "
                + keyBefore("e") + ", " + filled("e", true)
                + " FROM walk w, LATERAL (SELECT * FROM " + stage + " e WHERE " + earlierKey
                + " AND e._rowhaul_sequence < w._rowhaul_sequence ORDER BY e._rowhaul_sequence DESC LIMIT 1) e"
                + " WHERE " + hasAbsent("w");
        session.execute("CREATE INDEX ON " + stage + " (" + keys + ", _rowhaul_sequence);"
                + " WITH RECURSIVE walk AS (" + walk + ") UPDATE " + stage + " SET ("
                + Sql.list(target.fields(), Field::quoted) + ") = ROW(" + filled("e", false) + ")"
                + " FROM (SELECT DISTINCT ON (head) * FROM walk ORDER BY head, _rowhaul_sequence) w"
                + " LEFT JOIN " + target.sql() + " e ON " + earlierKey + " AND " + target.inSlice("e")
                + " WHERE " + stage + ".ctid = w.head");
    }

    /** Each column from the walk, or from {@code earlier} where the walk does not know it yet. */
    private String filled(String earlier, boolean typed) {
        return Sql.list(indexes(target.fields()), i -> {
            Field field = target.fields().get(i);
            String value = "CASE get_bit(w._rowhaul_absent, " + i + ") WHEN 1 THEN " + field.of(earlier) + " ELSE "
                    + field.of("w") + " END";
            return typed ? "CAST(" + value + " AS " + field.type() + ")" : value;
        });
    }

    private String keyBefore(String alias) {
        return Sql.list(
                indexes(key),
                i -> "coalesce(" + oldKey.get(i).of(alias) + ", " + key.get(i).of(alias) + ") AS _rowhaul_at_" + i);
    }

    private static String hasAbsent(String alias) {
        return "position(B'1' IN " + alias + "._rowhaul_absent) > 0";
    }

    private static List<Integer> indexes(List<?> items) {
        return IntStream.range(0, items.size()).boxed().toList();
    }

    private static Column control(String name, Codec codec) {
        return Column.of(SourceColumn.computed(name, codec, "NULL"));
    }
}
