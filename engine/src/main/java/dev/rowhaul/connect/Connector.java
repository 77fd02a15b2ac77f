package dev.rowhaul.connect;

import dev.rowhaul.run.Failure;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens connections to one database and keeps the idle ones for reuse. Its callers' budgets bound their number. */
public final class Connector implements AutoCloseable {
    private final Endpoint endpoint;
    private final Failure.Kind side;
    private final Probe probe;
    private final Route route;
    private final Supplier<Session> connect;
    private final Watchdog watchdog;
    private final Consumer<Session> setUp;
    private final Deque<Session> idle = new ConcurrentLinkedDeque<>();
    private final Set<Session> borrowed = ConcurrentHashMap.newKeySet();

    /** Sessions whose end the server may not have heard of, and that would then keep their locks. */
    private final Set<Probe.Id> abandoned = ConcurrentHashMap.newKeySet();

    public Connector(
            Endpoint endpoint, Failure.Kind side, Map<String, String> driverProperties, Consumer<Session> setUp) {
        this(endpoint, side, driverProperties, Probe.NONE, setUp);
    }

    /**
     * @param side whether errors count as the source's or the target's
     * @param driverProperties what the caller's code relies on; a URL cannot override them
     * @param setUp runs once on each new connection
     */
    public Connector(
            Endpoint endpoint,
            Failure.Kind side,
            Map<String, String> driverProperties,
            Probe probe,
            Consumer<Session> setUp) {
        this.endpoint = endpoint;
        this.side = side;
        this.probe = probe;
        this.route = new Route(endpoint, side, driverProperties);
        this.connect = () -> new Session(this, route.connect());
        this.watchdog = new Watchdog(Duration.ofSeconds(endpoint.silentSeconds()), probe, connect);
        this.setUp = setUp;
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    public Session session() {
        Session session = idle.pollFirst();
        if (session == null) {
            session = open();
        }
        borrowed.add(session);
        endAbandoned(session);
        return session;
    }

    /** Cuts every connection, so that threads which wait on the server fail now. Later sessions connect anew. */
    @Override
    public void close() {
        Session.discardAll(borrowed);
        closeIdle();
        watchdog.stop();
        route.close();
    }

    /** @param silence null unless the watchdog cut the connection */
    Failure failure(SQLException error, @Nullable Duration silence) {
        return silence == null
                ? Errors.ofStatement(side, endpoint, error)
                : Errors.ofSilence(side, endpoint, silence, error);
    }

    void takeBack(Session session) {
        if (!borrowed.remove(session)) {
            return;
        }
        if (session.isDiscarded()) {
            Optional.ofNullable(session.id()).ifPresent(abandoned::add);
            // Whatever broke one connection has most likely broken the idle ones too.
            closeIdle();
        } else {
            idle.addFirst(session);
        }
    }

    private Session open() {
        Session session = connect.get();
        watchdog.watch(session);
        try {
            session.identify(probe);
            setUp.accept(session);
        } catch (RuntimeException e) {
            session.discard();
            throw e;
        }
        return session;
    }

    private void endAbandoned(Session session) {
        for (Probe.Id id : Set.copyOf(abandoned)) {
            try {
                if (session.isOnServerOf(id)) {
                    probe.end(session, id);
                }
            } catch (Failure e) {
                // Unless this connection is lost too, the other has just ended or is not ours to end.
                if (session.isDiscarded()) {
                    session.close();
                    throw e;
                }
            }
            abandoned.remove(id);
        }
    }

    private void closeIdle() {
        for (Session session = idle.pollFirst(); session != null; session = idle.pollFirst()) {
            session.hangUp();
        }
    }
}
