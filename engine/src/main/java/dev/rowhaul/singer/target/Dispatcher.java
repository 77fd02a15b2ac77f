package dev.rowhaul.singer.target;

import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.claim.Following;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Does what the messages say, and decides when rows go to the writer, when they commit and when state is printed. */
final class Dispatcher implements AutoCloseable {
    /** A commit is due when the input has been silent so long, */
    private static final long QUIET_NANOS = Duration.ofMillis(500).toNanos();
    /** when the pauses of a slow tap add up to this, */
    private static final long SLACK_NANOS = Duration.ofSeconds(5).toNanos();
    /** and in any case after this. */
    private static final long OLDEST_NANOS = Duration.ofMinutes(1).toNanos();

    /** One batch fills while another is written, and a buffer's array can be up to four times its rows. */
    private static final int BATCHES_PER_BUDGET = 8;

    final Stamps stamps = new Stamps();

    private final Options options;
    private final Run run;
    private final Writer writer;
    private final Consumer<String> states;
    private final Map<String, Stream> streams = new LinkedHashMap<>();
    private final Map<TableName, String> owners = new HashMap<>();
    private final Queue<RowBuffer> spare = new ArrayBlockingQueue<>(2);

    private @Nullable String state;
    private String lastState = "{}";
    private long statesRead;
    private boolean tapSendsStates;
    private long bufferedBytes;
    private long uncommittedRows;
    private long waitedNanos;
    private long lastCommit = System.nanoTime();

    Dispatcher(Options options, Target target, Run run, Consumer<String> states) {
        this.options = options;
        this.run = run;
        this.states = states;
        this.writer = new Writer(target, run);
    }

    @Nullable
    Stream find(String name) {
        return streams.get(name);
    }

    void schema(Header header) {
        Stream earlier = streams.get(header.stream());
        if (earlier != null) {
            earlier.statesBefore = statesRead;
            if (earlier.header.equals(header)) {
                return;
            }
        }
        TableName table = options.table(header.stream());
        String owner = owners.computeIfAbsent(table, any -> header.stream());
        if (!owner.equals(header.stream())) {
            throw new Violation("is for the table " + table + ", which the stream " + owner
                    + " loads. Give one another name in `table_names`, or set `default_target_schema` to \"\".");
        }
        Layout layout = new Layout(header, options, stamps);
        if (earlier != null && layout.continues(earlier.records.layout())) {
            earlier.header = header;
            earlier.records = earlier.records.under(layout);
            return;
        } else if (earlier != null && earlier.hasUncommitted) {
            commit(stream -> stream == earlier || isReady(stream));
        }
        Following session = writer.await();
        boolean overwrites = earlier == null ? options.method == Options.Method.OVERWRITE : earlier.overwrites;
        Tally tally = earlier == null ? new Tally(run, Layout.SOURCE, table.toString()) : earlier.tally;
        try {
            Map<String, String> existing = session.columnTypes(table);
            TablePlan plan = layout.plan(existing, overwrites);
            Records records = new Records(layout, plan, options, stamps, tally);
            Stream stream = new Stream(
                    header, records, new Destination(session.claim(plan, tally), records.form(), overwrites), tally);
            stream.overwrites = overwrites;
            stream.hadTable = !existing.isEmpty();
            stream.statesBefore = statesRead;
            stream.isMarked = stream.destination.hasSeenStates();
            tapSendsStates |= stream.isMarked;
            if (earlier != null) {
                stream.takeVersionsOf(earlier);
            }
            streams.put(header.stream(), stream);
        } catch (Failure e) {
            throw Destination.about(table, e);
        }
    }

    /** Adds the record that the stream has just read. */
    void record(Stream stream, @Nullable Long version) throws IOException {
        if (bufferedBytes == 0) {
            stamps.startBatch();
        }
        if (stream.rows == null) {
            stream.rows = spare.isEmpty() ? new RowBuffer(run.budget().bufferBytes()) : spare.remove();
        }
        RowBuffer rows = stream.rows;
        int before = rows.size();
        stream.lastVersion = version == null ? stream.activeVersion : version;
        stream.records.write(rows, stream.lastVersion);
        stream.hasUncommitted = true;
        stream.statesBefore = statesRead;
        bufferedBytes += rows.size() - before;
        boolean huge = rows.isOversized();
        if (++uncommittedRows >= options.batchRows) {
            commit(Dispatcher::isReady);
        } else if (rows.isFull() || bufferedBytes >= run.budget().memory() / BATCHES_PER_BUDGET) {
            handOver();
        }
        if (huge) {
            // Otherwise two such rows would be in memory at once.
            writer.await();
        }
    }

    /** @param value null for one that is not printed */
    void state(@Nullable String value) {
        state = value == null ? state : value;
        lastState = value == null ? "{}" : value;
        statesRead++;
        tapSendsStates = true;
    }

    /**
     * An activation that follows its version's rows acts at once. One that comes ahead of them waits for the end of the
     * input, or readers would meanwhile find every row deleted. It still waits when it is repeated, as the
     * Meltano SDK does ahead of each parent's part of a child stream.
     *
     * @param mayEmpty whether the tap vouches that the version is complete, even if it has no rows
     */
    void activate(String name, long version, boolean mayEmpty) {
        Stream stream = streams.get(name);
        if (stream == null) {
            run.emit(new Event.Notice(name, "ignores an ACTIVATE_VERSION that came before the stream's SCHEMA"));
        } else if (!options.activates) {
            stream.tally.note("ignores ACTIVATE_VERSION, so rows that the source has deleted stay as they are");
        } else if (stream.activeVersion == null || version >= stream.activeVersion) {
            boolean repeated = Objects.equals(stream.activeVersion, version);
            boolean followsRows = Objects.equals(stream.lastVersion, version);
            stream.activeVersion = version;
            stream.statesBefore = statesRead;
            if (repeated && !mayEmpty && (followsRows || stream.lastVersion == null)) {
                return;
            } else if (stream.overwrites) {
                stream.isActivationDue = true;
            } else if (followsRows || mayEmpty) {
                commit(other -> isReady(other) || (other == stream && !stream.isInShape), List.of(stream), mayEmpty);
            } else {
                stream.isActivationDue = hasOlder(stream, version);
            }
        }
    }

    /** Many taps begin each incremental run by activating the version that all rows have. That holds no state back. */
    private boolean hasOlder(Stream stream, long version) {
        if (stream.hasUncommitted) {
            commit(Dispatcher::isReady);
        }
        Set<String> columns = writer.await()
                .columnTypes(options.table(stream.header.stream()))
                .keySet();
        return columns.containsAll(List.of(Stamps.VERSION, Stamps.DELETED_AT))
                ? stream.destination.hasOlder(version, options.hardDelete)
                : !columns.isEmpty();
    }

    /** See {@link PatientInput.Meanwhile}. */
    void meanwhile(long waited, long quietNanos) {
        writer.throwIfFailed();
        if (uncommittedRows == 0 && state == null) {
            lastCommit = System.nanoTime();
            return;
        }
        waitedNanos += waited;
        if (quietNanos >= QUIET_NANOS || waitedNanos >= SLACK_NANOS || System.nanoTime() - lastCommit >= OLDEST_NANOS) {
            commit(Dispatcher::isReady);
        }
    }

    /** For input that breaks off: commits what is right without the rest. */
    void breakOff() {
        commit(Dispatcher::isReady);
        writer.await();
    }

    /** The protocol has no end marker, but a tap that sends states follows each finished stream with one. */
    void finish() {
        LastState last = new LastState(lastState);
        for (Stream stream : streams.values()) {
            if (options.requiresFinalState
                    && tapSendsStates
                    && stream.statesBefore == statesRead
                    && stream.retiresAtTheEnd()
                    && !last.isFinalFor(stream.header.stream())) {
                breakOff();
                throw Failure.source("stream " + stream.header.stream() + ": the input ends without a STATE after it,"
                        + " as when a tap has failed, so its table keeps the rows that did not come. Run the tap again."
                        + " If it ends this way when it succeeds, set `require_final_state` to false.");
            }
        }
        commit(
                stream -> stream.hasUncommitted
                        || !stream.isInShape
                        || (tapSendsStates && !stream.isMarked && stream.activeVersion != null),
                streams.values().stream()
                        .filter(stream -> stream.isActivationDue)
                        .toList(),
                false);
        writer.await();
    }

    List<TableResult> results() {
        return streams.values().stream().map(stream -> result(stream.tally)).toList();
    }

    @Override
    public void close() {
        writer.close(streams.values().stream().map(stream -> stream.destination).toList());
    }

    private static TableResult result(Tally tally) {
        TableResult result = tally.result(null);
        result.substitutions()
                .forEach((column, count) -> tally.note("substituted " + count + " in " + column
                        + " that PostgreSQL cannot hold; see _rowhaul.substitutions"));
        if (result.setAside() > 0) {
            tally.note("set " + result.setAside() + " aside in _rowhaul.rejects");
        }
        return tally.finish(null);
    }

    private static boolean isReady(Stream stream) {
        return stream.hasUncommitted && !stream.overwrites;
    }

    private void commit(Predicate<Stream> chosen) {
        commit(chosen, List.of(), false);
    }

    /** The state is printed last, by the writer, and so only if all that came before it has succeeded. */
    private void commit(Predicate<Stream> chosen, List<Stream> activated, boolean mayEmpty) {
        handOver();
        List<Destination> tables = new ArrayList<>();
        for (Stream stream : streams.values()) {
            if (chosen.test(stream)) {
                tables.add(stream.destination);
                stream.hasUncommitted = false;
                stream.overwrites = false;
                stream.isInShape = true;
                stream.isMarked = tapSendsStates;
            }
        }
        Map<Destination, Runnable> activations = new LinkedHashMap<>();
        for (Stream stream : activated) {
            long version = Objects.requireNonNull(stream.activeVersion);
            stream.isActivationDue = false;
            Destination table = stream.destination;
            activations.put(table, () -> table.activate(version, options.hardDelete, mayEmpty));
        }
        String value = state;
        boolean prints = streams.values().stream().noneMatch(Stream::holdsStateBack);
        if (prints) {
            state = null;
        }
        boolean marks = tapSendsStates;
        writer.start(() -> {
            Writer.commit(tables, activations, options.method == Options.Method.OVERWRITE, marks);
            if (prints && value != null) {
                states.accept(value);
            }
        });
        uncommittedRows = 0;
        waitedNanos = 0;
        lastCommit = System.nanoTime();
    }

    private void handOver() {
        if (bufferedBytes == 0) {
            return;
        }
        Map<Destination, RowBuffer> batch = new LinkedHashMap<>();
        for (Stream stream : streams.values()) {
            if (stream.rows != null && stream.rows.rows() > 0) {
                batch.put(stream.destination, stream.rows);
                stream.rows = null;
            }
        }
        bufferedBytes = 0;
        writer.start(() -> batch.forEach((table, rows) -> {
            table.stage(rows);
            rows.clear();
            spare.offer(rows);
        }));
    }
}
