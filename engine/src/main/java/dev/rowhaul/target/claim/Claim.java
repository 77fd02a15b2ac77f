package dev.rowhaul.target.claim;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.shape.FieldResolver;
import dev.rowhaul.target.shape.Schemas;
import java.util.ArrayList;
import java.util.List;

/** The session that holds the locks of tables that commit together. Closing it releases them. */
public final class Claim implements AutoCloseable {
    private final Connector connector;
    private final FieldResolver resolver;
    private final Schemas schemas;
    private final Session session;
    private final List<Claimed> tables = new ArrayList<>();
    private boolean mayResume;

    public Claim(Connector connector, FieldResolver resolver, Schemas schemas) {
        this.connector = connector;
        this.resolver = resolver;
        this.schemas = schemas;
        this.session = connector.session();
    }

    /** @throws Failure if another run holds the table, or if it is not this plan's to write */
    public Claimed add(TablePlan plan, Tally tally) {
        Locks.claim(session, plan.target(), plan.label(), tally.run());
        schemas.prepare(session, plan);
        Claimed table = new Claimed(connector, session, resolver, plan, tally, Claimed.Role.WRITER);
        tables.add(table);
        return table;
    }

    /**
     * Takes a lock on something other than a table.
     *
     * @param doing what its holder is doing, for a second run's message
     */
    public void hold(String name, String doing, Run run) {
        Locks.take(session, Locks.key("", name), doing, run);
    }

    /** The session that holds the locks. */
    public Session session() {
        return session;
    }

    /** Says that the run ends in a fault which may pass. */
    public void keepResumableLoads() {
        mayResume = true;
    }

    @Override
    public void close() {
        try {
            tables.forEach(table -> table.release(mayResume));
            session.execute("SELECT pg_advisory_unlock_all()");
        } catch (Failure e) {
            // Ending the session releases the locks too.
            session.discard();
        } finally {
            session.close();
        }
    }
}
