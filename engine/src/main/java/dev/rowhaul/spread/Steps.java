package dev.rowhaul.spread;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.sync.Strategies;
import dev.rowhaul.sync.SyncOption;
import dev.rowhaul.table.Setting;
import dev.rowhaul.target.remote.Assignment;
import dev.rowhaul.target.remote.Reports;
import dev.rowhaul.target.remote.Submission;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.target.stage.Stage;
import dev.rowhaul.target.state.Part;
import dev.rowhaul.transfer.Attempts;
import dev.rowhaul.transfer.Diff;
import dev.rowhaul.transfer.Retry;
import dev.rowhaul.transfer.Scheduler;
import dev.rowhaul.transfer.Task;
import dev.rowhaul.transfer.Transfer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Function;

/** The three kinds of step, composed of what a local sync is made of. A split load is finished as an interrupted one is. */
final class Steps {
    private static final int MOST_RANGES = 10_000;

    /** Leaves the table as a cancellation does: unchanged, with its load kept for others to go on with. */
    private static final class HandedOut extends CancellationException {
        private static final long serialVersionUID = 1L;
    }

    private final Assignment assignment;
    private final Run run;
    private final Map<Task, Reports.Item> items;
    private final long rangeBytes;
    private final boolean full;
    private final boolean atomic;

    Steps(Assignment assignment, Submission.Terms terms, Run run, Map<Task, Reports.Item> items) {
        this.assignment = assignment;
        this.run = run;
        this.items = items;
        this.rangeBytes = terms.rangeBytes();
        this.full = terms.options().contains(SyncOption.FULL.name());
        this.atomic = terms.options().contains(SyncOption.ATOMIC.name());
    }

    void syncOrSplit() {
        List<Task> tasks = List.copyOf(items.keySet());
        if (tasks.size() > 1) {
            (atomic ? List.of(tasks) : Retry.call(run, "target", () -> Scheduler.groups(tasks, assignment.target())))
                    .forEach(group -> sync(group, this::read));
            return;
        }
        try {
            sync(tasks, transfer -> {
                splitIfLarge(transfer);
                return read(transfer);
            });
        } catch (HandedOut e) {
            // The finish will report on the table.
        }
    }

    /** @return why it gave up */
    Optional<Failure> loadRange() {
        Task task = only();
        try {
            Retry.run(
                    run,
                    task.target().toString(),
                    () -> assignment.load(task.plan(), task.tally(), (table, part) -> {
                        try (Snapshot snapshot = task.feed().snapshot(task.reads(), 1)) {
                            new Diff(new Transfer(task, table, snapshot, 1))
                                    .loadPart(Stage.forReload(table, true), part);
                        }
                    }));
            return Optional.empty();
        } catch (Failure e) {
            return Optional.of(e);
        }
    }

    void finish() {
        only().finishes(Retry.call(run, "target", assignment::loaded));
        sync(List.of(only()), this::read);
    }

    private void splitIfLarge(Transfer transfer) {
        Task task = transfer.task();
        long count = Math.min(MOST_RANGES, task.estimatedBytes() / rangeBytes);
        // A load with rows set aside cannot be taken over, and a throttled one would be no faster.
        boolean setsAside =
                task.plan().settings().get(Setting.ON_REJECT, Setting.OnReject.FAIL) != Setting.OnReject.FAIL;
        if (count < 2
                || setsAside
                || task.feed().isThrottled()
                || !Diff.canCatchUp(transfer)
                || !new Strategies(transfer).reloads(full)) {
            return;
        }
        List<Part> parts = new Diff(transfer).split(Stage.forReload(transfer.table(), true), (int) count);
        assignment.split(transfer.table(), item(task), parts);
        throw new HandedOut();
    }

    private Delivery read(Transfer transfer) {
        return new Strategies(transfer).read(full);
    }

    private void sync(List<Task> group, Function<Transfer, Delivery> read) {
        Map<Task, Failure> failed =
                new Attempts(assignment.target(), run, run.budget().jobs(), read, delivery -> true).run(group, atomic);
        Map<Reports.Item, TableResult> results = new LinkedHashMap<>();
        group.forEach(task -> results.put(item(task), task.tally().finish(failed.get(task))));
        Retry.run(run, "target", () -> assignment.report(results));
    }

    private Reports.Item item(Task task) {
        return Objects.requireNonNull(items.get(task));
    }

    private Task only() {
        return items.keySet().iterator().next();
    }
}
