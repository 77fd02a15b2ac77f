package dev.rowhaul.source.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.rowhaul.source.mysql.ValueWriter;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.TextCodec;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/**
 * Prints MySQL's binary JSON exactly as the server does, so that a load gives the same text. A value is a type and its
 * bytes. An object or array is a count, a size, entries for its keys and values, and then whatever those point to.
 */
final class BinaryJson implements ValueWriter {
    static final int LARGE_OBJECT = 1;
    static final int LARGE_ARRAY = 3;

    /** The server allows 100 levels. */
    static final int DEEPEST = 500;

    private static final int LITERAL = 4;
    private static final int INT16 = 5;
    private static final int UINT16 = 6;
    private static final int UINT32 = 8;
    private static final int UINT64 = 10;
    private static final int DOUBLE = 11;
    private static final int STRING = 12;
    private static final int OPAQUE = 15;
    private static final List<String> LITERALS = List.of("null", "true", "false");
    private static final int USUAL_SIZE = 4 << 10;

    private final String afterWholeDouble;
    private byte[] text = new byte[USUAL_SIZE];
    private int size;

    /** Where the document ends. */
    private int end;

    /** No byte belongs to two values, so offsets that form a circle or share a value use these up. */
    private long unclaimed;

    /** @param pointed whether the server prints the double 1 as 1.0, which MySQL 5.7 does not */
    BinaryJson(boolean pointed) {
        afterWholeDouble = pointed ? ".0" : "";
    }

    @Override
    public void write(RowBuffer out, byte[] bytes, int offset, int length) {
        document(bytes, offset, length);
        TextCodec.writeJsonb(out, text, 0, size);
        text = text.length > 256 * USUAL_SIZE ? new byte[USUAL_SIZE] : text;
    }

    /** Prints and so checks it, after which its offsets can be followed. */
    void document(byte[] bytes, int offset, int length) {
        size = 0;
        end = offset + length;
        unclaimed = length - 1L;
        // A NOT NULL column that was added to existing rows holds no bytes.
        if (length == 0) {
            append("null");
        } else {
            value(bytes, bytes[offset], offset + 1, 0);
        }
    }

    /** A value of the last {@link #document}. */
    String print(byte[] bytes, int type, int at) {
        size = 0;
        unclaimed = end;
        value(bytes, type, at, 0);
        return new String(text, 0, size, UTF_8);
    }

    String quoted(String key) {
        byte[] bytes = key.getBytes(UTF_8);
        size = 0;
        string(bytes, 0, bytes.length);
        return new String(text, 0, size, UTF_8);
    }

    /** The bytes of a container's counts and offsets. */
    static int word(int type) {
        return type % 2 == 0 ? 2 : 4;
    }

    static int count(byte[] bytes, int type, int at) {
        return (int) Bytes.little(bytes, at, word(type));
    }

    /** Where the entry of a key lies: an offset, then two bytes of length. */
    static int keyEntry(int type, int at, int index) {
        return at + 2 * word(type) + index * (word(type) + 2);
    }

    /** Where the entry of a value lies: a type, then an offset or the value itself. */
    static int valueEntry(int type, int at, int count, int index) {
        return keyEntry(type, at, type <= LARGE_OBJECT ? count : 0) + index * (word(type) + 1);
    }

    static int valueAt(byte[] bytes, int type, int at, int entry) {
        boolean inline = bytes[entry] >= LITERAL && bytes[entry] <= (word(type) == 2 ? UINT16 : UINT32);
        return inline ? entry + 1 : at + (int) Bytes.little(bytes, entry + 1, word(type));
    }

    /** Returns where the bytes start. */
    private int claim(int at, long length) {
        unclaimed -= length;
        Malformed.unless(
                at >= 0 && length >= 0 && length <= end - at && unclaimed >= 0,
                "a JSON value has a wrong offset or length");
        return at;
    }

    private void value(byte[] bytes, int type, int at, int depth) {
        if (type >= 0 && type <= LARGE_ARRAY) {
            Malformed.unless(depth < DEEPEST, "a JSON value nests too deeply");
            container(bytes, type, at, depth + 1);
        } else if (type == LITERAL) {
            int literal = bytes[claim(at, 1)] & 0xFF;
            Malformed.unless(literal < LITERALS.size(), "a JSON literal is unknown");
            append(LITERALS.get(literal));
        } else if (type >= INT16 && type <= UINT64) {
            int width = 2 << ((type - INT16) / 2);
            long number = Bytes.little(bytes, claim(at, width), width);
            integer(type % 2 == 0 ? number : Bytes.signed(number, width), type == UINT64);
        } else if (type == DOUBLE) {
            append(floating(Double.longBitsToDouble(Bytes.little(bytes, claim(at, 8), 8))));
        } else if (type == STRING || type == OPAQUE) {
            int start = type == OPAQUE ? claim(at, 1) + 1 : at;
            int length = 0;
            int shift = 0;
            do {
                length |= (bytes[claim(start, 1)] & 0x7F) << shift;
                shift += 7;
            } while (bytes[start++] < 0);
            claim(start, length);
            if (type == STRING) {
                string(bytes, start, length);
            } else {
                opaque(bytes[at] & 0xFF, bytes, start, length);
            }
        } else {
            throw new Malformed("a JSON value has the unknown type " + type);
        }
    }

    private void container(byte[] bytes, int type, int at, int depth) {
        boolean object = type <= LARGE_OBJECT;
        int word = word(type);
        int count = count(bytes, type, claim(at, 2L * word));
        claim(at + 2 * word, (long) count * (object ? 2 * word + 3 : word + 1));
        // A small value lies in its entry, and claims those bytes itself.
        unclaimed += (long) count * word;
        append(object ? "{" : "[");
        for (int i = 0; i < count; i++) {
            append(i == 0 ? "" : ", ");
            if (object) {
                int key = keyEntry(type, at, i);
                int length = (int) Bytes.little(bytes, key + word, 2);
                string(bytes, claim(at + (int) Bytes.little(bytes, key, word), length), length);
                append(": ");
            }
            int entry = valueEntry(type, at, count, i);
            value(bytes, bytes[entry], valueAt(bytes, type, at, entry), depth);
        }
        append(object ? "}" : "]");
    }

    private void integer(long number, boolean unsigned) {
        if (unsigned && number < 0) {
            append(Long.toUnsignedString(number));
        } else {
            reserve(20);
            size = NumberOutput.outputLong(number, text, size);
        }
    }

    private void string(byte[] bytes, int at, int length) {
        append("\"");
        int plain = at;
        for (int i = at; i < at + length; i++) {
            int c = bytes[i];
            if ((c >= 0 && c < ' ') || c == '"' || c == '\\') {
                append(bytes, plain, i);
                plain = i + 1;
                int known = "\"\\\b\f\n\r\t".indexOf(c);
                append(known < 0 ? "\\u00" + HexFormat.of().toHexDigits((byte) c) : "\\" + "\"\\bfnrt".charAt(known));
            }
        }
        append(bytes, plain, at + length);
        append("\"");
    }

    /** A value of an SQL type, by that type's number. */
    private void opaque(int type, byte[] bytes, int at, int length) {
        switch (type) {
            case 246 -> {
                Malformed.unless(
                        length > 2
                                && bytes[at] > 0
                                && bytes[at + 1] >= 0
                                && bytes[at + 1] <= bytes[at]
                                && Decimals.width(bytes[at], bytes[at + 1]) <= length - 2,
                        "a DECIMAL in a JSON value is broken");
                Decimals decimal = new Decimals(bytes[at], bytes[at + 1]);
                append(decimal.ascii, decimal.spell(bytes, at + 2), decimal.end());
            }
            case 7, 10, 11, 12 -> append('"' + temporal(type, new Bytes(bytes, at, at + length).number(8)) + '"');
            // VAR_STRING, which the server too prints as a string.
            case 253 -> string(bytes, at, length);
            default -> {
                String base64 = Base64.getMimeEncoder(76, new byte[] {'\n'})
                        .encodeToString(Arrays.copyOfRange(bytes, at, at + length));
                append("\"base64:type" + type + ":" + base64.replace("\n", "\\n") + '"');
            }
        }
    }

    /** The bits of a DATETIME or TIME, and 24 of microseconds. */
    private static String temporal(int type, long packed) {
        long seconds = Math.abs(packed) >> 24;
        long months = seconds >> 22;
        String date = String.format(Locale.ROOT, "%04d-%02d-%02d", months / 13, months % 13, seconds >> 17 & 31);
        String clock = String.format(
                Locale.ROOT,
                "%02d:%02d:%02d.%06d",
                seconds >> 12 & (type == 11 ? 1023 : 31),
                seconds >> 6 & 63,
                seconds & 63,
                Math.abs(packed) & 0xFFFFFF);
        return type == 10 ? date : type == 11 ? (packed < 0 ? "-" : "") + clock : date + " " + clock;
    }

    /** The fewest digits that give the double back. Their form matters, since jsonb keeps a number's scale. */
    private String floating(double value) {
        Malformed.unless(Double.isFinite(value), "a JSON number is not finite");
        if (value == 0) {
            return (1 / value < 0 ? "-0" : "0") + afterWholeDouble;
        }
        BigDecimal digits = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
        BigDecimal single = digits.precision() == 2 ? digits.round(new MathContext(1)) : digits;
        digits = single.doubleValue() == value ? single.stripTrailingZeros() : digits;
        int point = digits.precision() - digits.scale();
        if (point >= -14 && (point <= 15 || digits.scale() > 0)) {
            return digits.toPlainString() + (digits.scale() > 0 ? "" : afterWholeDouble);
        }
        return digits.scaleByPowerOfTen(1 - point).toPlainString() + "e" + (point - 1);
    }

    private void append(String ascii) {
        reserve(ascii.length());
        for (int i = 0; i < ascii.length(); i++) {
            text[size++] = (byte) ascii.charAt(i);
        }
    }

    private void append(byte[] bytes, int from, int to) {
        reserve(to - from);
        System.arraycopy(bytes, from, text, size, to - from);
        size += to - from;
    }

    private void reserve(int more) {
        if (size + more > text.length) {
            text = Arrays.copyOf(text, size + more + size / 2);
        }
    }
}
