package dev.rowhaul.cli;

import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Models;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.model.Outcome;
import dev.rowhaul.model.plan.BuildOptions.Flag;
import dev.rowhaul.model.plan.Plan;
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
            names = {"--start-cursor-ts", "--start-cursor-int"},
            paramLabel = "VALUE",
            description = "Start the windows of cursors of that type here.")
    @Nullable
    String cursorStart;

    @Option(
            names = {"--end-cursor-ts", "--end-cursor-int"},
            paramLabel = "VALUE",
            description = "End them after this value.")
    @Nullable
    String cursorEnd;

    @Override
    Report run(Rowhaul rowhaul, Console console) {
        return Models.ofBuild(rowhaul.build(flags.options(
                Map.of(Flag.SYNC, sync, Flag.FAIL_FAST, failFast, Flag.NO_AUDITS, noAudits), cursorStart, cursorEnd)));
    }

    @Override
    Report unfinished(List<TableResult> finished) {
        return Models.ofBuild(new Outcome(new Plan(List.of(), List.of(), List.of()), finished));
    }
}
