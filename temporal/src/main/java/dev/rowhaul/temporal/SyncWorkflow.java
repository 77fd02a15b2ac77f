package dev.rowhaul.temporal;

import dev.rowhaul.spread.Agenda;
import dev.rowhaul.spread.Backlog;
import dev.rowhaul.spread.Outcome;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

@WorkflowInterface
public interface SyncWorkflow {
    String NAME = "RowhaulSync";

    /** @return the outcome that ended the run early, if one did */
    @WorkflowMethod(name = NAME)
    Outcome run(Agenda agenda);

    /** Runs one window of steps, lets them end, and continues as new with the rest. */
    final class Windows implements SyncWorkflow {
        /** A step is about six events. Temporal allows a history 51,200, and 2,000 pending activities. */
        private static final int MOST_STEPS = 1000;

        private static final int MOST_PENDING = 500;

        /** Steps bear passing faults themselves, so each further attempt means that a worker was lost. */
        private static final RetryOptions RETRIES = RetryOptions.newBuilder()
                .setMaximumAttempts(10)
                .setMaximumInterval(Activities.SILENCE)
                .build();

        private final StepActivity activity = Workflow.newActivityStub(
                StepActivity.class,
                ActivityOptions.newBuilder()
                        .setStartToCloseTimeout(Duration.ofDays(365))
                        .setHeartbeatTimeout(Activities.SILENCE)
                        .setRetryOptions(RETRIES)
                        .build());

        private final Map<Backlog.Ticket, Promise<Outcome>> pending = new LinkedHashMap<>();
        private int started;

        @Override
        public Outcome run(Agenda agenda) {
            Backlog backlog = new Backlog(agenda);
            for (fill(backlog); !pending.isEmpty(); fill(backlog)) {
                Workflow.await(() -> pending.values().stream().anyMatch(Promise::isCompleted));
                for (Backlog.Ticket ticket : List.copyOf(pending.keySet())) {
                    Promise<Outcome> promise = pending.get(ticket);
                    if (promise != null && promise.isCompleted()) {
                        pending.remove(ticket);
                        Outcome outcome = outcomeOf(promise);
                        if (outcome.endsRun()) {
                            return outcome;
                        }
                        backlog.ended(ticket, outcome);
                    }
                }
            }
            backlog.rest().ifPresent(Workflow::continueAsNew);
            return Outcome.of(Outcome.Verdict.DONE);
        }

        private void fill(Backlog backlog) {
            while (pending.size() < MOST_PENDING
                    && started < MOST_STEPS
                    && (started == 0 || !Workflow.getInfo().isContinueAsNewSuggested())) {
                Optional<Backlog.Ticket> next = backlog.take();
                if (next.isEmpty()) {
                    return;
                }
                pending.put(
                        next.get(),
                        Async.function(
                                activity::perform, next.get().step(), next.get().jobs()));
                started++;
            }
        }

        private static Outcome outcomeOf(Promise<Outcome> promise) {
            CancellationScope.throwCanceled();
            try {
                return promise.get();
            } catch (ActivityFailure e) {
                return Outcome.of(Outcome.Verdict.GAVE_UP);
            }
        }
    }
}
