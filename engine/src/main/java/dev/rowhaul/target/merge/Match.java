package dev.rowhaul.target.merge;

import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.shape.Named;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.stage.Stage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that pairs a stage's rows, called {@code s}, with the target's, called {@code t}. Keyed rows pair by key.
 * Keyless rows pair by their whole value, the n-th twin on one side with the n-th on the other.
 */
public final class Match {
    private final TargetTable target;
    private final Stage stage;
    private final Scope scope;
    /** A table of one change per key, if the stage is that or has been narrowed to it. */
    private @Nullable String changes;

    Match(Stage stage, Scope scope) {
        this.target = stage.table().target();
        this.stage = stage;
        this.scope = scope;
        this.changes = stage.kind() == Stage.Kind.CHANGES ? stage.sql() : null;
    }

    /** Text such as {@code day=2024-01-31, line=7}. */
    public static String describe(List<? extends Named> fields, String alias) {
        return "array_to_string(ARRAY["
                + Sql.list(
                        fields,
                        field -> Sql.literal(field.name() + "=") + " || left(coalesce(" + field.of(alias)
                                + "::text, 'NULL'), 100)")
                + "]::text[], ', ')";
    }

    /** Compares bytes: equality would take 1.0 for 1.00, 0 for -0 or a day for 24 hours, and json has none. */
    public static String differ(List<? extends Named> fields) {
        return "record_image_ne(" + row(fields, "t") + ", " + row(fields, "s") + ")";
    }

    /** A row's hash. It is computed only here, from the values as text, so every path gives the same one. */
    public static String hash(List<? extends Named> fields, String alias) {
        return "encode(sha256(convert_to(" + row(fields, alias) + "::text, 'UTF8')), 'hex')";
    }

    /** The columns that can be written, and so be made equal. */
    List<Field> written() {
        return target.fields().stream()
                .filter(field -> target.relation()
                        .flatMap(relation -> relation.attribute(field.name()))
                        .filter(Relation.Attribute::generated)
                        .isEmpty())
                .toList();
    }

    String sameKey() {
        return Sql.all(target.key(), field -> field.of("t") + " = " + field.of("s")) + " AND " + target.inSlice("t");
    }

    /** The staged rows that should be in the target, as a table to call {@code s}. */
    String present() {
        return changes == null ? stage.sql() : "(SELECT * FROM " + changes + " WHERE NOT _rowhaul_delete)";
    }

    /**
     * Joins the staged rows to the target's that they speak for. {@code _rowhaul_here} is NULL on the side that lacks a
     * row.
     */
    String bothSides() {
        String here = "(SELECT *, true AS _rowhaul_here, " + (target.plan().hasKey() ? "xmin" : "NULL")
                + " AS _rowhaul_version FROM ";
        return target.plan().hasKey()
                ? here + stage.sql() + ") s FULL JOIN " + here + target.sql() + " t WHERE " + target.live("t") + " AND "
                        + scope.covers(stage) + ") t ON "
                        + Sql.all(target.key(), field -> field.of("t") + " = " + field.of("s"))
                : here + stagedTwins() + " s) s FULL JOIN " + here + targetTwins() + " t) t ON " + sameTwin();
    }

    /**
     * Boils a keyed stage down to its changes in one pass over both tables, so that the delete, the update and the
     * insert need not each make one.
     *
     * @param outdated a condition: the target row {@code t} must be rewritten from {@code s}
     */
    void narrow(String outdated) {
        String narrowed = "pg_temp." + stage.name() + "_changes";
        String columns = Sql.list(
                target.fields(),
                field -> (target.key().contains(field)
                                ? "coalesce(" + field.of("s") + ", " + field.of("t") + ")"
                                : field.of("s"))
                        + " AS " + field.quoted());
        stage.table()
                .session()
                .execute("CREATE TEMP TABLE " + narrowed + " ON COMMIT DROP AS SELECT " + columns
                        + ", s._rowhaul_here IS NULL AS _rowhaul_delete FROM " + bothSides()
                        + " WHERE s._rowhaul_here IS NULL OR t._rowhaul_here IS NULL OR " + outdated + "; ANALYZE "
                        + narrowed + " (_rowhaul_delete, " + Sql.list(target.key(), Field::quoted) + ")");
        changes = narrowed;
    }

    /** The rows of a keyless stage that the target lacks, as a table to call {@code s}. */
    String unmatchedTwins() {
        return "(SELECT * FROM " + stagedTwins() + " s WHERE NOT EXISTS (SELECT FROM " + targetTwins() + " t WHERE "
                + sameTwin() + "))";
    }

    /** A condition: the target row {@code t} is no longer in the source. */
    String gone() {
        if (stage.kind() == Stage.Kind.CHANGES
                && (scope == Scope.ALL || !target.plan().hasKey())) {
            return scope == Scope.ALL ? truncated() : deletedTwins();
        }
        if (changes != null) {
            return target.live("t") + " AND EXISTS (SELECT FROM " + changes + " s WHERE s._rowhaul_delete AND "
                    + sameKey() + ")";
        }
        if (!target.plan().hasKey()) {
            return "(t.tableoid, t.ctid) IN (SELECT _rowhaul_table, _rowhaul_row FROM " + targetTwins()
                    + " t WHERE NOT EXISTS (SELECT FROM " + stagedTwins() + " s WHERE " + sameTwin() + "))";
        }
        return target.live("t") + " AND " + scope.covers(stage) + " AND NOT EXISTS (SELECT FROM " + stage.sql()
                + " s WHERE " + Sql.all(target.key(), field -> field.of("t") + " = " + field.of("s")) + ")";
    }

    /** After a truncate, only the rows that came back stay. */
    private String truncated() {
        return target.live("t")
                + (target.plan().hasKey()
                        ? " AND NOT EXISTS (SELECT FROM " + present() + " s WHERE " + sameKey() + ")"
                        : "");
    }

    /** As many twins as were deleted. A cheap column spares most rows of the scan from being hashed. */
    private String deletedTwins() {
        String likely = target.fields().stream()
                .filter(field -> field.type().equals(field.column().type().wire()))
                .filter(field -> field.column().codec().isInteger()
                        || field.column().codec().isPointInTime())
                .findFirst()
                .map(field -> " AND (" + field.of("t") + " IS NULL OR " + field.of("t") + " IN (SELECT "
                        + field.quoted() + " FROM " + stage.sql() + " WHERE _rowhaul_delete))")
                .orElse("");
        return "(t.tableoid, t.ctid) IN (SELECT t._rowhaul_table, t._rowhaul_row FROM "
                + twins(stage.sql(), "t._rowhaul_delete", written()) + " s JOIN "
                + twins(target.sql(), target.live("t") + likely, written()) + " t ON " + sameTwin() + ")";
    }

    /** The FROM and WHERE with which an UPDATE of {@code t} pairs rows that are twins in these columns. */
    String pairedBy(List<Field> fields) {
        return "FROM " + twins(target.sql(), target.live("t"), fields) + " o JOIN " + twins(stage.sql(), "true", fields)
                + " s USING (_rowhaul_hash, _rowhaul_twin) WHERE t.tableoid = o._rowhaul_table AND t.ctid = o._rowhaul_row";
    }

    private String stagedTwins() {
        return twins(stage.sql(), "true", written());
    }

    private String targetTwins() {
        return twins(target.sql(), target.live("t") + " AND " + scope.covers(stage), written());
    }

    public static String sameTwin() {
        return "t._rowhaul_hash = s._rowhaul_hash AND t._rowhaul_twin = s._rowhaul_twin";
    }

    private String twins(String table, String condition, List<Field> fields) {
        return "(SELECT *, row_number() OVER (PARTITION BY _rowhaul_hash) AS _rowhaul_twin FROM (SELECT "
                + Sql.list(target.fields(), field -> field.of("t"))
                + ", t.tableoid AS _rowhaul_table, t.ctid AS _rowhaul_row, " + hash(fields, "t")
                + " COLLATE \"C\" AS _rowhaul_hash FROM " + table + " t WHERE " + condition + ") hashed)";
    }

    private static String row(List<? extends Named> fields, String alias) {
        return "ROW(" + Sql.list(fields, field -> field.compared(alias)) + ")";
    }
}
