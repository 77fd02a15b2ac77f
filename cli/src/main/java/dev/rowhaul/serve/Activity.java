package dev.rowhaul.serve;

import dev.rowhaul.api.Schedule;
import dev.rowhaul.cli.output.Text;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.TableResult;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one source is doing now, from its jobs' events. It keeps nothing of a job that has ended but its counts. */
final class Activity implements Consumer<Event> {
    /**
     * @param due when the next scheduled run is; null if none is known
     * @param doing empty between jobs
     * @param tables what each table in flight is doing
     */
    record Now(
            String source,
            @Nullable Schedule schedule,
            @Nullable Instant due,
            String doing,
            Map<String, String> tables,
            long rowsRead,
            long goodRuns,
            long failedRuns) {}

    private final String source;
    private final @Nullable Schedule schedule;
    private final ServiceLog log;
    private final Map<String, String> phases = new HashMap<>();
    private final Map<String, Long> rows = new HashMap<>();
    private @Nullable Instant due;
    private Event.@Nullable Streaming stream;
    private boolean busy;
    private int planned;
    private int finished;
    private long rowsRead;
    private long goodRuns;
    private long failedRuns;

    Activity(String source, @Nullable Schedule schedule, ServiceLog log) {
        this.source = source;
        this.schedule = schedule;
        this.log = log;
    }

    String source() {
        return source;
    }

    @Override
    public void accept(Event event) {
        count(event);
        // Outside the lock, so that a log which nobody reads does not hold up the page.
        if (event instanceof Event.Notice notice) {
            log.notice(notice);
        } else if (event instanceof Event.Finished done && done.result().failure() != null) {
            String table = done.result().table();
            log.error(
                    table.equals(TableResult.WHOLE_SOURCE) ? source : table,
                    done.result().failure());
        }
    }

    synchronized void dueAt(Instant next) {
        due = next;
    }

    synchronized boolean isSyncing() {
        return busy && schedule instanceof Schedule.Timed;
    }

    synchronized void began() {
        busy = true;
    }

    synchronized void ended(boolean well) {
        goodRuns += well ? 1 : 0;
        failedRuns += well ? 0 : 1;
        busy = false;
        stream = null;
        planned = 0;
        finished = 0;
        phases.clear();
        rows.clear();
    }

    synchronized Now now() {
        Map<String, String> tables = new HashMap<>();
        phases.forEach((table, phase) ->
                tables.put(table, phase + ", " + Text.count(rows.getOrDefault(table, 0L), "row") + " read"));
        return new Now(source, schedule, due, doing(), tables, rowsRead, goodRuns, failedRuns);
    }

    private synchronized void count(Event event) {
        if (event instanceof Event.Planned plan) {
            planned += plan.estimatedRows().size();
        } else if (event instanceof Event.Phase phase) {
            phases.put(phase.table(), phase.name());
        } else if (event instanceof Event.Progress progress) {
            rows.merge(progress.table(), progress.rows(), Long::sum);
            // A negative count takes back an attempt's rows, which were read all the same.
            rowsRead += Math.max(0, progress.rows());
        } else if (event instanceof Event.Streaming streaming) {
            stream = streaming;
        } else if (event instanceof Event.Finished done) {
            phases.remove(done.result().table());
            finished++;
        }
    }

    private String doing() {
        if (stream != null) {
            return stream.live().size() + " of " + Text.count(stream.tables(), "table") + " streaming";
        } else if (planned > 0) {
            return "running, " + Math.min(finished, planned) + " of " + planned + " done";
        }
        return busy ? "connecting" : "";
    }
}
