package dev.rowhaul.transfer;

import dev.rowhaul.run.Event;
import dev.rowhaul.run.Run;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.Target;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjIntConsumer;

/**
 * Runs groups of tables side by side, the largest first, within the job budget and each source's connection limit. A
 * large table takes several jobs and a small one takes one.
 */
public final class Scheduler {
    /** A table is worth another job for every so many row buffers that it fills. */
    private static final int BUFFERS_PER_JOB = 4;

    private record Unit(List<Task> tasks, List<Feed> feeds, long bytes, int jobs) {
        int connections(Feed feed) {
            return Math.min(jobs, feed.maxConnections());
        }
    }

    private final Run run;
    private final Map<Feed, Integer> connections = new HashMap<>();
    private int jobs;

    public Scheduler(Run run) {
        this.run = run;
    }

    /** Tables that users have tied together by foreign keys must commit together. Every other is a group of its own. */
    public static List<List<Task>> groups(List<Task> tasks, Target target) {
        Map<TableName, Set<TableName>> tied = new HashMap<>();
        tasks.forEach(task -> tied.put(task.target(), Set.of(task.target())));
        for (List<TableName> key : target.foreignKeys()) {
            if (tied.keySet().containsAll(key)) {
                Set<TableName> all = new HashSet<>();
                key.forEach(table -> all.addAll(tied.getOrDefault(table, Set.of())));
                all.forEach(table -> tied.put(table, all));
            }
        }
        Map<Object, List<Task>> groups = new LinkedHashMap<>();
        for (Task task : tasks) {
            Set<TableName> together = tied.getOrDefault(task.target(), Set.of());
            groups.computeIfAbsent(together.size() > 1 ? together : task, any -> new ArrayList<>())
                    .add(task);
        }
        return List.copyOf(groups.values());
    }

    /** How many jobs a table can keep busy. */
    public static int jobsFor(long bytes, Run run) {
        long perJob = (long) BUFFERS_PER_JOB * run.budget().bufferBytes();
        return (int) Math.min(run.budget().jobs(), 1 + bytes / perJob);
    }

    /** Tells the listener which tables are to come. */
    public static void announce(List<List<Task>> groups, Run run) {
        Map<String, Long> estimates = new LinkedHashMap<>();
        groups.forEach(group ->
                group.forEach(task -> estimates.merge(task.target().toString(), task.estimatedRows(), Long::sum)));
        run.emit(new Event.Planned(estimates));
    }

    /** @param work takes a group and the number of jobs that it may use */
    public void run(List<List<Task>> groups, ObjIntConsumer<List<Task>> work) {
        announce(groups, run);
        List<Unit> waiting = new ArrayList<>(groups.stream().map(this::unit).toList());
        waiting.sort(Comparator.comparingLong(Unit::bytes).reversed());
        Threads threads = new Threads(run::cancel);
        while (!waiting.isEmpty()) {
            Unit unit = take(waiting);
            threads.start(() -> {
                try {
                    run.checkCancelled();
                    work.accept(unit.tasks(), unit.jobs());
                } finally {
                    account(unit, -1);
                }
            });
        }
        threads.join();
    }

    /** As {@link #run}, without waiting. What several callers start shares the one budget. */
    public CompletableFuture<Void> start(List<List<Task>> groups, ObjIntConsumer<List<Task>> work) {
        return Threads.inBackground(() -> run(groups, work));
    }

    private Unit unit(List<Task> tasks) {
        long largest = tasks.stream().mapToLong(Task::estimatedBytes).max().orElse(0);
        return new Unit(
                tasks,
                tasks.stream().map(Task::feed).distinct().toList(),
                tasks.stream().mapToLong(Task::estimatedBytes).sum(),
                jobsFor(largest, run));
    }

    /** The largest unit whose sources have connections to spare, once there are jobs for it. */
    private synchronized Unit take(List<Unit> waiting) {
        while (true) {
            Unit next =
                    waiting.stream().filter(this::hasConnections).findFirst().orElse(null);
            if (next != null && jobs + next.jobs() <= run.budget().jobs()) {
                waiting.remove(next);
                account(next, 1);
                return next;
            }
            try {
                wait();
            } catch (InterruptedException e) {
                // The units that remain end at once, and the job then reports its cancellation.
                run.cancel();
            }
        }
    }

    private boolean hasConnections(Unit unit) {
        return unit.feeds().stream()
                .allMatch(feed -> connections.getOrDefault(feed, 0) + unit.connections(feed) <= feed.maxConnections());
    }

    private synchronized void account(Unit unit, int sign) {
        jobs += sign * unit.jobs();
        unit.feeds().forEach(feed -> connections.merge(feed, sign * unit.connections(feed), Integer::sum));
        notifyAll();
    }
}
