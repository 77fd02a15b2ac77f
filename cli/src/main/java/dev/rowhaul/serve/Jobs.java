package dev.rowhaul.serve;

import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.run.Tally;
import dev.rowhaul.target.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs each job on a {@link Rowhaul} of its own, so that not even a bug in one can cancel another. */
final class Jobs {
    private final Rowhaul rowhaul;
    private final Target target;
    private final ServiceLog log;
    private final Budget share;
    private final Consumer<Boolean> afterEach;
    private final Map<Rowhaul, Boolean> endless = new ConcurrentHashMap<>();
    private boolean stopping;

    /**
     * @param share what one job may use
     * @param afterEach is told whether every table succeeded
     */
    Jobs(Rowhaul rowhaul, Budget share, Target target, ServiceLog log, Consumer<Boolean> afterEach) {
        this.share = share;
        this.rowhaul = rowhaul;
        this.target = target;
        this.log = log;
        this.afterEach = afterEach;
    }

    /**
     * Runs a job to its end, and enters in the history a failure of the whole job.
     *
     * @param isEndless whether {@link Rowhaul#stop} is how it ends
     * @return whether every table succeeded
     * @throws RuntimeException if it was cancelled or its failure cannot be recorded, and so it is still owed
     */
    boolean run(Activity activity, boolean isEndless, Function<Rowhaul, List<TableResult>> job) {
        Rowhaul own = admit(activity, isEndless);
        Instant began = Instant.now();
        boolean well = false;
        activity.began();
        try {
            List<TableResult> results = attempt(activity, own, job);
            well = results.stream().allMatch(result -> result.failure() == null);
            log.ran(activity.source(), results, Duration.between(began, Instant.now()));
            return well;
        } finally {
            endless.remove(own);
            activity.ended(well);
            afterEach.accept(well);
        }
    }

    /** Admits no more, and has the followers finish their batch. */
    synchronized void stop() {
        stopping = true;
        endless.keySet().forEach(Rowhaul::stop);
    }

    boolean hasFollowers() {
        return endless.containsValue(true);
    }

    /** Each on a thread of its own, so that a connection which will not be cut holds up no other. */
    void cancel(boolean followersToo) {
        endless.forEach((job, isEndless) -> {
            if (followersToo || !isEndless) {
                new Thread(job::cancel, "disconnect").start();
            }
        });
    }

    private synchronized Rowhaul admit(Activity activity, boolean isEndless) {
        if (stopping) {
            throw new CancellationException();
        }
        Rowhaul own = rowhaul.beside(share, activity);
        endless.put(own, isEndless);
        return own;
    }

    private synchronized boolean isStopping() {
        return stopping;
    }

    private List<TableResult> attempt(Activity activity, Rowhaul own, Function<Rowhaul, List<TableResult>> job) {
        try {
            return job.apply(own);
        } catch (RuntimeException | Error e) {
            if (isStopping()) {
                throw e;
            }
            Run run = new Run(share, activity);
            TableResult result = new Tally(run, activity.source(), TableResult.WHOLE_SOURCE).finish(Failure.from(e));
            target.record(result);
            return List.of(result);
        }
    }
}
