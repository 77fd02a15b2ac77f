package dev.rowhaul.bench.measure;

import dev.rowhaul.bench.data.Fault;
import dev.rowhaul.bench.report.Metric;
import dev.rowhaul.bench.report.Sample;
import dev.rowhaul.bench.tool.Task;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Measures a running {@code serve}, each time in a new process. */
public final class Serving {
    private interface Measurement {
        Sample take(Process process, URI page) throws IOException, InterruptedException;
    }

    private static final Pattern LISTENING = Pattern.compile("the status page is at (\\S+)");
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Duration SETTLING = Duration.ofSeconds(3);
    private static final Duration IDLE = Duration.ofSeconds(20);
    private static final int REQUESTS = 11;

    private final Copy copy;
    private final int tables;
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public Serving(Copy copy, int tables) {
        this.copy = copy;
        this.tables = tables;
    }

    /** Loads the tables, makes the day's run, and gives each table as long a history as it will ever have. */
    public void prepare() {
        copy.loadAndSettle(Task.LOAD);
        measure(Task.SERVE, (process, page) -> {
            while (copy.target()
                    .value("SELECT count(*) FROM _rowhaul.schedules")
                    .equals("0")) {
                pause(process);
            }
            return Sample.EMPTY;
        });
        String columns =
                "source, table_name, succeeded, seconds, strategy, status, rows_read, inserted, updated, deleted,"
                        + " substituted, set_aside, row_count";
        copy.target()
                .execute(
                        "INSERT INTO _rowhaul.runs (" + columns + ") SELECT " + columns
                                + " FROM generate_series(1, 99), _rowhaul.runs",
                        "VACUUM ANALYZE _rowhaul.runs");
    }

    /** The median of the first requests that the process gets. */
    public Sample page() {
        return measure(Task.SERVE, (process, page) -> {
            double[] millis = new double[REQUESTS];
            for (int i = 0; i < REQUESTS; i++) {
                long start = System.nanoTime();
                String html = client.send(HttpRequest.newBuilder(page).build(), HttpResponse.BodyHandlers.ofString())
                        .body();
                millis[i] = (System.nanoTime() - start) / 1e6;
                if (Pattern.compile("href=\"table\\?").matcher(html).results().count() != tables) {
                    throw new Fault("wrong result: the page does not list every table");
                }
            }
            Arrays.sort(millis);
            return Sample.EMPTY.with(Metric.RESPONSE, millis[REQUESTS / 2]);
        });
    }

    public Sample idle() {
        return measure(Task.SERVE, (process, page) -> {
            Thread.sleep(SETTLING.toMillis());
            Duration before = cpu(process);
            Thread.sleep(IDLE.toMillis());
            return Sample.EMPTY
                    .with(Metric.CORE_SHARE, 100.0 * cpu(process).minus(before).toMillis() / IDLE.toMillis())
                    .with(Metric.MEMORY, peakMegabytes(process));
        });
    }

    /** How much the peak grows during the second half of that many runs. */
    public Sample growth(int runs) {
        return measure(Task.SERVE_BUSILY, (process, page) -> {
            awaitRuns(process, runs / 2);
            double halfway = peakMegabytes(process);
            awaitRuns(process, runs);
            double peak = peakMegabytes(process);
            return Sample.EMPTY.with(Metric.MEMORY, peak).with(Metric.GROWTH, 100 * (peak / halfway - 1));
        });
    }

    private Sample measure(Task task, Measurement measurement) {
        try {
            Process process = copy.start(task);
            try {
                Matcher found = LISTENING.matcher("");
                while (!found.reset(copy.output()).find()) {
                    pause(process);
                }
                return measurement.take(process, URI.create(found.group(1)));
            } finally {
                process.destroy();
                process.waitFor();
            }
        } catch (IOException | InterruptedException e) {
            throw new Fault(e);
        }
    }

    private void awaitRuns(Process process, int runs) throws IOException, InterruptedException {
        while (copy.output()
                        .lines()
                        .filter(line -> line.contains(" ok, 0 failed"))
                        .count()
                < runs) {
            pause(process);
        }
    }

    private static void pause(Process process) throws InterruptedException {
        Instant deadline = process.info().startInstant().orElse(Instant.EPOCH).plus(PATIENCE);
        if (process.waitFor(200, TimeUnit.MILLISECONDS) || Instant.now().isAfter(deadline)) {
            throw new Fault("it ended, or did not get on");
        }
    }

    private static Duration cpu(Process process) {
        return process.info().totalCpuDuration().orElseThrow();
    }

    private static double peakMegabytes(Process process) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")) * 1024 / 1e6)
                .findFirst()
                .orElseThrow();
    }
}
