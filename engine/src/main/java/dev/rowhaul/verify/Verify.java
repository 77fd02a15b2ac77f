package dev.rowhaul.verify;

import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.run.Tally;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.claim.Handoff;
import dev.rowhaul.target.merge.Comparison;
import dev.rowhaul.target.merge.Differences;
import dev.rowhaul.target.merge.Scope;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.target.stage.Stage;
import dev.rowhaul.target.state.Digests;
import dev.rowhaul.target.state.Streams;
import dev.rowhaul.transfer.Attempts;
import dev.rowhaul.transfer.Load;
import dev.rowhaul.transfer.Roster;
import dev.rowhaul.transfer.Scheduler;
import dev.rowhaul.transfer.Task;
import dev.rowhaul.transfer.Transfer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Compares each table's real rows with its source's, trusting no stored digest, and mends them if asked to. */
public final class Verify {
    /** How often a followed table must show a difference for it to count. */
    private static final int ROUNDS = 3;

    private final Target target;
    private final Run run;
    private final boolean repair;
    private final Queue<Verification> results = new ConcurrentLinkedQueue<>();

    public Verify(Target target, Run run, boolean repair) {
        this.target = target;
        this.run = run;
        this.repair = repair;
    }

    /** The target must be {@linkplain Target#open open}. */
    public List<Verification> run(Roster roster) {
        if (roster.tasks().isEmpty() && roster.unreachable().isEmpty()) {
            throw Failure.source(
                    "the selected tables are no longer in the source, so their copies cannot be compared. Check the names and the SELECT rights.");
        }
        roster.unreachable()
                .forEach((feed, failure) -> results.add(new Verification(
                        new Tally(run, feed.name(), TableResult.WHOLE_SOURCE).finish(failure),
                        Differences.NONE,
                        false)));
        Map<Task, Handoff> followed = Roster.followed(roster.tasks(), target);
        List<List<Task>> groups = new ArrayList<>(Scheduler.groups(
                roster.tasks().stream()
                        .filter(task -> !followed.containsKey(task))
                        .toList(),
                target));
        followed.keySet().forEach(task -> groups.add(List.of(task)));
        new Scheduler(run).run(groups, (group, jobs) -> {
            Handoff follower = followed.get(group.get(0));
            if (follower == null) {
                verify(group, jobs);
            } else {
                results.add(verifyFollowed(group.get(0), follower));
            }
        });
        results.forEach(this::record);
        return results.stream()
                .sorted(Comparator.comparing((Verification one) -> one.result().source())
                        .thenComparing(one -> one.result().table()))
                .toList();
    }

    private void record(Verification one) {
        try {
            target.ledger().recordVerify(one.result(), one.differences(), one.repaired());
        } catch (Failure e) {
            run.emit(new Event.Notice(
                    one.result().table(), "this verify is missing from the history: " + e.getMessage()));
        }
    }

    private void verify(List<Task> group, int jobs) {
        Map<Tally, Differences> found = new HashMap<>();
        Map<Task, Failure> failed = new Attempts(target, run, jobs, this::read, delivery -> {
                    Differences differences = compare(delivery);
                    found.put(delivery.table().tally(), differences);
                    return repair && !differences.isEmpty();
                })
                .run(group, false);
        for (Task task : group) {
            Differences differences = found.getOrDefault(task.tally(), Differences.NONE);
            TableResult result = task.tally().finish(failed.get(task));
            // A row that was set aside is not mended.
            long mended = result.inserted() + result.updated() + result.deleted();
            boolean repaired = !differences.isEmpty()
                    && mended >= differences.missing() + differences.extra() + differences.changed();
            results.add(new Verification(result, differences, repaired));
        }
    }

    private Verification verifyFollowed(Task task, Handoff follower) {
        Differences differences = Differences.NONE;
        Failure failure = null;
        try {
            Log log = task.feed().log(follower.streamName());
            differences = follower.asGuest(task.plan(), task.tally(), guest -> lasting(task, guest, follower, log));
            if (repair && !differences.isEmpty()) {
                follower.ask(Streams.Request.RESYNC, true);
                failure = follower.awaitAnswer(task.tally()).orElse(null);
            }
        } catch (Failure e) {
            run.checkCancelled();
            failure = e;
        }
        return new Verification(
                task.tally().finish(failure), differences, repair && !differences.isEmpty() && failure == null);
    }

    /** Compares once the follower is past the snapshot, so that the copy can differ only by being newer. */
    private Differences lasting(Task task, Claimed guest, Handoff follower, Log log) {
        Differences differences = Differences.NONE;
        for (int round = 0; round < ROUNDS && (round == 0 || !differences.isEmpty()); round++) {
            guest.discardStaged();
            Stage stage;
            try (Snapshot snapshot = task.feed().snapshot(List.of(task.plan()), 1)) {
                stage = stageRows(new Transfer(task, guest, snapshot, 1));
            }
            Position read = log.current();
            stage.seal();
            guest.tally().phase("compare");
            follower.awaitPosition(position -> log.parse(position).covers(read), run);
            differences = Comparison.lasting(stage, round == 0);
        }
        return differences;
    }

    private Delivery read(Transfer transfer) {
        Stage stage = stageRows(transfer);
        Delivery delivery =
                transfer.plan().skipsDeletes() ? Delivery.partial(stage, Scope.NONE) : Delivery.whole(stage);
        if (repair) {
            transfer.refuseEmptySource(delivery);
        }
        return delivery;
    }

    private Stage stageRows(Transfer transfer) {
        Claimed table = transfer.table();
        table.tally().strategy(repair ? "repair" : "verify", null);
        if (!table.target().isInShape()) {
            throw Failure.target((table.target().exists()
                            ? "the copy's columns are not the source's (a sync "
                                    + String.join(" and ", table.target().changes()) + ")"
                            : "the target has no such table")
                    + ". Run sync first.");
        }
        table.tally().phase("read");
        Stage stage = Stage.forRows(table, transfer.isParallel());
        Load.all(transfer, stage, transfer.plan().columns());
        return stage;
    }

    private static Differences compare(Delivery delivery) {
        delivery.table().tally().phase("compare");
        Differences differences = Comparison.of(delivery.stage(), Scope.ALL);
        if (!differences.isEmpty()) {
            // They may call a damaged row unchanged. Without them, the next diff compares real rows and mends it.
            Digests.forget(delivery.table());
        }
        return differences;
    }
}
