package dev.rowhaul.cli.output;

import dev.rowhaul.cli.output.LogEntry.Level;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.TableResult;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;

/** Where each table of a job stands, worked out from its events. */
final class Board {
    private final class Running {
        private final String table;
        private final double started = clock.getAsDouble();
        private String phase = "start";
        private String notice = "";
        private long rows;
        private long rowsBeforePhase;
        private double phaseStarted = started;

        Running(String table) {
            this.table = table;
        }

        void enter(String next) {
            if (!next.equals(phase)) {
                phase = next;
                notice = "";
                rowsBeforePhase = rows;
                phaseStarted = clock.getAsDouble();
            }
        }

        /** @param more negative when an attempt is thrown away */
        void read(long more) {
            rows += more;
            if (more < 0) {
                rowsBeforePhase = rows;
                phaseStarted = clock.getAsDouble();
            }
        }

        /** Rows a second in this phase, so a phase that reads none has no rate. */
        long rate() {
            double seconds = clock.getAsDouble() - phaseStarted;
            return seconds > 0 ? Math.round((rows - rowsBeforePhase) / seconds) : 0;
        }

        String rateText() {
            return rate() == 0 ? "" : Text.number(rate()) + "/s";
        }

        /** Empty once the estimate has proved too low. */
        String timeLeft() {
            long left = estimates.getOrDefault(table, 0L) - rows;
            return rate() == 0 || left <= 0 ? "" : Text.time((double) left / rate());
        }
    }

    private final DoubleSupplier clock;
    private final double started;
    private final Map<String, Long> estimates = new HashMap<>();
    private final Map<String, Running> running = new LinkedHashMap<>();
    private final List<TableResult> finished = new ArrayList<>();
    private final Map<String, Event.Streaming> streams = new TreeMap<>();
    private long rows;

    /** @param clock in seconds */
    Board(DoubleSupplier clock) {
        this.clock = clock;
        this.started = clock.getAsDouble();
    }

    void add(Event event) {
        if (event instanceof Event.Planned planned) {
            estimates.putAll(planned.estimatedRows());
        } else if (event instanceof Event.Phase phase) {
            running.computeIfAbsent(phase.table(), Running::new).enter(phase.name());
        } else if (event instanceof Event.Progress progress) {
            running.computeIfAbsent(progress.table(), Running::new).read(progress.rows());
            rows += progress.rows();
        } else if (event instanceof Event.Notice notice) {
            Running table = running.get(notice.subject());
            if (table != null) {
                table.notice = notice.text();
            }
        } else if (event instanceof Event.Streaming stream) {
            streams.put(stream.source(), stream);
        } else if (event instanceof Event.Finished done) {
            running.remove(done.result().table());
            finished.add(done.result());
        }
    }

    List<TableResult> finished() {
        return List.copyOf(finished);
    }

    /** The live display, which leaves a row free for the cursor. */
    List<String> frame(Terminal.Size size) {
        List<String> lines = new ArrayList<>();
        List<String> foot = streams.isEmpty()
                ? List.of(overall())
                : streamLines().stream().map(LogEntry::message).toList();
        int room = size.rows() - 2 - foot.size();
        List<Running> shown = loading().stream().limit(Math.max(0, room)).toList();
        if (!shown.isEmpty()) {
            Grid grid = new Grid("TABLE", "PHASE", ">ROWS", ">RATE", ">LEFT");
            shown.forEach(table ->
                    grid.add(table.table, table.phase, Text.number(table.rows), table.rateText(), table.timeLeft()));
            lines.addAll(grid.linesWithin(size.columns()));
            shown.stream()
                    .filter(table -> !table.notice.isEmpty())
                    .limit(room - shown.size())
                    .forEach(table -> lines.add(table.table + ": " + table.notice));
        }
        lines.addAll(foot);
        return lines;
    }

    /** A line for each table that has been running for at least that long. */
    List<LogEntry> slowerThan(double seconds) {
        return loading().stream()
                .filter(table -> clock.getAsDouble() - table.started >= seconds)
                .map(table -> new LogEntry(
                                Level.INFO,
                                "progress",
                                table.table + ": " + table.phase + ", " + Text.count(table.rows, "row")
                                        + (table.rate() == 0 ? "" : " at " + table.rateText())
                                        + (table.timeLeft().isEmpty() ? "" : ", " + table.timeLeft() + " left"))
                        .with("table", table.table)
                        .with("phase", table.phase)
                        .with("rows", table.rows))
                .toList();
    }

    /** A line for each followed source. */
    List<LogEntry> streamLines() {
        return streams.values().stream().map(this::streamLine).toList();
    }

    LogEntry streamLine(Event.Streaming stream) {
        long read = stream.live().stream()
                .map(running::get)
                .filter(Objects::nonNull)
                .mapToLong(table -> table.rows)
                .sum();
        Instant current = stream.current();
        String line = stream.source() + ": " + stream.live().size() + "/" + stream.tables() + " tables streaming, "
                + Text.count(read, "row") + " read"
                + (current == null || stream.live().isEmpty()
                        ? ""
                        : ", "
                                + Text.time(Math.max(
                                        0,
                                        Duration.between(current, Instant.now()).toMillis() / 1000.0)) + " behind");
        return new LogEntry(Level.INFO, "streaming", line)
                .with("source", stream.source())
                .with("streaming", stream.live().size())
                .with("tables", stream.tables())
                .with("rows", read)
                .with("current", current);
    }

    boolean isStreaming(String table) {
        return streams.values().stream().anyMatch(stream -> stream.live().contains(table));
    }

    /** A table that streams never ends, and its source's line speaks for it. */
    private List<Running> loading() {
        Set<String> live = streams.values().stream()
                .flatMap(stream -> stream.live().stream())
                .collect(Collectors.toSet());
        return running.values().stream()
                .filter(table -> !live.contains(table.table))
                .toList();
    }

    /** Such as {@code 3/12}. Several sources may fill one table, so the plan can prove short. */
    String tally() {
        return finished.size() + "/" + Math.max(estimates.size(), finished.size() + running.size());
    }

    private String overall() {
        String elapsed = Text.time(clock.getAsDouble() - started);
        if (estimates.isEmpty() && running.isEmpty()) {
            return "starting, " + elapsed;
        }
        long failed =
                finished.stream().filter(result -> result.failure() != null).count();
        return tally() + " tables done" + (failed > 0 ? " (" + failed + " failed)" : "") + ", " + running.size()
                + " running, " + Text.count(rows, "row") + ", " + elapsed;
    }
}
