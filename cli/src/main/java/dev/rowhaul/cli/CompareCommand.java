package dev.rowhaul.cli;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.Manifest;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.TargetConfig;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Likenesses;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.compare.TablePair;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "compare", description = "Compare two PostgreSQL tables on five levels; exit 1 if they differ.")
final class CompareCommand extends ConfiguredCommand {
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

    @Override
    Report run(Rowhaul rowhaul, Console console) {
        return Likenesses.report(rowhaul.compare(pairs()));
    }

    @Override
    Config config() {
        if (url != null && (file != null || target != null)) {
            throw Failure.config("--config and --target are for a file. Leave them out, or leave out --url.");
        }
        return new Config(
                url == null ? fromFile("Give the database with --url, name").target() : TargetConfig.of(url),
                List.of());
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
}
