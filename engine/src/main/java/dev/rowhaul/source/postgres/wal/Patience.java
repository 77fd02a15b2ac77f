package dev.rowhaul.source.postgres.wal;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for what the server gives no notice of. */
final class Patience {
    private static final long LONGEST_PAUSE_MILLIS = 200;

    private Patience() {}

    /** Asks at growing intervals, and says whether the condition came to hold in time. */
    static boolean await(Duration longest, BooleanSupplier condition) {
        long start = System.nanoTime();
        for (long pause = 1; !condition.getAsBoolean(); pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            if (System.nanoTime() - start > longest.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                return false;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
        }
        return true;
    }
}
