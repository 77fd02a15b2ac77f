package dev.rowhaul.singer.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import dev.rowhaul.table.ArrayCodec;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.NumericCodec;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.TextCodec;
import java.io.IOException;
import java.util.Base64;
import java.util.HexFormat;

/** Writes JSON values through the codecs. It refuses a value rather than round or guess. */
final class Encoder {
    private static final int UUID_BYTES = 16;

    private final Moments moments = new Moments();
    private final RowBuffer elements = new RowBuffer(64 << 10);
    private final Value element = new Value();
    private final int[] lengths = new int[ArrayCodec.MOST_DIMENSIONS];
    private int dimensions;

    void write(RowBuffer out, Form form, Value value) throws IOException {
        if (value.isNull()) {
            out.putNull();
        } else if (form.style() == Form.Style.ARRAY) {
            writeArray(out, form.codec(), value);
        } else if (form.style() == Form.Style.BASE64) {
            put(out, base64(value));
        } else {
            write(out, form.codec(), value);
        }
    }

    static long integer(Value value, long most) {
        try {
            long number = value.isShortInteger()
                    ? value.shortInteger()
                    : value.decimal().longValueExact();
            if (number <= most && number >= -most - 1) {
                return number;
            }
        } catch (ArithmeticException e) {
            // The same advice serves.
        }
        throw value.unfit("which is not a whole number from " + (-most - 1) + " to " + most);
    }

    private void write(RowBuffer out, Codec codec, Value value) {
        switch (codec) {
            case TEXT -> TextCodec.write(out, value.text, value.start, value.end - value.start);
            case JSONB -> TextCodec.writeJsonb(out, value.line, value.from, value.to - value.from);
            case BOOLEAN -> out.putBoolean(truth(value));
            case SMALLINT -> out.putShort((short) integer(value, Short.MAX_VALUE));
            case INTEGER -> out.putInt((int) integer(value, Integer.MAX_VALUE));
            case BIGINT -> out.putLong(integer(value, Long.MAX_VALUE));
            case NUMERIC -> writeNumeric(out, value);
            case DATE -> moments.writeDate(out, value);
            case TIME -> moments.writeTime(out, value);
            case TIMESTAMP, TIMESTAMPTZ -> moments.writeTimestamp(out, value);
            case UUID -> put(out, uuid(value));
            case BYTEA -> put(out, hex(value));
            case REAL, DOUBLE, BITS, INTERVAL, OPAQUE -> throw new IllegalArgumentException("no form has " + codec);
        }
    }

    private void writeArray(RowBuffer out, Codec codec, Value array) throws IOException {
        if (array.token != JsonToken.START_ARRAY) {
            throw array.unfit("which is not an array");
        }
        elements.clear();
        elements.startRow(0);
        dimensions = 0;
        try (Tokens tokens = array.open()) {
            writeElements(codec, array, tokens, 0, true);
        }
        ArrayCodec.write(out, codec, elements, lengths, dimensions);
    }

    /**
     * Arrays within an array are further dimensions, unless the elements are JSON.
     *
     * @param leading whether it is the first at its depth, and so gives the shape that the others must have
     */
    private void writeElements(Codec codec, Value whole, Tokens tokens, int depth, boolean leading) throws IOException {
        dimensions += leading ? 1 : 0;
        int count = 0;
        for (; tokens.parser.nextToken() != JsonToken.END_ARRAY; count++) {
            boolean nested = codec != Codec.JSONB && tokens.parser.currentToken() == JsonToken.START_ARRAY;
            boolean first = leading && count == 0;
            if (first ? nested && dimensions == lengths.length : nested != (depth + 1 < dimensions)) {
                throw ragged(whole);
            } else if (nested) {
                writeElements(codec, whole, tokens, depth + 1, first);
            } else {
                tokens.take(element);
                writeElement(codec, count);
            }
        }
        if ((depth > 0 && count == 0) || (!leading && count != lengths[depth])) {
            throw ragged(whole);
        }
        lengths[depth] = count;
    }

    private void writeElement(Codec codec, int index) {
        try {
            if (element.isNull()) {
                elements.putNull();
            } else {
                write(elements, codec, element);
            }
        } catch (Violation e) {
            throw e.in("[" + index + "]");
        }
    }

    private static Violation ragged(Value array) {
        return array.unfit("whose shape no PostgreSQL array has");
    }

    private static void writeNumeric(RowBuffer out, Value value) {
        if (isPlainDecimal(value)) {
            NumericCodec.write(out, value.text, value.start, value.end - value.start);
            return;
        }
        Double special = value.nonFinite();
        if (special == null) {
            NumericCodec.write(out, value.decimal());
        } else {
            NumericCodec.writeNonFinite(out, special);
        }
    }

    private static boolean isPlainDecimal(Value value) {
        int digits = 0;
        int points = 0;
        for (int at = value.start; at < value.end; at++) {
            byte one = value.text[at];
            if (one >= '0' && one <= '9') {
                digits++;
            } else if (one == '.') {
                points++;
            } else if (one != '-' || at > value.start) {
                return false;
            }
        }
        return digits > 0 && digits <= Value.FRACTION_DIGITS && points <= 1;
    }

    private static boolean truth(Value value) {
        if (value.token != null && value.token.isBoolean()) {
            return value.token == JsonToken.VALUE_TRUE;
        }
        String word = value.string();
        if (!word.matches("(?i)true|false|[tf01]")) {
            throw value.unfit("which is neither true nor false");
        }
        return word.matches("(?i)true|[t1]");
    }

    private static byte[] uuid(Value value) {
        byte[] bytes = hex(value, value.start, true);
        if (bytes.length != UUID_BYTES) {
            throw value.unfit("which is not a UUID");
        }
        return bytes;
    }

    private static byte[] hex(Value value) {
        boolean prefixed = value.end - value.start >= 2
                && (value.text[value.start] == '0' || value.text[value.start] == '\\')
                && value.text[value.start + 1] == 'x';
        return hex(value, value.start + (prefixed ? 2 : 0), false);
    }

    private static byte[] hex(Value value, int start, boolean dashed) {
        String digits = new String(value.text, start, value.end - start, UTF_8);
        try {
            return HexFormat.of().parseHex(dashed ? digits.replace("-", "") : digits);
        } catch (IllegalArgumentException e) {
            throw value.unfit(dashed ? "which is not a UUID" : "which is not bytes in hexadecimal");
        }
    }

    private static byte[] base64(Value value) {
        try {
            return Base64.getDecoder().decode(value.string().replace("\n", "").replace("\r", ""));
        } catch (IllegalArgumentException e) {
            throw value.unfit("which is not base64");
        }
    }

    private static void put(RowBuffer out, byte[] bytes) {
        out.putBytes(bytes, 0, bytes.length);
    }
}
