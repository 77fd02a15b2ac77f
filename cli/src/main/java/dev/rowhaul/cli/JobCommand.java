package dev.rowhaul.cli;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.api.SourceConfig;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableSettings;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that works on sources and a target, given as two URLs or in a file. */
abstract class JobCommand extends ConfiguredCommand {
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
            names = "--memory",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "For row buffers, at least 1MB. Default: 64MB.")
    long memory = Budget.defaults().memory();

    abstract Report run(Rowhaul rowhaul, Selection selection);

    @Override
    Report run(Rowhaul rowhaul, Console console) {
        return run(rowhaul, new Selection(sources, tables));
    }

    @Override
    Budget budget() {
        return new Budget(jobs, memory);
    }

    @Override
    Config config() {
        Config given = given();
        return new Config(
                given.target(), given.sources().stream().map(this::withOptions).toList(), given.models());
    }

    private Config given() {
        if (sourceUrl == null) {
            return fromFile("Give a source URL and a target URL, name");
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
