package dev.rowhaul.connect;

import dev.rowhaul.run.Daemons;
import dev.rowhaul.run.Failure;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells a half-open connection from a slow statement. When a session has waited long without a byte, this asks the
 * server over a new connection whether it is at work. If it is not, the two ends are waiting for each other.
 */
final class Watchdog {
    private enum Verdict {
        AT_WORK,
        LOST,
        UNKNOWN
    }

    /** Where a server will not tell, a session is given up after this many time-outs. */
    private static final int BENEFIT_OF_DOUBT = 40;

    private static final Duration LONGEST_GRACE = Duration.ofSeconds(5);

    private final long timeout;

    /** How long an answer that has left the server may take to arrive. */
    private final long grace;

    private final Probe probe;
    private final Supplier<Session> connect;

    /** When each session was opened or last asked about. All times are {@link System#nanoTime}'s. */
    private final Map<Session, Long> lastCleared = new ConcurrentHashMap<>();

    private long lastLoss = System.nanoTime();
    private volatile @Nullable Thread thread;

    /** @param timeout zero to watch nothing */
    Watchdog(Duration timeout, Probe probe, Supplier<Session> connect) {
        this.timeout = timeout.toNanos();
        this.grace = Math.min(this.timeout / 4, LONGEST_GRACE.toNanos());
        this.probe = probe;
        this.connect = connect;
    }

    synchronized void watch(Session session) {
        if (timeout == 0 || session.wire() == null) {
            return;
        }
        lastCleared.put(session, System.nanoTime());
        if (thread == null) {
            Thread started = Daemons.create("rowhaul-watchdog", this::patrol);
            thread = started;
            started.start();
        }
    }

    synchronized void stop() {
        Thread stopped = thread;
        thread = null;
        lastCleared.clear();
        LockSupport.unpark(stopped);
    }

    private void patrol() {
        while (rest()) {
            lastCleared.forEach((session, cleared) -> {
                Wire wire = session.wire();
                if (wire == null || wire.isClosed()) {
                    lastCleared.remove(session);
                } else if (isOverdue(wire, cleared)) {
                    examine(session, wire);
                }
            });
        }
    }

    /** Whatever silenced one connection has most likely silenced the older ones too, so those are asked about early. */
    private boolean isOverdue(Wire wire, long cleared) {
        long unexplained = Math.min(wire.silence(), System.nanoTime() - cleared);
        return unexplained > (cleared - lastLoss < 0 ? grace : timeout);
    }

    /** One look is not enough: the server may have finished just then, with its answer still under way. */
    private void examine(Session session, Wire wire) {
        long start = System.nanoTime();
        Verdict verdict = ask(session);
        if (verdict == Verdict.LOST && rest()) {
            verdict = ask(session);
        }
        long silence = wire.silence();
        boolean hopeless =
                verdict == Verdict.LOST || (verdict == Verdict.UNKNOWN && silence / BENEFIT_OF_DOUBT > timeout);
        if (hopeless && silence > System.nanoTime() - start) {
            session.timeOut(Duration.ofNanos(silence));
            lastLoss = System.nanoTime();
        } else {
            lastCleared.replace(session, System.nanoTime());
        }
    }

    private Verdict ask(Session silent) {
        Session asking;
        try {
            asking = connect.get();
        } catch (Failure e) {
            // A server that turns the login down, say for too many connections, is at least there.
            return Errors.isUnreachable(e) ? Verdict.LOST : Verdict.UNKNOWN;
        }
        try {
            asking.limitWaits(Duration.ofNanos(timeout));
            asking.identify(probe);
            Probe.Id id = silent.id();
            if (id == null || !asking.isOnServerOf(id)) {
                return Verdict.UNKNOWN;
            }
            return probe.isAtWork(asking, id) ? Verdict.AT_WORK : Verdict.LOST;
        } catch (Failure e) {
            return Verdict.UNKNOWN;
        } finally {
            asking.hangUp();
        }
    }

    /** Sleeps for the grace, and says whether to go on. */
    private boolean rest() {
        long end = System.nanoTime() + grace;
        while (Thread.currentThread().equals(thread) && end - System.nanoTime() > 0) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
        return Thread.currentThread().equals(thread);
    }
}
