package dev.rowhaul.transfer;

import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/**
 * Waits between attempts at work that met a passing fault, twice as long each time and with jitter, until the waits add
 * up to the budget's patience.
 */
public final class Retry {
    private static final long FIRST_WAIT_MILLIS = 500;
    private static final long LONGEST_WAIT_MILLIS = 15_000;

    /** Under a short patience the first wait shrinks to this part of it, so that there are still several attempts. */
    private static final int PARTS = 15;

    private final Run run;
    private long leftMillis;
    private long nextMillis;

    Retry(Run run) {
        this.run = run;
        this.leftMillis = run.budget().patience().toMillis();
        this.nextMillis = Math.min(FIRST_WAIT_MILLIS, leftMillis / PARTS + 1);
    }

    /** @param subject whom the notice of each new attempt is about */
    public static <T> T call(Run run, String subject, Supplier<T> work) {
        Retry retry = new Retry(run);
        while (true) {
            try {
                return work.get();
            } catch (Failure e) {
                if (!retry.allows(e)) {
                    throw e;
                }
                run.emit(new Event.Notice(subject, "trying again after: " + e.getMessage()));
                retry.pause();
            }
        }
    }

    public static void run(Run run, String subject, Runnable work) {
        call(run, subject, () -> {
            work.run();
            return true;
        });
    }

    /** Whether to try again after this failure. A cancellation cuts connections, so it first shows as a failure. */
    boolean allows(Failure failure) {
        run.checkCancelled();
        if (!failure.retryable()) {
            return false;
        }
        // Otherwise each of 500 tables would wait its own minute for a server that is gone.
        if (leftMillis <= 0 || run.hasGivenUpOn(failure)) {
            run.giveUpOn(failure);
            return false;
        }
        return true;
    }

    void pause() {
        long millis = Math.min(nextMillis, leftMillis);
        leftMillis -= millis;
        nextMillis = Math.min(2 * nextMillis, LONGEST_WAIT_MILLIS);
        run.pause(Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis * 3 / 4, millis * 5 / 4 + 1)));
    }
}
