package dev.rowhaul.cli.output;

import dev.rowhaul.run.Event;
import dev.rowhaul.run.TableResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Consumer;

/** Shows a job's events on stderr: as a live display on a terminal, and as plain lines elsewhere. */
public final class Progress implements Consumer<Event>, AutoCloseable {
    private static final long REDRAW_MILLIS = 200;
    private static final long LOG_MILLIS = 10_000;
    private static final double SLOW_SECONDS = 5;
    private static final int TICKS_PER_STREAM_LINE = 6;

    private final Console console;
    private final Optional<Terminal> terminal;
    private final boolean logging;
    private final Board board = new Board(() -> System.nanoTime() / 1e9);
    private final Timer timer = new Timer("progress", true);
    /** Notices that were not logged, and that no result has taken into the summary. */
    private final List<Event.Notice> unreported = new ArrayList<>();

    /** How many tables each followed source last had in its stream. */
    private final Map<String, Integer> streaming = new HashMap<>();

    private long ticks;
    private boolean closed;

    private Progress(Console console, Optional<Terminal> terminal, boolean logging) {
        this.console = console;
        this.terminal = terminal;
        this.logging = logging;
    }

    public static Progress quiet(Console console) {
        return new Progress(console, Optional.empty(), false);
    }

    static Progress start(Console console, Optional<Terminal> terminal) {
        Progress progress = new Progress(console, terminal, terminal.isEmpty());
        long period = terminal.isPresent() ? REDRAW_MILLIS : LOG_MILLIS;
        TimerTask tick = new TimerTask() {
            @Override
            public void run() {
                progress.tick();
            }
        };
        progress.timer.schedule(tick, period, period);
        return progress;
    }

    @Override
    public synchronized void accept(Event event) {
        board.add(event);
        if (logging && event instanceof Event.Planned planned) {
            console.log(LogEntry.of(planned));
        } else if (logging && event instanceof Event.Phase phase && !board.isStreaming(phase.table())) {
            // Every batch of a table that streams has phases.
            console.log(LogEntry.of(phase));
        } else if (event instanceof Event.Notice notice) {
            if (logging || !streaming.isEmpty()) {
                log(notice);
            } else {
                unreported.add(notice);
            }
        } else if (event instanceof Event.Streaming stream) {
            // A follower's summary may be months away, so its notices cannot wait for that.
            unreported.forEach(this::log);
            unreported.clear();
            Integer before = streaming.put(stream.source(), stream.live().size());
            if (logging && (before == null || before != stream.live().size())) {
                console.log(board.streamLine(stream));
            }
        } else if (event instanceof Event.Finished done) {
            TableResult result = done.result();
            unreported.removeIf(notice ->
                    notice.subject().equals(result.table()) && result.notes().contains(notice.text()));
            if (logging) {
                console.log(LogEntry.of(result, board.tally()));
            }
        }
    }

    /** The tables that have ended so far. */
    public synchronized List<TableResult> finished() {
        return board.finished();
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.cancel();
        terminal.ifPresent(Terminal::erase);
        unreported.forEach(this::log);
    }

    private void log(Event.Notice notice) {
        terminal.ifPresent(Terminal::erase);
        console.log(LogEntry.of(notice));
    }

    private synchronized void tick() {
        if (!closed) {
            terminal.ifPresentOrElse(
                    screen -> screen.draw(board.frame(screen.size())),
                    () -> board.slowerThan(SLOW_SECONDS).forEach(console::log));
            if (logging && ++ticks % TICKS_PER_STREAM_LINE == 0) {
                board.streamLines().forEach(console::log);
            }
        }
    }
}
