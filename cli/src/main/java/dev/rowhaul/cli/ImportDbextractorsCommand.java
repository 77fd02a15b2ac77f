package dev.rowhaul.cli;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.api.imports.dbextractors.DbextractorsFiles;
import dev.rowhaul.api.imports.dbextractors.Extraction;
import dev.rowhaul.api.imports.dbextractors.SourceKind;
import dev.rowhaul.api.imports.dbextractors.Warehouse;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.JsonObject;
import dev.rowhaul.cli.output.Progress;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.cli.output.Results;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.TableResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "dbextractors", description = "Translate dbextractors configurations, to take their tables over.")
final class ImportDbextractorsCommand extends Subcommand {
    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            converter = Converters.Name.class,
            description = "JSON or YAML, with one configuration or a list. - is stdin.")
    List<String> files = new ArrayList<>();

    @Option(
            names = "--dialect",
            paramLabel = "NAME",
            description = "One of ${COMPLETION-CANDIDATES}. Default: each DIALECT.")
    @Nullable
    SourceKind dialect;

    @Option(
            names = "--io-config",
            paramLabel = "FILE",
            converter = Converters.Name.class,
            description = "A Mage project's io_config.yaml, to look for the target in.")
    @Nullable
    String ioConfig;

    @Option(names = "--sync", description = "Run the one configuration instead of printing it.")
    boolean sync;

    @Override
    Report run(Console console, Cancellation cancellation) {
        Warehouse warehouse = new Warehouse(System.getenv(), ioConfig == null ? null : Path.of(ioConfig));
        List<Path> paths = files.stream().map(Path::of).toList();
        if (!sync) {
            return ImportCommand.print(DbextractorsFiles.read(paths, dialect, warehouse), console);
        } else if (paths.size() > 1) {
            throw Failure.config("--sync runs one file. For several, print them and run `rowhaul sync`.");
        }
        Extraction extraction = new Extraction(paths.get(0), dialect, warehouse);
        extraction.warnings().forEach(console::warn);
        List<TableResult> results = extraction
                .config()
                .map(config -> sync(config, extraction, console, cancellation))
                .orElse(List.of());
        return Results.ofSync(results)
                .put(
                        "status",
                        extraction.status(results).stream()
                                .map(ImportDbextractorsCommand::json)
                                .toList());
    }

    private static List<TableResult> sync(
            Config config, Extraction extraction, Console console, Cancellation cancellation) {
        try (Progress progress = console.progress();
                Rowhaul rowhaul = Rowhaul.open(config, Budget.defaults(), progress)) {
            cancellation.watch(rowhaul);
            return rowhaul.sync(Selection.ALL, extraction.options());
        }
    }

    private static JsonObject json(Extraction.Status status) {
        return new JsonObject()
                .put("table", status.table())
                .put("source", status.source())
                .put("rows_written", status.rowsWritten())
                .put("load_method", status.loadMethod())
                .put("success", status.error() == null)
                .put("is_incremental", status.isIncremental())
                .put("data_present", status.dataPresent())
                .put("fallback_reason", status.fallbackReason())
                .put("connection_mode", status.connectionMode())
                .put("error", status.error());
    }
}
