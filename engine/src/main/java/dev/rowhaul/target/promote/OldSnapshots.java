package dev.rowhaul.target.promote;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Run;
import dev.rowhaul.target.remote.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The catalogue is not versioned as rows are: a transaction whose snapshot is older than a new table's rows still finds
 * the table, and sees it empty or half full. So a table must not take a known name while such a snapshot lives.
 */
final class OldSnapshots {
    private static final Duration POLL = Duration.ofMillis(20);

    /** A transaction that holds a snapshot. Once its xmin has moved, it no longer holds that one. */
    private record Holder(int pid, String transaction, String xmin) {}

    private OldSnapshots() {}

    /** Waits for the snapshots that exist now, and returns the server processes that outlast the wait. */
    static List<Integer> await(Session session, Duration patience, Run run) {
        long deadline = System.nanoTime() + patience.toNanos();
        List<Holder> holders = new ArrayList<>(holders(session));
        while (!holders.isEmpty() && System.nanoTime() < deadline) {
            run.pause(POLL);
            holders.retainAll(holders(session));
        }
        return holders.stream().map(Holder::pid).toList();
    }

    /** Autovacuum has no user, and neither this process nor another worker of its run reads a target table in an old snapshot. */
    private static List<Holder> holders(Session session) {
        session.execute("SELECT pg_stat_clear_snapshot()");
        return session.query(
                """
                SELECT pid, virtualxid, backend_xmin::text
                FROM pg_stat_activity JOIN pg_locks USING (pid)
                WHERE datname = current_database() AND backend_xmin IS NOT NULL AND usesysid IS NOT NULL
                  AND virtualxid = virtualtransaction AND NOT starts_with(application_name, ?)
                """ + " AND (" + Step.SUBMISSION + " = " + Step.OWN_SUBMISSION + ") IS NOT TRUE",
                row -> new Holder(row.getInt(1), row.getString(2), row.getString(3)),
                Sql.APPLICATION);
    }
}
