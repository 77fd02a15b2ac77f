package dev.rowhaul.cli;

import dev.rowhaul.api.SingerTap;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Progress;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.singer.Plugin;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "tap", description = "Send a database's tables as Singer messages.")
final class SingerTapCommand extends PluginCommand {
    enum Trial {
        ALL,
        SCHEMA;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(names = "--discover", description = "Print the catalog.")
    boolean discover;

    @Option(
            names = {"--catalog", "--properties"},
            paramLabel = "FILE",
            converter = Converters.Name.class,
            description = "The streams and columns to send. Default: every table.")
    @Nullable
    String catalog;

    @Option(
            names = "--state",
            paramLabel = "FILE",
            converter = Converters.Name.class,
            description = "The last state that the target printed.")
    @Nullable
    String state;

    @Option(
            names = "--test",
            arity = "0..1",
            fallbackValue = "all",
            paramLabel = "schema",
            description = "Send one record of each stream, or only its schema.")
    @Nullable
    Trial test;

    @Override
    Plugin plugin() {
        return SingerTap.PLUGIN;
    }

    @Override
    void run(JsonValue config, Console console, Cancellation cancellation) {
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        try (Progress progress = console.plainProgress();
                SingerTap tap = new SingerTap(config, progress)) {
            cancellation.watch(tap::cancel);
            if (discover) {
                tap.discover(out);
            } else if (test != null) {
                tap.test(read(catalog), test == Trial.SCHEMA, out);
            } else {
                tap.sync(read(catalog), read(state), out);
            }
        }
    }

    private static @Nullable JsonValue read(@Nullable String file) {
        return file == null ? null : JsonValue.read(file);
    }
}
