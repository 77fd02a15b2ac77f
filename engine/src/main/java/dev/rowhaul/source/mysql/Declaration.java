package dev.rowhaul.source.mysql;

import dev.rowhaul.table.Codec;
import dev.rowhaul.table.ColumnType;
import dev.rowhaul.table.RichType;
import dev.rowhaul.table.SourceColumn;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column type as the server spells it, such as {@code decimal(6,2) unsigned zerofill}, and what it is in PostgreSQL.
 *
 * @param size the length or precision, or {@link #ABSENT}
 * @param collation null for bytes, and for every type that is not a string
 */
public record Declaration(
        String text,
        String typeName,
        int size,
        int scale,
        boolean unsigned,
        @Nullable String collation) {
    static final int ABSENT = -1;

    private static final Pattern SHAPE = Pattern.compile("(\\w*)(?:\\((\\d{1,9})(?:,(\\d+))?\\))?( unsigned)?");

    private static final Pattern LABEL = Pattern.compile("(x?)'((?:[^'\\\\]|''|\\\\.)*+)'");
    private static final Pattern ESCAPE = Pattern.compile("''|\\\\.");

    /** A member of an ENUM or SET, as the catalogue shows it. */
    public record Label(String text, boolean inHex) {}

    public static Declaration of(String text, @Nullable String collation) {
        Matcher parts = SHAPE.matcher(text);
        parts.lookingAt();
        return new Declaration(
                text,
                parts.group(1).toLowerCase(Locale.ROOT),
                number(parts.group(2)),
                number(parts.group(3)),
                parts.group(4) != null,
                "binary".equals(collation) ? null : collation);
    }

    public static Declaration of(SourceColumn column) {
        return of(column.declaration(), column.collation());
    }

    public SourceColumn column(String name, boolean nullable, @Nullable String comment, @Nullable String expression) {
        List<String> labels =
                typeName.equals("enum") ? labels().stream().map(Label::text).toList() : List.of();
        return new SourceColumn(
                name, typeName, text, collation, type(), nullable, isComparable(), comment, expression, labels);
    }

    public List<Label> labels() {
        return LABEL.matcher(text)
                .results()
                .map(label -> new Label(
                        ESCAPE.matcher(label.group(2))
                                .replaceAll(escape -> Matcher.quoteReplacement(
                                        unescaped(escape.group().charAt(1)))),
                        !label.group(1).isEmpty()))
                .toList();
    }

    public Family family() {
        return Family.of(typeName);
    }

    /** The name of every collation starts with that of its character set. */
    String characterSet() {
        return collation == null ? "binary" : collation.split("_", 2)[0];
    }

    /** Whether it is one of the TEXT and BLOB types, or a computed string of no known length. */
    boolean isLongString() {
        return family() == Family.STRING && size == ABSENT;
    }

    private @Nullable ColumnType type() {
        return switch (family()) {
            case INTEGER -> integer();
            case DECIMAL ->
                size > 0
                        ? ColumnType.of(Codec.NUMERIC, "numeric(" + size + "," + Math.max(0, scale) + ")")
                        : ColumnType.of(Codec.NUMERIC);
            case FLOAT -> ColumnType.of(Codec.REAL);
            case DOUBLE -> ColumnType.of(Codec.DOUBLE);
            case BIT -> ColumnType.of(Codec.BITS, "bit(" + size + ")");
            case DATE -> ColumnType.of(Codec.DATE);
            case DATETIME -> ColumnType.of(Codec.TIMESTAMP);
            case TIMESTAMP -> ColumnType.of(Codec.TIMESTAMPTZ);
            case TIME -> ColumnType.of(Codec.INTERVAL);
            case STRING, LABELS -> string();
            case JSON -> ColumnType.of(Codec.JSONB);
            case GEOMETRY -> new ColumnType(Codec.BYTEA, Codec.BYTEA.sql(), new RichType.Named("geometry"));
            case UUID -> ColumnType.of(Codec.UUID);
            case INET -> ColumnType.viaText(new RichType.Named("inet"));
            case VECTOR -> ColumnType.viaText(new RichType.ArrayOf(new RichType.Named("real")));
            case UNKNOWN -> null;
        };
    }

    private ColumnType integer() {
        return switch (typeName) {
            case "tinyint", "year" -> ColumnType.of(Codec.SMALLINT);
            case "smallint" -> ColumnType.of(unsigned ? Codec.INTEGER : Codec.SMALLINT);
            case "mediumint" -> ColumnType.of(Codec.INTEGER);
            case "int" -> ColumnType.of(unsigned ? Codec.BIGINT : Codec.INTEGER);
            default -> unsigned ? ColumnType.of(Codec.NUMERIC, "numeric(20,0)") : ColumnType.of(Codec.BIGINT);
        };
    }

    /** CHAR too becomes varying: the server strips its padding, which {@code character(n)} would put back. */
    private ColumnType string() {
        if (collation == null) {
            return ColumnType.of(Codec.BYTEA);
        }
        return size > 0 ? ColumnType.of(Codec.TEXT, "character varying(" + size + ")") : ColumnType.of(Codec.TEXT);
    }

    private boolean isComparable() {
        return switch (family()) {
            case INTEGER, DECIMAL, BIT, DATE, DATETIME, TIMESTAMP, UUID, INET -> true;
            // MySQL 5.7 and 8.4 each miss rows when an IN list holds times, in one spelling or another.
            case TIME -> false;
            // With a scale, a literal is rounded for an index look-up.
            case FLOAT, DOUBLE -> scale == ABSENT;
            // TEXT and BLOB sort by their first max_sort_length bytes only, and latin7 otherwise than it compares.
            case STRING ->
                !typeName.endsWith("text")
                        && !typeName.endsWith("blob")
                        && !characterSet().equals("latin7")
                        && CharacterSets.isReversible(characterSet());
            case LABELS, JSON, GEOMETRY, VECTOR, UNKNOWN -> false;
        };
    }

    private static String unescaped(char letter) {
        return switch (letter) {
            case 'n' -> "\n";
            case 'r' -> "\r";
            case '0' -> "\0";
            default -> String.valueOf(letter);
        };
    }

    private static int number(@Nullable String digits) {
        return digits == null ? ABSENT : Integer.parseInt(digits);
    }
}
