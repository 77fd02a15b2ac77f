package dev.rowhaul.target.promote;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.claim.Locks;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.stage.Rejection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The views on tables that are being swapped or retyped. A view follows a renamed table, so it is rebound to the new
 * one in place. Where a column's type changes it cannot be, and it is dropped and created again with all that hung on
 * it, as are the views above it. Everything happens in the caller's transaction.
 */
final class Views {
    /** The options of the view in {@code pg_class}, as CREATE VIEW takes them. */
    static final String OPTIONS = "coalesce(' WITH (' || array_to_string(reloptions, ', ') || ')', '')";

    private static final String FIND = """
            WITH RECURSIVE reads AS NOT MATERIALIZED (
              SELECT ev_class AS view, refobjid AS base, refobjsubid AS base_column
              FROM pg_depend JOIN pg_rewrite r ON (r.tableoid, r.oid) = (classid, objid)
              WHERE refclassid = 'pg_class'::regclass AND ev_type = '1' AND ev_class <> refobjid),
            found (view, recreate, path) AS (
              SELECT view, ?::boolean AND relkind = 'm' OR coalesce(base || '.' || attname = ANY (?::text[]), false), ARRAY[view]
              FROM reads JOIN pg_class ON oid = view LEFT JOIN pg_attribute ON (attrelid, attnum) = (base, base_column)
              WHERE base = ANY (?::text[]::oid[])
              UNION
              SELECT reads.view, true, path || reads.view FROM found JOIN reads ON base = found.view
              WHERE recreate AND reads.view <> ALL (path))
            SELECT c.oid, nspname, relname, relkind = 'm', relispopulated, bool_or(recreate), relowner::regrole::text,
              %s
            FROM found JOIN pg_class c ON c.oid = view JOIN pg_namespace n ON n.oid = relnamespace
            GROUP BY c.oid, nspname HAVING ?::boolean OR bool_or(recreate) ORDER BY max(cardinality(path)), c.oid
            """.formatted(OPTIONS);

    private record View(
            long oid,
            TableName name,
            boolean materialized,
            boolean populated,
            boolean recreate,
            String owner,
            String options) {
        String sql() {
            return (materialized ? "MATERIALIZED VIEW " : "VIEW ") + Sql.name(name);
        }
    }

    private record Captured(
            View view, String query, @Nullable Attachments attachments) {}

    private final Session session;
    private final List<View> views;
    private final List<Captured> captured = new ArrayList<>();

    /** @param swapping whether the tables are being replaced, rather than altered */
    Views(Session session, List<TargetTable> tables, boolean swapping) {
        this(
                session,
                tables.stream()
                        .flatMap(table -> table.relation().stream())
                        .map(Relation::oid)
                        .toList(),
                tables.stream()
                        .flatMap(table -> table.shape().retyped().stream()
                                .map(column -> table.relation().orElseThrow().oid() + "." + column.name()))
                        .toList(),
                swapping);
    }

    /** @param retyped columns whose types change, each as its relation's oid, a dot and its name */
    Views(Session session, List<Long> oids, List<String> retyped, boolean swapping) {
        this.session = session;
        this.views = oids.isEmpty() || (!swapping && retyped.isEmpty())
                ? List.of()
                : session.query(
                        FIND,
                        row -> new View(
                                row.getLong(1),
                                new TableName(row.getString(2), row.getString(3)),
                                row.getBoolean(4),
                                row.getBoolean(5),
                                row.getBoolean(6),
                                row.getString(7),
                                row.getString(8)),
                        swapping,
                        retyped.toArray(String[]::new),
                        oids.stream().map(String::valueOf).toArray(String[]::new),
                        swapping);
    }

    /**
     * Locks the views from the top down and before their tables, in the order that readers do. LOCK would take every
     * table under a view as well, so this changes each view's owner to what it is.
     */
    void lock() {
        for (int i = views.size() - 1; i >= 0; i--) {
            View view = views.get(i);
            surviving(view, () -> session.execute("ALTER " + view.sql() + " OWNER TO " + view.owner()));
        }
    }

    /** Notes each view's definition while its tables still have their names. */
    void capture() {
        for (View view : views) {
            String query = session.strings("SELECT rtrim(pg_get_viewdef(?::oid), ';')", view.oid())
                    .get(0);
            captured.add(new Captured(
                    view,
                    query,
                    view.recreate()
                            ? Attachments.capture(session, view.oid(), view.name(), List.of(), List.of())
                            : null));
        }
    }

    /** Drops those that cannot be rebound. */
    void drop() {
        for (int i = views.size() - 1; i >= 0; i--) {
            View view = views.get(i);
            if (view.recreate()) {
                surviving(view, () -> session.execute("DROP " + view.sql()));
            }
        }
    }

    void restore() {
        for (Captured one : captured) {
            View view = one.view();
            String definition = view.sql() + view.options() + " AS " + one.query();
            Attachments attachments = one.attachments();
            surviving(view, () -> {
                if (attachments == null) {
                    session.execute("CREATE OR REPLACE " + definition);
                    return;
                }
                session.execute("CREATE " + definition + (view.materialized() ? " WITH NO DATA" : ""));
                attachments.restore(session);
                if (view.materialized() && view.populated()) {
                    // Unlike CREATE, this writes frozen rows, which older snapshots see too.
                    session.execute("REFRESH " + view.sql());
                }
            });
        }
    }

    private void surviving(View view, Runnable step) {
        try {
            step.run();
        } catch (Failure e) {
            if (e.retryable() || Locks.isNotWon(e)) {
                throw e;
            }
            throw Failure.of(
                    Failure.Kind.BLOCKED,
                    "the view " + view.name() + " cannot survive the change to its table (" + Rejection.words(e)
                            + "). Change or drop the view, or keep the column as it was: a synced one with `types`.",
                    e);
        }
    }
}
