package dev.rowhaul.cli;

import dev.rowhaul.api.imports.chameleon.ChameleonFile;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Report;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "chameleon", description = "Translate a pg_chameleon configuration, to take its tables over.")
final class ImportChameleonCommand extends Subcommand {
    @Parameters(
            paramLabel = "FILE",
            converter = Converters.Name.class,
            description = "Such as ~/.pg_chameleon/configuration/default.yml.")
    String file = "";

    @Option(
            names = "--source",
            paramLabel = "NAME",
            converter = Converters.Name.class,
            description = "Only this entry of `sources`. Repeatable.")
    List<String> sources = new ArrayList<>();

    @Override
    Report run(Console console, Cancellation cancellation) {
        return ImportCommand.print(ChameleonFile.read(Path.of(file), sources), console);
    }
}
