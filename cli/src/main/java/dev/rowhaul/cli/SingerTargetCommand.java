package dev.rowhaul.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowhaul.api.SingerTarget;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Progress;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Failure;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.singer.Plugin;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "target", description = "Load Singer messages from stdin into PostgreSQL.")
final class SingerTargetCommand extends PluginCommand {
    @Option(
            names = "--input",
            paramLabel = "FILE",
            converter = Converters.Name.class,
            description = "Read this instead of stdin.")
    @Nullable
    String input;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "For the row buffers of all streams, at least 1MB. Default: 64MB.")
    long memory = Budget.defaults().memory();

    @Override
    Plugin plugin() {
        return SingerTarget.PLUGIN;
    }

    @Override
    void run(JsonValue config, Console console, Cancellation cancellation) {
        PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8);
        try (Progress progress = console.plainProgress();
                SingerTarget target = new SingerTarget(config, new Budget(1, memory), progress)) {
            cancellation.watch(target::stop);
            target.load(open(), state -> {
                out.print(state + "\n");
                if (out.checkError()) {
                    throw Failure.target("the state cannot be written to stdout. Check what reads it.");
                }
            });
        }
    }

    private InputStream open() {
        try {
            return input == null || input.equals("-") ? System.in : new FileInputStream(input);
        } catch (FileNotFoundException e) {
            throw Failure.config("the input cannot be read: " + e.getMessage() + ". Check the path.");
        }
    }
}
