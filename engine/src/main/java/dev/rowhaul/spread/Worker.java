package dev.rowhaul.spread;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Run;
import dev.rowhaul.target.remote.Step;
import dev.rowhaul.transfer.Feed;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * What a worker process has from its own configuration.
 *
 * @param settings a digest of each source's configuration
 * @param feeds opens a source by its name
 * @param budget its jobs are the steps that run at once, which share its memory
 */
public record Worker(
        Endpoint target, Map<String, String> settings, BiFunction<String, Run, Feed> feeds, Budget budget) {
    /**
     * @param number counts the step's attempts from 1, across all workers
     * @param jobs how many connections to its source the step may use
     */
    public Attempt attempt(Step step, int number, int jobs, Consumer<String> log) {
        long memory = budget.share(budget.jobs()).memory();
        return new Attempt(
                this, step, number, new Budget(Math.min(jobs, budget.jobs()), memory, budget.patience()), log);
    }
}
