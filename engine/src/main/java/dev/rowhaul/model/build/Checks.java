package dev.rowhaul.model.build;

import dev.rowhaul.connect.Session;
import dev.rowhaul.model.project.IncrementalSettings;
import dev.rowhaul.model.project.Model;
import dev.rowhaul.model.project.SnapshotSettings;
import dev.rowhaul.pg.Output;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Spelling;
import dev.rowhaul.target.shape.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** What a model's header assumes of its query's columns and rows. */
record Checks(Session session, Model model) {
    void columns(List<Output> outputs) {
        Map<String, Output> columns = new HashMap<>();
        for (Output column : outputs) {
            if (columns.put(column.name(), column) != null) {
                throw model.query()
                        .place()
                        .failure("the query has two columns called " + column.name() + ". Name one with AS.");
            }
        }
        if (columns.isEmpty()) {
            throw model.query().place().failure("the query gives no column. A model must be one SELECT.");
        }
        IncrementalSettings incremental = model.incremental();
        SnapshotSettings snapshot = model.snapshot();
        require(columns, model.materialized().hasHistory() ? model.key() : List.of());
        if (incremental != null) {
            require(columns, incremental.insertOnly());
            require(
                    columns,
                    incremental.cursor() == null
                            ? List.of()
                            : List.of(incremental.cursor().column()));
        }
        List<String> added = snapshot == null ? List.of() : List.of(snapshot.validFrom(), snapshot.validTo());
        require(
                columns,
                Stream.concat(model.comments().keySet().stream(), model.renamedColumns().keySet().stream())
                        .filter(name -> !name.isEmpty() && !added.contains(name))
                        .toList());
        if (snapshot != null) {
            require(columns, snapshot.checkColumns());
            require(columns, times(snapshot));
            outputs.forEach(column -> {
                if (added.contains(column.name())) {
                    throw model.place()
                            .failure("the snapshot adds a column " + column.name() + ", which the query has too."
                                    + " Rename that, or set `valid_from_column` and `valid_to_column`.");
                }
                if (times(snapshot).contains(column.name()) && column.category() != 'D') {
                    throw model.place()
                            .failure("the column " + column.name() + " dates versions, but is " + column.type()
                                    + ". Cast it to a date or a timestamp.");
                }
            });
        }
    }

    /** The columns that date a snapshot's versions. */
    static List<String> times(SnapshotSettings snapshot) {
        return Stream.of(snapshot.updatedAt(), snapshot.observedAt(), snapshot.firstFrom())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /** A row without a key matches none, and would be added again at every build. */
    void refuseNull(String table, List<String> columns) {
        refuse(
                "SELECT concat_ws(', ', "
                        + Sql.list(
                                columns,
                                name -> "CASE WHEN " + Sql.name(name) + " IS NULL THEN " + Sql.literal(name) + " END")
                        + ") FROM " + table + " WHERE num_nulls(" + Sql.names(columns) + ") > 0",
                "the query gives a row in which %s is NULL. Filter such rows out, or give them a value.");
    }

    /** Under a new key, a row that has none or shares it could never be updated or closed. */
    void keyOfHistory() {
        if (isPrimaryKey(model.key())) {
            return;
        }
        SnapshotSettings snapshot = model.snapshot();
        String current = snapshot == null ? "" : " WHERE " + Sql.name(snapshot.validTo()) + " IS NULL";
        String repeated = Plans.key(model).isEmpty() ? "" : " OR count(*) > 1";
        refuse(
                "SELECT " + shown(model.key()) + " FROM " + Sql.name(model.relation()) + current + " GROUP BY "
                        + Sql.names(model.key()) + " HAVING num_nulls(" + Sql.names(model.key()) + ") > 0" + repeated,
                "`unique_key` does not tell the rows so far apart, such as those with %s. Restore it, or mend those"
                        + " rows in " + model.relation() + ".");
    }

    private boolean isPrimaryKey(List<String> key) {
        return Set.copyOf(session.strings("""
                SELECT attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
                WHERE conrelid = to_regclass(?) AND contype = 'p'""", Sql.name(model.relation()))).equals(Set.copyOf(key));
    }

    void refuseRepeats(String table, List<String> key) {
        refuse(
                "SELECT " + shown(key) + " FROM " + table + " GROUP BY " + Sql.names(key) + " HAVING count(*) > 1",
                "the query gives several rows with the key %s. Make it give one, or correct `unique_key`.");
    }

    void refuseOutside(String table, String column, Window window) {
        refuse(
                "SELECT coalesce(" + Sql.name(column) + "::text, 'NULL') FROM " + table + " WHERE "
                        + window.covers(Sql.name(column)) + " IS NOT TRUE",
                "the query gives a row whose cursor, %s, lies outside the window, so that it would be added again at"
                        + " every build. Correct `cursor_inputs` or `cursor_grain`, or add a `unique_key`.");
    }

    /** Refuses a cursor value at which the table and the stage each have a row that the other lacks. */
    void refuseAltered(String stage, List<Field> compared, List<String> existing, IncrementalSettings.CursorType type) {
        String cursor = Sql.name(Objects.requireNonNull(model.cursor()).column());
        String old = Sql.list(
                compared, field -> (existing.contains(field.name()) ? field.of("t") : "NULL") + "::" + field.type());
        boolean time = type == IncrementalSettings.CursorType.TIMESTAMP;
        refuse(
                "WITH s (place, whole) AS (SELECT " + cursor + ", ROW(" + Sql.list(compared, Field::quoted)
                        + ")::text FROM " + stage + "),"
                        + " t (place, whole) AS (SELECT t." + cursor + ", ROW(" + old + ")::text FROM "
                        + Sql.name(model.relation())
                        + " t WHERE t." + cursor + " >= (SELECT min(place) FROM s))"
                        + " SELECT place::text FROM (TABLE t EXCEPT ALL TABLE s) lost"
                        + " WHERE place IN (SELECT place FROM (TABLE s EXCEPT ALL TABLE t) gained)",
                "the changed query gives other rows at the cursor value %s than the table has, and appending them could count"
                        + " those twice. To replace them, add `replay_on_change bounded-" + (time ? "1s" : "1")
                        + "`. To keep them, say where to append from with --start-cursor-" + (time ? "ts." : "int."));
    }

    private static String shown(List<String> key) {
        return "concat_ws(', ', "
                + Sql.list(
                        key,
                        name -> Sql.literal(name + "=") + " || coalesce(left(" + Sql.name(name)
                                + "::text, 100), 'NULL')")
                + ")";
    }

    private void refuse(String query, String message) {
        for (String found : Statements.at(model.place(), () -> session.strings(query + " LIMIT 1"))) {
            throw Failure.blocked(model.place() + ": " + message.replace("%s", found));
        }
    }

    private void require(Map<String, Output> columns, List<String> names) {
        for (String name : names) {
            if (!columns.containsKey(name)) {
                throw model.place()
                        .failure(
                                "the header names the column " + name + ", which the query does not give. Did you mean "
                                        + Spelling.nearest(name, columns.keySet()) + "?");
            }
        }
    }
}
