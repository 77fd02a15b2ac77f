package dev.rowhaul.cli.campaign;

import dev.rowhaul.testing.TestDatabase;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A reader who keeps checking a copy while it is written, each time in a snapshot that is a little old. */
final class Auditor implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofMillis(70);

    final AtomicLong audits = new AtomicLong();
    final Queue<String> complaints = new ConcurrentLinkedQueue<>();

    private final TestDatabase target;
    private final Clerk clerk;
    private Map<String, String> checks = Map.of();

    private Auditor(TestDatabase target, boolean restarts) {
        this.target = target;
        this.clerk = new Clerk(target, PAUSE, this::audit, error -> {
            if (!restarts) {
                complaints.add(error.getMessage());
            }
        });
    }

    /** A read that fails is a complaint too. */
    static Auditor of(TestDatabase target) {
        return new Auditor(target, false);
    }

    static Auditor acrossRestarts(TestDatabase target) {
        return new Auditor(target, true);
    }

    /**
     * Returns once the earlier checks have ended.
     *
     * @param byTable queries that find no row, each of which runs if its tables exist. Spaces part their names
     */
    synchronized void watch(Map<String, String> byTable) {
        checks = byTable;
    }

    private synchronized void audit(Connection connection) {
        List<String> tables = target.rows(connection, """
                BEGIN ISOLATION LEVEL REPEATABLE READ;
                SELECT nspname || '.' || relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
                WHERE relkind = 'r' AND nspname = 'bank'""");
        // A table that is swapped in now would look empty to this snapshot.
        LockSupport.parkNanos(PAUSE.toNanos());
        checks.forEach((table, query) -> {
            if (tables.containsAll(List.of(table.split(" ")))) {
                target.rows(connection, query).forEach(row -> complaints.add(row + " from " + query));
                audits.incrementAndGet();
            }
        });
        target.rows(connection, "COMMIT");
    }

    @Override
    public void close() {
        clerk.close();
    }
}
