package dev.rowhaul.follow;

import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.run.Tally;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.claim.Following;
import dev.rowhaul.target.cutover.Cutover;
import dev.rowhaul.target.state.Streams;
import dev.rowhaul.transfer.Feed;
import dev.rowhaul.transfer.Roster;
import dev.rowhaul.transfer.Scheduler;
import dev.rowhaul.transfer.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps one source followed through lost connections, by starting a new {@link Follower} from what has committed. */
final class Watch {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

    private final Follow job;
    private final Feed feed;
    private final Map<TableName, Tally> totals = new LinkedHashMap<>();
    private final Map<TableName, Failure> failures = new HashMap<>();
    private final Interval outage = new Interval();
    private Duration pause = Duration.ZERO;
    private @Nullable Position goal;
    private boolean started;
    private Set<TableName> listed = Set.of();

    /** Whether the history may say that the whole source is failing, as an earlier follower can have left it. */
    private boolean mayShowFailure = true;

    private boolean outageRecorded;

    Watch(Follow job, Feed feed) {
        this.job = job;
        this.feed = feed;
    }

    List<TableResult> follow() {
        List<TableResult> results = new ArrayList<>();
        try {
            while (!isStopping() && !connectAndFollow()) {
                // Each round has waited out a lost connection.
            }
        } catch (Failure e) {
            run().checkCancelled();
            TableResult result = new Tally(run(), feed.name(), TableResult.WHOLE_SOURCE).finish(e);
            results.add(result);
            // Being turned away says nothing about the source, and status would show it beside the follower that runs.
            if (e.kind() != Failure.Kind.BLOCKED) {
                job.record(result);
            }
        }
        totals.forEach((table, tally) -> results.add(tally.finish(failures.get(table))));
        return results;
    }

    /** Waits before the next attempt after a fault that may pass. A follower that is to go on for ever never gives up. */
    void rideOut(Failure failure) {
        run().checkCancelled();
        if (pause.isZero()) {
            outage.restart();
        }
        if (!failure.retryable() || (isOnce() && outage.isOver(run().budget().patience()))) {
            throw failure;
        }
        if (pause.isZero()) {
            run().emit(new Event.Notice(feed.name(), "trying again after: " + failure.getMessage()));
        }
        if (!outageRecorded && outage.isOver(run().budget().patience())) {
            outageRecorded = true;
            mayShowFailure = true;
            job.record(new Tally(run(), feed.name(), TableResult.WHOLE_SOURCE).result(failure));
        }
        pause = pause.isZero() ? FIRST_PAUSE : pause.multipliedBy(2);
        pause = pause.compareTo(LONGEST_PAUSE) < 0 ? pause : LONGEST_PAUSE;
        for (Interval waited = new Interval(); !waited.isOver(pause) && !isStopping(); ) {
            run().pause(FIRST_PAUSE);
        }
    }

    void progressed() {
        pause = Duration.ZERO;
        outageRecorded = false;
        if (mayShowFailure) {
            target().recordRecovery(feed.name());
            mayShowFailure = false;
        }
    }

    /** The source's tables as they are now. A source that has none left is no fault while it is being followed. */
    Roster roster() {
        feed.forgetTables();
        Roster roster = Roster.of(feed, job.tables(), target(), run());
        Failure failure = roster.unreachable().get(feed);
        if (failure != null
                && (failure.retryable() || !started || !feed.tables().isEmpty())) {
            throw failure;
        }
        roster.nameChanges().migrateWhileFollowing();
        if (failure == null && !listed.equals(feed.tables())) {
            roster.forgetDropped();
            listed = feed.tables();
        }
        return roster;
    }

    /** The position that was current when the job began. */
    Position goal(Log log) {
        if (goal == null) {
            goal = log.current();
        }
        return goal;
    }

    /** For a log that begins anew, and may never reach a position of the old one. */
    void forgetGoal() {
        goal = null;
    }

    boolean isOnce() {
        return job.isOnce();
    }

    boolean isStopping() {
        return job.isStopping();
    }

    Run run() {
        return job.run();
    }

    Feed feed() {
        return feed;
    }

    Target target() {
        return job.target();
    }

    Scheduler scheduler() {
        return job.scheduler();
    }

    Map<TableName, Tally> totals() {
        return totals;
    }

    /** @return whether it came to its end, rather than losing a connection */
    private boolean connectAndFollow() {
        try {
            feed.log("rowhaul");
            refuseDetached();
            try (Following following = target().follow(feed.name(), run())) {
                Streams.Stream stream = take(following);
                try (Follower follower = new Follower(this, following, stream, feed.log(stream.name()))) {
                    started = true;
                    try {
                        follower.run();
                    } finally {
                        failures.clear();
                        follower.tables().stream()
                                .filter(Followed::isSetAside)
                                .forEach(table -> failures.put(table.target, table.failure));
                    }
                }
            }
            return true;
        } catch (Failure e) {
            rideOut(e);
            return false;
        }
    }

    /** Before there is a slot, which a forgotten service would otherwise bring back after the cut-over. */
    private void refuseDetached() {
        Set<Cutover.Slice> detached = target().detached().keySet();
        if (!started && !detached.isEmpty()) {
            List<Task> tasks = roster().tasks();
            if (!tasks.isEmpty() && tasks.stream().map(Task::slice).allMatch(detached::contains)) {
                throw Failure.blocked(
                        "its tables were detached, and are no longer copies. Take it out of the configuration.");
            }
        }
    }

    /** After a cut link, the server may take a while to notice that the lock's holder is this follower's dead session. */
    private Streams.Stream take(Following following) {
        try {
            return following.streams().take(run());
        } catch (Failure e) {
            throw started && e.kind() == Failure.Kind.BLOCKED ? Failure.passing(e.kind(), e.getMessage(), e) : e;
        }
    }
}
