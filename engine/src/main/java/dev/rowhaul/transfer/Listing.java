package dev.rowhaul.transfer;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.rowhaul.source.Filter;
import dev.rowhaul.source.Reader;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Key;
import dev.rowhaul.table.Range;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.RowCursor;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.stage.Changes;
import dev.rowhaul.target.state.Digests;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Lists the key and digest of every row in a range, stages those that differ from the stored ones, and stores the new
 * digests, cut into ranges afresh so that they stay even as the table grows.
 */
final class Listing {
    private static final int BUFFER_BYTES = 128 << 10;
    private static final int KEYS_AT_ONCE = 1000;

    /** Without an index, each fetch by key is a scan, so it takes many keys and there may be only one. */
    private static final int UNINDEXED_KEYS = 10_000;

    /**
     * How a diff lists rows.
     *
     * @param onServer whether the source computes the digests; if not, the rows must come along
     * @param withRows whether whole rows are listed, rather than fetched by key afterwards
     * @param rangeRows the rows that a stored range should have; 0 to store only sums, no entries
     * @param mostBytes the largest that one range's entries may grow
     */
    record Method(boolean onServer, boolean withRows, int rangeRows, long mostBytes) {}

    /**
     * What to list.
     *
     * @param stored the neighbouring ranges that {@code range} spans; none if every row is new
     * @param place where a load's ranges sort; empty for a diff
     */
    record Span(Range range, List<Digests.Stored> stored, List<Integer> place) {}

    /** A fetch, and the number of rows that the listing leads it to expect. */
    private record Fetch(Filter filter, long rows) {}

    private final TablePlan plan;
    private final Pipe pipe;
    private final Digests digests;
    private final Method method;
    private final Reader reader;
    private final KnownRows known;

    private final List<Column> columns;
    private final int[] keyFields;
    private final int[] hashedFields;
    private final boolean inOrder;

    private final Pipe.Inlet changed;
    private final RowBuffer listed = new RowBuffer(BUFFER_BYTES);
    private final RowBuffer entries = RowBuffer.unbounded();
    private final HashStream64 hash = Hashing.xxh3_64().hashStream();
    private final List<Key> keys = new ArrayList<>();
    private final List<Fetch> fetches = new ArrayList<>();
    private final List<Integer> place;

    private Range rest;
    private int ranges;
    private long rowsToCome;

    // Of the range that is being listed.
    private int wanted;
    private long rows;
    private long sum;

    private long changes;
    private boolean keepsEntries;
    private boolean irregular;

    Listing(TablePlan plan, Pipe pipe, Digests digests, Method method, Reader reader, Span span) {
        List<Digests.Stored> stored = span.stored();
        this.plan = plan;
        this.pipe = pipe;
        this.digests = digests;
        this.method = method;
        this.reader = reader;
        this.rest = span.range();
        this.place = span.place();
        int storedRows = (int) stored.stream().mapToLong(Digests.Stored::rows).sum();
        this.rowsToCome = stored.isEmpty() ? Long.MAX_VALUE : storedRows;
        this.known = new KnownRows(
                stored.isEmpty() ? List.of() : pipe.withSession(session -> digests.entries(session, stored)),
                storedRows);
        List<Column> read = method.withRows() ? plan.columns() : plan.key();
        this.columns = method.onServer()
                ? Stream.concat(read.stream(), Stream.of(reader.digest(plan))).toList()
                : read;
        this.keyFields = plan.key().stream().mapToInt(columns::indexOf).toArray();
        this.hashedFields = method.onServer()
                ? new int[0]
                : Stream.concat(plan.key().stream(), plan.hashed().stream())
                        .mapToInt(columns::indexOf)
                        .toArray();
        this.keepsEntries = method.rangeRows() > 0;
        this.inOrder = keepsEntries && plan.rangeIndex().isPresent();
        this.changed = pipe.inlet(plan.columns());
        digests.replace(stored);
    }

    void run() {
        Filter filter = new Filter.InRange(rest);
        if (inOrder) {
            reader.readInOrder(plan, columns, filter, this::buffer);
        } else {
            reader.read(plan, columns, filter, this::buffer);
        }
        drain();
        store(rest);
        stageDeletions();
        flushKeys();
        for (Fetch fetch : fetches) {
            irregular = irregular || reader.read(plan, plan.columns(), fetch.filter(), changed) != fetch.rows();
        }
        changed.finish();
    }

    /** Rows inserted, updated or deleted. */
    long changes() {
        return changes;
    }

    /**
     * Whether digests cannot speak for these rows: a key is NULL, repeated or holds a substitute, or the rows could not
     * be fetched by key. Real rows then decide, and name the fault if it is one.
     */
    boolean isIrregular() {
        return irregular;
    }

    private RowBuffer buffer() {
        if (listed.isFull()) {
            drain();
        }
        return listed;
    }

    private void drain() {
        pipe.checkRunning();
        for (RowCursor row = listed.cursor(); row.next(); ) {
            take(row);
        }
        listed.clear();
    }

    private void take(RowCursor row) {
        long digest = method.onServer() ? row.getLong(columns.size() - 1) : digestOf(row);
        rows++;
        rowsToCome--;
        sum += digest;
        entries.startRow(keyFields.length + 1);
        for (int field : keyFields) {
            entries.putFields(row, field, field + 1);
        }
        entries.putLong(digest);
        KnownRows.Verdict verdict = known.tick(entries.bytes(), entries.lastRowOffset(), entries.size());
        if (verdict != KnownRows.Verdict.SAME) {
            irregular |= verdict == KnownRows.Verdict.REPEATED;
            want(row);
        }
        boolean enough =
                rows >= method.rangeRows() && (rowsToCome >= method.rangeRows() / 2 || rows >= 2L * method.rangeRows());
        // A load's transactions must end where its ranges do.
        if (inOrder && (enough || changed.isFull())) {
            plan.keyOf(row, columns).filter(bound -> !bound.equals(rest.upTo())).ifPresent(bound -> {
                store(new Range(rest.after(), bound));
                rest = new Range(bound, rest.upTo());
            });
        }
        keepsEntries &= entries.size() <= method.mostBytes();
        if (!keepsEntries) {
            entries.clear();
        }
    }

    private void want(RowCursor row) {
        changes++;
        if (method.withRows()) {
            irregular |= keepsEntries
                    && !row.substitutions().isEmpty()
                    && plan.keyOf(row, columns).isEmpty();
            changed.buffer().putRow(row, plan.columns().size());
            return;
        }
        Optional<Key> key = plan.keyOf(row, columns);
        irregular |= key.isEmpty() || (!inOrder && keys.size() >= UNINDEXED_KEYS);
        if (!irregular) {
            keys.add(key.orElseThrow());
            wanted++;
        }
    }

    private long digestOf(RowCursor row) {
        hash.reset();
        for (int field : hashedFields) {
            hash.putBytes(row.bytes(), row.fieldOffset(field), row.fieldOffset(field + 1) - row.fieldOffset(field));
        }
        return hash.getAsLong();
    }

    /** Ends a range. Where most of it changed, it is fetched whole, which also keeps the list of keys short. */
    private void store(Range range) {
        if (inOrder && wanted > rows / 2) {
            keys.subList(keys.size() - wanted, keys.size()).clear();
            fetches.add(new Fetch(new Filter.InRange(range), rows));
        } else if (inOrder && keys.size() >= KEYS_AT_ONCE) {
            flushKeys();
        }
        long count = rows;
        long total = sum;
        byte[] copy = keepsEntries ? Arrays.copyOf(entries.bytes(), entries.size()) : null;
        List<Integer> at = place.isEmpty()
                ? place
                : Stream.concat(place.stream(), Stream.of(ranges++)).toList();
        changed.alongside(session -> digests.add(session, range, count, total, copy, at), entries.size());
        entries.clear();
        rows = 0;
        sum = 0;
        wanted = 0;
    }

    private void flushKeys() {
        if (!keys.isEmpty()) {
            fetches.add(new Fetch(new Filter.WithKeys(List.copyOf(keys)), keys.size()));
            keys.clear();
        }
    }

    /** A deletion is the earlier change, so that a key which has only moved to another range stays. */
    private void stageDeletions() {
        List<Column> deletion = new ArrayList<>(plan.key());
        deletion.addAll(List.of(Changes.DELETE, Changes.SEQUENCE));
        Pipe.Inlet inlet = pipe.uncounted(deletion);
        changes += known.forEachGone(entry -> {
            RowBuffer out = inlet.buffer();
            out.startRow(deletion.size());
            out.putFields(entry, 0, keyFields.length);
            out.putBoolean(true);
            out.putLong(0);
        });
        inlet.finish();
    }
}
