package dev.rowhaul.cli.output;

import dev.rowhaul.cli.output.LogEntry.Level;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secrets;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Stdout and stderr, as the output options want them. No text passes with its control characters. */
public final class Console {
    public record Options(boolean json, boolean quiet, boolean debug, boolean jsonLog) {}

    private static final String SSH_POOL = "org.apache.sshd.common.util.threads.NoCloseExecutor";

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
        boolean live = Boolean.getBoolean("rowhaul.terminal") && !options.jsonLog();
        return Progress.start(this, live ? Optional.of(new Terminal(err)) : Optional.empty());
    }

    /** As {@link #progress}, always in lines, for a job that shares the terminal with its own output. */
    public Progress plainProgress() {
        return options.quiet() ? Progress.quiet(this) : Progress.start(this, Optional.empty());
    }

    /** The same, with no progress: for a command that logs in its own way. */
    public Console quiet() {
        return new Console(out, err, new Options(options.json(), true, options.debug(), options.jsonLog()));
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
        report.errors().forEach(this::logError);
        report.warnings().forEach(this::warn);
    }

    /** Writes one line to stderr. Plain text leaves out the debug level. */
    public void log(LogEntry entry) {
        if (options.jsonLog()) {
            print(err, entry.json().toString());
        } else if (entry.level() != Level.DEBUG) {
            print(err, entry.message());
        }
    }

    public void logError(Failure failure, String line) {
        String trace = options.debug() ? Secrets.trace(failure).replace("\t", "    ") : "";
        if (options.jsonLog()) {
            log(new LogEntry(Level.ERROR, "error", line).with("trace", options.debug() ? trace : null));
        } else {
            log("error: " + line);
            trace.lines().forEach(this::log);
        }
    }

    /** For a thread that a library started. SSHD ends its pool before the last read of a closed tunnel has reported. */
    public void logUncaught(Throwable thrown) {
        if (Stream.of(thrown.getStackTrace())
                .noneMatch(frame -> frame.getClassName().equals(SSH_POOL))) {
            Failure failure = Failure.from(thrown);
            logError(failure, String.valueOf(failure.getMessage()));
        }
    }

    public void warn(String text) {
        log(new LogEntry(Level.WARNING, "warning", (options.jsonLog() ? "" : "warning: ") + Secrets.redact(text)));
    }

    void log(String line) {
        log(new LogEntry(Level.INFO, "message", line));
    }

    private static void print(PrintWriter stream, String line) {
        stream.println(Text.printable(line));
        stream.flush();
    }
}
