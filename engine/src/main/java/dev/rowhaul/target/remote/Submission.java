package dev.rowhaul.target.remote;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.claim.Locks;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The submitter's side of a run that is spread over workers. What they are to do and what came of it passes through the
 * target. The run lives for as long as the submitter holds its advisory lock.
 */
public final class Submission implements AutoCloseable {
    /**
     * What every step of the run must know.
     *
     * @param settings a digest of each source's configuration
     */
    public record Terms(List<String> options, long rangeBytes, Map<String, String> settings) {}

    /** From a row of {@code submissions}, on any session but the submitter's. */
    static final String IS_ALIVE = "NOT pg_try_advisory_xact_lock_shared(lock)";

    private final String id = HexFormat.of().toHexDigits(new SecureRandom().nextLong(), 12);
    private final long lock = Locks.key("submission", id);
    private final Target target;
    private final Run run;
    private @Nullable Session holder;

    public Submission(Target target, Run run) {
        this.target = target;
        this.run = run;
    }

    public String id() {
        return id;
    }

    /** Stores the work. After a lost connection it can be called again. */
    public void open(Terms terms, List<Reports.Item> items) {
        List<Map.Entry<String, String>> sources = List.copyOf(terms.settings().entrySet());
        holding(session -> session.transaction(() -> {
            session.execute("DELETE FROM _rowhaul.submissions WHERE id = ?", id);
            session.execute(
                    "INSERT INTO _rowhaul.submissions (id, lock, options, range_bytes, sources, settings)"
                            + " VALUES (?, ?, ?::text[], ?, ?::text[], ?::text[])",
                    id,
                    lock,
                    terms.options().toArray(String[]::new),
                    terms.rangeBytes(),
                    sources.stream().map(Map.Entry::getKey).toArray(String[]::new),
                    sources.stream().map(Map.Entry::getValue).toArray(String[]::new));
            Reports.add(session, id, items);
            return session.execute(
                    "INSERT INTO _rowhaul.steps (submission, unit, part)"
                            + " SELECT DISTINCT submission, unit, 0 FROM _rowhaul.reports WHERE submission = ?",
                    id);
        }));
    }

    /** The tables that have begun, and whose results are not yet {@linkplain #forget forgotten}. */
    public List<Reports.Report> reports() {
        return holding(session -> {
            if (!session.holds("SELECT EXISTS (SELECT FROM _rowhaul.submissions WHERE id = ?)", id)) {
                throw Failure.blocked("this run lost its connection to the target, and another run has ended it since."
                        + " Finished tables are kept; run it again.");
            }
            return Reports.begun(session, id);
        });
    }

    public void forget(List<Reports.Report> ended) {
        holding(session -> Reports.remove(session, id, ended));
    }

    /** Whether a worker has shown a sign of life within so many seconds. */
    public boolean isWorkedOn(int seconds) {
        return holding(session -> session.holds(
                "SELECT EXISTS (SELECT FROM _rowhaul.steps WHERE submission = ? AND seen_at > now() - ? * interval '1s')",
                id,
                seconds));
    }

    /** Ends the run, and whatever its workers are still doing. If the target is gone, the next run does that. */
    @Override
    public void close() {
        if (holder != null && holder.isDiscarded()) {
            release();
        }
        try (Session session = target.session()) {
            end(session, id);
            if (holder != null) {
                holder.execute("SELECT pg_advisory_unlock(?)", lock);
            }
        } catch (Failure e) {
            if (holder != null) {
                holder.discard();
            }
        } finally {
            release();
        }
    }

    /** Ends the runs whose submitters have died. A frozen worker of theirs would hold its locks for ever. */
    public static void sweep(Session session) {
        session.strings("SELECT id FROM _rowhaul.submissions WHERE role = session_user AND NOT (" + IS_ALIVE + ")")
                .forEach(dead -> end(session, dead));
    }

    /** While workers load a table's ranges nobody holds its lock, so their run reserves it. */
    public static void refuseReserved(Session session, TableName table, @Nullable String label) {
        for (long lock : session.query(
                """
                SELECT lock FROM _rowhaul.tables t JOIN _rowhaul.slices s ON table_id = t.id
                  JOIN _rowhaul.steps ON slice_id = s.id AND part = -1 AND NOT done
                  JOIN _rowhaul.submissions r ON r.id = submission
                WHERE (schema_name, table_name, label) = (?, ?, ?) AND submission IS DISTINCT FROM
                """ + Step.OWN_SUBMISSION,
                row -> row.getLong(1),
                table.schema(),
                table.name(),
                Objects.requireNonNullElse(label, ""))) {
            Locks.holder(session, lock).ifPresent(submitter -> {
                throw Failure.blocked("another run is writing this table through its workers: " + submitter
                        + ". Wait for it, or stop it.");
            });
        }
    }

    /** Ends the sessions of this role that meet a condition, and waits until their locks are free. */
    static void endSessions(Session session, String condition) {
        session.execute("SELECT pg_stat_clear_snapshot(); SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                + " WHERE datname = current_database() AND usename = session_user AND " + condition);
    }

    /**
     * Runs a statement that shuts some sessions' owners out. They are ended before it, as they may hold its rows, and
     * after it, as they may have come back meanwhile. It goes in one round trip, so it holds nothing if this process freezes.
     */
    static void oust(Session session, String sessions, String statement) {
        for (boolean won = false; !won; ) {
            endSessions(session, sessions);
            try {
                session.execute("SELECT set_config('lock_timeout', '2s', true); " + statement);
                won = true;
            } catch (Failure e) {
                if (!Locks.isNotWon(e)) {
                    throw e;
                }
            }
        }
        endSessions(session, sessions);
    }

    private static void end(Session session, String id) {
        oust(
                session,
                Step.SUBMISSION + " = " + Sql.literal(id),
                "DELETE FROM _rowhaul.submissions WHERE id = " + Sql.literal(id));
    }

    /** Takes the lock at first, and again after a lost connection. */
    private <T> T holding(Function<Session, T> work) {
        Session session = holder;
        if (session == null || session.isDiscarded()) {
            release();
            session = target.session();
            holder = session;
            Locks.queue(session, lock, run);
        }
        return work.apply(session);
    }

    private void release() {
        if (holder != null) {
            holder.close();
            holder = null;
        }
    }
}
