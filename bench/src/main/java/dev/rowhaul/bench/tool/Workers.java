package dev.rowhaul.bench.tool;

import dev.rowhaul.bench.data.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** rowhaul with two workers on the Temporal server of {@code scripts/servers}. They start untimed, and stay for all runs. */
public final class Workers extends Rowhaul implements AutoCloseable {
    private static final int COUNT = 2;

    private final String queue = "bench-" + UUID.randomUUID();
    private final List<Process> workers = new ArrayList<>();

    @Override
    public List<String> command(Job job) {
        String address = System.getenv().getOrDefault("ROWHAUL_TEST_TEMPORAL_URL", "");
        if (address.isEmpty()) {
            throw new Fault("ROWHAUL_TEST_TEMPORAL_URL must name a Temporal server.");
        }
        List<String> sync = Stream.concat(
                        super.command(job).stream(), Stream.of("--temporal", address, "--temporal-queue", queue))
                .toList();
        List<String> worker = new ArrayList<>(sync);
        worker.set(worker.indexOf("sync"), "worker");
        while (workers.size() < COUNT) {
            start(worker, job.folder().resolveSibling("worker-" + workers.size() + ".log"));
        }
        return sync;
    }

    /** Of all workers together, so far. */
    public double cpuSeconds() {
        return workers.stream()
                .mapToDouble(worker ->
                        worker.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3)
                .sum();
    }

    /** The most that one worker has had resident. */
    public double peakMegabytes() {
        return workers.stream()
                .flatMap(worker -> read(Path.of("/proc", Long.toString(worker.pid()), "status"))
                        .lines())
                .filter(line -> line.startsWith("VmHWM"))
                .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6)
                .max()
                .orElseThrow();
    }

    @Override
    public void close() {
        workers.forEach(Process::destroy);
        workers.forEach(worker -> worker.onExit().join());
    }

    private void start(List<String> command, Path log) {
        try {
            Process worker = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            workers.add(worker);
            while (!read(log).contains("waiting for work")) {
                if (!worker.isAlive()) {
                    throw new Fault("a worker did not start: " + read(log).strip());
                }
                Thread.sleep(100);
            }
        } catch (IOException | InterruptedException e) {
            throw new Fault(e);
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new Fault(e);
        }
    }
}
