package dev.rowhaul.cli;

import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.cli.output.Results;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.spread.Hub;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "sync", description = "Make the target match the source, then exit.")
final class SyncCommand extends JobCommand {
    @Mixin
    SyncFlags flags = new SyncFlags();

    @Mixin
    TemporalFlags temporal = new TemporalFlags();

    @Option(
            names = "--range-size",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "With --temporal, how much of a large table a worker loads at a time. Default: 64MB.")
    long rangeBytes = 64 << 20;

    @Override
    Report run(Rowhaul rowhaul, Selection selection) {
        List<TableResult> results =
                temporal.isGiven() ? onWorkers(rowhaul, selection) : rowhaul.sync(selection, flags.options());
        Report report = Results.ofSync(results);
        return results.isEmpty() ? report.say("No table to sync.") : report;
    }

    @Override
    Report unfinished(List<TableResult> finished) {
        return Results.ofSync(finished);
    }

    private List<TableResult> onWorkers(Rowhaul rowhaul, Selection selection) {
        try (Hub hub = temporal.connect()) {
            return rowhaul.sync(selection, hub, rangeBytes, flags.options());
        }
    }
}
