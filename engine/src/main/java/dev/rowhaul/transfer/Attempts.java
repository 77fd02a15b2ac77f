package dev.rowhaul.transfer;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.claim.Claim;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.promote.Promote;
import dev.rowhaul.target.stage.Delivery;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes a group of tables from claim to commit: one snapshot for each source, one stage for each table, and one target
 * transaction for all. A passing fault starts the group again; any other drops the table that is to blame.
 */
public final class Attempts {
    public static final String NOT_POINT_IN_TIME = "not point-in-time: the source cannot show it as of one instant";

    private final Target target;
    private final Run run;
    private final int jobs;
    private final Function<Transfer, Delivery> read;
    private final Predicate<Delivery> commits;
    private @Nullable Task current;

    /**
     * @param read fills a table's stage while the snapshot is open
     * @param commits sees each sealed stage, and says whether to apply it
     */
    public Attempts(Target target, Run run, int jobs, Function<Transfer, Delivery> read, Predicate<Delivery> commits) {
        this.target = target;
        this.run = run;
        this.jobs = jobs;
        this.read = read;
        this.commits = commits;
    }

    /**
     * @param atomic whether one table's failure is everybody's
     * @return the tasks that failed
     */
    public Map<Task, Failure> run(List<Task> group, boolean atomic) {
        Map<Task, Failure> failed = new LinkedHashMap<>();
        List<Task> tasks = new ArrayList<>(group);
        Retry retry = new Retry(run);
        long resumed = 0;
        for (boolean again = false; !tasks.isEmpty(); ) {
            try {
                if (again) {
                    each(tasks, task -> {
                        task.replan();
                        return task;
                    });
                }
                attempt(tasks);
                break;
            } catch (CancellationException e) {
                throw e;
            } catch (Pace.LongLoad e) {
                Objects.requireNonNull(current).markLong();
                current = null;
                tasks.forEach(task -> task.tally().startOver());
            } catch (RuntimeException | OutOfMemoryError e) {
                // A load that gets further each time is worth any number of attempts.
                long progress = tasks.stream().mapToLong(Task::resumedRows).sum();
                retry = progress > resumed ? new Retry(run) : retry;
                resumed = Math.max(resumed, progress);
                Failure failure = Failure.from(e);
                Task culprit = current;
                current = null;
                again = retry.allows(failure);
                if (again) {
                    (culprit == null ? tasks.get(0) : culprit)
                            .tally()
                            .note("trying again after: " + failure.getMessage());
                    tasks.forEach(Task::markLong);
                    retry.pause();
                } else if (culprit != null && !atomic) {
                    failed.put(culprit, failure);
                    tasks.remove(culprit);
                } else {
                    tasks.forEach(task ->
                            failed.put(task, culprit == null || task == culprit ? failure : because(culprit, failure)));
                    break;
                }
                tasks.forEach(task -> task.tally().startOver());
            }
        }
        return failed;
    }

    private void attempt(List<Task> tasks) {
        each(tasks, Task::plan);
        tasks.forEach(task -> task.tally().phase("prepare"));
        try (Claim claim = target.claim()) {
            try {
                deliver(tasks, claim);
            } catch (Failure | CancellationException e) {
                if (!(e instanceof Failure failure) || failure.retryable() || run.isCancelled()) {
                    claim.keepResumableLoads();
                }
                throw e;
            }
        }
    }

    private void deliver(List<Task> tasks, Claim claim) {
        Map<Task, Claimed> claimed = each(tasks, task -> claim.add(task.plan(), task.tally()));
        Map<Task, Delivery> staged = new LinkedHashMap<>();
        tasks.stream()
                .collect(Collectors.groupingBy(Task::feed, LinkedHashMap::new, Collectors.toList()))
                .forEach((feed, own) -> staged.putAll(readTogether(feed, own, claimed)));
        List<Delivery> deliveries = new ArrayList<>();
        staged.forEach((task, delivery) -> {
            current = task;
            task.tally().phase("index");
            delivery.stage().seal();
            if (commits.test(delivery)) {
                deliveries.add(delivery);
            }
        });
        current = null;
        if (!deliveries.isEmpty()) {
            commit(new Promote(deliveries), staged);
        }
    }

    private Map<Task, Delivery> readTogether(Feed feed, List<Task> tasks, Map<Task, Claimed> claimed) {
        List<TablePlan> plans =
                tasks.stream().flatMap(task -> task.reads().stream()).toList();
        try (Snapshot snapshot = feed.snapshot(plans, jobs)) {
            return each(tasks, task -> {
                if (!task.plan().from().pointInTime()) {
                    task.tally().note(NOT_POINT_IN_TIME);
                }
                return read.apply(new Transfer(task, Objects.requireNonNull(claimed.get(task)), snapshot, jobs));
            });
        }
    }

    private void commit(Promote promote, Map<Task, Delivery> staged) {
        try {
            promote.commit();
        } catch (Failure e) {
            staged.forEach((task, delivery) -> {
                if (promote.culprit().filter(delivery::equals).isPresent()) {
                    current = task;
                }
            });
            throw e;
        }
    }

    private <T> Map<Task, T> each(List<Task> tasks, Function<Task, T> step) {
        Map<Task, T> results = new LinkedHashMap<>();
        for (Task task : tasks) {
            current = task;
            results.put(task, step.apply(task));
        }
        current = null;
        return results;
    }

    private static Failure because(Task culprit, Failure failure) {
        return Failure.of(
                failure.kind(),
                "left as it was, because " + culprit.target() + " failed in the same atomic run. Mend that first.",
                null);
    }
}
