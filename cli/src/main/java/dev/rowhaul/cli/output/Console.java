package dev.rowhaul.cli.output;

import dev.rowhaul.run.Secrets;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;

/** Stdout and stderr, as the output options want them. No text passes with its control characters. */
public final class Console {
    public record Options(boolean json, boolean quiet, boolean debug) {}

    private final PrintWriter out;
    private final PrintWriter err;
    private final Options options;

    public Console(PrintWriter out, PrintWriter err, Options options) {
        this.out = out;
        this.err = err;
        this.options = options;
    }

    /** The listener for one job. Java 17 cannot tell whether stderr is a terminal, so the launcher says so. */
    public Progress progress() {
        if (options.quiet()) {
            return Progress.quiet(this);
        }
        return Progress.start(
                this, Boolean.getBoolean("rowhaul.terminal") ? Optional.of(new Terminal(err)) : Optional.empty());
    }

    /** Prints part of the summary ahead of the report. */
    public void narrate(List<String> lines) {
        if (!options.json() && !options.quiet()) {
            lines.forEach(line -> print(out, line));
        }
    }

    public void print(Report report) {
        if (options.json()) {
            print(out, report.json().toString());
        } else {
            report.summary().forEach(line -> print(out, line));
        }
        report.errors().forEach((failure, line) -> {
            log("error: " + line);
            if (options.debug()) {
                Secrets.trace(failure).replace("\t", "    ").lines().forEach(this::log);
            }
        });
    }

    public void warn(String text) {
        log("warning: " + Secrets.redact(text));
    }

    void log(String line) {
        print(err, line);
    }

    private static void print(PrintWriter stream, String line) {
        stream.println(Text.printable(line));
        stream.flush();
    }
}
