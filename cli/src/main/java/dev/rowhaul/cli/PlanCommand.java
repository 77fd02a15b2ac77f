package dev.rowhaul.cli;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.ConfigFile;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.cli.output.Grid;
import dev.rowhaul.cli.output.JsonObject;
import dev.rowhaul.cli.output.Models;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.cli.output.Results;
import dev.rowhaul.cli.output.Text;
import dev.rowhaul.model.plan.Plan;
import dev.rowhaul.run.Failure;
import dev.rowhaul.sync.Preview;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "plan", description = "Show what sync and build would do and why, without writing anything.")
final class PlanCommand extends JobCommand {
    @Mixin
    SyncFlags flags = new SyncFlags();

    @Mixin
    ModelFlags modelFlags = new ModelFlags();

    @Option(
            names = "--as",
            paramLabel = "NAME",
            converter = Converters.Name.class,
            description =
                    "Plan the models with this target's schema and variables, through the connection of --target.")
    @Nullable
    String as;

    @Override
    Config read(Path path) {
        return as == null ? super.read(path) : ConfigFile.readAs(path, target, as);
    }

    /** An option that narrows only the tables, or only the models, leaves the others out. */
    @Override
    Report run(Rowhaul rowhaul, Selection selection) {
        boolean someModels = modelFlags.narrows() || as != null;
        boolean someTables = !selection.equals(Selection.ALL);
        boolean withModels = someModels || (rowhaul.hasModels() && !someTables);
        boolean onlyModels = withModels
                && !someTables
                && (someModels || rowhaul.config().sources().isEmpty());
        Plan models = withModels ? rowhaul.plan(modelFlags.options(Map.of(), null, null)) : null;
        Report report = onlyModels ? Report.withoutTables() : ofTables(rowhaul.plan(selection, flags.options()));
        if (models != null) {
            Models.addPlan(models, report.summary().isEmpty() ? report : report.say(""));
        }
        return report;
    }

    private static Report ofTables(List<Preview> previews) {
        Report report = new Report()
                .put("tables", previews.stream().map(PlanCommand::json).toList());
        if (previews.isEmpty()) {
            return report.say("No table to sync.");
        }
        Grid grid = new Grid("TABLE", "FROM", ">~ROWS", "STRATEGY", "WHY");
        for (Preview preview : previews) {
            grid.add(
                    subject(preview),
                    preview.from(),
                    Text.number(preview.estimatedRows()),
                    preview.strategy(),
                    preview.failure() == null ? preview.reason() : "would fail");
        }
        report.say(grid.lines());
        for (Preview preview : previews) {
            preview.changes().forEach(change -> report.say(subject(preview) + ": " + change));
            Failure failure = preview.failure();
            if (failure != null) {
                report.fail(subject(preview), failure);
            }
        }
        return report;
    }

    private static String subject(Preview preview) {
        return Results.subject(preview.source(), preview.table());
    }

    private static JsonObject json(Preview preview) {
        Failure failure = preview.failure();
        return new JsonObject()
                .put("source", preview.source())
                .put("table", preview.table())
                .put("from", preview.from())
                .put("strategy", preview.strategy())
                .put("reason", preview.reason())
                .put("estimated_rows", preview.estimatedRows())
                .put("changes", preview.changes())
                .put("error", failure == null ? null : subject(preview) + ": " + failure.getMessage());
    }
}
