package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.temporal.StepActivity;
import dev.rowhaul.temporal.SyncWorkflow;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.TemporalServer;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowExecutionMetadata;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Worker and submitter processes that share a folder's {@code rowhaul.yaml} and a task queue of their own. */
final class Crew implements AutoCloseable {
    private static final String NAMESPACE = "other";

    private final String address = TemporalServer.address();
    private final String queue = "t_" + UUID.randomUUID();
    private final List<Program.Running> started = new ArrayList<>();
    private final Path folder;

    Crew(Path folder, String config) throws IOException {
        this.folder = folder;
        Files.writeString(folder.resolve("rowhaul.yaml"), config);
    }

    /** With buffers so small that a range takes several commits. */
    Program.Running worker(String... options) {
        Program.Running worker = start("worker", "--jobs=2", "--memory=1MB", options);
        awaitLine(worker, "waiting for work");
        return worker;
    }

    Program.Running sync(String... options) {
        return start("sync", "--json", "--range-size=1MB", options);
    }

    /** A worker in this JVM that runs the real workflow, and does this in place of each step. */
    AutoCloseable standIn(StepActivity steps) {
        WorkflowClient client = connect();
        WorkerFactory factory = WorkerFactory.newInstance(client);
        Worker worker = factory.newWorker(
                queue,
                WorkerOptions.newBuilder()
                        .setDefaultDeadlockDetectionTimeout(60_000)
                        .build());
        worker.registerWorkflowImplementationTypes(SyncWorkflow.Windows.class);
        worker.registerActivitiesImplementations(steps);
        factory.start();
        return () -> {
            factory.shutdownNow();
            client.getWorkflowServiceStubs().shutdownNow();
        };
    }

    static String log(Program.Running program) {
        try {
            return Files.readString(program.err());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void awaitLine(Program.Running program, String text) {
        Await.until(text, () -> !program.process().isAlive() || log(program).contains(text));
        assertThat(log(program)).contains(text);
    }

    static void signal(Program.Running program, String signal) throws IOException, InterruptedException {
        String kill = "kill -" + signal + " " + program.process().pid();
        assertThat(new ProcessBuilder("sh", "-c", kill).start().waitFor()).isZero();
    }

    /** The signal only asks: on a busy machine, threads run on for a while after {@code kill} has returned. */
    static void freeze(Program.Running program) throws IOException, InterruptedException {
        signal(program, "STOP");
        Path threads = Path.of("/proc/" + program.process().pid() + "/task");
        Await.until("all its threads have stopped", () -> {
            try (Stream<Path> all = Files.list(threads)) {
                return all.allMatch(Crew::isStopped);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static boolean isStopped(Path thread) {
        try {
            return Files.readString(thread.resolve("status")).contains("(stopped)");
        } catch (IOException ended) {
            return false;
        }
    }

    /** Every event of every workflow on the queue, once the last has ended in an event whose type ends so. */
    List<HistoryEvent> history(String ending) {
        WorkflowClient client = connect();
        try {
            // The list lags behind the histories.
            String mine = "TaskQueue = '" + queue + "'";
            Await.until(
                    "a workflow is listed as " + ending,
                    () -> client.listExecutions(mine + " AND ExecutionStatus = '" + ending + "'")
                            .findAny()
                            .isPresent());
            return client.listExecutions(mine)
                    .map(WorkflowExecutionMetadata::getExecution)
                    .flatMap(one -> client.streamHistory(one.getWorkflowId(), one.getRunId()))
                    .toList();
        } finally {
            client.getWorkflowServiceStubs().shutdownNow();
        }
    }

    @Override
    public void close() {
        started.forEach(Program.Running::close);
    }

    private WorkflowClient connect() {
        return WorkflowClient.newInstance(
                WorkflowServiceStubs.newServiceStubs(WorkflowServiceStubsOptions.newBuilder()
                        .setTarget(address)
                        .build()),
                WorkflowClientOptions.newBuilder().setNamespace(NAMESPACE).build());
    }

    private Program.Running start(String command, String first, String second, String[] options) {
        Stream<String> usual = Stream.of(
                command,
                first,
                second,
                "--temporal=" + address,
                "--temporal-namespace=" + NAMESPACE,
                "--temporal-queue=" + queue);
        Program.Running program = Program.in(folder)
                .with("TEMPORAL_API_KEY", "")
                .start(Stream.concat(usual, Stream.of(options)).toArray(String[]::new));
        started.add(program);
        return program;
    }
}
