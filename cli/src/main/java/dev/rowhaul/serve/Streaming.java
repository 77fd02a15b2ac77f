package dev.rowhaul.serve;

import java.time.Duration;

/** Keeps one source followed. The follower rides out lost connections itself; this starts it again after anything else. */
final class Streaming extends Chore {
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    private final Runnable follow;
    private final Backoff backoff = new Backoff(Duration.ofSeconds(1), LONGEST_PAUSE);

    Streaming(String source, ServiceLog log, Runnable follow) {
        super(source, log);
        this.follow = follow;
    }

    @Override
    Duration step() {
        long began = System.nanoTime();
        follow.run();
        if (System.nanoTime() - began > LONGEST_PAUSE.toNanos()) {
            backoff.reset();
        }
        return backoff.pause();
    }
}
