package dev.rowhaul.sync;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.run.Tally;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.claim.Handoff;
import dev.rowhaul.target.merge.Takeover;
import dev.rowhaul.target.rename.Predecessor;
import dev.rowhaul.target.stage.Stage;
import dev.rowhaul.target.state.Streams;
import dev.rowhaul.target.state.TableStatus;
import dev.rowhaul.transfer.Attempts;
import dev.rowhaul.transfer.Load;
import dev.rowhaul.transfer.Roster;
import dev.rowhaul.transfer.Scheduler;
import dev.rowhaul.transfer.Task;
import dev.rowhaul.transfer.Transfer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes the target's tables match their sources, or says what that would take. */
public final class Sync {
    /** Stands for all tables of a source that could not be read at all. */
    private static final String EVERY_TABLE = "*";

    private static final String VANISHED = "no longer in the source; the copy is kept";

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
        roster.refuseTakenNames();
        roster.migrateRenamed();
        List<Task> tasks = tasks();
        roster.unreachable()
                .forEach((feed, failure) -> finish(new Tally(run, feed.name(), EVERY_TABLE), null, failure));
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

    public List<Preview> preview() {
        List<Preview> previews = new ArrayList<>();
        roster.unreachable()
                .forEach((feed, failure) -> previews.add(
                        new Preview(feed.name(), EVERY_TABLE, EVERY_TABLE, "none", "", 0, List.of(), failure)));
        roster.refuseTakenNames();
        Map<Task, Predecessor> renamed = roster.renamed();
        for (Task task : tasks()) {
            Predecessor old = renamed.get(task);
            previews.add(
                    old == null
                            ? preview(task)
                            : preview(
                                    task,
                                    task.plan()
                                            .settings()
                                            .get(Setting.STRATEGY, Setting.Strategy.AUTO)
                                            .toString(),
                                    "renamed",
                                    List.of("takes over the rows and the checkpoint of "
                                            + old.move().origin() + ", which is left as it is"),
                                    null));
        }
        roster.vanished()
                .forEach((copy, feed) -> previews.add(new Preview(
                        feed.name(),
                        copy.table().toString(),
                        copy.from().toString(),
                        "none",
                        VANISHED,
                        0,
                        List.of(),
                        null)));
        return previews;
    }

    private void sync(List<Task> group, int jobs) {
        boolean full = options.contains(SyncOption.FULL);
        Map<Task, Failure> failed = new Attempts(
                        target, run, jobs, transfer -> new Strategies(transfer).read(full), delivery -> true)
                .run(group, options.contains(SyncOption.ATOMIC));
        group.forEach(task -> finish(task.tally(), task.from(), failed.get(task)));
    }

    private Preview preview(Task task) {
        try {
            return target.inspect(task.plan(), (table, session) -> {
                Choice choice = Choice.of(task, table, session, options.contains(SyncOption.FULL));
                List<String> changes = new ArrayList<>(table.exists() ? table.changes() : List.of("creates the table"));
                if (table.awaitsTakeover()) {
                    rehearseTakeover(task).ifPresent(changes::add);
                }
                if (!task.plan().from().pointInTime()) {
                    changes.add(Attempts.NOT_POINT_IN_TIME);
                }
                String reason = Objects.requireNonNullElse(choice.reason(), choice.usualReason());
                return preview(task, choice.strategy().toString(), reason, changes, null);
            });
        } catch (Failure e) {
            return preview(task, "none", "", List.of(), e);
        }
    }

    /** Only real rows can tell what another tool has left wrong, or which values its types cannot hold. */
    private Optional<String> rehearseTakeover(Task task) {
        return target.rehearse(task.plan(), task.tally(), guest -> {
            try (Snapshot snapshot = task.feed().snapshot(List.of(task.plan()), 1)) {
                Stage stage = Stage.forRows(guest, false).created();
                Load.all(
                        new Transfer(task, guest, snapshot, 1),
                        stage,
                        task.plan().columns());
                return Takeover.describe(stage);
            }
        });
    }

    private static Preview preview(
            Task task, String strategy, String reason, List<String> changes, @Nullable Failure failure) {
        return new Preview(
                task.feed().name(),
                task.target().toString(),
                task.from().toString(),
                strategy,
                reason,
                task.estimatedRows(),
                changes,
                failure);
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
                .filter(one -> one.table().equals(EVERY_TABLE))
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
