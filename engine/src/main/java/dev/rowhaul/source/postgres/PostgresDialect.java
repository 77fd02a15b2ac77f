package dev.rowhaul.source.postgres;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.CopyStream;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.source.DigestDialect;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.ColumnType;
import dev.rowhaul.table.RowSink;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rows are read by binary COPY, whose bytes go to the target as they are. */
public final class PostgresDialect implements DigestDialect {
    private final Columns tables;
    private final @Nullable RawText rawText;

    public PostgresDialect(Database database, Columns tables) {
        this.tables = tables;
        this.rawText = RawText.of(database.encoding()).orElse(null);
    }

    @Override
    public String quote(String identifier) {
        return Sql.name(identifier);
    }

    @Override
    public String table(SourceTable table) {
        return tables.from(table.name());
    }

    @Override
    public String select(Column column) {
        return onTheWire(column.source(), column.type());
    }

    /** An untyped literal takes the type of the column beside it, without being cut or rounded to its precision. */
    @Override
    public String literal(SourceColumn column, String text) {
        return Sql.literal(text);
    }

    @Override
    public boolean comparesRows() {
        return true;
    }

    /** A composite value whose attributes are all NULL passes IS NULL, yet does not arrive as NULL. */
    @Override
    public @Nullable String missing(SourceColumn column) {
        return column.nullable() ? reference(column) + " IS NOT DISTINCT FROM NULL" : null;
    }

    @Override
    public long stream(Session session, String query, List<Column> columns, RowSink sink) {
        return Refusals.explained(() ->
                rawText == null ? CopyStream.read(session, query, sink) : rawText.read(session, query, columns, sink));
    }

    /** Hashes the row's binary form, which has a length for each field and needs no value printed. */
    @Override
    public SourceColumn digest(List<SourceColumn> columns) {
        String fields = Sql.list(columns, column -> onTheWire(column, Objects.requireNonNull(column.type())));
        String hash = "pg_catalog.sha256(pg_catalog.record_send(ROW(" + fields + ")))";
        return computed(
                Codec.BIGINT, "('x' || pg_catalog.encode(pg_catalog.substr(" + hash + ", 1, 8), 'hex'))::bit(64)");
    }

    @Override
    public SourceColumn constant(Codec codec, @Nullable String text) {
        return computed(codec, Sql.literal(text));
    }

    @Override
    public <T> T attempt(Session session, Supplier<T> query) {
        return session.savepoint(query);
    }

    @Override
    public SourceColumn longText(int length, String ending) {
        return computed(Codec.TEXT, "(pg_catalog.repeat('x', " + length + ") || " + Sql.literal(ending) + ")");
    }

    private String onTheWire(SourceColumn column, ColumnType type) {
        String value = reference(column);
        if (rawText != null && RawText.isText(type.codec())) {
            return RawText.storedBytes(printed(column));
        }
        if (type.wire().equals(Codec.TEXT.sql())) {
            return printed(column);
        }
        // The column may be money.
        return type.wire().equals(Codec.NUMERIC.sql()) ? value + "::numeric" : value;
    }

    /**
     * The text that the type itself prints. A cast to text may differ: it trims character(n), adds a mask to inet, and
     * can be redefined. For xml it is the cast that keeps the declaration.
     */
    private String printed(SourceColumn column) {
        String value = reference(column);
        return column.typeName().equals("text") || column.typeName().equals("xml")
                ? value + "::text"
                : "CASE WHEN pg_catalog.num_nulls(" + value + ") = 0 THEN pg_catalog.concat(" + value + ") END";
    }

    private static SourceColumn computed(Codec codec, String operand) {
        return SourceColumn.computed("computed", codec, operand + "::" + codec.sql());
    }
}
