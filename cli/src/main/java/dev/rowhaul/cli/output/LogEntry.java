package dev.rowhaul.cli.output;

import dev.rowhaul.run.Event;
import dev.rowhaul.run.TableResult;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One line of the log: a sentence for people, and the same facts as fields for {@code --log-format json}. */
public final class LogEntry {
    public enum Level {
        DEBUG,
        INFO,
        WARNING,
        ERROR
    }

    private final Level level;
    private final String message;
    private final JsonObject json;

    public LogEntry(Level level, String event, String message) {
        this.level = level;
        this.message = message;
        this.json = new JsonObject()
                .put("time", Instant.now().truncatedTo(ChronoUnit.MILLIS))
                .put("level", level.name().toLowerCase(Locale.ROOT))
                .put("event", event)
                .put("message", Text.printable(message));
    }

    static LogEntry of(Event.Planned planned) {
        return new LogEntry(
                        Level.DEBUG,
                        "planned",
                        Text.count(planned.estimatedRows().size(), "table") + " planned")
                .with("estimated_rows", planned.estimatedRows());
    }

    static LogEntry of(Event.Phase phase) {
        return new LogEntry(Level.DEBUG, "phase", phase.table() + ": " + phase.name())
                .with("table", phase.table())
                .with("phase", phase.name());
    }

    public static LogEntry of(Event.Notice notice) {
        return new LogEntry(Level.WARNING, "notice", notice.subject() + ": " + notice.text())
                .with("subject", notice.subject());
    }

    /** @param tally how many of the job's tables have ended */
    static LogEntry of(TableResult result, String tally) {
        String message = "[" + tally + "] " + Results.subject(result.source(), result.table()) + ": " + result.status()
                + ", " + Text.count(result.read(), "row") + " read in " + Text.time(result.seconds());
        return new LogEntry(result.failure() == null ? Level.INFO : Level.ERROR, "finished", message)
                .with("table", result.table())
                .with("result", Results.json(result));
    }

    public LogEntry with(String field, @Nullable Object value) {
        json.put(field, value);
        return this;
    }

    Level level() {
        return level;
    }

    String message() {
        return message;
    }

    JsonObject json() {
        return json;
    }
}
