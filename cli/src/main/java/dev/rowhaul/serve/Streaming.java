package dev.rowhaul.serve;

import java.time.Duration;

/** Keeps one source followed. The follower rides out lost connections itself; this starts it again after anything else. */
final class Streaming extends Chore {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    private final Runnable follow;
    private Duration pause = Duration.ZERO;

    Streaming(String source, Log log, Runnable follow) {
        super(source, log);
        this.follow = follow;
    }

    @Override
    Duration step() {
        long began = System.nanoTime();
        follow.run();
        boolean lasted = System.nanoTime() - began > LONGEST_PAUSE.toNanos();
        pause = lasted || pause.isZero() ? FIRST_PAUSE : pause.multipliedBy(2);
        pause = pause.compareTo(LONGEST_PAUSE) < 0 ? pause : LONGEST_PAUSE;
        return pause;
    }
}
