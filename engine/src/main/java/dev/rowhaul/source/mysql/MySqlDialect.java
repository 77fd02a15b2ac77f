package dev.rowhaul.source.mysql;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.DigestDialect;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RowSink;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads rows from MySQL and MariaDB, in SQL that both speak. */
final class MySqlDialect implements DigestDialect {
    private static final String BINARY_COLLATION = "utf8mb4_bin";

    private final CharacterSets characterSets;
    private final Map<TableName, Failure> refused;

    /** @param refused the tables of a snapshot that it could not open, each of which fails only its own reads */
    MySqlDialect(CharacterSets characterSets, Map<TableName, Failure> refused) {
        this.characterSets = characterSets;
        this.refused = Map.copyOf(refused);
    }

    @Override
    public String quote(String identifier) {
        return Literals.identifier(identifier);
    }

    @Override
    public String table(SourceTable table) {
        Failure refusal = refused.get(table.name());
        if (refusal != null) {
            throw refusal;
        }
        return Literals.table(table.name());
    }

    @Override
    public String select(Column column) {
        String value = reference(column.source());
        return switch (Family.of(column.source())) {
            // Some views send a BIT as digits and others as bytes.
            case BIT -> "CAST(" + value + " AS UNSIGNED)";
            case UUID -> "CAST(" + value + " AS BINARY(16))";
            // The driver does not know the type number of MySQL's vectors.
            case VECTOR -> "CAST(" + value + " AS BINARY)";
            default -> value;
        };
    }

    @Override
    public String literal(SourceColumn column, String text) {
        return Literals.of(column, text);
    }

    @Override
    public boolean comparesRows() {
        return false;
    }

    /** A range, so that an index serves it. A date such as 2021-04-00 is not missing: it sorts among real ones. */
    @Override
    public @Nullable String missing(SourceColumn column) {
        String isNull = DigestDialect.super.missing(column);
        String earliest = switch (Family.of(column)) {
            case DATE, DATETIME -> "DATE'0001-01-01'";
            case TIMESTAMP -> "TIMESTAMP'1970-01-01 00:00:01'";
            default -> null;
        };
        if (earliest == null) {
            return isNull;
        }
        return "(" + (isNull == null ? "" : isNull + " OR ") + reference(column) + " < " + earliest + ")";
    }

    @Override
    public long stream(Session session, String query, List<Column> columns, RowSink sink) {
        List<ValueWriter> writers = columns.stream()
                .map(column -> ValueWriter.of(column, characterSets, session))
                .toList();
        try {
            return session.call(connection -> {
                try (PreparedStatement statement = connection.prepareStatement(query)) {
                    // The server sends rows without being asked; this only bounds how many the driver holds.
                    statement.setFetchSize(1);
                    ResultSet rows = statement.executeQuery();
                    try {
                        requireBinaryProtocol(statement, rows);
                        return copy(session, rows, new RowDecoder(columns, writers, RawRows.columns(rows)), sink);
                    } catch (SQLException | RuntimeException | Error e) {
                        // Closing the statement would read every row that is left.
                        session.discard();
                        throw e;
                    }
                }
            });
        } catch (Failure e) {
            throw e.kind() == Failure.Kind.SOURCE ? Refusals.explain(e, "the table's `where` and `key`") : e;
        }
    }

    @Override
    public SourceColumn digest(List<SourceColumn> columns) {
        return Declaration.of("bigint", null).column("digest", false, null, DigestSql.of(columns, this::reference));
    }

    @Override
    public SourceColumn constant(Codec codec, @Nullable String text) {
        Declaration declared = switch (codec) {
            case TEXT -> Declaration.of("varchar(255)", BINARY_COLLATION);
            case BYTEA -> Declaration.of("varbinary(255)", null);
            case REAL -> Declaration.of("float", null);
            case DOUBLE -> Declaration.of("double", null);
            default -> throw new IllegalArgumentException("no constant of type " + codec);
        };
        SourceColumn absent = declared.column("constant", true, null, "NULL");
        return text == null ? absent : declared.column("constant", true, null, literal(absent, text));
    }

    @Override
    public SourceColumn longText(int length, String ending) {
        String text = "CONCAT(REPEAT('x', " + length + "), " + Literals.text(ending) + ")";
        return Declaration.of("longtext", BINARY_COLLATION).column("constant", true, null, text);
    }

    /** When another thread cuts the connection, the driver frees its rows under this one and may eat some bytes. */
    private static long copy(Session session, ResultSet rows, RowDecoder decoder, RowSink sink) throws SQLException {
        long count = 0;
        try {
            for (; rows.next(); count++) {
                decoder.decode(RawRows.packet(rows), sink.buffer());
            }
        } catch (SQLException | RuntimeException e) {
            if (e instanceof Failure || !session.isDiscarded()) {
                throw e;
            }
        }
        if (session.isDiscarded()) {
            throw Failure.passing(Failure.Kind.SOURCE, "the read was stopped. Run again.", null);
        }
        return count;
    }

    /** Where the server will not prepare a statement, the driver quietly runs another whose rows are text. */
    @SuppressWarnings("ReferenceEquality")
    private static void requireBinaryProtocol(PreparedStatement statement, ResultSet rows) throws SQLException {
        if (rows.getStatement() != statement) {
            throw Failure.source("the server would not prepare a statement, and only prepared ones give exact values."
                    + " Raise its max_prepared_stmt_count, or connect past any proxy that refuses them.");
        }
    }
}
