package dev.rowhaul.cli;

import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.cli.output.Grid;
import dev.rowhaul.cli.output.JsonObject;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.cli.output.Results;
import dev.rowhaul.cli.output.Text;
import dev.rowhaul.target.state.TableStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(name = "status", description = "Show each table's last run, rows, lag and error.")
final class StatusCommand extends JobCommand {
    @Override
    Report run(Rowhaul rowhaul, Selection selection) {
        List<TableStatus> statuses = rowhaul.status(selection);
        Report report = new Report()
                .put("tables", statuses.stream().map(StatusCommand::json).toList());
        if (statuses.isEmpty()) {
            return report.say("No table has been synced yet.");
        }
        Grid grid = new Grid("TABLE", "SOURCE", "STRATEGY", "STATUS", "LAST RUN", ">TIME", ">ROWS", ">LAG");
        for (TableStatus status : statuses) {
            grid.add(
                    status.table(),
                    status.source(),
                    status.strategy(),
                    status.status(),
                    status.lastRun().truncatedTo(ChronoUnit.SECONDS).toString(),
                    Text.time(status.seconds()),
                    Text.number(status.rows()),
                    Optional.ofNullable(status.lagSeconds(Instant.now()))
                            .map(Text::time)
                            .orElse("-"));
        }
        report.say(grid.lines());
        statuses.stream()
                .filter(status -> status.error() != null)
                .forEach(
                        status -> report.say(Results.subject(status.source(), status.table()) + ": " + status.error()));
        return report;
    }

    private static JsonObject json(TableStatus status) {
        return new JsonObject()
                .put("source", status.source())
                .put("table", status.table())
                .put("strategy", status.strategy())
                .put("status", status.status())
                .put("last_run", status.lastRun())
                .put("seconds", status.seconds())
                .put("rows", status.rows())
                .put("last_success", status.lastSuccess())
                .put("lag_seconds", status.lagSeconds(Instant.now()))
                .put("error", status.error());
    }
}
