package dev.rowhaul.cli;

import dev.rowhaul.api.ConfigWriter;
import dev.rowhaul.api.imports.Imported;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.run.Failure;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "import",
        description = "Print another tool's configuration as rowhaul.yaml.",
        synopsisSubcommandLabel = "TOOL",
        subcommands = {ImportDbextractorsCommand.class, ImportChameleonCommand.class})
final class ImportCommand extends Subcommand {
    @Override
    Report run(Console console, Cancellation cancellation) {
        throw Failure.config("name the tool and its file. See `rowhaul import --help`.");
    }

    /** The file goes to stdout and the warnings to stderr, so that the former can be redirected. */
    static Report print(Imported imported, Console console) {
        imported.warnings().forEach(console::warn);
        List<String> lines = ConfigWriter.lines(imported.config());
        return new Report()
                .say(lines)
                .put("yaml", String.join("\n", lines) + "\n")
                .put("warnings", imported.warnings());
    }
}
