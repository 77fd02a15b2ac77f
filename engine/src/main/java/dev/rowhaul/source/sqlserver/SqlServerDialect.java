package dev.rowhaul.source.sqlserver;

import static dev.rowhaul.source.sqlserver.Literals.cast;

import dev.rowhaul.connect.Session;
import dev.rowhaul.source.DigestDialect;
import dev.rowhaul.source.jdbc.Getter;
import dev.rowhaul.source.jdbc.JdbcDialect;
import dev.rowhaul.source.jdbc.Product;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RowSink;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads rows in Transact-SQL. It gives no table hints, so the session's isolation level alone decides what is seen. */
final class SqlServerDialect extends JdbcDialect implements DigestDialect {
    private static final String SELECT = "SELECT ";

    private final CodePages codePages;
    private final long firstActiveRowVersion;
    private final List<TableName> filtered;

    /**
     * @param firstActiveRowVersion as it was before the snapshot began
     * @param filtered tables under a security policy, each of which fails only its own reads
     */
    SqlServerDialect(Product product, CodePages codePages, long firstActiveRowVersion, List<TableName> filtered) {
        super(product);
        this.codePages = codePages;
        this.firstActiveRowVersion = firstActiveRowVersion;
        this.filtered = filtered;
    }

    @Override
    public String table(SourceTable table) {
        if (filtered.contains(table.name())) {
            throw Policies.refusal(table.name());
        }
        return super.table(table);
    }

    @Override
    public String quote(String identifier) {
        return Literals.identifier(identifier);
    }

    @Override
    public String select(Column column) {
        return Values.select(column.source(), reference(column.source()));
    }

    @Override
    protected Getter getter(Column column) {
        return Values.getter(column, codePages);
    }

    @Override
    public String literal(SourceColumn column, String text) {
        return Literals.of(column, text);
    }

    /** A row takes its version when it is written, so a transaction that is still open may hold a lower one. */
    @Override
    public @Nullable String settled(SourceColumn column) {
        return Family.of(column.typeName()) == Family.ROWVERSION ? String.valueOf(firstActiveRowVersion - 1) : null;
    }

    @Override
    public long stream(Session session, String query, List<Column> columns, RowSink sink) {
        columns.forEach(column -> codePages.learn(session, column.source().collation()));
        return super.stream(session, query, columns, sink);
    }

    /** OFFSET needs an order, which a query that skips rows has. */
    @Override
    public void streamRow(Session session, String query, long skipped, List<Column> columns, RowSink sink) {
        String narrowed = skipped == 0
                ? SELECT + "TOP (1) " + query.substring(SELECT.length())
                : query + " OFFSET " + skipped + " ROWS FETCH NEXT 1 ROWS ONLY";
        stream(session, narrowed, columns, sink);
    }

    @Override
    public SourceColumn digest(List<SourceColumn> columns) {
        String digest = DigestSql.of(columns, column -> Values.select(column, reference(column)));
        return computed(Declaration.of("bigint", 0, 0, 0), digest);
    }

    /** COUNT is an int, and the SUM of bigints is a bigint that overflows. */
    @Override
    public String countAndSum(String digest) {
        return "COUNT_BIG(*), SUM(" + cast(digest, "decimal(38,0)") + ")";
    }

    @Override
    public SourceColumn constant(Codec codec, @Nullable String text) {
        Declaration declared = switch (codec) {
            case TEXT -> Declaration.of("nvarchar", 100, 0, 0);
            case BYTEA -> Declaration.of("varbinary", 100, 0, 0);
            case REAL -> Declaration.of("real", 0, 0, 0);
            case DOUBLE -> Declaration.of("float", 0, 0, 0);
            default -> throw new IllegalArgumentException("no constant of type " + codec);
        };
        String value = text == null
                ? "NULL"
                : codec == Codec.TEXT || codec == Codec.BYTEA
                        ? literal(computed(declared, "NULL"), text)
                        : Literals.text(text);
        return computed(declared, cast(value, declared.sql()));
    }

    @Override
    public SourceColumn longText(int length, String ending) {
        return computed(
                Declaration.of("nvarchar", Declaration.MAX, 0, 0),
                "REPLICATE(CAST(N'x' AS nvarchar(max)), " + length + ") + " + Literals.text(ending));
    }

    @Override
    public <T> T attempt(Session session, Supplier<T> query) {
        return Transactions.attempt(session, query);
    }

    private static SourceColumn computed(Declaration declared, String expression) {
        return declared.column("computed", null, 0, true, null, expression);
    }
}
