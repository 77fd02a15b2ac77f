package dev.rowhaul.source;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One or more readers that see the source as of the same instant. */
public final class Snapshot implements AutoCloseable {
    private final Dialect dialect;
    private final List<Session> sessions;
    private final List<Reader> readers;

    /** @param sessions each in an open transaction, which closing the snapshot ends */
    public Snapshot(Dialect dialect, List<Session> sessions) {
        this(dialect, sessions, null);
    }

    private Snapshot(Dialect dialect, List<Session> sessions, @Nullable Throttle throttle) {
        this.dialect = dialect;
        this.sessions = List.copyOf(sessions);
        this.readers = sessions.stream()
                .map(session -> new Reader(dialect, session, throttle))
                .toList();
    }

    /** The same snapshot, to be used and closed in place of this one. */
    public Snapshot throttledBy(Throttle throttle) {
        return new Snapshot(dialect, sessions, throttle);
    }

    public List<Reader> readers() {
        return readers;
    }

    public Reader reader() {
        return readers.get(0);
    }

    /** Stops the readers from another thread. */
    public void abort() {
        Session.discardAll(sessions);
    }

    @Override
    public void close() {
        sessions.forEach(Snapshot::end);
    }

    /** Ends a session's transaction, whether SQL or JDBC began it, and hands the session back. */
    public static void end(Session session) {
        try {
            session.call(connection -> {
                if (connection.getAutoCommit()) {
                    return session.execute("ROLLBACK");
                }
                connection.rollback();
                return 0L;
            });
        } catch (Failure e) {
            session.discard();
        }
        session.close();
    }
}
