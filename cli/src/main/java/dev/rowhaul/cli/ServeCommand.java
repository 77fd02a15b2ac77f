package dev.rowhaul.cli;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.ConfigFile;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Schedule;
import dev.rowhaul.api.Selection;
import dev.rowhaul.api.ServeConfig;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import dev.rowhaul.serve.Service;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Run each source's schedule, with a status page and metrics, until stopped.")
final class ServeCommand extends JobCommand {
    @Option(
            names = "--port",
            paramLabel = "N",
            description = "Of the status page; 0 for any that is free. Default: 7680.")
    @Nullable
    Integer port;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            converter = Converters.Name.class,
            description = "Where to listen. Any but loopback needs a token. Default: 127.0.0.1.")
    @Nullable
    String host;

    @Option(
            names = "--schedule",
            paramLabel = "WHEN",
            description = "For every source: an interval such as 15m, five cron fields, or follow.")
    @Nullable
    String schedule;

    private ServeConfig inFile = ServeConfig.DEFAULTS;
    private @Nullable Console log;

    @Override
    Report run(Console console, Cancellation cancellation) {
        log = console;
        return super.run(console.quiet(), cancellation);
    }

    @Override
    Config read(Path path) {
        return ConfigFile.readToServe(path, target, settings -> inFile = settings);
    }

    @Override
    Report run(Rowhaul rowhaul, Selection selection) {
        ServeConfig config = withOptions(rowhaul.sources(selection));
        new Service(rowhaul, config, selection, new Budget(jobs, memory), Objects.requireNonNull(log), quiet).run();
        return Report.withoutTables();
    }

    @Override
    boolean isEndless() {
        return true;
    }

    /** The options win over the file. Secrets have variables instead, since any user of the machine can read a command line. */
    private ServeConfig withOptions(List<String> names) {
        if (port != null && (port < 0 || port > ServeConfig.MOST_PORT)) {
            throw Failure.config("--port must be from 0 to " + ServeConfig.MOST_PORT + ".");
        }
        Map<String, Schedule> schedules = new HashMap<>(inFile.schedules());
        if (schedule != null) {
            Schedule given = Schedule.parse(schedule, inFile.zone());
            names.forEach(name -> schedules.put(name, given));
        }
        return new ServeConfig(
                schedules,
                inFile.zone(),
                Objects.requireNonNullElse(host, inFile.host()),
                Objects.requireNonNullElse(port, inFile.port()),
                secret(inFile.token(), "ROWHAUL_TOKEN", ServeConfig::token),
                secret(inFile.webhook(), "ROWHAUL_WEBHOOK", ServeConfig::webhook),
                inFile.maxRuns(),
                inFile.buildEvery());
    }

    private static @Nullable Secret secret(@Nullable Secret written, String variable, Function<String, Secret> check) {
        String value = System.getenv().getOrDefault(variable, "").strip();
        return written != null || value.isEmpty() ? written : check.apply(value);
    }
}
