package dev.rowhaul.serve;

import dev.rowhaul.api.Schedule;
import dev.rowhaul.target.state.Duties;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Syncs one source on its schedule. Being one thread, it cannot overlap itself; the runs that it misses become one. */
final class Syncing extends Chore {
    /** The wall clock can jump, as it does when a machine wakes, so no wait is trusted for longer. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

    private final Activity activity;
    private final Schedule.Timed schedule;
    private final Duties duties;
    private final Semaphore turns;
    private final Runnable sync;
    private @Nullable Instant lastStart;

    /**
     * @param turns shared by all sources, and held for the length of a run
     * @param sync throws if the run is still owed
     */
    Syncing(Activity activity, Schedule.Timed schedule, Duties duties, Semaphore turns, ServiceLog log, Runnable sync) {
        super(activity.source(), log);
        this.activity = activity;
        this.schedule = schedule;
        this.duties = duties;
        this.turns = turns;
        this.sync = sync;
    }

    @Override
    Duration step() {
        Instant now = Instant.now();
        if (lastStart == null) {
            lastStart = duties.lastStart(activity.source()).orElseGet(() -> firstSeen(now));
        }
        if (lastStart.isAfter(now)) {
            lastStart = now;
        }
        Instant due = schedule.after(lastStart);
        activity.dueAt(due);
        if (now.isBefore(due)) {
            Duration left = Duration.between(now, due);
            return left.compareTo(LONGEST_WAIT) < 0 ? left : LONGEST_WAIT;
        }
        turns.acquireUninterruptibly();
        try {
            duties.check();
            Instant began = Instant.now();
            sync.run();
            // Only now, so that a run which is cut short is due again after a restart.
            duties.ran(activity.source(), began);
            lastStart = began;
        } finally {
            turns.release();
        }
        return Duration.ZERO;
    }

    /** An interval begins at once. Cron waits for its hour, which may have been chosen to spare the source. */
    private Instant firstSeen(Instant now) {
        if (schedule instanceof Schedule.Every every) {
            return now.minus(every.period());
        }
        duties.ran(activity.source(), now);
        return now;
    }
}
