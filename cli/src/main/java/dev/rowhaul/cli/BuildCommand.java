package dev.rowhaul.cli;

import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Models;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.model.Outcome;
import dev.rowhaul.model.plan.BuildOptions.Flag;
import dev.rowhaul.model.plan.Plan;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.TableResult;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "build", description = "Build the SQL models. A renamed model keeps its history.")
final class BuildCommand extends ConfiguredCommand {
    @Mixin
    ModelFlags flags = new ModelFlags();

    @Option(names = "--sync", description = "First sync the tables that the selected models read.")
    boolean sync;

    @Option(names = "--fail-fast", description = "Start no further model after a failure.")
    boolean failFast;

    @Option(names = "--no-audits", description = "Run no audits.")
    boolean noAudits;

    @Option(
            names = "--start-cursor-ts",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "Start the windows of timestamp cursors here.")
    @Nullable
    String startTime;

    @Option(
            names = "--end-cursor-ts",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "End them after this time.")
    @Nullable
    String endTime;

    @Option(names = "--start-cursor-int", paramLabel = "N", description = "Start the windows of integer cursors here.")
    @Nullable
    Long startNumber;

    @Option(names = "--end-cursor-int", paramLabel = "N", description = "End them after this number.")
    @Nullable
    Long endNumber;

    @Override
    Report run(Rowhaul rowhaul, Console console) {
        return Models.ofBuild(rowhaul.build(flags.options(
                Map.of(Flag.SYNC, sync, Flag.FAIL_FAST, failFast, Flag.NO_AUDITS, noAudits),
                bound(startTime, startNumber),
                bound(endTime, endNumber))));
    }

    private static @Nullable String bound(@Nullable String time, @Nullable Long number) {
        if (time != null && number != null) {
            throw Failure.config(
                    "a build takes the bounds of timestamp cursors or of integer cursors. Build the two kinds in turn, with --select.");
        }
        return number == null ? time : number.toString();
    }

    @Override
    Report unfinished(List<TableResult> finished) {
        return Models.ofBuild(new Outcome(new Plan(List.of(), List.of(), List.of()), finished));
    }
}
