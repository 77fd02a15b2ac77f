package dev.rowhaul.temporal;

import dev.rowhaul.run.Failure;
import dev.rowhaul.spread.Agenda;
import dev.rowhaul.spread.Hub;
import dev.rowhaul.spread.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerOptions;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

final class TemporalHub implements Hub {
    private static final int LEAVING_SECONDS = 5;
    private static final int WATCH_SECONDS = 5;

    private final Service service;
    private Runnable dismiss = () -> {};
    private volatile boolean away;

    TemporalHub(Service service) {
        this.service = service;
    }

    @Override
    public String queue() {
        return service.toString();
    }

    /** A heartbeat's timeout, then a workflow task's, and the wait before a retry. */
    @Override
    public Duration takeover() {
        return Activities.SILENCE.multipliedBy(3);
    }

    @Override
    public Submitted submit(Agenda agenda) {
        return new Execution(service, agenda);
    }

    @Override
    public void employ(Worker worker, Consumer<String> log) {
        WorkerFactory factory = WorkerFactory.newInstance(service.client());
        WorkerOptions options = WorkerOptions.newBuilder()
                .setMaxConcurrentActivityExecutionSize(worker.budget().jobs())
                .setMaxConcurrentActivityTaskPollers(1)
                .setMaxConcurrentWorkflowTaskPollers(2)
                .setMaxHeartbeatThrottleInterval(Activities.HEARTBEAT)
                // Otherwise the worker that runs the workflow would get the first pick of its steps.
                .setDisableEagerExecution(true)
                .setStickyQueueScheduleToStartTimeout(Duration.ofSeconds(2))
                // A busy machine can hold a new JVM's first workflow task up for longer than the usual second.
                .setDefaultDeadlockDetectionTimeout(Activities.SILENCE.toMillis())
                .build();
        Activities activities =
                new Activities(worker, service.client().getOptions().getIdentity(), log);
        io.temporal.worker.Worker poller = factory.newWorker(service.queue(), options);
        poller.registerWorkflowImplementationTypes(SyncWorkflow.Windows.class);
        poller.registerActivitiesImplementations(activities);
        ScheduledExecutorService watch = Executors.newSingleThreadScheduledExecutor();
        Future<?> looks = watch.scheduleWithFixedDelay(() -> look(log), WATCH_SECONDS, WATCH_SECONDS, TimeUnit.SECONDS);
        // A step that fails is handed to another worker at once, where a silent one would have to time out.
        dismiss = () -> {
            looks.cancel(false);
            watch.shutdown();
            factory.shutdown();
            activities.close();
            factory.awaitTermination(LEAVING_SECONDS, TimeUnit.SECONDS);
        };
        service.explaining(() -> {
            factory.start();
            return true;
        });
    }

    @Override
    public void close() {
        dismiss.run();
        service.close();
    }

    /** The SDK's pollers try again for ever, and say nothing of it. */
    private void look(Consumer<String> log) {
        try {
            service.remembersWorker();
            if (away) {
                log.accept("Temporal answers again");
            }
            away = false;
        } catch (Failure e) {
            if (!away) {
                log.accept(e.getMessage() + " This worker keeps trying.");
            }
            away = true;
        }
    }
}
