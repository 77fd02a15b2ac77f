package dev.rowhaul.run;

import java.time.Duration;

/**
 * How much a run may use.
 *
 * @param jobs tables or ranges in flight at once
 * @param memory bytes for all row buffers together; a row larger than its buffer still fits
 * @param patience how long to wait in all between attempts at work that meets passing faults
 */
public record Budget(int jobs, long memory, Duration patience) {
    private static final String RETRY_SECONDS = "ROWHAUL_RETRY_SECONDS";
    private static final int MOST_JOBS = 1024;
    private static final int LEAST_BUFFER = 16 << 10;
    private static final int MOST_BUFFER = 4 << 20;

    public Budget {
        if (jobs < 1 || jobs > MOST_JOBS) {
            throw Failure.config("jobs must be from 1 to " + MOST_JOBS + ", not " + jobs + ".");
        }
        if (memory < 1 << 20) {
            throw Failure.config("memory must be at least 1MB.");
        }
    }

    /** With a minute's patience, unless the environment says otherwise. */
    public Budget(int jobs, long memory) {
        this(jobs, memory, usualPatience());
    }

    private static Duration usualPatience() {
        String seconds = System.getenv().getOrDefault(RETRY_SECONDS, "").strip();
        if (!seconds.matches("\\d{0,6}")) {
            throw Failure.config(RETRY_SECONDS + " must be a whole number of seconds, from 0 to 999999.");
        }
        return Duration.ofSeconds(seconds.isEmpty() ? 60 : Integer.parseInt(seconds));
    }

    /** One job per core, from 2 to 16, and 64 MB. */
    public static Budget defaults() {
        return new Budget(Math.max(2, Math.min(16, Runtime.getRuntime().availableProcessors())), 64L << 20);
    }

    /** For one of so many runs at once. None gets less than a job and 1 MB. */
    public Budget share(int runs) {
        return new Budget(Math.max(1, jobs / runs), Math.max(1 << 20, memory / runs), patience);
    }

    /** The size of one row buffer. A job holds at most three: one filling, one waiting and one being written. */
    public int bufferBytes() {
        return (int) Math.max(LEAST_BUFFER, Math.min(MOST_BUFFER, memory / (3L * jobs)));
    }
}
