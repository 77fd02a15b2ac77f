package dev.rowhaul.model.build;

import dev.rowhaul.connect.Session;
import dev.rowhaul.model.plan.Readers;
import dev.rowhaul.model.project.Query;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.promote.Definitions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lets a model drop or retype a column that a view model reads, when that view is about to be built anew as well.
 * Neither could go first, so the view shows a copy of its rows until its own turn.
 */
public final class Freezer {
    private final Session session;
    private final Definitions definitions;
    private final Tally tally;
    private final Map<TableName, String> queries = new LinkedHashMap<>();

    Freezer(Session session, Tally tally) {
        this.session = session;
        this.definitions = new Definitions(session, tally.run());
        this.tally = tally;
    }

    /** In the transaction that drops a view, which may have been frozen under an earlier name. */
    public static void releaseUnused(Session session) {
        session.strings("""
                SELECT 'DROP TABLE ' || oid::regclass FROM pg_class c
                WHERE relnamespace = '_rowhaul'::regnamespace AND relkind = 'r' AND relname ^@ '_rowhaul_frozen_'
                  AND NOT EXISTS (SELECT FROM pg_depend WHERE (refclassid, refobjid, deptype) = (c.tableoid, c.oid, 'n'))
                """).forEach(session::execute);
    }

    /** In the transaction that replaces the view. */
    static void release(Session session, TableName view) {
        session.execute("DROP TABLE IF EXISTS " + copyOf(view));
    }

    /** @param expendable the views that are rebuilt later in this build, or have left the project */
    void freeze(TableName relation, List<String> columns, Set<TableName> expendable) {
        if (columns.isEmpty()) {
            return;
        }
        // Two models that one view reads may get here at once.
        synchronized (Freezer.class) {
            Readers.ofColumns(session, relation, columns).stream()
                    .filter(expendable::contains)
                    .forEach(this::freeze);
        }
    }

    /** After the model has failed. A view stays frozen if another model has changed under it meanwhile. */
    void thaw() {
        queries.forEach((view, query) -> {
            try {
                definitions.alter(() -> {
                    definitions.replaceView(view, query);
                    release(session, view);
                });
            } catch (Failure e) {
                tally.note(view + " shows a copy of its rows until it is built again");
            }
        });
    }

    private void freeze(TableName view) {
        String query = session.strings("SELECT rtrim(pg_get_viewdef(to_regclass(?)), ';')", Sql.name(view))
                .get(0);
        definitions.alter(() -> {
            release(session, view);
            session.execute("CREATE TABLE " + copyOf(view) + " AS TABLE " + Sql.name(view));
            definitions.replaceView(view, "TABLE " + copyOf(view));
        });
        queries.put(view, query);
        tally.note(
                "a column that " + view + " reads changes, so that view shows a copy of its rows until it is rebuilt");
    }

    private static String copyOf(TableName view) {
        return "_rowhaul._rowhaul_frozen_" + Query.hash(Sql.name(view));
    }
}
