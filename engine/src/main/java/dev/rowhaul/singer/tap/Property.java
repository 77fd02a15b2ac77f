package dev.rowhaul.singer.tap;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Json;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.NumericCodec;
import dev.rowhaul.table.RowCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A column as a property of a record: its JSON Schema, and its values in the form that the schema promises. */
final class Property {
    static final List<String> ANY = List.of("string", "number", "integer", "array", "object", "boolean");

    private static final Pattern SIZED = Pattern.compile("(?:numeric|character(?: varying)?)\\((\\d+)(?:,(\\d+))?\\)");
    private static final byte[] NULL = "null".getBytes(UTF_8);

    private final Column column;
    private final Codec codec;
    private final Options options;
    private final boolean isJson;
    private final boolean isDecimal;
    private final boolean isQuoted;
    private final @Nullable ArrayText array;

    Property(Column column, Options options) {
        this.column = column;
        this.codec = column.codec();
        this.options = options;
        this.isJson = codec == Codec.JSONB || column.type().wire().equals("json");
        this.isDecimal = codec == Codec.NUMERIC || codec == Codec.REAL || codec == Codec.DOUBLE;
        this.array = options.arraysAsString() ? null : ArrayText.of(column.type(), options.singerDecimal());
        this.isQuoted = isDecimal
                ? options.singerDecimal()
                : !(isJson || array != null || codec.isInteger() || codec == Codec.BOOLEAN);
    }

    String name() {
        return column.source().name();
    }

    /** Whether {@link #loss} or {@link #isUnusual} can find anything. */
    boolean needsChecks() {
        return array != null || (isDecimal && !isQuoted);
    }

    /** @param optional whether a record may lack a value that the column itself must have */
    Map<String, Object> schema(boolean inKey, boolean optional) {
        Map<String, Object> schema = isJson
                ? Json.object("type", options.jsonAsObject() ? List.of("object") : ANY)
                : array != null ? typed("array", "items", array.items()) : scalarSchema();
        // An impossible date becomes null.
        boolean replaced = codec.isPointInTime();
        if (isJson || (!inKey && (optional || replaced || column.source().nullable()))) {
            List<Object> types = new ArrayList<>((List<?>) schema.getOrDefault("type", ANY));
            types.add("null");
            schema.put("type", types);
        }
        return schema;
    }

    /**
     * What JSON cannot carry of a value, and the setting that would keep it; null if nothing.
     *
     * @throws Failure if nothing can stand in for the value
     */
    @Nullable
    String loss(RowCursor row, int field) {
        if (array == null || row.isNull(field)) {
            return null;
        } else if (array == ArrayText.JSON && ArrayText.isNested(row.bytes(), row.valueOffset(field))) {
            throw Failure.source("its column " + name() + " holds a JSON array of several dimensions, which would pass"
                    + " for one whose documents are lists. Set `arrays_as_string`, or deselect the column.");
        }
        return ArrayText.loss(row.bytes(), row.valueOffset(field));
    }

    /** Whether a value fits only the {@link #widened} schema: NaN, an infinity, or an array of several dimensions. */
    boolean isUnusual(RowCursor row, int field) {
        if (row.isNull(field)) {
            return false;
        } else if (array == null) {
            return !isQuoted && !isFinite(row, field);
        }
        int from = row.valueOffset(field);
        return ArrayText.isNested(row.bytes(), from)
                || array.hasNonFinite(row.bytes(), from, row.fieldOffset(field + 1));
    }

    /** Targets take a column's type from the first branch, so the column stays as it is. */
    Map<String, Object> widened(Object schema) {
        Object unusual = array == null ? Json.object("enum", List.of("NaN", "Infinity", "-Infinity")) : typed("array");
        return Json.object("anyOf", List.of(schema, unusual));
    }

    boolean isFinite(RowCursor row, int field) {
        return switch (codec) {
            case REAL -> Float.isFinite(Float.intBitsToFloat(row.getInt(field)));
            case DOUBLE -> Double.isFinite(Double.longBitsToDouble(row.getLong(field)));
            case NUMERIC -> NumericCodec.isFinite(row.bytes(), row.valueOffset(field));
            default -> true;
        };
    }

    void write(RowCursor row, int field, JsonOut out) {
        if (row.isNull(field)) {
            out.put(NULL);
        } else if (isQuoted || (isDecimal && !isFinite(row, field))) {
            out.put('"');
            writeBare(row, field, out);
            out.put('"');
        } else {
            writeBare(row, field, out);
        }
    }

    private void writeBare(RowCursor row, int field, JsonOut out) {
        byte[] bytes = row.bytes();
        int from = row.valueOffset(field);
        int to = row.fieldOffset(field + 1);
        if (isExotic(row, field)) {
            out.ascii(codec.text(bytes, from, to - from));
            return;
        }
        switch (codec) {
            case BOOLEAN -> out.ascii(bytes[from] == 0 ? "false" : "true");
            case SMALLINT -> out.number(row.getShort(field));
            case INTEGER -> out.number(row.getInt(field));
            case BIGINT -> out.number(row.getLong(field));
            // The fewest digits that read back the same, which Java 17 itself does not always find.
            case REAL -> out.ascii(NumberOutput.toString(Float.intBitsToFloat(row.getInt(field)), true));
            case DOUBLE -> out.ascii(NumberOutput.toString(Double.longBitsToDouble(row.getLong(field)), true));
            case NUMERIC -> out.numeric(bytes, from);
            case TEXT -> writeText(bytes, from, to, out);
            case JSONB -> out.document(bytes, from + 1, to);
            case BYTEA, OPAQUE -> out.hex(bytes, from, to);
            case BITS -> {
                for (int bit = 0; bit < row.getInt(field); bit++) {
                    out.number(bytes[from + 4 + bit / 8] >> (7 - bit % 8) & 1);
                }
            }
            case UUID -> {
                for (int at = 0; at < 16; at += 2) {
                    out.ascii(at >= 4 && at <= 10 ? "-" : "");
                    out.hex(bytes, from + at, from + at + 2);
                }
            }
            case DATE -> out.date(row.getInt(field));
            case TIME, INTERVAL -> {
                out.ascii(row.getLong(field) < 0 ? "-" : "");
                out.clock(Math.abs(row.getLong(field)));
            }
            case TIMESTAMP, TIMESTAMPTZ -> out.timestamp(row.getLong(field));
        }
    }

    /** Whether it has only PostgreSQL's spelling, as infinity, a year before Christ and an interval of months do. */
    private boolean isExotic(RowCursor row, int field) {
        return switch (codec) {
            case DATE -> !Times.isOrdinary(row.getInt(field));
            case TIMESTAMP, TIMESTAMPTZ -> !Times.isOrdinary(Times.dayOf(row.getLong(field)));
            case NUMERIC -> !isFinite(row, field);
            case INTERVAL -> {
                int daysAndMonths = 0;
                for (int at = row.valueOffset(field) + Long.BYTES; at < row.fieldOffset(field + 1); at++) {
                    daysAndMonths |= row.bytes()[at];
                }
                yield daysAndMonths != 0 || row.getLong(field) == Long.MIN_VALUE;
            }
            default -> false;
        };
    }

    private void writeText(byte[] bytes, int from, int to, JsonOut out) {
        if (isJson) {
            out.document(bytes, from, to);
        } else if (array != null) {
            array.write(bytes, from, to, out);
        } else {
            out.escaped(bytes, from, to);
        }
    }

    private Map<String, Object> scalarSchema() {
        Matcher sized = SIZED.matcher(column.type().wire());
        Integer size = sized.matches() ? Integer.valueOf(sized.group(1)) : null;
        Integer scale = size == null || sized.group(2) == null ? null : Integer.valueOf(sized.group(2));
        boolean formats = !options.datesAsString();
        return switch (codec) {
            case BOOLEAN -> typed("boolean");
            case SMALLINT -> typed("integer", "minimum", (int) Short.MIN_VALUE, "maximum", (int) Short.MAX_VALUE);
            case INTEGER -> typed("integer", "minimum", Integer.MIN_VALUE, "maximum", Integer.MAX_VALUE);
            case BIGINT -> typed("integer");
            case REAL, DOUBLE, NUMERIC ->
                isQuoted
                        ? typed("string", "format", "singer.decimal", "precision", size, "scale", scale)
                        : typed("number");
            case TEXT -> typed("string", "maxLength", size);
            case JSONB, BITS, INTERVAL -> typed("string");
            case BYTEA, OPAQUE -> typed("string", "contentEncoding", "base16");
            case UUID -> typed("string", "format", "uuid");
            case DATE -> typed("string", "format", formats ? "date" : null);
            case TIME -> typed("string", "format", formats ? "time" : null);
            case TIMESTAMP, TIMESTAMPTZ -> typed("string", "format", formats ? "date-time" : null);
        };
    }

    private static Map<String, Object> typed(String type, @Nullable Object... keywords) {
        Map<String, Object> schema = Json.object("type", List.of(type));
        schema.putAll(Json.object(keywords));
        return schema;
    }
}
