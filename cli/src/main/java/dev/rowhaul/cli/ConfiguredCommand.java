package dev.rowhaul.cli;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.ConfigFile;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Progress;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.TableResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that runs a job on a configuration. */
abstract class ConfiguredCommand extends Subcommand {
    static final String DEFAULT_FILE = "rowhaul.yaml";

    @Option(
            names = "--config",
            paramLabel = "FILE",
            converter = Converters.Name.class,
            description = "The configuration file, or - for stdin. Default: " + DEFAULT_FILE + ".")
    @Nullable
    String file;

    @Option(
            names = "--target",
            paramLabel = "NAME",
            converter = Converters.Name.class,
            description = "Which of the file's `targets` to use.")
    @Nullable
    String target;

    @Option(
            names = "--jobs",
            paramLabel = "N",
            description = "Tables or ranges at once. Default: one per core, from 2 to 16.")
    int jobs = Budget.defaults().jobs();

    abstract Report run(Rowhaul rowhaul, Console console);

    /** Whether a signal is how it normally ends. */
    boolean isEndless() {
        return false;
    }

    Progress progress(Console console) {
        return console.progress();
    }

    /** What there is to report when the whole job has stopped after these tables. */
    Report unfinished(List<TableResult> finished) {
        return Report.withoutTables();
    }

    Budget budget() {
        return new Budget(jobs, Budget.defaults().memory());
    }

    Config read(Path path) {
        return ConfigFile.read(path, target);
    }

    Config config() {
        return fromFile("Name");
    }

    /** @param ways how else to go on, for the message: words that lead up to "a file" */
    final Config fromFile(String ways) {
        if (file == null && !Files.exists(Path.of(DEFAULT_FILE))) {
            throw Failure.config("there is no " + DEFAULT_FILE + " here. " + ways
                    + " a file with --config, or write one with `rowhaul init`.");
        }
        return read(Path.of(Objects.requireNonNullElse(file, DEFAULT_FILE)));
    }

    @Override
    Report run(Console console, Cancellation cancellation) {
        Budget budget = budget();
        Config config = config();
        Progress progress = progress(console);
        try (progress;
                Rowhaul rowhaul = Rowhaul.open(config, budget, progress)) {
            if (isEndless()) {
                cancellation.watchEndless(rowhaul);
            } else {
                cancellation.watch(rowhaul);
            }
            return run(rowhaul, console);
        } catch (RuntimeException e) {
            return unfinished(progress.finished()).fail(cancellation.explain(e));
        }
    }
}
