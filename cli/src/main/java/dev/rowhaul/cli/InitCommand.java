package dev.rowhaul.cli;

import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.run.Failure;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "init", description = "Write a starter rowhaul.yaml. Never overwrites a file.")
final class InitCommand extends Subcommand {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            converter = Converters.Name.class,
            description = "The file to write. Default: " + ConfiguredCommand.DEFAULT_FILE + ".")
    String file = ConfiguredCommand.DEFAULT_FILE;

    @Override
    Report run(Console console, Cancellation cancellation) {
        try {
            Files.writeString(Path.of(file), Resources.text("starter.yaml"), StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw Failure.config(file + " already exists. Edit it, or name another file with --config.");
        } catch (IOException e) {
            throw Failure.of(
                    Failure.Kind.CONFIG,
                    "cannot write " + file + ". Check that its folder exists, is writable and has room.",
                    e);
        }
        return new Report()
                .put("file", file)
                .say("Wrote " + file + ". Export SOURCE_URL and TARGET_URL, or put the URLs into the file;")
                .say("then run `rowhaul doctor`, `rowhaul plan` and `rowhaul sync`.");
    }
}
