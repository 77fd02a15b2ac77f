package dev.rowhaul.source.mysql;

import dev.rowhaul.table.SourceColumn;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * The SQL of a row's digest: 64 bits of the SHA-256 of its fields, joined by commas. MySQL has no SHA-1 by default from
 * 9.6 on.
 *
 * <p>A field ends where its own start says: it has no comma, or has a fixed length, or follows its length. CONCAT_WS
 * skips a NULL, so a field that may be one is followed by an {@code n}, which no field starts with.
 */
final class DigestSql {
    private DigestSql() {}

    static String of(List<SourceColumn> columns, Function<SourceColumn, String> reference) {
        StringJoiner fields = new StringJoiner(", ", "CONCAT_WS(CAST(',' AS BINARY), ", ")");
        for (SourceColumn column : columns) {
            fields.add(field(Declaration.of(column), reference.apply(column)));
            if (column.nullable()) {
                fields.add("'n'");
            }
        }
        return "CAST(CONV(LEFT(" + hash(fields.toString()) + ", 16), 16, -10) AS SIGNED)";
    }

    private static String field(Declaration declared, String value) {
        return switch (declared.family()) {
            case INTEGER, DECIMAL, DATE, DATETIME, TIMESTAMP, TIME -> value;
            // A point holds the double's own eight bytes: exact, and far cheaper than printing its digits.
            case FLOAT, DOUBLE -> "POINT(" + value + ", 0)";
            case BIT -> "CAST(" + value + " AS UNSIGNED)";
            case UUID, INET -> "HEX(" + value + ")";
            case STRING, LABELS ->
                declared.isLongString() ? hash(value) : "LENGTH(" + value + "), CAST(" + value + " AS BINARY)";
            case JSON, GEOMETRY, VECTOR, UNKNOWN -> hash(value);
        };
    }

    /** Takes a value of any length, whereas CONCAT_WS and CAST give NULL beyond max_allowed_packet. */
    private static String hash(String value) {
        return "SHA2(" + value + ", 256)";
    }
}
