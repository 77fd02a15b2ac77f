package dev.rowhaul.cli;

import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Report;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A command, with the options that every one has. The console has already taken those into account. */
@Command(sortOptions = false, abbreviateSynopsis = true)
abstract class Subcommand {
    enum LogFormat {
        TEXT,
        JSON;

        /** Without the parser, so that its own errors are logged in this format too. */
        static LogFormat named(List<String> arguments) {
            List<String> words = arguments.stream()
                    .map(word -> word.toLowerCase(Locale.ROOT))
                    .toList();
            return words.contains("--log-format=json")
                            || Collections.indexOfSubList(words, List.of("--log-format", "json")) >= 0
                    ? JSON
                    : TEXT;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(names = "--json", description = "Print one JSON object on stdout, even on an error.")
    boolean json;

    @Option(
            names = {"-q", "--quiet"},
            description = "Show no progress.")
    boolean quiet;

    @Option(names = "--debug", description = "Show a stack trace with each error.")
    boolean debug;

    @Option(
            names = "--log-format",
            paramLabel = "NAME",
            description = "Of stderr: text, or json for one object per event.")
    LogFormat logFormat = LogFormat.TEXT;

    @Option(
            names = "--exit-with",
            paramLabel = "PID",
            description = "Stop when this process, which started rowhaul, dies.")
    @Nullable
    Long parent;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    abstract Report run(Console console, Cancellation cancellation);
}
