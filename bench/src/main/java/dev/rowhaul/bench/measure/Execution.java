package dev.rowhaul.bench.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowhaul.bench.data.Fault;
import dev.rowhaul.bench.data.Server;
import dev.rowhaul.bench.report.Metric;
import dev.rowhaul.bench.report.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** A whole process, run to its end under GNU time. */
public record Execution(int exitCode, String output, Sample sample) {
    private static final int TIME_LIMIT_MINUTES = 30;
    static final String LOG = "output.log";
    private static final int REASON_LENGTH = 200;
    private static final Pattern COMPLAINT = Pattern.compile("(?i)error\\b|fatal|fail|exception");

    static Execution of(List<String> command, Path folder) {
        Path usage = folder.resolve("usage");
        List<String> timed = new ArrayList<>(List.of("time", "--quiet", "--format=%U %S %M", "--output=" + usage));
        timed.addAll(command);
        ProcessBuilder builder = builder(timed, folder);
        Server.POSTGRES.admin().execute("CHECKPOINT");
        try {
            long start = System.nanoTime();
            int exitCode = await(builder.start());
            double seconds = (System.nanoTime() - start) / 1e9;
            String[] used = Files.readString(usage).strip().split(" ");
            return new Execution(
                    exitCode,
                    new String(Files.readAllBytes(folder.resolve(LOG)), UTF_8),
                    Sample.EMPTY
                            .with(Metric.SECONDS, seconds)
                            .with(Metric.CPU, Double.parseDouble(used[0]) + Double.parseDouble(used[1]))
                            .with(Metric.MEMORY, Double.parseDouble(used[2]) * 1024 / 1e6));
        } catch (IOException | InterruptedException e) {
            throw new Fault(e);
        }
    }

    static ProcessBuilder builder(List<String> command, Path folder) {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(LOG).toFile());
        builder.environment().putAll(Offline.ENVIRONMENT);
        builder.environment().put("SLING_HOME_DIR", folder.toString());
        builder.environment().put("DLT_DATA_DIR", folder.toString());
        return builder;
    }

    /** The figures, provided that the process ended as it should. */
    public Sample expecting(int expectedExitCode) {
        if (exitCode != expectedExitCode) {
            throw new Fault("exit code " + exitCode + complaint());
        }
        return sample;
    }

    /** The last line of the output that reads like an error, as a suffix for a message. */
    String complaint() {
        return output.lines()
                .filter(COMPLAINT.asPredicate())
                .reduce((earlier, later) -> later)
                .map(line -> line.replaceAll("\\e\\[[\\d;]*m|\\w+://\\S+", "").strip())
                .map(line -> ": " + line.substring(0, Math.min(line.length(), REASON_LENGTH)))
                .orElse("");
    }

    private static int await(Process process) throws IOException, InterruptedException {
        process.getOutputStream().close();
        if (!process.waitFor(TIME_LIMIT_MINUTES, TimeUnit.MINUTES)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            throw new Fault("stopped after " + TIME_LIMIT_MINUTES + " minutes");
        }
        return process.exitValue();
    }
}
