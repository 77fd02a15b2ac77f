package dev.rowhaul.cli;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.ConfigFile;
import dev.rowhaul.api.Manifest;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.TargetConfig;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Likenesses;
import dev.rowhaul.cli.output.Progress;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.TablePair;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "compare", description = "Compare two PostgreSQL tables on five levels; exit 1 if they differ.")
final class CompareCommand extends Subcommand {
    private static final int MOST_SAMPLES = 10_000;

    @Parameters(index = "0", arity = "0..1", paramLabel = "LEFT", description = "The old table, as schema.table.")
    String left = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "RIGHT", description = "The new one, in the same database.")
    String right = "";

    @Option(
            names = "--batch",
            paramLabel = "MANIFEST",
            converter = Converters.Name.class,
            description = "Compare the pairs that this YAML or JSON file lists.")
    @Nullable
    String manifest;

    @Option(
            names = {"--url", "--dsn"},
            paramLabel = "URL",
            description = "The database: a postgresql:// URL, or embedded:DIR. Default: the file's target.")
    @Nullable
    String url;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            converter = Converters.Name.class,
            description = "The file to read when there is no URL. Default: " + JobCommand.DEFAULT_FILE + ".")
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
            names = "--key",
            paramLabel = "COLUMN",
            split = " *, *",
            splitSynopsisLabel = ",",
            converter = Converters.Name.class,
            description = "The columns that pair rows. Default: the left table's key, or else whole rows.")
    List<String> key = new ArrayList<>();

    @Option(
            names = "--ignore-column",
            paramLabel = "COLUMN",
            converter = Converters.Name.class,
            description = "Leave this column out of every level. Repeatable.")
    List<String> ignored = new ArrayList<>();

    @Option(
            names = "--hash-column",
            paramLabel = "COLUMN",
            converter = Converters.Name.class,
            description = "The metadata column with a row's hash. Default: " + TablePlan.ROW_HASH + ".")
    String hashColumn = TablePlan.ROW_HASH;

    @Option(names = "--compare-as-text", description = "Compare columns whose types differ as text.")
    boolean asText;

    @Option(names = "--skip-row-level", description = "Stop after level 4.")
    boolean skipRows;

    @Option(names = "--samples", paramLabel = "N", description = "Differing rows to name, of each kind. Default: 10.")
    int samples = 10;

    @Option(names = "--jobs", paramLabel = "N", description = "Pairs at once. Default: one per core, from 2 to 16.")
    int jobs = Budget.defaults().jobs();

    @Override
    Report run(Console console, Cancellation cancellation) {
        List<TablePair> pairs = pairs();
        Budget budget = new Budget(jobs, Budget.defaults().memory());
        try (Progress progress = console.progress();
                Rowhaul rowhaul = Rowhaul.open(new Config(database(), List.of()), budget, progress)) {
            cancellation.watch(rowhaul);
            return Likenesses.report(rowhaul.compare(pairs));
        }
    }

    private List<TablePair> pairs() {
        if (samples < 0 || samples > MOST_SAMPLES) {
            throw Failure.config("--samples must be from 0 to " + MOST_SAMPLES + ".");
        }
        TablePair given = new TablePair(left, right, null, key, hashColumn, ignored, asText, !skipRows, samples);
        if (manifest != null && left.isEmpty()) {
            return Manifest.read(Path.of(manifest), given);
        } else if (manifest != null || !isTable(left) || !isTable(right)) {
            throw Failure.config(
                    "give two tables, each as schema.table, or a manifest with --batch. A URL goes after --url.");
        }
        return List.of(given);
    }

    private static boolean isTable(String name) {
        return name.contains(".") && !name.contains("://");
    }

    private TargetConfig database() {
        if (url != null && (file != null || target != null)) {
            throw Failure.config("--config and --target are for a file. Leave them out, or leave out --url.");
        } else if (url != null) {
            return TargetConfig.of(url);
        } else if (file == null && !Files.exists(Path.of(JobCommand.DEFAULT_FILE))) {
            throw Failure.config("there is no " + JobCommand.DEFAULT_FILE
                    + " here. Give the database with --url, or name a file with --config.");
        }
        return ConfigFile.read(Path.of(Objects.requireNonNullElse(file, JobCommand.DEFAULT_FILE)), target)
                .target();
    }
}
