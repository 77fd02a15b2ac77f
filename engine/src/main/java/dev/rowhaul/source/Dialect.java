package dev.rowhaul.source;

import dev.rowhaul.connect.Session;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RowSink;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What differs between databases when rows are read. {@link Reader} builds every query from these parts. */
public interface Dialect {
    String quote(String identifier);

    /** What follows FROM. */
    default String table(SourceTable table) {
        return quote(table.name().schema()) + "." + quote(table.name().name());
    }

    /** A column as conditions and ORDER BY refer to it. The line break ends a comment in a user's expression. */
    default String reference(SourceColumn column) {
        return column.expression() == null ? quote(column.name()) : "(" + column.expression() + "\n)";
    }

    /** The select-list entry whose value {@link #stream} decodes as the column's type. */
    String select(Column column);

    /** The select list for these columns. */
    default String select(List<Column> columns) {
        return columns.stream().map(this::select).collect(Collectors.joining(", "));
    }

    /**
     * A literal that compares with a {@linkplain SourceColumn#comparable comparable} column in the column's own type
     * and collation, and that lets the source use an index on it. No text may break out of it.
     *
     * @param text a value of the column as its {@linkplain Codec#text canonical text}
     */
    String literal(SourceColumn column, String text);

    /** Whether {@code (a, b) > (1, 2)} uses an index. If not, it is spelled out column by column. */
    boolean comparesRows();

    /** A condition that holds where the column arrives as NULL; null if it never does. */
    default @Nullable String missing(SourceColumn column) {
        return column.nullable() ? reference(column) + " IS NULL" : null;
    }

    /**
     * For a counter that the server hands out before a commit: a value up to which the snapshot holds every row that there
     * will ever be. Null if the server cannot tell.
     */
    default @Nullable String settled(SourceColumn column) {
        return null;
    }

    /** Whether {@code (a, b) IN (...)} is understood. If not, it is spelled with OR or EXISTS. */
    default boolean hasRowValues() {
        return true;
    }

    /** The most keys that one query may list. */
    default int mostKeys() {
        return Integer.MAX_VALUE;
    }

    /** The most characters in a query that lists keys. The default suits a MySQL 5.7, which takes 4 MB. */
    default int longestQuery() {
        return 3 << 20;
    }

    /** As {@link #stream}, for only the row that follows the first {@code skipped}. The query may lack an order. */
    default void streamRow(Session session, String query, long skipped, List<Column> columns, RowSink sink) {
        stream(session, query + " LIMIT 1 OFFSET " + skipped, columns, sink);
    }

    /**
     * Runs a query whose select list is {@link #select} of each column, and writes its rows in bounded memory. If the
     * sink throws, the session is discarded rather than drained.
     *
     * @return the number of rows
     */
    long stream(Session session, String query, List<Column> columns, RowSink sink);
}
