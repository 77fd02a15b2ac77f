package dev.rowhaul.model.plan;

import dev.rowhaul.connect.Session;
import dev.rowhaul.model.project.Materialization;
import dev.rowhaul.model.project.Model;
import dev.rowhaul.model.project.ModelConfig;
import dev.rowhaul.model.project.Query;
import dev.rowhaul.table.TableName;
import java.sql.Array;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** A row of {@code _rowhaul.models}, where {@code state-1.sql} describes its fields. */
public record Built(
        TableName relation,
        String project,
        String target,
        String model,
        String identity,
        Materialization materialized,
        Definition definition,
        List<String> columns,
        Instant since,
        Instant at,
        boolean superseded) {

    /** What a model's rows were made by. */
    public record Definition(
            String outline, String written, String variables, String grain, List<String> renamedColumns) {
        /** That of a table which rowhaul did not build. */
        public static final Definition UNKNOWN = new Definition("", "", "", "", List.of());

        static Definition of(Model model, Function<String, String> identity) {
            return new Definition(
                    model.query().outline(identity),
                    written(model),
                    model.query().variablesHash(),
                    model.grain(),
                    List.copyOf(model.renamedColumns().keySet()));
        }

        static String written(Model model) {
            return Query.hash(model.query().outline(Function.identity()));
        }

        /** Whether it is the same query but for comments, layout, aliases and the names of the models that it reads. */
        boolean hasQueryOf(Definition other) {
            return written.equals(other.written)
                    || outline.equals(other.outline)
                    || (!outline.isEmpty()
                            && !other.outline.isEmpty()
                            && Fingerprint.of(outline).equals(Fingerprint.of(other.outline)));
        }
    }

    /** Every project's, the latest build first. */
    static List<Built> all(Session session) {
        return session.query(
                """
                SELECT schema_name, relation_name, project, target, model, identity, materialized, outline, written,
                  variables, grain, renamed_columns, columns, first_built_at, built_at, superseded
                FROM _rowhaul.models ORDER BY built_at DESC
                """,
                row -> new Built(
                        new TableName(row.getString(1), row.getString(2)),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5),
                        row.getString(6),
                        Materialization.valueOf(row.getString(7).toUpperCase(Locale.ROOT)),
                        new Definition(
                                row.getString(8),
                                row.getString(9),
                                row.getString(10),
                                row.getString(11),
                                list(row.getArray(12))),
                        list(row.getArray(13)),
                        row.getObject(14, OffsetDateTime.class).toInstant(),
                        row.getObject(15, OffsetDateTime.class).toInstant(),
                        row.getBoolean(16)));
    }

    /** In the transaction that commits the model's rows. */
    public static void record(
            Session session,
            ModelConfig config,
            Model model,
            String identity,
            Definition definition,
            List<String> columns) {
        session.execute(
                """
                INSERT INTO _rowhaul.models VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?::text[], ?::text[])
                ON CONFLICT (schema_name, relation_name) DO UPDATE SET (project, target, model, identity, materialized,
                  outline, written, variables, grain, columns, renamed_columns, built_at, superseded) = (excluded.project,
                  excluded.target, excluded.model, excluded.identity, excluded.materialized, excluded.outline,
                  excluded.written, excluded.variables, excluded.grain, excluded.columns, excluded.renamed_columns, now(), false)
                """,
                model.relation().schema(),
                model.relation().name(),
                config.schema(),
                config.target(),
                model.name(),
                identity,
                model.materialized().toString(),
                definition.outline(),
                definition.written(),
                definition.variables(),
                definition.grain(),
                columns.toArray(String[]::new),
                definition.renamedColumns().toArray(String[]::new));
    }

    /** In the transaction that hands its history or identity on. Another target's is only copied, and stays its own. */
    public void supersede(Session session, ModelConfig heir) {
        if (!isOfAnotherTarget(heir)) {
            session.execute(
                    "UPDATE _rowhaul.models SET superseded = true WHERE (schema_name, relation_name) = (?, ?)",
                    relation.schema(),
                    relation.name());
        }
    }

    /** A target that only gets another name, or only another schema, is still the same. */
    boolean isOfAnotherTarget(ModelConfig config) {
        return !project.equals(config.schema()) && !target.equals(config.target());
    }

    public static void forget(Session session, TableName relation) {
        session.execute(
                "DELETE FROM _rowhaul.models WHERE (schema_name, relation_name) = (?, ?)",
                relation.schema(),
                relation.name());
    }

    /** Whether it holds rows that no other table has. */
    public boolean hasOwnHistory() {
        return materialized.hasHistory() && !superseded;
    }

    private static List<String> list(Array array) throws SQLException {
        return List.of((String[]) array.getArray());
    }
}
