package dev.rowhaul.temporal;

import dev.rowhaul.run.Failure;
import dev.rowhaul.spread.Attempt;
import dev.rowhaul.spread.Outcome;
import dev.rowhaul.spread.Worker;
import dev.rowhaul.target.remote.Step;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.client.ActivityCompletionException;
import io.temporal.client.ActivityCompletionFailureException;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs the engine's steps as activities, with heartbeats. */
final class Activities implements StepActivity, AutoCloseable {
    static final Duration HEARTBEAT = Duration.ofSeconds(1);

    /** After this long without a heartbeat, Temporal hands a step out again. */
    static final Duration SILENCE = Duration.ofSeconds(10);

    private final Worker worker;
    private final String identity;
    private final Consumer<String> log;
    private final ScheduledExecutorService heart;
    private final Set<Attempt> running = ConcurrentHashMap.newKeySet();

    Activities(Worker worker, String identity, Consumer<String> log) {
        this.worker = worker;
        this.identity = identity;
        this.log = log;
        this.heart = Executors.newScheduledThreadPool(worker.budget().jobs());
    }

    @Override
    public Outcome perform(Step step, int jobs) {
        ActivityExecutionContext context = Activity.getExecutionContext();
        Attempt attempt = worker.attempt(step, context.getInfo().getAttempt(), jobs, log);
        running.add(attempt);
        try {
            long period = HEARTBEAT.toMillis();
            Future<?> beats =
                    heart.scheduleWithFixedDelay(() -> beat(context, attempt), period, period, TimeUnit.MILLISECONDS);
            try {
                return attempt.run().by(identity);
            } finally {
                beats.cancel(false);
            }
        } catch (RuntimeException | Error e) {
            log.accept("left a step unfinished: "
                    + (e instanceof CancellationException ? e : Failure.from(e)).getMessage());
            // Its own words may quote a row, and Temporal would keep them.
            throw ApplicationFailure.newFailure("see the log of the worker " + identity, "Unfinished");
        } finally {
            running.remove(attempt);
        }
    }

    /** Cancels the steps that are under way. */
    @Override
    public void close() {
        heart.shutdownNow();
        running.forEach(Attempt::cancel);
    }

    private static void beat(ActivityExecutionContext context, Attempt attempt) {
        try {
            context.heartbeat(null);
        } catch (ActivityCompletionFailureException e) {
            // Temporal is out of reach. The step may go on, since the target decides whose commits count.
        } catch (ActivityCompletionException e) {
            attempt.cancel();
        }
    }
}
