package dev.rowhaul.serve;

import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.LogEntry;
import dev.rowhaul.cli.output.LogEntry.Level;
import dev.rowhaul.cli.output.Text;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.TableResult;
import java.time.Duration;
import java.util.List;

/** A line for each run rather than for each table, since 700 tables every half minute would bury the rest. */
record ServiceLog(Console console, boolean quiet) {
    void listening(String url) {
        console.log(new LogEntry(Level.INFO, "listening", "the status page is at " + url).with("url", url));
    }

    void say(String text) {
        info(new LogEntry(Level.INFO, "message", text));
    }

    void notice(Event.Notice notice) {
        console.log(LogEntry.of(notice));
    }

    void error(String subject, Failure failure) {
        console.logError(failure, subject + ": " + failure.getMessage());
    }

    void ran(String source, List<TableResult> results, Duration took) {
        long failed = results.stream().filter(one -> one.failure() != null).count();
        long written = results.stream()
                .mapToLong(one -> one.inserted() + one.updated() + one.deleted())
                .sum();
        double seconds = took.toMillis() / 1000.0;
        String message = source + ": " + Text.number(results.size() - failed) + " ok, " + Text.number(failed)
                + " failed, " + Text.count(written, "row") + " written in " + Text.time(seconds);
        info(new LogEntry(Level.INFO, "run", message)
                .with("source", source)
                .with("ok", results.size() - failed)
                .with("failed", failed)
                .with("written", written)
                .with("seconds", seconds));
    }

    private void info(LogEntry entry) {
        if (!quiet) {
            console.log(entry);
        }
    }
}
