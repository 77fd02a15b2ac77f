package dev.rowhaul.cli;

import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.run.Failure;
import picocli.CommandLine.Command;

@Command(
        name = "singer",
        description = "Speak the Singer protocol, as a tap or as a target.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {SingerTapCommand.class, SingerTargetCommand.class})
final class SingerCommand extends Subcommand {
    @Override
    Report run(Console console, Cancellation cancellation) {
        throw Failure.config("say which: `rowhaul singer tap` or `rowhaul singer target`.");
    }
}
