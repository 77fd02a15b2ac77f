package dev.rowhaul.follow;

import dev.rowhaul.run.Failure;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.log.Handover;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.sync.Strategies;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.promote.Promote;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.target.state.Streams;
import dev.rowhaul.transfer.Pace;
import dev.rowhaul.transfer.Scheduler;
import dev.rowhaul.transfer.Task;
import dev.rowhaul.transfer.Transfer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Loads and heals tables from snapshots in the background, while the others go on streaming. */
final class Loader implements AutoCloseable {
    /** One attempt's end: either where the snapshot lies, or why there is none. */
    record Outcome(
            Followed table,
            Followed.@Nullable Base base,
            @Nullable Failure failure) {}

    /** What the follower's thread knew of a table when it asked for the load. */
    private record Order(Followed table, Task task, Claimed claimed, boolean full, boolean mayBeEmpty) {}

    private final Log log;
    private final Scheduler scheduler;
    private final Queue<Outcome> outcomes = new ConcurrentLinkedQueue<>();
    private final Set<Runnable> aborts = ConcurrentHashMap.newKeySet();
    private final List<CompletableFuture<Void>> waves = new ArrayList<>();
    private volatile boolean closed;

    Loader(Log log, Scheduler scheduler) {
        this.log = log;
        this.scheduler = scheduler;
    }

    void start(List<Followed> tables) {
        Map<Task, Order> orders = tables.stream()
                .map(table -> new Order(
                        table,
                        table.task(),
                        table.claimed(),
                        table.request == Streams.Request.RELOAD,
                        table.mayBeEmpty))
                .collect(Collectors.toMap(Order::task, Function.identity()));
        waves.removeIf(CompletableFuture::isDone);
        waves.add(scheduler.start(
                orders.keySet().stream().map(List::of).toList(),
                (group, jobs) -> group.stream().map(orders::get).forEach(order -> outcomes.add(attempt(order, jobs)))));
    }

    @Nullable
    Outcome poll() {
        return outcomes.poll();
    }

    /** A load that can be resumed keeps what it has staged. */
    @Override
    public void close() {
        closed = true;
        aborts.forEach(Runnable::run);
        waves.forEach(wave -> wave.exceptionally(cancelled -> null).join());
    }

    private Outcome attempt(Order order, int jobs) {
        Claimed claimed = order.claimed();
        Runnable abort = claimed::abort;
        try {
            checkOpen();
            claimed.lend();
            aborts.add(abort);
            while (true) {
                try {
                    return new Outcome(order.table(), load(order, jobs), null);
                } catch (Pace.LongLoad e) {
                    order.task().markLong();
                    claimed.discardStaged();
                }
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            return new Outcome(order.table(), null, Failure.from(e));
        } finally {
            aborts.remove(abort);
            claimed.takeBack();
        }
    }

    private Followed.Base load(Order order, int jobs) {
        Claimed claimed = order.claimed();
        Task task = order.task();
        Handover handover =
                log.snapshot(claimed.plan(), Math.min(jobs, task.feed().maxConnections()));
        Delivery delivery;
        Runnable abort = handover.snapshot()::abort;
        aborts.add(abort);
        try (Snapshot snapshot = task.feed().throttled(handover.snapshot())) {
            checkOpen();
            Transfer transfer = new Transfer(task, claimed, snapshot, jobs);
            delivery = new Strategies(transfer).resync(order.full());
            if (!order.mayBeEmpty()) {
                transfer.refuseEmptySource(delivery);
            }
        } finally {
            aborts.remove(abort);
        }
        claimed.tally().phase("index");
        delivery.stage().seal();
        // A merge waits for the batch that reaches its position. A swap cannot share a transaction with merges.
        boolean waits = claimed.target().exists() && !delivery.stage().isReplacement();
        if (!waits) {
            Runnable handOver = () -> Streams.handOver(
                    claimed, handover.from().text(), handover.until().text(), handover.definition());
            new Promote(List.of(delivery), handOver).commit();
        }
        return new Followed.Base(handover.from(), handover.until(), handover.definition(), waits ? delivery : null);
    }

    private void checkOpen() {
        if (closed) {
            throw new CancellationException("the follower has stopped");
        }
    }
}
