package dev.rowhaul.target.claim;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.Origin;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.remote.Submission;
import dev.rowhaul.target.shape.Casts;
import dev.rowhaul.target.shape.FieldResolver;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.state.Checkpoint;
import dev.rowhaul.target.state.Made;
import dev.rowhaul.target.state.StoredState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table that this run has locked, with the epoch that lets it commit. */
public final class Claimed {
    public enum Role {
        WRITER,
        /** Goes on from commit to commit, and keeps the table's place in the log. */
        FOLLOWER,
        /** Holds no lock, and may only stage and compare. */
        GUEST
    }

    /**
     * Another process's claim, under which this one stages rows without holding the lock.
     *
     * @param fence a further check in each of its transactions
     */
    public record Share(long slice, long epoch, Consumer<Session> fence) {}

    private record Row(
            long table,
            long slice,
            long epoch,
            boolean wasBusy,
            @Nullable String stagedPlan) {}

    private final Connector connector;
    private final Session home;
    private final Role role;
    private final @Nullable Share share;
    private final FieldResolver resolver;
    private final Tally tally;
    private final long tableId;
    private final long slice;
    private final long epoch;
    private volatile Session session;
    private TargetTable target;
    private String storage;
    /** What an earlier run's unfinished load was loading, until this run resumes or drops it. */
    private @Nullable String interrupted;

    private boolean finished;

    /** The session must hold the table's lock. */
    public Claimed(
            Connector connector, Session session, FieldResolver resolver, TablePlan plan, Tally tally, Role role) {
        this(connector, session, resolver, plan, tally, role, null);
    }

    public Claimed(
            Connector connector,
            Session session,
            FieldResolver resolver,
            TablePlan plan,
            Tally tally,
            Role role,
            @Nullable Share share) {
        this.share = share;
        this.connector = connector;
        this.home = session;
        this.role = role;
        this.session = session;
        this.resolver = resolver;
        this.tally = tally;
        this.target = new TargetTable(session, plan, StoredState.read(session, plan.target()), resolver);
        this.storage = target.relation().map(Relation::storage).orElse("");
        Row row = share != null
                ? new Row(0, share.slice(), share.epoch(), false, null)
                : role == Role.GUEST ? guestRow() : raiseEpoch(plan);

        this.tableId = row.table();
        this.slice = row.slice();
        this.epoch = row.epoch();
        this.interrupted = row.stagedPlan();
        if (row.wasBusy() && interrupted == null) {
            Leftovers.clear(session, slice);
        }
    }

    public TargetTable target() {
        return target;
    }

    public TablePlan plan() {
        return target.plan();
    }

    public Tally tally() {
        return tally;
    }

    /** The session that holds the lock. One thread uses it at a time. */
    public Session session() {
        return session;
    }

    /** A further session, which the caller closes. */
    public Session anotherSession() {
        return connector.session();
    }

    /** Moves the table's work to a session of its own, so that it can be staged while its follower goes on. */
    public void lend() {
        session = connector.session();
    }

    /** From any thread: stops the work of a table that is lent. */
    public void abort() {
        Session now = session;
        if (now != home) {
            now.discard();
        }
    }

    public void takeBack() {
        if (isLent()) {
            session.close();
            session = home;
        }
    }

    public boolean isLent() {
        return session != home;
    }

    /** Whether other labels may write the table between this one's commits. */
    public boolean sharesTable() {
        return role == Role.FOLLOWER && plan().label() != null;
    }

    /** Throws away what has been staged, to start again another way. */
    public void discardStaged() {
        if (interrupted == null) {
            Leftovers.clear(session, slice);
        }
        tally.startOver();
    }

    public boolean hasInterrupted() {
        return interrupted != null;
    }

    /** Call before staging anything other than the rest of an interrupted load. */
    public void dropInterrupted() {
        if (takeInterrupted() != null) {
            Leftovers.clear(session, slice);
        }
    }

    public @Nullable String takeInterrupted() {
        String taken = interrupted;
        interrupted = null;
        return taken;
    }

    public long epoch() {
        return epoch;
    }

    public long slice() {
        return slice;
    }

    public Casts casts() {
        return resolver.casts();
    }

    /** Looks again, after a commit of its own or of another label. */
    public void reinspect() {
        target = new TargetTable(session, plan(), StoredState.read(session, plan().target()), resolver);
        storage = target.relation().map(Relation::storage).orElse("");
    }

    /** The {@link Relation#storage} that the table has unless somebody else has truncated it. */
    public String storage() {
        return storage;
    }

    /** Notes that the table's storage has changed by rowhaul's own doing, unless somebody else had changed it before. */
    public void acceptStorage() {
        String now = Relation.storage(session, plan().target());
        session.execute("UPDATE _rowhaul.tables SET storage = ? WHERE id = ? AND storage = ?", now, tableId, storage);
        storage = now;
    }

    /** Call in every transaction that commits rows: it fails if a later run has taken the table, and else holds it off. */
    public void fence(Session writer) {
        if (role != Role.GUEST
                && writer.strings("SELECT id FROM _rowhaul.slices WHERE id = ? AND epoch = ? FOR SHARE", slice, epoch)
                        .isEmpty()) {
            throw overtaken();
        }
        if (share != null) {
            share.fence().accept(writer);
        }
    }

    /**
     * Stores the new checkpoint, in the transaction that commits its rows.
     *
     * @param changed whether what reads the table would now see a difference
     */
    public void record(Checkpoint checkpoint, Made made, boolean changed) {
        TablePlan plan = plan();
        Origin origin = plan.origin();
        if (target.isReplaced() && plan.label() != null) {
            session.execute("UPDATE _rowhaul.slices SET plan = NULL WHERE table_id = ?", tableId);
        }
        if (target.isGainingLabel()) {
            session.execute("UPDATE _rowhaul.slices SET address = NULL WHERE table_id = ? AND label = ''", tableId);
        }
        List<Map.Entry<String, String>> entries = new ArrayList<>(made.entries().entrySet());
        long stored = session.execute(
                "WITH one AS (UPDATE _rowhaul.tables SET superseded = false, relation = c.oid, storage = "
                        + Relation.STORAGE + """
                , adopted = ?, made = jsonb_object(?::text[], ?::text[])
                  FROM pg_class c WHERE c.oid = to_regclass(?) AND id = ?)
                UPDATE _rowhaul.slices SET busy = false, staged_plan = NULL, standing = CASE WHEN ? THEN standing END,
                  detached_at = NULL, changes = changes + ?, source = ?, address = ?, server = ?, database = ?,
                  source_schema = ?, source_table = ?, plan = ?, row_count = ?, mark = ?, reconciled_at = ?::timestamptz
                WHERE id = ? AND epoch = ?
                """,
                target.isAdopted(),
                entries.stream().map(Map.Entry::getKey).toArray(String[]::new),
                entries.stream().map(Map.Entry::getValue).toArray(String[]::new),
                Sql.name(plan.target()),
                tableId,
                role == Role.FOLLOWER,
                changed ? 1 : 0,
                plan.source(),
                origin.address(),
                origin.server(),
                origin.database(),
                plan.from().name().schema(),
                plan.from().name().name(),
                checkpoint.plan(),
                checkpoint.rows(),
                checkpoint.mark(),
                checkpoint.reconciled() == null ? null : checkpoint.reconciled().toString(),
                slice,
                epoch);
        if (stored == 0) {
            throw overtaken();
        }
    }

    public void committed() {
        finished = true;
        if (role == Role.FOLLOWER) {
            reinspect();
        }
    }

    /**
     * Clears what an unfinished run has staged. If the connection is gone, the next run does it.
     *
     * @param mayResume whether the fault may pass, so that a load which can be resumed is worth keeping
     */
    void release(boolean mayResume) {
        if (finished || session.isDiscarded()) {
            return;
        }
        String mine = " WHERE id = " + slice + " AND epoch = " + epoch;
        boolean keep = mayResume || interrupted != null;
        if (session.holds(
                "SELECT EXISTS (SELECT FROM _rowhaul.slices" + mine + (keep ? " AND staged_plan IS NULL)" : ")"))) {
            Leftovers.clear(session, slice);
        }
        session.execute("UPDATE _rowhaul.slices SET busy = false" + mine);
    }

    private Row raiseEpoch(TablePlan plan) {
        Submission.refuseReserved(session, plan.target(), plan.label());
        return session.first(
                        """
                        WITH given AS (SELECT ?::text AS s, ?::text AS t, ?::text AS l, ?::text AS source, ?::text AS fs, ?::text AS ft),
                        known AS (SELECT id FROM _rowhaul.tables, given WHERE (schema_name, table_name) = (s, t)),
                        added AS (INSERT INTO _rowhaul.tables (schema_name, table_name)
                                  SELECT s, t FROM given WHERE NOT EXISTS (SELECT FROM known)
                                  ON CONFLICT (schema_name, table_name) DO UPDATE SET table_name = excluded.table_name RETURNING id),
                        one AS (TABLE known UNION ALL TABLE added),
                        before AS (SELECT slices.* FROM _rowhaul.slices, one, given WHERE (table_id, label) = (one.id, l)),
                        raised AS (UPDATE _rowhaul.slices SET epoch = slices.epoch + 1, claimed_at = now(), busy = true
                                   FROM before WHERE slices.id = before.id
                                   RETURNING slices.table_id, slices.id, slices.epoch, before.busy, before.staged_plan),
                        begun AS (INSERT INTO _rowhaul.slices (table_id, label, source, source_schema, source_table, epoch, claimed_at, busy)
                                  SELECT id, l, source, fs, ft, 1, now(), true FROM one, given WHERE NOT EXISTS (SELECT FROM before)
                                  RETURNING table_id, id, epoch, false, staged_plan)
                        TABLE raised UNION ALL TABLE begun
                        """,
                        r -> new Row(r.getLong(1), r.getLong(2), r.getLong(3), r.getBoolean(4), r.getString(5)),
                        plan.target().schema(),
                        plan.target().name(),
                        Objects.requireNonNullElse(plan.label(), ""),
                        plan.source(),
                        plan.from().name().schema(),
                        plan.from().name().name())
                .orElseThrow();
    }

    /** A number that no slice has keeps a guest's notes apart from the follower's. */
    private Row guestRow() {
        return new Row(0, (1L << 30) + session.number("SELECT pg_backend_pid()"), 0, false, null);
    }

    private static Failure overtaken() {
        return Failure.blocked(
                "another run took the table over while this one had lost its lock. Let that run finish.");
    }
}
