package dev.rowhaul.cli;

import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Json;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.singer.Plugin;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Option;

/** A Singer tap or target, with the options that both have. Stdout belongs to the protocol, so a run reports nothing. */
abstract class PluginCommand extends Subcommand {
    enum Format {
        JSON,
        MARKDOWN;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(
            names = "--config",
            paramLabel = "FILE",
            converter = Converters.Name.class,
            description = "A JSON file of settings, or ENV for the environment. Repeatable; a later file wins, and the"
                    + " environment wins over all.")
    List<String> configs = new ArrayList<>();

    @Option(names = "--about", description = "Show the capabilities and settings.")
    boolean about;

    @Option(names = "--format", paramLabel = "NAME", description = "For --about: json, or markdown (the default).")
    Format format = Format.MARKDOWN;

    @Option(names = "--version", description = "Show the version.")
    boolean showVersion;

    abstract Plugin plugin();

    abstract void run(JsonValue config, Console console, Cancellation cancellation);

    @Override
    final Report run(Console console, Cancellation cancellation) {
        Plugin plugin = plugin();
        String version = Resources.version();
        if (json) {
            throw Failure.config(
                    "stdout is the Singer protocol's here. Leave out --json; --about takes --format json.");
        } else if (showVersion) {
            return new Report().say(plugin.name() + " v" + version + ", rowhaul v" + version);
        } else if (about) {
            return new Report()
                    .say(format == Format.JSON ? List.of(Json.text(plugin.about(version))) : plugin.manual(version));
        }
        run(plugin.config(configs, System.getenv()), console, cancellation);
        return new Report();
    }
}
