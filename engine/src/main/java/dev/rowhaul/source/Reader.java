package dev.rowhaul.source;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Key;
import dev.rowhaul.table.Range;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.RowCursor;
import dev.rowhaul.table.RowSink;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.TablePlan;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One connection inside a {@link Snapshot}. One thread uses it at a time. */
public final class Reader {
    /** Integer keys whose span is within this multiple of the row count are split by arithmetic. */
    private static final int DENSE = 2;

    /** @param digests the sum wraps at 64 bits */
    public record Sum(long rows, long digests) {}

    private final Dialect dialect;
    private final Conditions conditions;
    private final Session session;
    private final @Nullable Throttle throttle;

    Reader(Dialect dialect, Session session, @Nullable Throttle throttle) {
        this.dialect = dialect;
        this.conditions = new Conditions(dialect);
        this.session = session;
        this.throttle = throttle;
    }

    /** Writes these columns of the rows that pass the filter, in any order, and returns their number. */
    public long read(TablePlan plan, List<Column> columns, Filter filter, RowSink sink) {
        String query = select(columns) + conditions.from(plan, filter);
        if (filter instanceof Filter.WithKeys with
                && with.keys().size() > (query.length() > dialect.longestQuery() ? 1 : dialect.mostKeys())) {
            List<Key> keys = with.keys();
            int half = keys.size() / 2;
            return read(plan, columns, new Filter.WithKeys(keys.subList(0, half)), sink)
                    + read(plan, columns, new Filter.WithKeys(keys.subList(half, keys.size())), sink);
        }
        return dialect.stream(session, query, columns, throttled(sink));
    }

    /** As {@link #read}, in the source's order of the key. */
    public long readInOrder(TablePlan plan, List<Column> columns, Filter filter, RowSink sink) {
        return readInOrderOf(plan.key(), plan, columns, filter, sink);
    }

    /** As {@link #read}, in the source's order of some columns. */
    public long readInOrderOf(List<Column> order, TablePlan plan, List<Column> columns, Filter filter, RowSink sink) {
        String query = select(columns) + conditions.from(plan, filter) + orderBy(plan, order, "");
        return dialect.stream(session, query, columns, throttled(sink));
    }

    public boolean isEmpty(TablePlan plan) {
        List<Column> column = (plan.hasKey() ? plan.key() : plan.columns()).subList(0, 1);
        return !fetch(select(column) + conditions.from(plan, Filter.NONE), 0, column)
                .next();
    }

    /**
     * The highest value of a column among the rows that pass the filter, leaving out any above {@code limit} or, without
     * one, above what is {@linkplain Dialect#settled settled}, and then the {@code skipped} highest.
     */
    public Optional<String> highest(
            TablePlan plan, SourceColumn source, Filter filter, @Nullable String limit, int skipped) {
        List<Column> column = List.of(Column.of(source));
        String most = limit == null ? dialect.settled(source) : limit;
        String bound =
                dialect.reference(source) + (most == null ? " IS NOT NULL" : " <= " + dialect.literal(source, most));
        String query = select(column) + conditions.from(plan, filter, bound) + orderBy(plan, column, " DESC");
        RowCursor row = fetch(query, skipped, column);
        return Optional.ofNullable(row.next() ? row.text(0, column.get(0).codec()) : null);
    }

    /** The column that holds each row's digest, over its key and its hashed columns. */
    public Column digest(TablePlan plan) {
        return Column.of(hashing()
                .digest(plan.columns().stream()
                        .filter(column ->
                                plan.key().contains(column) || plan.hashed().contains(column))
                        .map(Column::source)
                        .toList()));
    }

    /** Each range's row count and the sum of its rows' digests, in one round trip. */
    public List<Sum> sums(TablePlan plan, List<Range> ranges) {
        String digest = dialect.reference(digest(plan).source());
        String query = IntStream.range(0, ranges.size())
                .mapToObj(i -> "SELECT " + i + ", " + hashing().countAndSum(digest)
                        + conditions.from(plan, new Filter.InRange(ranges.get(i))))
                .collect(Collectors.joining(" UNION ALL "));
        Sum[] sums = new Sum[ranges.size()];
        session.query(query, row -> {
            BigDecimal total = row.getBigDecimal(3);
            Sum sum = new Sum(row.getLong(2), total == null ? 0 : total.longValue());
            sums[row.getInt(1)] = sum;
            return sum;
        });
        return List.of(sums);
    }

    /** Whether this server's digests tell apart the values that weaker ones confuse. */
    public boolean provesDigests() {
        return dialect instanceof DigestDialect hashing && new DigestProof(hashing, session).holds();
    }

    /** Cuts a table that has a {@linkplain TablePlan#rangeIndex range index} into about that many even ranges. */
    public List<Range> split(TablePlan plan, int parts) {
        long rows = plan.from().estimatedRows();
        if (parts < 2 || rows < parts) {
            return List.of(Range.ALL);
        }
        return Range.between(
                denseBounds(plan, parts).orElseGet(() -> walkedBounds(plan, Range.ALL, parts, rows / parts)));
    }

    /** Cuts a range of such a table into ranges of that many rows, and the rest. */
    public List<Range> split(TablePlan plan, Range within, long rowsEach) {
        return within.cutAt(walkedBounds(plan, within, Integer.MAX_VALUE, rowsEach));
    }

    /** Saves walking the index, but only where the keys have too few gaps to be skewed. */
    private Optional<List<Key>> denseBounds(TablePlan plan, int parts) {
        if (plan.key().size() != 1 || !plan.key().get(0).codec().isInteger()) {
            return Optional.empty();
        }
        Optional<BigInteger> lowest = keyAt(plan, Range.ALL, "", 0).map(Reader::number);
        Optional<BigInteger> highest = keyAt(plan, Range.ALL, " DESC", 0).map(Reader::number);
        if (lowest.isEmpty() || highest.isEmpty()) {
            return Optional.of(List.of());
        }
        BigInteger span = highest.get().subtract(lowest.get());
        if (span.compareTo(BigInteger.valueOf(DENSE * plan.from().estimatedRows())) > 0) {
            return Optional.empty();
        }
        List<Key> bounds = new ArrayList<>();
        for (int part = 1; part < parts; part++) {
            BigInteger step = span.multiply(BigInteger.valueOf(part)).divide(BigInteger.valueOf(parts));
            bounds.add(Key.of(lowest.get().add(step).toString()));
        }
        return Optional.of(bounds.stream().distinct().toList());
    }

    private List<Key> walkedBounds(TablePlan plan, Range within, int parts, long rowsEach) {
        List<Key> bounds = new ArrayList<>();
        Key last = within.after();
        while (bounds.size() < parts - 1) {
            last = keyAt(plan, new Range(last, within.upTo()), "", rowsEach - 1).orElse(null);
            if (last == null || last.equals(within.upTo())) {
                break;
            }
            bounds.add(last);
        }
        return bounds;
    }

    private Optional<Key> keyAt(TablePlan plan, Range range, String direction, long skipped) {
        String query = select(plan.key())
                + conditions.from(plan, new Filter.InRange(range))
                + orderBy(plan, plan.key(), direction);
        RowCursor row = fetch(query, skipped, plan.key());
        return row.next() ? plan.keyOf(row, plan.key()) : Optional.empty();
    }

    /** Only for callers that have seen {@link #provesDigests} hold. */
    private DigestDialect hashing() {
        return (DigestDialect) dialect;
    }

    private RowSink throttled(RowSink sink) {
        Throttle pace = throttle;
        if (pace == null) {
            return sink;
        }
        return () -> {
            // Rows that the driver already holds could otherwise keep an aborted reader going for minutes.
            if (session.isDiscarded()) {
                throw Failure.passing(Failure.Kind.SOURCE, "the read was stopped. Run again.", null);
            }
            pace.awaitRow();
            return sink.buffer();
        };
    }

    private RowCursor fetch(String query, long skipped, List<Column> columns) {
        RowBuffer rows = RowBuffer.unbounded();
        dialect.streamRow(session, query, skipped, columns, () -> rows);
        return rows.cursor();
    }

    private String select(List<Column> columns) {
        return "SELECT " + dialect.select(columns);
    }

    /** Qualified, because a bare name would mean the select-list entry, which may be the column converted to text. */
    private String orderBy(TablePlan plan, List<Column> columns, String direction) {
        String table = dialect.quote(plan.from().name().name()) + ".";
        return columns.stream()
                .map(Column::source)
                .map(column -> (dialect.reference(column).equals(dialect.quote(column.name())) ? table : "")
                        + dialect.reference(column)
                        + direction)
                .collect(Collectors.joining(", ", " ORDER BY ", ""));
    }

    private static BigInteger number(Key key) {
        return new BigInteger(key.values().get(0));
    }
}
