package dev.rowhaul.follow;

import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.target.Target;
import dev.rowhaul.transfer.Feed;
import dev.rowhaul.transfer.Scheduler;
import dev.rowhaul.transfer.Threads;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;

/** Loads what is missing and then applies the log, for each source on a thread of its own. */
public final class Follow {
    private final Target target;
    private final List<String> tables;
    private final Run run;
    private final boolean once;
    private final BooleanSupplier stopping;
    private final Scheduler scheduler;

    /**
     * @param tables names or globs that narrow the job; none for all
     * @param once whether to end at the position that is current now
     * @param stopping says when to finish the batch and end
     */
    public Follow(Target target, List<String> tables, Run run, boolean once, BooleanSupplier stopping) {
        this.target = target;
        this.tables = tables;
        this.run = run;
        this.once = once;
        this.stopping = stopping;
        this.scheduler = new Scheduler(run);
    }

    /** The target must be {@linkplain Target#open open}. Returns all that was done to each table. */
    public List<TableResult> run(List<Feed> feeds) {
        Queue<TableResult> results = new ConcurrentLinkedQueue<>();
        Threads threads = new Threads(run::cancel);
        feeds.forEach(feed -> threads.start(() -> results.addAll(new Watch(this, feed).follow())));
        threads.join();
        return results.stream()
                .sorted(Comparator.comparing(TableResult::source).thenComparing(TableResult::table))
                .toList();
    }

    void record(TableResult result) {
        target.recordIfAble(result, null, run);
    }

    Target target() {
        return target;
    }

    List<String> tables() {
        return tables;
    }

    Run run() {
        return run;
    }

    boolean isOnce() {
        return once;
    }

    boolean isStopping() {
        return stopping.getAsBoolean();
    }

    Scheduler scheduler() {
        return scheduler;
    }
}
