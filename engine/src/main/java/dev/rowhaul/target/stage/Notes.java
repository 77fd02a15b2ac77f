package dev.rowhaul.target.stage;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Json;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.RowCursor;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.Substitution;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.merge.Match;
import dev.rowhaul.target.merge.Scope;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.shape.TargetTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what did not arrive as it was: the originals of substituted values, and rejected rows. They wait in
 * {@code _rowhaul.pending} and become visible with the rows that they belong to.
 */
public final class Notes {
    /** A keyless row is named by all its values, each cut to this length. */
    private static final int LONGEST_VALUE = 100;

    private final Claimed table;

    public Notes(Claimed table) {
        this.table = table;
    }

    /** Refuses the substitutions that are not allowed, and counts and stores the others. */
    void substitutions(Session session, List<Field> form, RowBuffer rows) {
        List<String> keys = new ArrayList<>();
        List<String> columns = new ArrayList<>();
        List<String> kinds = new ArrayList<>();
        List<byte[]> originals = new ArrayList<>();
        for (Substitution made : rows.substitutions()) {
            Field field = form.get(made.column());
            boolean nullsKey = made.kind().givesNull() && table.plan().key().contains(field.column());
            boolean refused = nullsKey || table.plan().settings().is(Setting.STRICT);
            if (refused || made.kind().keepsOriginal()) {
                RowCursor row = rows.cursorAt(made.rowOffset());
                row.next();
                Map<String, @Nullable String> key = key(form, row);
                if (refused) {
                    throw Failure.source("the row " + describe(key) + " has a value in " + field.name()
                            + " that PostgreSQL cannot hold (" + made.kind() + "), and "
                            + (nullsKey
                                    ? "a key cannot be NULL. Mend the row, or choose another `key`."
                                    : "`strict` is on. Mend the row, or turn `strict` off."));
                }
                keys.add(Json.text(key));
                columns.add(field.name());
                kinds.add(made.kind().toString());
                originals.add(made.original());
            }
            table.tally().substituted(field.name());
        }
        if (!keys.isEmpty()) {
            session.execute(
                    "INSERT INTO _rowhaul.pending (slice_id, key, column_name, cause, original)"
                            + " SELECT ?, " + respelled(form)
                            + ", c, k, o FROM unnest(?::text[]::jsonb[], ?::text[], ?::text[], ?::bytea[]) u (key, c, k, o)",
                    table.slice(),
                    keys.toArray(String[]::new),
                    columns.toArray(String[]::new),
                    kinds.toArray(String[]::new),
                    originals.toArray(byte[][]::new));
        }
    }

    /** Fails the table, or sets the row aside, as {@code on_reject} says. */
    void reject(Session session, List<Field> form, RowCursor row, @Nullable String column, Failure cause) {
        Map<String, @Nullable String> key = key(form, row);
        if (!setsAside() && holdsKey(form) && key.containsValue(null)) {
            throw Failure.source("the row " + describe(values(form, form, row, LONGEST_VALUE))
                    + " has NULL in its key. Mend the row, leave it out with `where`, or choose another `key`.");
        }
        if (!setsAside()) {
            throw Rejection.ofRow(describe(key), column, cause);
        }
        session.execute(
                "INSERT INTO _rowhaul.pending (slice_id, key, column_name, cause, row_data)" + " SELECT ?, "
                        + respelled(form) + ", ?, ?, ?::jsonb FROM (SELECT ?::jsonb) u (key)",
                table.slice(),
                column,
                Rejection.words(cause),
                Json.text(values(form, form, row, Integer.MAX_VALUE)),
                Json.text(key));
        table.tally().setAside(1);
    }

    public boolean setsAside() {
        return table.plan().settings().get(Setting.ON_REJECT, Setting.OnReject.FAIL) == Setting.OnReject.SET_ASIDE;
    }

    /** Stores the staged rows that {@code from} calls {@code s} as rejected, and returns their number. */
    public long setAside(Session session, String from, List<Field> fields, @Nullable String column, String cause) {
        return session.execute("INSERT INTO _rowhaul.pending (slice_id, key, column_name, cause, row_data) SELECT "
                + table.slice() + ", " + keyOf("s") + ", " + Sql.literal(column) + ", " + Sql.literal(cause) + ", "
                + object(fields, field -> field.of("s")) + " FROM " + from);
    }

    /** Narrows a condition on the target row {@code t}: its source row was not set aside, and so is not gone either. */
    public String andNotSetAside(Stage stage) {
        return table.plan().hasKey() && table.tally().setAside() > 0
                ? " AND NOT EXISTS (SELECT " + setAside(stage) + " AND p.key = " + keyOf("t") + ")"
                : "";
    }

    /** A query: the key of each row that was set aside and has none in the stage, as {@link Match#describe} spells it. */
    public String keysSetAside(Stage stage) {
        List<String> parts = table.target().key().stream()
                .map(field -> Sql.literal(field.name() + "=") + " || coalesce(p.key ->> " + Sql.literal(field.name())
                        + ", 'NULL')")
                .toList();
        return "SELECT concat_ws(', ', " + String.join(", ", parts) + ") " + setAside(stage);
    }

    /** Replaces the notes of the rows that a delivery has brought up to date or deleted. */
    public void publish(Session session, Delivery delivery) {
        TablePlan plan = table.plan();
        Stage stage = delivery.stage();
        String mine = " WHERE slice_id = " + table.slice();
        String pending = "_rowhaul.pending" + mine + " AND id <= " + stage.lastNote();
        String staged = " AND key IN (SELECT " + keyOf("s") + " FROM " + stage.sql() + " s)";
        String rowsOfTarget = "SELECT FROM " + table.target().sql() + " t WHERE "
                + table.target().inSlice("t") + " AND " + keyOf("t") + " = substitutions.key";
        if (stage.kind() == Stage.Kind.KEYS) {
            // No row was read, so what is known of the rows that remain still holds.
            session.execute("DELETE FROM " + pending);
        }
        String outdated = mine
                + (delivery.isWhole() ? "" : stage.kind() != Stage.Kind.KEYS && plan.hasKey() ? staged : " AND false");
        // A flagged row keeps its substitutes, and so needs its originals. Without a key, no row is ever replaced.
        String flagged = !plan.isTracked() || (!plan.hasKey() && !table.target().flagsDeletes())
                ? ""
                : plan.hasKey()
                        ? " AND NOT EXISTS (" + rowsOfTarget + " AND " + TargetTable.flagged("t") + ")"
                        : " AND false";
        if (plan.hasKey() && !delivery.isWhole() && delivery.scope() != Scope.NONE) {
            session.execute("DELETE FROM _rowhaul.substitutions" + mine + " AND NOT EXISTS (" + rowsOfTarget + ")");
        }
        String name = Sql.literal(plan.target().toString());
        session.execute(String.join(
                ";",
                "DELETE FROM _rowhaul.substitutions" + outdated + flagged,
                "DELETE FROM _rowhaul.rejects" + outdated,
                "DELETE FROM _rowhaul.substitutions" + mine + " AND key IN (SELECT key FROM " + pending + ")",
                "DELETE FROM _rowhaul.rejects" + mine + " AND key IN (SELECT key FROM " + pending + ")",
                "INSERT INTO _rowhaul.substitutions (slice_id, table_name, key, column_name, kind, original)"
                        + " SELECT slice_id, " + name + ", key, column_name, cause, original FROM " + pending
                        + " AND original IS NOT NULL ORDER BY id",
                "INSERT INTO _rowhaul.rejects (slice_id, table_name, key, column_name, error, row_data)"
                        + " SELECT slice_id, " + name + ", key, column_name, cause, row_data FROM " + pending
                        + " AND row_data IS NOT NULL ORDER BY id",
                "DELETE FROM " + pending));
    }

    long lastPending(Session session) {
        return session.number("SELECT coalesce(max(id), 0) FROM _rowhaul.pending WHERE slice_id = ?", table.slice());
    }

    /** Drops the notes up to {@code last} on rows that a stage has read again. */
    void forgetPending(Session session, String stage, long last) {
        session.execute("DELETE FROM _rowhaul.pending WHERE slice_id = " + table.slice() + " AND id <= " + last
                + " AND key IN (SELECT " + keyOf("s") + " FROM " + stage + " s)");
    }

    /** Whether {@link #publish} has anything to do. */
    public boolean exist(Session session) {
        return session.holds("""
                SELECT EXISTS (SELECT FROM _rowhaul.pending WHERE slice_id = me)
                  OR EXISTS (SELECT FROM _rowhaul.substitutions WHERE slice_id = me)
                  OR EXISTS (SELECT FROM _rowhaul.rejects WHERE slice_id = me)
                FROM (SELECT ?::integer) one (me)
                """, table.slice());
    }

    /** The FROM and WHERE of the rows that this run set aside, called {@code p}, but for later rows of a staged key. */
    private String setAside(Stage stage) {
        return "FROM _rowhaul.pending p WHERE p.slice_id = " + table.slice()
                + " AND p.row_data IS NOT NULL AND NOT EXISTS (SELECT FROM " + stage.sql() + " s WHERE "
                + keyOf("s") + " = p.key)";
    }

    private String keyOf(String alias) {
        return object(table.target().identity(), field -> field.of(alias));
    }

    /** The key {@code u.key} as {@link #keyOf} spells it, which for floats and padded text is not the canonical way. */
    private String respelled(List<Field> form) {
        return !holdsKey(form)
                ? "u.key"
                : object(
                        table.target().key(),
                        field -> "CAST(u.key ->> " + Sql.literal(field.name()) + " AS "
                                + field.column().type().wire() + ")");
    }

    private static String object(List<Field> fields, Function<Field, String> value) {
        return "jsonb_object(ARRAY[" + Sql.list(fields, field -> Sql.literal(field.name())) + "], ARRAY["
                + Sql.list(fields, field -> value.apply(field) + "::text") + "])";
    }

    private Map<String, @Nullable String> key(List<Field> form, RowCursor row) {
        return holdsKey(form)
                ? values(table.target().key(), form, row, Integer.MAX_VALUE)
                : values(form, form, row, LONGEST_VALUE);
    }

    private boolean holdsKey(List<Field> form) {
        return table.plan().hasKey() && form.containsAll(table.target().key());
    }

    private static Map<String, @Nullable String> values(
            List<Field> wanted, List<Field> form, RowCursor row, int longest) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (Field field : wanted) {
            String text = row.text(form.indexOf(field), field.column().codec());
            values.put(field.name(), text == null ? null : cut(text, longest));
        }
        return values;
    }

    private static String cut(String text, int longest) {
        return text.length() <= longest || text.codePointCount(0, text.length()) <= longest
                ? text
                : text.substring(0, text.offsetByCodePoints(0, longest));
    }

    private static String describe(Map<String, @Nullable String> key) {
        return key.entrySet().stream()
                .map(entry -> entry.getKey() + "="
                        + (entry.getValue() == null ? "NULL" : cut(entry.getValue(), LONGEST_VALUE)))
                .collect(Collectors.joining(", "));
    }
}
