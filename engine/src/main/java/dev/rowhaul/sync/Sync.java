package dev.rowhaul.sync;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.claim.Handoff;
import dev.rowhaul.target.state.Streams;
import dev.rowhaul.target.state.TableStatus;
import dev.rowhaul.transfer.Attempts;
import dev.rowhaul.transfer.Roster;
import dev.rowhaul.transfer.Scheduler;
import dev.rowhaul.transfer.Task;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes the target's tables match their sources. */
public final class Sync {
    static final String VANISHED = "no longer in the source; the copy is kept";

    private final Target target;
    private final Roster roster;
    private final Run run;
    private final Set<SyncOption> options;
    private final Queue<TableResult> results = new ConcurrentLinkedQueue<>();

    public Sync(Target target, Roster roster, Run run, Set<SyncOption> options) {
        this.target = target;
        this.roster = roster;
        this.run = run;
        this.options = options;
    }

    /** The target must be {@linkplain Target#open open}. */
    public List<TableResult> run() {
        return run(this::syncHere);
    }

    /** As {@link #run()}, but other processes sync the groups of tables, other than those that could not be planned. */
    public List<TableResult> runElsewhere(Function<List<List<Task>>, List<TableResult>> workers) {
        return run(groups -> groups.stream()
                .collect(Collectors.groupingBy(
                        group -> group.stream().allMatch(task -> task.failure().isEmpty()),
                        TreeMap::new,
                        Collectors.toList()))
                .forEach((planned, some) -> {
                    if (planned) {
                        results.addAll(workers.apply(some));
                    } else {
                        syncHere(some);
                    }
                }));
    }

    private void syncHere(List<List<Task>> groups) {
        new Scheduler(run).run(groups, this::sync);
    }

    private List<TableResult> run(Consumer<List<List<Task>>> syncGroups) {
        boolean atomic = options.contains(SyncOption.ATOMIC);
        roster.forgetDropped();
        roster.nameChanges().migrate();
        List<Task> tasks = tasks();
        roster.unreachable()
                .forEach((feed, failure) ->
                        finish(new Tally(run, feed.name(), TableResult.WHOLE_SOURCE), null, failure));
        roster.vanished().forEach((copy, feed) -> {
            Tally tally = new Tally(run, feed.name(), copy.table().toString());
            tally.strategy("none", VANISHED);
            tally.note(VANISHED);
            finish(tally, copy.from(), null);
        });
        Map<Task, Handoff> followed = atomic ? Map.of() : Roster.followed(tasks, target);
        Streams.Request request = options.contains(SyncOption.FULL) ? Streams.Request.RELOAD : Streams.Request.RESYNC;
        followed.values().forEach(follower -> follower.ask(request, false));
        tasks = tasks.stream().filter(task -> !followed.containsKey(task)).toList();
        if (atomic && !roster.unreachable().isEmpty()) {
            Failure why = Failure.source("left as it was, because another source of the same atomic run failed.");
            tasks.forEach(task -> finish(task.tally(), task.from(), why));
        } else if (!tasks.isEmpty()) {
            syncGroups.accept(atomic ? List.of(tasks) : Scheduler.groups(tasks, target));
        }
        followed.forEach((task, follower) -> {
            task.tally().phase("follower");
            results.add(task.tally().finish(follower.awaitAnswer(task.tally()).orElse(null)));
        });
        return results.stream()
                .sorted(Comparator.comparing(TableResult::source).thenComparing(TableResult::table))
                .toList();
    }

    /** What {@link #run()} would do. */
    public List<Preview> preview() {
        return new Previewer(target, options.contains(SyncOption.FULL)).preview(roster, tasks());
    }

    private void sync(List<Task> group, int jobs) {
        boolean full = options.contains(SyncOption.FULL);
        Map<Task, Failure> failed = new Attempts(
                        target, run, jobs, transfer -> new Strategies(transfer).read(full), delivery -> true)
                .run(group, options.contains(SyncOption.ATOMIC));
        group.forEach(task -> finish(task.tally(), task.from(), failed.get(task)));
    }

    /** A table counts as failed unless its last run succeeded and its whole source has not failed since. */
    private List<Task> tasks() {
        if (!options.contains(SyncOption.FAILED)) {
            return roster.tasks();
        }
        List<TableStatus> status = target.status();
        Set<List<String>> succeeded = status.stream()
                .filter(one -> one.status().equals("ok"))
                .map(one -> List.of(one.source(), one.table()))
                .collect(Collectors.toSet());
        Set<String> down = status.stream()
                .filter(one -> one.table().equals(TableResult.WHOLE_SOURCE))
                .map(TableStatus::source)
                .collect(Collectors.toSet());
        return roster.tasks().stream()
                .filter(task -> down.contains(task.feed().name())
                        || !succeeded.contains(
                                List.of(task.feed().name(), task.target().toString())))
                .toList();
    }

    private void finish(Tally tally, @Nullable TableName from, @Nullable Failure failure) {
        TableResult result = tally.finish(failure);
        results.add(result);
        target.recordIfAble(result, from, run);
    }
}
