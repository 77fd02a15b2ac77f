package dev.rowhaul.cli;

import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.LogEntry;
import dev.rowhaul.cli.output.Progress;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secrets;
import dev.rowhaul.spread.Hub;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "worker", description = "Do the tables and ranges of `sync --temporal` until stopped.")
final class WorkerCommand extends JobCommand {
    @Mixin
    TemporalFlags temporal = new TemporalFlags();

    private Consumer<String> log = line -> {};

    /** It has no end to make progress towards, so it logs a line for each step instead. */
    @Override
    Progress progress(Console console) {
        if (!quiet) {
            log = line -> console.log(new LogEntry(LogEntry.Level.INFO, "worker", Secrets.redact(line)));
        }
        return Progress.quiet(console);
    }

    @Override
    Report run(Rowhaul rowhaul, Selection selection) {
        if (!selection.equals(Selection.ALL)) {
            throw Failure.config("a worker takes whatever its queue holds. Give --source and --table to `sync`.");
        }
        try (Hub hub = temporal.connect()) {
            rowhaul.work(hub, log);
        }
        return new Report().say("The worker has stopped.");
    }

    @Override
    boolean isEndless() {
        return true;
    }
}
