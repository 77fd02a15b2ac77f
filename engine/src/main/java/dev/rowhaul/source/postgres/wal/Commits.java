package dev.rowhaul.source.postgres.wal;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.postgres.Refusals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A commit is in the log a moment before snapshots see it, or much longer if it awaits a synchronous standby. This
 * waits that gap out.
 */
final class Commits {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int MOST_REMEMBERED = 50_000;

    /** A writer keeps this lock until snapshots see its commit. A prepared transaction has no process. */
    private static final String WRITERS = """
            WITH RECURSIVE member(oid) AS (
                SELECT ?::bigint::oid
                UNION ALL SELECT c.oid FROM member m JOIN pg_inherits i ON i.inhparent = m.oid
                          JOIN pg_class c ON c.oid = i.inhrelid AND c.relispartition)
            SELECT DISTINCT virtualtransaction, coalesce(pid, 0) FROM pg_locks
            WHERE mode = 'RowExclusiveLock' AND granted AND relation IN (SELECT oid FROM member)
              AND database = (SELECT oid FROM pg_database WHERE datname = current_database())""";

    private record Streamed(int transaction, long commit) {}

    private record Writer(String transaction, int process) {}

    private final Connector connector;
    private final List<Streamed> unseen = new ArrayList<>();

    Commits(Connector connector) {
        this.connector = connector;
    }

    /** Returns once every transaction that has written to the table so far has ended. */
    static void awaitWriters(Session session, long table) {
        List<Writer> writers = writers(session, table);
        if (!writers.isEmpty()) {
            awaitEnd(session, table, writers);
            // Preparing a transaction can change its name.
            awaitEnd(
                    session,
                    table,
                    writers(session, table).stream()
                            .filter(writer -> writer.process() == 0)
                            .toList());
        }
    }

    synchronized void streamed(int transaction, long commit) {
        unseen.add(new Streamed(transaction, commit));
        if (unseen.size() % MOST_REMEMBERED == 0) {
            Refusals.ask(connector, session -> areVisible(session, commit));
        }
    }

    /** Returns once snapshots see every streamed transaction before the position. */
    void awaitVisible(Lsn position) {
        if (!Refusals.ask(
                connector, session -> Patience.await(PATIENCE, () -> areVisible(session, position.value())))) {
            throw Failure.passing(
                    Failure.Kind.SOURCE,
                    "a transaction before " + position.text() + " is in the source's log, but queries do not see it"
                            + " yet. Check that the source's synchronous standbys are up.",
                    null);
        }
    }

    private synchronized boolean areVisible(Session session, long before) {
        Visibility now = Visibility.parse(Visibility.read(session));
        unseen.removeIf(one -> now.holds(one.transaction()));
        return unseen.stream().noneMatch(one -> one.commit() < before);
    }

    private static void awaitEnd(Session session, long table, List<Writer> writers) {
        List<Writer> left = new ArrayList<>(writers);
        boolean ended = left.isEmpty()
                || Patience.await(PATIENCE, () -> {
                    left.retainAll(writers(session, table));
                    return left.isEmpty();
                });
        if (!ended) {
            int process = left.get(0).process();
            throw Failure.passing(
                    Failure.Kind.SOURCE,
                    (process == 0 ? "a prepared transaction" : "a transaction of the source's process " + process)
                            + " has written to the table and is still open. The table can be loaded once that ends.",
                    null);
        }
    }

    private static List<Writer> writers(Session session, long table) {
        return session.query(WRITERS, row -> new Writer(row.getString(1), row.getInt(2)), table);
    }
}
