package dev.rowhaul.follow;

import static java.util.Objects.requireNonNull;

import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Tally;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.target.state.Streams;
import dev.rowhaul.transfer.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table of a follower, and where it stands. Only the follower's own thread changes it. */
final class Followed {
    enum State {
        /** The log cannot bring it up to date, so it waits for a snapshot. */
        STALE,
        LOADING,
        /** It has its snapshot, and waits for the stream to go back to it. */
        READY,
        /** Its changes are being collected, but its rows are not yet those of the stream's position. */
        JOINING,
        LIVE
    }

    /** Where its snapshot lies in the log, and the snapshot's rows if they have yet to commit. */
    record Base(
            Position from,
            Position until,
            String definition,
            @Nullable Delivery held) {}

    record Rename(String from, String to) {}

    private static final Duration LONGEST_REST = Duration.ofMinutes(10);

    final TableName source;
    final TableName target;
    /** All that has been done to it, apart from what its present claim has counted. */
    final Tally total;

    final List<Rename> renamedColumns = new ArrayList<>();

    State state = State.STALE;
    /** Null once its source table is gone. */
    @Nullable
    Task task;

    @Nullable
    Claimed claimed;

    @Nullable
    Base base;

    /** Its state row, if it has one yet. */
    long slice;

    /** Why the log no longer speaks for it. It becomes stale with the next commit. */
    @Nullable
    String leaving;

    /** What the log says that its source table is called now; null if it was dropped. */
    @Nullable
    TableName nowCalled;

    /** Whether that news may be younger than the census, which then proves nothing by listing the old name. */
    boolean movedSinceCensus;

    /** Whether the log has shown it being changed, so that an empty source is no cause for suspicion. */
    boolean mayBeEmpty;

    /** What the state holds of {@link #news}. */
    Streams.@Nullable News remembered;

    boolean isLong;

    /** Whether this follower has brought it into the stream from a snapshot. */
    boolean wasLoaded;

    Streams.@Nullable Request request;

    /** While it loads, the log must be kept from here. */
    @Nullable
    Position keepFrom;

    @Nullable
    Failure failure;

    private int failures;
    private long failingSince;
    private long restsUntil = System.nanoTime();

    Followed(TableName source, TableName target, Tally total) {
        this.source = source;
        this.target = target;
        this.total = total;
        this.nowCalled = source;
    }

    Claimed claimed() {
        return requireNonNull(claimed);
    }

    Task task() {
        return requireNonNull(task);
    }

    Base base() {
        return requireNonNull(base);
    }

    boolean isStreaming() {
        return state == State.JOINING || state == State.LIVE;
    }

    void claim(@Nullable Claimed next) {
        if (claimed != null) {
            total.add(claimed.tally().result(null));
        }
        claimed = next;
        slice = next == null ? slice : next.slice();
    }

    Streams.News news() {
        return new Streams.News(
                mayBeEmpty,
                nowCalled,
                renamedColumns.stream()
                        .flatMap(rename -> Stream.of(rename.from(), rename.to()))
                        .toList());
    }

    void recall(Streams.News news) {
        remembered = news;
        // A live table has had its snapshot since.
        mayBeEmpty = news.mayBeEmpty() && state != State.LIVE;
        nowCalled = news.nowCalled();
        for (int i = 0; i < news.renamedColumns().size(); i += 2) {
            renamedColumns.add(new Rename(
                    news.renamedColumns().get(i), news.renamedColumns().get(i + 1)));
        }
    }

    void leave(String why) {
        if (isStreaming() && leaving == null) {
            leaving = why;
            tell("is re-synced, because " + why);
        }
    }

    /** Each failure doubles the rest before the next attempt. */
    void fail(Failure why) {
        if (failures == 0) {
            failingSince = System.nanoTime();
        }
        if (failure == null || !failure.getMessage().equals(why.getMessage())) {
            tell((why.retryable() ? "will be tried again: " : "is set aside: ") + why.getMessage());
        }
        long millis = (why.retryable() ? 250L : 2000L) << Math.min(failures++, 12);
        restsUntil = System.nanoTime()
                + Duration.ofMillis(Math.min(millis, LONGEST_REST.toMillis())).toNanos();
        failure = why;
        if (isStreaming()) {
            leaving = why.getMessage();
        }
    }

    void recover() {
        wake();
        mayBeEmpty &= leaving != null;
    }

    /** Forgets its failures, so that it is tried again at once. */
    void wake() {
        failure = null;
        failures = 0;
        restsUntil = System.nanoTime();
    }

    boolean isRested() {
        return System.nanoTime() - restsUntil >= 0;
    }

    /** Whether its fault is not one that passes, or has outlasted the patience for those. */
    boolean isSetAside() {
        return failure != null
                && (!failure.retryable()
                        || System.nanoTime() - failingSince
                                > total.run().budget().patience().toNanos());
    }

    /** How {@code status} shows it while it is not in the stream. */
    Streams.Standing absence() {
        if (isSetAside()) {
            return Streams.Standing.ASIDE;
        }
        return claimed != null && claimed.target().exists() ? Streams.Standing.HEALING : Streams.Standing.LOADING;
    }

    void tell(String text) {
        total.run().emit(new Event.Notice(target.toString(), text));
    }
}
