package dev.rowhaul.run;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts what happens to one table, from any thread, and reports it as events. */
public final class Tally {
    private final Run run;
    private final String source;
    private final String table;
    private final Map<String, Long> substitutions = new TreeMap<>();
    private final Map<String, Double> phases = new LinkedHashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();

    private String strategy = "none";
    private @Nullable String reason;
    private @Nullable String phase;
    private long phaseStart;

    private long read;
    private long setAside;
    private long inserted;
    private long updated;
    private long deleted;

    public Tally(Run run, String source, String table) {
        this.run = run;
        this.source = source;
        this.table = table;
    }

    public Run run() {
        return run;
    }

    public synchronized void strategy(String name, @Nullable String why) {
        strategy = name;
        reason = why;
    }

    public synchronized void phase(String name) {
        if (!name.equals(phase)) {
            endPhase();
            phase = name;
            run.emit(new Event.Phase(table, name));
        }
    }

    /** Stops the clock until the next phase. */
    public synchronized void pause() {
        endPhase();
        phase = null;
    }

    public synchronized void read(long rows) {
        read += rows;
        run.emit(new Event.Progress(table, rows));
    }

    public synchronized void substituted(String column) {
        substitutions.merge(column, 1L, Long::sum);
    }

    public synchronized void setAside(long rows) {
        setAside += rows;
    }

    public synchronized long setAside() {
        return setAside;
    }

    /** Call only once the rows have committed. */
    public synchronized void written(long inserts, long updates, long deletes) {
        inserted += inserts;
        updated += updates;
        deleted += deletes;
    }

    public synchronized void note(String text) {
        Event.Notice notice = new Event.Notice(table, text);
        if (notes.add(notice.text())) {
            run.emit(notice);
        }
    }

    /** Forgets the rows of an attempt that is being thrown away. Its time still counts. */
    public synchronized void startOver() {
        if (read > 0) {
            read(-read);
        }
        setAside = 0;
        substitutions.clear();
    }

    /** Counts an earlier part of the same work. */
    public synchronized void add(TableResult part) {
        read += part.read();
        setAside += part.setAside();
        written(part.inserted(), part.updated(), part.deleted());
        part.substitutions().forEach((column, count) -> substitutions.merge(column, count, Long::sum));
        part.phases().forEach((name, seconds) -> phases.merge(name, seconds, Double::sum));
        notes.addAll(part.notes());
    }

    public synchronized TableResult finish(@Nullable Failure failure) {
        TableResult result = result(failure);
        run.emit(new Event.Finished(result));
        return result;
    }

    /** The counts so far. */
    public synchronized TableResult result(@Nullable Failure failure) {
        endPhase();
        return new TableResult(
                source,
                table,
                strategy,
                reason,
                read,
                inserted,
                updated,
                deleted,
                failure == null ? new TreeMap<>(substitutions) : Map.of(),
                failure == null ? setAside : 0,
                phases.values().stream().mapToDouble(Double::doubleValue).sum(),
                new LinkedHashMap<>(phases),
                List.copyOf(notes),
                failure);
    }

    private void endPhase() {
        long now = System.nanoTime();
        if (phase != null) {
            phases.merge(phase, (now - phaseStart) / 1e9, Double::sum);
        }
        phaseStart = now;
    }
}
