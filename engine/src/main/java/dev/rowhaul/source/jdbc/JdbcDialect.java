package dev.rowhaul.source.jdbc;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.Dialect;
import dev.rowhaul.source.LiteralShape;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.RowSink;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads rows with the least SQL that there is: no LIMIT, no row values and no functions. */
public class JdbcDialect implements Dialect {
    private static final Pattern LENGTH = Pattern.compile("\\((\\d{1,8})\\)");

    private static final int FETCH_BYTES = 4 << 20;
    private static final int MOST_FETCH_ROWS = 2000;
    /** What a value of no declared length counts as. */
    private static final int LARGE_VALUE = 256 << 10;

    private final Product product;

    public JdbcDialect(Product product) {
        this.product = product;
    }

    public final Product product() {
        return product;
    }

    /** How a column's values get into a row. */
    protected Getter getter(Column column) {
        return Getter.of(column);
    }

    /** How many entries of the select list a column takes. Its getter is given the first. */
    protected int entries(Column column) {
        return 1;
    }

    /** The most bytes that a driver holds for one value. */
    protected long width(Column column) {
        Matcher length = LENGTH.matcher(column.source().declaration());
        boolean varies = column.codec() == Codec.TEXT || column.codec() == Codec.BYTEA;
        return 32 + (!varies ? 0 : length.find() ? 2L * Integer.parseInt(length.group(1)) : LARGE_VALUE);
    }

    /** Whether {@link #literal} is safe and exact for a type. Text is not: some databases read backslashes in it. */
    protected boolean compares(Codec codec) {
        return codec.isInteger() || codec == Codec.NUMERIC || codec.isPointInTime();
    }

    @Override
    public String quote(String identifier) {
        String quote = product.quote();
        if (quote.isEmpty()
                ? !identifier.matches("[A-Za-z_][\\w$]*")
                : identifier.contains(quote) && identifier.contains("\\")) {
            throw Failure.source("the name " + identifier + " cannot be quoted safely for " + product.title()
                    + ". Rename it, or copy a view.");
        }
        return quote.isEmpty() ? identifier : quote + identifier.replace(quote, quote + quote) + quote;
    }

    public String table(TableName name) {
        return (product.hasSchemas() ? quote(name.schema()) + "." : "") + quote(name.name());
    }

    @Override
    public String table(SourceTable table) {
        return table(table.name());
    }

    @Override
    public String select(Column column) {
        return reference(column.source());
    }

    /** As the SQL standard spells them. */
    @Override
    public String literal(SourceColumn column, String text) {
        return switch (Column.of(column).codec()) {
            case SMALLINT, INTEGER, BIGINT, NUMERIC, DOUBLE -> LiteralShape.DECIMAL.checked(column, text);
            case DATE -> "DATE '" + LiteralShape.CALENDAR.checked(column, text) + "'";
            case TIMESTAMP -> "TIMESTAMP '" + LiteralShape.CALENDAR.checked(column, text) + "'";
            case TIMESTAMPTZ -> "TIMESTAMP '" + LiteralShape.CALENDAR.checked(column, text) + "+00:00'";
            case TEXT -> "'" + text.replace("'", "''") + "'";
            case BYTEA -> "X'" + LiteralShape.BYTES.checked(column, text) + "'";
            default -> throw LiteralShape.notAValue(column, text);
        };
    }

    @Override
    public boolean comparesRows() {
        return false;
    }

    @Override
    public boolean hasRowValues() {
        return false;
    }

    /** Within Oracle's 1,000 items, and the depth of expression that others parse. */
    @Override
    public int mostKeys() {
        return 250;
    }

    @Override
    public long stream(Session session, String query, List<Column> columns, RowSink sink) {
        return read(session, query, columns, 0, 0, sink);
    }

    /** Skips in the client, as there is no syntax for it that every database knows. */
    @Override
    public void streamRow(Session session, String query, long skipped, List<Column> columns, RowSink sink) {
        read(session, query, columns, skipped, 1, sink);
    }

    /** For a subclass with a {@link #stream} of its own: runs a read, and says what to check if the server refuses. */
    protected static long reading(Session session, Session.Work<Long> read) {
        try {
            return session.call(read);
        } catch (Failure e) {
            throw Refusals.explain(e, "the table's `where` and `key`");
        }
    }

    /** @param limit 0 for every row */
    private long read(Session session, String query, List<Column> columns, long skipped, int limit, RowSink sink) {
        Getter[] getters = columns.stream().map(this::getter).toArray(Getter[]::new);
        int[] entries = columns.stream().mapToInt(this::entries).toArray();
        return reading(session, connection -> {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                int most = limit == 0 || skipped + limit > Integer.MAX_VALUE ? 0 : (int) (skipped + limit);
                statement.setMaxRows(most);
                statement.setFetchSize(most == 0 ? fetchSize(columns) : Math.min(most, fetchSize(columns)));
                ResultSet rows = statement.executeQuery(query);
                try {
                    long count = copy(rows, getters, entries, skipped, limit == 0 ? Long.MAX_VALUE : limit, sink);
                    if (session.isDiscarded()) {
                        // Some drivers just end the rows when another thread closes their connection.
                        throw Failure.passing(Failure.Kind.SOURCE, "the read was stopped. Run again.", null);
                    }
                    return count;
                } catch (SQLException | RuntimeException | Error e) {
                    // Closing the statement may read every row that is left.
                    session.discard();
                    throw e;
                }
            }
        });
    }

    private static long copy(ResultSet rows, Getter[] getters, int[] entries, long skipped, long limit, RowSink sink)
            throws SQLException {
        long count = -skipped;
        for (; count < limit && rows.next(); count++) {
            if (count >= 0) {
                RowBuffer out = sink.buffer();
                out.startRow(getters.length);
                for (int i = 0, index = 1; i < getters.length; index += entries[i++]) {
                    getters[i].copy(rows, index, out);
                }
            }
        }
        return Math.max(0, count);
    }

    /** A driver holds this many rows at once, so the wider they may be, the fewer. */
    private int fetchSize(List<Column> columns) {
        long width = columns.stream().mapToLong(this::width).sum();
        return (int) Math.max(1, Math.min(MOST_FETCH_ROWS, FETCH_BYTES / width));
    }
}
