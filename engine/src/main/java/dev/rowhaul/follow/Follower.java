package dev.rowhaul.follow;

import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.claim.Following;
import dev.rowhaul.target.state.Streams;
import dev.rowhaul.transfer.Roster;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Follows one source for as long as one connection to the target lasts.
 *
 * <p>The live tables share one position, which commits with their rows. Any other table gets a snapshot in the
 * background; the stream then goes back to where that lies, collects only this table's changes until it has caught up
 * with the rest, and the table joins them in the next commit.
 */
final class Follower implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(50);

    /** Commits come no faster than this, or a trickle of changes would cost a transaction each. */
    private static final Duration BETWEEN_COMMITS = Duration.ofMillis(25);

    private static final Duration HEARTBEAT = Duration.ofMillis(500);

    /** How long a loaded table waits for others to finish, so that the stream goes back once for all of them. */
    private static final Duration GATHERING = Duration.ofSeconds(5);

    private final Watch watch;
    private final Run run;
    private final Following following;
    private final Streams streams;
    private final Log log;
    private final Members members;
    private final Applier applier;
    private final Loader loader;

    private final Interval commits = new Interval();
    private final Interval beats = new Interval();
    private final Interval censuses = new Interval();
    private final Interval gathering = new Interval();

    private Members.Census census;
    private boolean censusPending = true;
    private boolean censusWanted;
    private Duration censusCost = Duration.ZERO;

    private Position position;
    private @Nullable Instant current;
    private @Nullable Reading reading;
    /** Whether changes have been staged since the last commit, or a transaction is half collected. */
    private boolean midway;

    Follower(Watch watch, Following following, Streams.Stream stream, Log log) {
        this.watch = watch;
        this.run = watch.run();
        this.following = following;
        this.streams = following.streams();
        this.log = log;
        this.members = new Members(watch.feed(), following, log, run, watch.totals());
        this.applier = new Applier(following, log, members);
        this.loader = new Loader(log, watch.scheduler());

        boolean sameServer =
                Objects.equals(stream.server(), watch.feed().origin().server());
        Position stored = stream.position() == null ? null : log.parse(stream.position());
        // Asked before subscribing, which replaces a slot that was lost.
        boolean retained = stored != null && (sameServer ? log.retains(stored) : log.retainsAfterFailover(stored));
        this.census = takeCensus();
        members.resume(census);
        members.subscribe(census, true);
        this.position = stored != null && retained ? stored : startAfresh();
    }

    Collection<Followed> tables() {
        return members.all();
    }

    /** Until it is stopped, has reached its goal, or has lost the target. */
    void run() {
        while (!watch.isStopping() && !isDone()) {
            try {
                step();
            } catch (Failure e) {
                closeStream();
                if (following.isLost()) {
                    throw e;
                }
                watch.rideOut(e);
                recheckLog();
            }
        }
    }

    @Override
    public void close() {
        if (reading != null) {
            reading.close();
        }
        loader.close();
        members.all().forEach(table -> table.claim(null));
    }

    private void step() {
        run.checkCancelled();
        if (!midway) {
            collectLoads();
            keepCensus();
            joinLoaded();
        }
        if (beats.isOver(HEARTBEAT)) {
            beats.restart();
            streams.beat().forEach(this::hear);
            List<String> live = members.in(Followed.State.LIVE).stream()
                    .map(table -> table.target.toString())
                    .toList();
            run.emit(
                    new Event.Streaming(watch.feed().name(), live, members.all().size(), current));
        }
        if (reading == null) {
            reading = new Reading(log.stream(start()), new Collector(members.all(), position, run.budget()));
        }
        run.pause(commits.left(BETWEEN_COMMITS));
        Batch batch = reading.take(TICK);
        if (batch != null) {
            apply(batch);
        }
    }

    private void apply(Batch batch) {
        applier.stage(batch);
        for (Batch.Incident incident : batch.incidents) {
            members.hear(incident).ifPresent(applier::drop);
            // A run that is to end would otherwise chase a source that never stops creating tables.
            censusWanted |= incident instanceof Batch.Incident.Moved || !hasReachedGoal();
        }
        Position end = batch.end;
        midway = end == null || !canCommit(end);
        if (end == null || midway) {
            return;
        }
        List<Followed> joining = members.in(Followed.State.JOINING).stream()
                .filter(table -> end.covers(table.base().until()))
                .toList();
        boolean urgent = applier.hasChanges()
                || !joining.isEmpty()
                || members.all().stream().anyMatch(table -> table.leaving != null)
                || (censusPending && end.covers(census.asOf()))
                || (watch.isOnce() && !hasReachedGoal());
        if (urgent || commits.isOver(HEARTBEAT)) {
            commit(end, batch.time, joining);
        } else {
            // Without a commit in between, the follower would spin on a log that is busy with other tables.
            run.pause(BETWEEN_COMMITS);
        }
    }

    /** Not while the stream is behind the live tables, or a table's replay over its snapshot is unfinished. */
    private boolean canCommit(Position end) {
        return end.covers(position)
                && members.in(Followed.State.JOINING).stream()
                        .map(Followed::base)
                        .allMatch(
                                base -> end.covers(base.until()) || base.from().covers(end));
    }

    private void commit(Position end, Instant time, List<Followed> joining) {
        commits.restart();
        AtomicReference<Runnable> remembered = new AtomicReference<>(() -> {});
        Set<Followed> leftOut = applier.commit(end, joining, () -> {
            remembered.set(members.rememberNews());
            for (Followed table : joining) {
                Followed.Base base = table.base();
                Streams.handOver(
                        table.claimed(), base.from().text(), base.until().text(), base.definition());
                Streams.stand(table.claimed(), Streams.Standing.LIVE, null);
            }
            members.all().stream()
                    .filter(table -> table.leaving != null)
                    .forEach(table -> Streams.stand(table.claimed(), table.absence(), table.leaving));
            streams.advance(end.text(), watch.feed().origin().server(), time);
        });
        Objects.requireNonNull(remembered.get()).run();
        current = time;
        position = end;
        watch.progressed();
        for (Followed table : joining) {
            Followed.Base base = table.base();
            table.base = new Followed.Base(base.from(), base.until(), base.definition(), null);
            table.state = Followed.State.LIVE;
            // Its snapshot counts even if it must heal again at once, as one that is never still always must.
            if (!leftOut.contains(table)) {
                table.wasLoaded |= table.keepFrom != null;
                table.recover();
            }
            table.keepFrom = null;
            report(table, table.failure);
        }
        for (Followed table : members.all()) {
            if (table.leaving != null) {
                table.state = Followed.State.STALE;
                table.leaving = null;
                table.keepFrom = null;
            }
        }
        Position needed = position;
        for (Followed table : members.all()) {
            needed = table.keepFrom == null ? needed : earlier(needed, table.keepFrom);
        }
        Objects.requireNonNull(reading).acknowledge(earlier(needed, start()));
    }

    /** Looks at the source's catalogue now and then, and acts on it once the log has told how it came about. */
    private void keepCensus() {
        boolean work = censusWanted || members.in(Followed.State.STALE).stream().anyMatch(this::isDue);
        Duration pause = censusCost.multipliedBy(work ? 5 : 50).plus(work ? TICK : Duration.ofSeconds(3));
        if (!censusPending && censuses.isOver(pause)) {
            census = takeCensus();
            censusPending = true;
            members.all().forEach(table -> table.movedSinceCensus = false);
        }
        if (censusPending && position.covers(census.asOf())) {
            List<Followed> claimed = members.reconcile(census, this::wantsLoad);
            censusPending = false;
            for (Followed table : claimed) {
                table.state = Followed.State.LOADING;
                table.keepFrom = position;
                if (table.isLong) {
                    table.task().markLong();
                }
            }
            members.in(Followed.State.STALE).stream()
                    .filter(table -> table.request != null && table.isSetAside())
                    .forEach(table -> report(table, table.failure));
            if (!claimed.isEmpty()) {
                loader.start(claimed);
            }
        }
    }

    private Members.Census takeCensus() {
        censuses.restart();
        censusWanted = false;
        Roster roster = watch.roster();
        Members.Census taken = new Members.Census(roster.tasks(), watch.feed().tables(), log.current());
        censusCost = censuses.elapsed();
        censuses.restart();
        return taken;
    }

    private void collectLoads() {
        for (Loader.Outcome outcome = loader.poll(); outcome != null; outcome = loader.poll()) {
            Followed table = outcome.table();
            Failure failure = outcome.failure();
            if (failure == null) {
                if (members.in(Followed.State.READY).isEmpty()) {
                    gathering.restart();
                }
                table.base = outcome.base();
                table.state = Followed.State.READY;
            } else {
                table.state = Followed.State.STALE;
                table.keepFrom = null;
                table.isLong |= failure.retryable();
                members.fail(table, failure);
                if (table.isSetAside()) {
                    report(table, failure);
                }
            }
        }
    }

    private void joinLoaded() {
        List<Followed> ready = members.in(Followed.State.READY);
        if (!ready.isEmpty() && (members.in(Followed.State.LOADING).isEmpty() || gathering.isOver(GATHERING))) {
            closeStream();
            for (Followed table : ready) {
                // Sets of transactions that commit out of order can each lack one of the other's, so no start serves
                // both.
                Position from = table.base().from();
                boolean inLine = from.covers(start()) || start().covers(from);
                table.state = inLine ? Followed.State.JOINING : Followed.State.STALE;
                table.keepFrom = inLine ? table.keepFrom : null;
            }
        }
    }

    private void hear(Streams.Asked asked) {
        for (Followed table : members.all()) {
            // One that is under way may have its snapshot from before the request, so it hears it afterwards.
            boolean free = table.state == Followed.State.LIVE || table.state == Followed.State.STALE;
            if (table.slice == asked.slice() && table.request == null && free) {
                table.request = asked.request();
                table.leave("another run asked for it");
                table.wake();
            }
        }
    }

    /** Enters a load in the history, which is also the answer to a run that asked for it. */
    private void report(Followed table, @Nullable Failure failure) {
        Claimed claimed = table.claimed;
        watch.target().record((claimed == null ? table.total : claimed.tally()).result(failure), table.source);
        if (table.request != null) {
            streams.answered(table.slice, table.request);
            table.request = null;
        }
    }

    /** While the source was away it may have purged its log, or lost the slot. */
    private void recheckLog() {
        // After a failover or a reset, the log would never reach the position of a census from before.
        censusWanted |= censusPending;
        censusPending = false;
        try {
            if (!log.retains(start())) {
                members.subscribe(census, true);
                position = startAfresh();
            }
        } catch (Failure e) {
            if (!e.retryable() || following.isLost()) {
                throw e;
            }
        }
    }

    /** The log before now is not to be had, so every table needs a new snapshot. */
    private Position startAfresh() {
        Position now = log.current();
        following.transact(() -> {
            for (Followed table : members.all()) {
                if (table.isStreaming() || table.state == Followed.State.READY) {
                    table.leave("the source no longer has its log from where it was left");
                    members.goStale(table);
                }
            }
            streams.advance(now.text(), watch.feed().origin().server(), Instant.now());
        });
        watch.forgetGoal();
        if (members.all().stream().anyMatch(table -> table.base != null)) {
            run.emit(new Event.Notice(
                    watch.feed().name(), "its log was purged or its slot lost; following from " + now.text()));
        }
        return now;
    }

    private void closeStream() {
        if (reading != null) {
            reading.close();
            reading = null;
        }
        midway = false;
        if (!following.isLost()) {
            applier.reset();
            // What they were about to leave over may not come again, if their changes were dropped.
            members.all().stream().filter(table -> table.leaving != null).forEach(members::goStale);
        }
    }

    private Position start() {
        Position start = position;
        for (Followed table : members.in(Followed.State.JOINING)) {
            start = earlier(start, table.base().from());
        }
        return start;
    }

    private boolean isDue(Followed table) {
        return table.task != null && table.isRested() && wantsLoad(table);
    }

    /** A run that is to end gives up on a table that is set aside, and on one that it has loaded, and so brought past its goal. */
    private boolean wantsLoad(Followed table) {
        return !watch.isOnce() || !(table.isSetAside() || (table.failure == null && table.wasLoaded));
    }

    private boolean hasReachedGoal() {
        return watch.isOnce() && position.covers(watch.goal(log));
    }

    private boolean isDone() {
        return hasReachedGoal()
                && !censusPending
                && !censusWanted
                && members.all().stream()
                        .allMatch(table -> table.state == Followed.State.STALE
                                ? table.task == null || !wantsLoad(table)
                                : table.state == Followed.State.LIVE);
    }

    private static Position earlier(Position one, Position other) {
        return other.covers(one) ? one : other;
    }
}
