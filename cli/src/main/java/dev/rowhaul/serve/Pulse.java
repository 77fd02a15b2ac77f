package dev.rowhaul.serve;

import dev.rowhaul.run.Failure;
import dev.rowhaul.target.state.Duties;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks every few seconds that the target answers, and once a minute samples the followed tables. */
final class Pulse extends Chore {
    private static final Duration BEAT = Duration.ofSeconds(3);
    private static final Duration SILENCE = Duration.ofSeconds(30);
    private static final Duration BETWEEN_SAMPLES = Duration.ofMinutes(1);

    private final Duties duties;
    private volatile long answeredAt = System.nanoTime();
    private volatile @Nullable Failure fault;
    private long sampledAt = answeredAt - BETWEEN_SAMPLES.toNanos();

    Pulse(Duties duties, ServiceLog log) {
        super("target", log);
        this.duties = duties;
    }

    void check() {
        try {
            duties.check();
            answeredAt = System.nanoTime();
            fault = null;
        } catch (Failure e) {
            fault = e;
            throw e;
        }
    }

    /** Why the target cannot be used now. */
    Optional<Failure> fault() {
        if (fault == null && sinceAnswer().compareTo(SILENCE) > 0) {
            return Optional.of(Failure.target("the target does not answer. Check the server and the network."));
        }
        return Optional.ofNullable(fault);
    }

    Duration sinceAnswer() {
        return Duration.ofNanos(System.nanoTime() - answeredAt);
    }

    @Override
    Duration step() {
        check();
        if (answeredAt - sampledAt >= BETWEEN_SAMPLES.toNanos()) {
            duties.sample();
            sampledAt = answeredAt;
        }
        return BEAT;
    }
}
