package dev.rowhaul.spread;

import dev.rowhaul.run.Run;
import dev.rowhaul.target.remote.Reports;
import dev.rowhaul.target.remote.Step;
import dev.rowhaul.transfer.Feed;
import dev.rowhaul.transfer.Scheduler;
import dev.rowhaul.transfer.Task;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Deals groups of tables out into the units that workers take, the largest first. */
final class Units {
    /** A step costs some connections and round trips, which smaller tables than this share. */
    private static final long SMALL_BYTES = 1 << 20;

    private static final int MOST_GROUPS = 32;

    private final Run run;
    private final List<Task> tasks = new ArrayList<>();
    private final List<Reports.Item> items = new ArrayList<>();
    private final List<Agenda.Lane> lanes = new ArrayList<>();
    private int units;

    Units(List<List<Task>> groups, Run run) {
        this.run = run;
        groups.stream()
                .sorted(Comparator.comparingLong(Units::bytes).reversed())
                .collect(Collectors.groupingBy(group -> group.get(0).feed(), LinkedHashMap::new, Collectors.toList()))
                .forEach(this::addLane);
    }

    /** By the numbers of their items. */
    List<Task> tasks() {
        return tasks;
    }

    List<Reports.Item> items() {
        return items;
    }

    List<Agenda.Lane> lanes() {
        return lanes;
    }

    private void addLane(Feed feed, List<List<Task>> groups) {
        List<List<Task>> small = groups.stream().filter(Units::isSmall).toList();
        List<Agenda.Series> waiting = new ArrayList<>();
        groups.stream().filter(group -> !isSmall(group)).forEach(group -> addUnit(feed, group, waiting));
        int together = Math.max(1, Math.min(MOST_GROUPS, small.size() / 2 / feed.maxConnections()));
        for (int start = 0; start < small.size(); start += together) {
            addUnit(
                    feed,
                    small.stream()
                            .skip(start)
                            .limit(together)
                            .flatMap(List::stream)
                            .toList(),
                    waiting);
        }
        lanes.add(new Agenda.Lane(feed.maxConnections(), waiting));
    }

    private void addUnit(Feed feed, List<Task> own, List<Agenda.Series> waiting) {
        int unit = ++units;
        for (Task task : own) {
            items.add(new Reports.Item(
                    unit,
                    tasks.size(),
                    task.feed().name(),
                    task.from(),
                    task.target().toString()));
            tasks.add(task);
        }
        long largest = own.stream().mapToLong(Task::estimatedBytes).max().orElse(0);
        // Each step has its own throttle, so only one at a time keeps to the source's rate.
        int jobs = feed.isThrottled()
                ? feed.maxConnections()
                : Math.min(feed.maxConnections(), Scheduler.jobsFor(largest, run));
        int last = waiting.size() - 1;
        int before = last >= 0 && waiting.get(last).jobs() == jobs
                ? waiting.remove(last).count()
                : 0;
        waiting.add(new Agenda.Series(unit - before, Step.TABLES, before + 1, jobs));
    }

    /** Nobody knows a view's size. */
    private static boolean isSmall(List<Task> group) {
        return bytes(group) < SMALL_BYTES
                && group.stream().noneMatch(task -> task.plan().from().view());
    }

    private static long bytes(List<Task> group) {
        return group.stream().mapToLong(Task::estimatedBytes).sum();
    }
}
