package dev.rowhaul.source.mysql;

import dev.rowhaul.source.LiteralShape;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.TableName;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Spells names and values in SQL. Text travels as hex, and all else only if it has its type's shape. */
public final class Literals {

    private Literals() {}

    public static String identifier(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    public static String table(TableName name) {
        return identifier(name.schema()) + "." + identifier(name.name());
    }

    public static String text(String text) {
        return "_utf8mb4 x'" + HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)) + "'";
    }

    /** A value of a column, from its canonical text. */
    static String of(SourceColumn column, String text) {
        Declaration declared = Declaration.of(column);
        return switch (declared.family()) {
            case INTEGER, DECIMAL -> LiteralShape.DECIMAL.checked(column, text);
            // The server compares a FLOAT as the double that it widens to.
            case FLOAT -> floating(Float.parseFloat(LiteralShape.FLOATING.checked(column, text)));
            case DOUBLE -> floating(Double.parseDouble(LiteralShape.FLOATING.checked(column, text)));
            case BIT -> new BigInteger(LiteralShape.BITS.checked(column, text), 2).toString();
            case DATE, DATETIME, TIMESTAMP -> {
                String value = LiteralShape.CALENDAR.checked(column, text);
                yield (value.contains(" ") ? "TIMESTAMP'" : "DATE'") + value + "'";
            }
            case UUID, INET ->
                "CAST('" + LiteralShape.ADDRESS.checked(column, text) + "' AS " + declared.typeName() + ")";
            case STRING, LABELS -> {
                String collation = declared.collation();
                yield collation == null
                        ? "_binary x'" + LiteralShape.BYTES.checked(column, text) + "'"
                        : "CONVERT(" + text(text) + " USING " + identifier(declared.characterSet()) + ") COLLATE "
                                + identifier(collation);
            }
            case TIME, JSON, GEOMETRY, VECTOR, UNKNOWN -> throw LiteralShape.notAValue(column, text);
        };
    }

    /** Only an exponent makes a number a double rather than a decimal. */
    private static String floating(double value) {
        String digits = Double.toString(value);
        return digits.contains("E") ? digits : digits + "E0";
    }
}
