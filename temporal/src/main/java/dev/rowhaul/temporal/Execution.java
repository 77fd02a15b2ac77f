package dev.rowhaul.temporal;

import dev.rowhaul.run.Failure;
import dev.rowhaul.spread.Agenda;
import dev.rowhaul.spread.Hub;
import dev.rowhaul.spread.Outcome;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.query.v1.WorkflowQuery;
import io.temporal.api.workflowservice.v1.QueryWorkflowRequest;
import io.temporal.api.workflowservice.v1.RequestCancelWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.TerminateWorkflowExecutionRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One submission's workflow, as its submitter sees it. */
final class Execution implements Hub.Submitted {
    private static final Duration BRIEFLY = Duration.ofSeconds(4);

    private final Service service;
    private final WorkflowExecution workflow;
    private final CompletableFuture<Outcome> result;

    Execution(Service service, Agenda agenda) {
        this.service = service;
        this.workflow = WorkflowExecution.newBuilder()
                .setWorkflowId("rowhaul-" + agenda.submission())
                .build();
        WorkflowOptions options = WorkflowOptions.newBuilder()
                .setWorkflowId(workflow.getWorkflowId())
                .setTaskQueue(service.queue())
                .build();
        WorkflowStub stub = service.client().newUntypedWorkflowStub(SyncWorkflow.NAME, options);
        service.explaining(() -> stub.start(agenda));
        this.result = stub.getResultAsync(Outcome.class);
    }

    @Override
    public Optional<Outcome> await(Duration longest) {
        try {
            return Optional.of(result.get(longest.toMillis(), TimeUnit.MILLISECONDS));
        } catch (TimeoutException e) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the run was cancelled");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof WorkflowFailedException) {
                throw Failure.of(
                        Failure.Kind.BLOCKED,
                        "the workflow " + workflow.getWorkflowId()
                                + " was stopped in Temporal. Finished tables are kept; run the command again to go on.",
                        e);
            }
            throw service.explain(Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    /** Only a live worker answers a query, and it needs no free job for that. */
    @Override
    public Hub.Presence workers() {
        if (!service.remembersWorker()) {
            return Hub.Presence.NONE;
        }
        try {
            service.within(BRIEFLY)
                    .queryWorkflow(QueryWorkflowRequest.newBuilder()
                            .setNamespace(service.namespace())
                            .setExecution(workflow)
                            .setQuery(WorkflowQuery.newBuilder().setQueryType(WorkflowClient.QUERY_TYPE_STACK_TRACE))
                            .build());
            return Hub.Presence.ANSWERING;
        } catch (StatusRuntimeException e) {
            return Hub.Presence.SILENT;
        }
    }

    /** It takes a worker to carry out a cancellation. Without one the workflow is terminated, or it would wait for ever. */
    @Override
    public void close() {
        if (result.isDone()) {
            return;
        }
        try {
            service.within(BRIEFLY)
                    .requestCancelWorkflowExecution(RequestCancelWorkflowExecutionRequest.newBuilder()
                            .setNamespace(service.namespace())
                            .setWorkflowExecution(workflow)
                            .build());
            if (!service.remembersWorker()
                    || !result.handle((outcome, failure) -> true)
                            .completeOnTimeout(false, BRIEFLY.toMillis(), TimeUnit.MILLISECONDS)
                            .join()) {
                service.within(BRIEFLY)
                        .terminateWorkflowExecution(TerminateWorkflowExecutionRequest.newBuilder()
                                .setNamespace(service.namespace())
                                .setWorkflowExecution(workflow)
                                .setReason("its submitter has stopped, and no worker answered")
                                .build());
            }
        } catch (StatusRuntimeException | Failure e) {
            // It has just ended, or else its next step will find that the run has, and end it.
        }
    }
}
