package dev.rowhaul.target.claim;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.table.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The advisory locks that give a table one writer, and patient ways to take PostgreSQL's own locks. */
public final class Locks {
    /** How long a statement waits for a lock when nobody queues behind it. */
    public static final String USUAL_TIMEOUT = "10min";

    /** A killed run keeps its locks until its server process notices, which the session settings keep below this. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private static final Duration POLL = Duration.ofMillis(50);
    private static final Set<String> LOCK_NOT_WON = Set.of("55P03", "40P01");

    private Locks() {}

    public static long key(String... parts) {
        return Hashing.xxh3_64().hashCharsToLong("rowhaul\0" + String.join("\0", parts));
    }

    /** The lock of one label's rows. It goes by name, because it must be taken before the table or its state exist. */
    public static long key(TableName table, @Nullable String label) {
        return label == null ? key(table.schema(), table.name()) : key(table.schema(), table.name(), label);
    }

    /** Takes the table for this session. Writers of different labels queue; any other second writer is blocked. */
    public static void claim(Session session, TableName table, @Nullable String label, Run run) {
        take(session, key(table, label), "writing this table", run);
        if (label != null) {
            queue(session, key(table, null), run);
        }
    }

    /** @param doing what the holder is doing, for the message */
    public static void take(Session session, long key, String doing, Run run) {
        long deadline = System.nanoTime() + GRACE.toNanos();
        while (!tryLock(session, key)) {
            if (System.nanoTime() > deadline) {
                throw Failure.blocked("another run is " + doing + ": "
                        + holder(session, key).orElse("it has just ended") + ". Wait for it, or stop it.");
            }
            run.pause(POLL);
        }
    }

    public static void queue(Session session, long key, Run run) {
        while (!tryLock(session, key)) {
            run.pause(POLL);
        }
    }

    static boolean tryLock(Session session, long key) {
        return session.holds("SELECT pg_try_advisory_lock(?)", key);
    }

    public static Optional<String> holder(Session session, long key) {
        return session.first("""
                SELECT concat(application_name, ' as ' || usename, ' from ' || host(client_addr),
                              ', connected at ' || date_trunc('second', backend_start), ' (server process ', pid, ')')
                FROM pg_locks JOIN pg_stat_activity USING (pid)
                WHERE locktype = 'advisory' AND granted AND objsubid = 1 AND datname = current_database()
                  AND (classid::bigint << 32 | objid::bigint) = ?
                """, row -> row.getString(1), key);
    }

    /**
     * Runs a transaction that needs exclusive locks. While it waits for one, readers queue behind it, so it waits only
     * briefly, steps back, and tries again.
     *
     * @param longest how long one wait may grow to
     * @return false if its patience ran out
     */
    public static boolean briefly(Session session, Duration patience, Duration longest, Run run, Runnable body) {
        long deadline = System.nanoTime() + patience.toNanos();
        for (int attempt = 1; ; attempt++) {
            long wait = Math.min(longest.toMillis(), attempt * POLL.toMillis());
            try {
                session.transact(() -> {
                    session.execute("SET LOCAL lock_timeout = " + wait);
                    body.run();
                });
                return true;
            } catch (Failure e) {
                if (!isNotWon(e)) {
                    throw e;
                }
            }
            if (System.nanoTime() > deadline) {
                return false;
            }
            run.pause(POLL.multipliedBy(Math.min(attempt, 10)));
        }
    }

    public static boolean isNotWon(Failure failure) {
        return LOCK_NOT_WON.contains(Errors.sqlState(failure));
    }

    /**
     * Autovacuum gives way only to a lock request that has waited a whole deadlock_timeout. This one can wait that
     * long, because it holds up neither readers nor writers.
     */
    public static void displaceAutovacuum(Session session, List<String> tables) {
        String before = session.strings("SHOW lock_timeout").get(0);
        session.execute("SET LOCAL lock_timeout = '2s'; LOCK " + String.join(", ", tables)
                + " IN SHARE UPDATE EXCLUSIVE MODE; SET LOCAL lock_timeout = '" + before + "'");
    }
}
