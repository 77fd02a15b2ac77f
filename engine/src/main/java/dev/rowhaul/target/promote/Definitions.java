package dev.rowhaul.target.promote;

import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.claim.Locks;
import dev.rowhaul.target.rename.Renames;
import dev.rowhaul.target.shape.Schemas;
import java.util.Map;

/** Changes to relations that move no rows. None makes readers queue for long. */
public final class Definitions {
    /** PostgreSQL's word for a view whose columns would go, move or change type, and for a table in a view's place. */
    private static final String NOT_REPLACEABLE = "42P16|42809";

    private final Session session;
    private final Run run;

    public Definitions(Session session, Run run) {
        this.session = session;
        this.run = run;
    }

    /**
     * Creates or replaces a view. Its options, its grants and the views above it stay.
     *
     * @param columns the query's, with their types
     * @param last runs at the end of the transaction
     */
    public void view(TableName name, String query, Map<String, String> columns, Runnable last) {
        try {
            alter(() -> {
                replaceView(name, query);
                last.run();
            });
        } catch (Failure e) {
            if (!Errors.sqlState(e).matches(NOT_REPLACEABLE)) {
                throw e;
            }
            Displacement old = new Displacement(session, name, columns, false);
            alter(() -> {
                old.stepAside();
                replaceView(name, query);
                old.handOver();
                last.run();
            });
        }
    }

    /** Within a transaction. Left to itself, CREATE OR REPLACE would reset options such as security_invoker. */
    public void replaceView(TableName name, String query) {
        String options = String.join(
                "",
                session.strings(
                        "SELECT " + Views.OPTIONS + " FROM pg_class WHERE oid = to_regclass(?) AND relkind = 'v'",
                        Sql.name(name)));
        session.execute("CREATE OR REPLACE VIEW " + Sql.name(name) + options + " AS " + query);
    }

    public void createSchema(String schema) {
        Schemas.checkName(schema);
        session.transact(() -> Schemas.create(session, schema));
    }

    /** @throws Failure if the column could not be renamed */
    public void renameColumn(TableName table, String from, String to) {
        if (!new Renames(session, run).column(table, from, to)) {
            throw Promote.locked();
        }
    }

    /** Runs a transaction that needs exclusive locks. */
    public void alter(Runnable statements) {
        if (!Locks.briefly(session, Promote.PATIENCE, Promote.LONGEST_WAIT, run, statements)) {
            throw Promote.locked();
        }
    }
}
