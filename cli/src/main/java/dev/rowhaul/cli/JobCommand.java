package dev.rowhaul.cli;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.ConfigFile;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.api.SourceConfig;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Progress;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableSettings;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that works on sources and a target, given as two URLs or in a file. */
abstract class JobCommand extends Subcommand {
    static final String DEFAULT_FILE = "rowhaul.yaml";

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "SOURCE_URL",
            description = "A mysql://, mariadb://, postgresql://, sqlserver://, firebird:// or jdbc: URL.")
    @Nullable
    String sourceUrl;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "TARGET_URL",
            description = "A postgresql:// URL, or embedded:DIR.")
    @Nullable
    String targetUrl;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            converter = Converters.Name.class,
            description = "The file to read when there are no URLs, or - for stdin. Default: " + DEFAULT_FILE + ".")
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
            names = "--source",
            paramLabel = "NAME",
            converter = Converters.Name.class,
            description = "Only this source. Repeatable.")
    List<String> sources = new ArrayList<>();

    @Option(
            names = "--table",
            paramLabel = "GLOB",
            converter = Converters.Name.class,
            description = "Only the tables that match. Repeatable.")
    List<String> tables = new ArrayList<>();

    @Option(
            names = "--schema",
            paramLabel = "NAME",
            converter = Converters.Name.class,
            description = "The target schema. Default: the source's own.")
    @Nullable
    String schema;

    @Option(names = "--driver", paramLabel = "JAR", description = "The JDBC driver for a jdbc: URL. Repeatable.")
    List<Path> driver = new ArrayList<>();

    @Option(
            names = "--strategy",
            paramLabel = "NAME",
            description = "For every table, one of ${COMPLETION-CANDIDATES}. Default: auto.")
    Setting.@Nullable Strategy strategy;

    @Option(
            names = "--jobs",
            paramLabel = "N",
            description = "Tables or ranges at once. Default: one per core, from 2 to 16.")
    int jobs = Budget.defaults().jobs();

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "For row buffers, at least 1MB. Default: 64MB.")
    long memory = Budget.defaults().memory();

    abstract Report run(Rowhaul rowhaul, Selection selection);

    /** Whether a signal is how it normally ends. */
    boolean isEndless() {
        return false;
    }

    Progress progress(Console console) {
        return console.progress();
    }

    /** What there is to report when the whole job has stopped after these tables. */
    Report unfinished(List<TableResult> finished) {
        return new Report().put("tables", List.of());
    }

    Config read(Path path) {
        return ConfigFile.read(path, target);
    }

    @Override
    Report run(Console console, Cancellation cancellation) {
        Budget budget = new Budget(jobs, memory);
        Config given = config();
        Config config = new Config(
                given.target(), given.sources().stream().map(this::withOptions).toList());
        Progress progress = progress(console);
        try (progress;
                Rowhaul rowhaul = Rowhaul.open(config, budget, progress)) {
            if (isEndless()) {
                cancellation.watchEndless(rowhaul);
            } else {
                cancellation.watch(rowhaul);
            }
            return run(rowhaul, new Selection(sources, tables));
        } catch (RuntimeException e) {
            return unfinished(progress.finished()).fail(cancellation.explain(e));
        }
    }

    private Config config() {
        if (sourceUrl == null) {
            if (file == null && !Files.exists(Path.of(DEFAULT_FILE))) {
                throw Failure.config("there is no " + DEFAULT_FILE + " here. Give a source URL and a target URL, name a"
                        + " file with --config, or write one with `rowhaul init`.");
            }
            return read(Path.of(Objects.requireNonNullElse(file, DEFAULT_FILE)));
        } else if (targetUrl == null) {
            throw Failure.config("give two URLs, the source's and then the target's, or name a file with --config.");
        } else if (file != null || target != null) {
            throw Failure.config("--config and --target are for a file. Leave them out, or leave out the URLs.");
        }
        BufferedReader stdin = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        return Config.of(url(sourceUrl, stdin), url(targetUrl, stdin));
    }

    /** A dash stands for the next line of stdin, which other users of the machine cannot see. */
    private static String url(String argument, BufferedReader stdin) {
        return argument.equals("-")
                ? stdin.lines()
                        .findFirst()
                        .orElseThrow(() -> Failure.config(
                                "a URL is given as -, and stdin has no line left for it. Give one line for each -."))
                : argument;
    }

    /** The options win over whatever a file says. */
    private SourceConfig withOptions(SourceConfig given) {
        SourceConfig source = schema == null ? given : given.withSchema(schema);
        if (!driver.isEmpty()) {
            source = source.withDriver(driver);
        }
        if (strategy != null) {
            source = source.withDefaults(given.defaults().with(Setting.STRATEGY, strategy));
            for (Map.Entry<String, TableSettings> table : given.tables().entrySet()) {
                source = source.withTable(table.getKey(), table.getValue().with(Setting.STRATEGY, strategy));
            }
        }
        return source;
    }
}
