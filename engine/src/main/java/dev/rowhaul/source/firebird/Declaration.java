package dev.rowhaul.source.firebird;

import dev.rowhaul.source.jdbc.JdbcType;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.ColumnType;
import dev.rowhaul.table.RichType;
import dev.rowhaul.table.SourceColumn;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A Firebird type. All of it is spelled in a {@link SourceColumn}, so that a plan is enough to read a table by.
 *
 * @param size a length in characters, or a precision; 0 if it has neither
 * @param characterSet OCTETS for whatever is not text
 * @param bounds an array's, for each dimension
 */
record Declaration(String name, int size, int scale, String characterSet, String collation, List<Bound> bounds) {
    record Bound(int lower, int upper) {
        int length() {
            return upper - lower + 1;
        }
    }

    /** A NUMERIC or DECIMAL of more than nine digits in dialect 1. */
    static final String SCALED_DOUBLE = "numeric as double";

    static final String TEXT_BLOB = "blob sub_type text";
    static final String ZONED_TIME = "time with time zone";

    /** Each is an entry of the select list. */
    private static final int MOST_ELEMENTS = 1000;

    private static final int MOST_DIMENSIONS = 6;
    private static final Pattern SPELLING = Pattern.compile("([^(\\[]+)(?:\\((\\d+)(?:,(-?\\d+))?\\))?(.*)");
    private static final Pattern BOUND = Pattern.compile("\\[(-?\\d+):(-?\\d+)]");

    static Declaration of(String name, int size, int scale) {
        return new Declaration(name, size, scale, CharacterSets.OCTETS, CharacterSets.OCTETS, List.of());
    }

    static Declaration of(SourceColumn column) {
        Matcher parts = SPELLING.matcher(column.declaration());
        if (!parts.matches()) {
            throw new IllegalArgumentException("not a Firebird type: " + column.declaration());
        }
        Declaration plain = of(parts.group(1), number(parts.group(2)), number(parts.group(3)))
                .withBounds(BOUND.matcher(parts.group(4))
                        .results()
                        .map(bound -> new Bound(number(bound.group(1)), number(bound.group(2))))
                        .toList());
        if (column.collation() == null) {
            return plain;
        }
        String[] text = column.collation().split("\\.", 2);
        return plain.withText(text[0], text[1]);
    }

    Declaration withText(String otherSet, String otherCollation) {
        return new Declaration(name, size, scale, otherSet, otherCollation, bounds);
    }

    Declaration withBounds(List<Bound> others) {
        return new Declaration(name, size, scale, characterSet, collation, others);
    }

    Declaration element() {
        return withBounds(List.of());
    }

    boolean isBlob() {
        return name.startsWith("blob");
    }

    boolean isString() {
        return name.equals("char") || name.equals("varchar");
    }

    boolean isText() {
        return !characterSet.equals(CharacterSets.OCTETS);
    }

    /**
     * A comparison pads text with spaces and an index trims them, so they disagree on whether a string comes before
     * itself followed by a tab. With either as a bound, the other is in no range. ICU's collations trim in both.
     */
    boolean isIndexedAsCompared() {
        return !isString() || !isText() || collation.matches("(\\w+_)?UNICODE(_CI(_AI)?)?");
    }

    /** The most that a string stores. */
    int bytes() {
        return size * CharacterSets.mostBytesPerCharacter(characterSet);
    }

    /** As PostgreSQL spells them too. */
    String dimensions() {
        return bounds.stream()
                .map(bound -> "[" + bound.lower + ":" + bound.upper + "]")
                .collect(Collectors.joining());
    }

    SourceColumn column(String column, boolean nullable, @Nullable String comment, @Nullable String expression) {
        String measures = size == 0
                ? ""
                : isString() || name.equals("decfloat") ? "(" + size + ")" : "(" + size + "," + scale + ")";
        ColumnType type = type();
        return new SourceColumn(
                column,
                name.equals(SCALED_DOUBLE) ? "numeric" : bounds.isEmpty() ? name : name + "[]",
                name + measures + dimensions(),
                isText() ? characterSet + "." + collation : null,
                type,
                nullable,
                type != null && isComparable(type),
                comment,
                expression);
    }

    /** Null if it cannot be read. */
    @Nullable
    ColumnType type() {
        if (!bounds.isEmpty()) {
            ColumnType element = element().type();
            double elements = bounds.stream().mapToDouble(Bound::length).reduce(1, (a, b) -> a * b);
            return element == null || elements > MOST_ELEMENTS || bounds.size() > MOST_DIMENSIONS
                    ? null
                    : ColumnType.viaText(new RichType.ArrayOf(
                            Objects.requireNonNullElse(element.rich(), new RichType.Named(element.wire()))));
        }
        if (isString() || isBlob()) {
            return !isText() ? ColumnType.of(Codec.BYTEA) : CharacterSets.isReadable(characterSet) ? text() : null;
        }
        return switch (name) {
            case "boolean" -> ColumnType.of(Codec.BOOLEAN);
            case "smallint" -> ColumnType.of(Codec.SMALLINT);
            case "integer" -> ColumnType.of(Codec.INTEGER);
            case "bigint" -> ColumnType.of(Codec.BIGINT);
            case "int128" -> JdbcType.numeric(39, 0);
            case "numeric", "decimal" -> JdbcType.numeric(storedDigits(name, size), scale);
            case "decfloat", SCALED_DOUBLE -> ColumnType.of(Codec.NUMERIC);
            case "float" -> ColumnType.of(Codec.REAL);
            case "double precision" -> ColumnType.of(Codec.DOUBLE);
            case "date" -> ColumnType.of(Codec.DATE);
            case "time" -> ColumnType.of(Codec.TIME);
            case "timestamp" -> ColumnType.of(Codec.TIMESTAMP);
            case "timestamp with time zone" -> ColumnType.of(Codec.TIMESTAMPTZ);
            case ZONED_TIME -> ColumnType.viaText(new RichType.Named(ZONED_TIME));
            default -> null;
        };
    }

    /** A precision only picks the integer that stores it, and Firebird admits whatever fits that. */
    static int storedDigits(String name, int precision) {
        return precision <= 4 && name.equals("numeric") ? 5 : precision <= 9 ? 10 : precision <= 18 ? 19 : 39;
    }

    /** Before version 4, nothing holds UNICODE_FSS to its length. */
    private ColumnType text() {
        int length = characterSet.equals("UNICODE_FSS") ? 0 : size;
        return JdbcType.text(name.equals("char") ? "character" : "character varying", length);
    }

    private boolean isComparable(ColumnType type) {
        Codec codec = type.codec();
        return bounds.isEmpty()
                && (isString() || codec.isInteger() || codec.isPointInTime() || name.matches("numeric|decimal|int128"));
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
