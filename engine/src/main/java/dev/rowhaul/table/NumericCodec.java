package dev.rowhaul.table;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;

/**
 * PostgreSQL's binary numeric: four 16-bit words (digit count, weight of the first digit, sign, display scale), then
 * the digits in base 10,000. The server strips leading and trailing zero digits itself.
 */
public final class NumericCodec {
    private static final int NEGATIVE = 0x4000;
    private static final int NOT_A_NUMBER = 0xC000;
    private static final int INFINITY = 0xD000;
    private static final int MINUS_INFINITY = 0xF000;

    private NumericCodec() {}

    /** Writes a plain decimal in ASCII: an optional minus, digits, and an optional point with more digits. */
    public static void write(RowBuffer out, byte[] ascii, int offset, int length) {
        int end = offset + length;
        boolean negative = ascii[offset] == '-';
        int first = negative ? offset + 1 : offset;
        int point = first;
        while (point < end && ascii[point] != '.') {
            point++;
        }
        int scale = Math.max(0, end - point - 1);
        int wholeDigits = (point - first + 3) / 4;
        int digits = wholeDigits + (scale + 3) / 4;

        int at = out.field(8 + 2 * digits);
        byte[] bytes = out.bytes();
        RowBuffer.SHORT.set(bytes, at, (short) digits);
        RowBuffer.SHORT.set(bytes, at + 2, (short) (wholeDigits - 1));
        RowBuffer.SHORT.set(bytes, at + 4, (short) (negative ? NEGATIVE : 0));
        RowBuffer.SHORT.set(bytes, at + 6, (short) scale);
        int position = point - 4 * wholeDigits;
        for (int digit = 0; digit < digits; digit++) {
            if (position == point) {
                position++;
            }
            int value = 0;
            for (int stop = position + 4; position < stop; position++) {
                value = value * 10 + (position >= first && position < end ? ascii[position] - '0' : 0);
            }
            RowBuffer.SHORT.set(bytes, at + 8 + 2 * digit, (short) value);
        }
    }

    public static void write(RowBuffer out, BigDecimal value) {
        byte[] ascii = value.toPlainString().getBytes(StandardCharsets.US_ASCII);
        write(out, ascii, 0, ascii.length);
    }

    /** Writes NaN or an infinity. */
    public static void writeNonFinite(RowBuffer out, double value) {
        out.putLong((long) (Double.isNaN(value) ? NOT_A_NUMBER : value > 0 ? INFINITY : MINUS_INFINITY) << 16);
    }

    public static void writeUnsigned(RowBuffer out, long value) {
        int digits = 1;
        for (long rest = Long.divideUnsigned(value, 10_000); rest != 0; rest /= 10_000) {
            digits++;
        }
        int at = out.field(8 + 2 * digits);
        byte[] bytes = out.bytes();
        RowBuffer.SHORT.set(bytes, at, (short) digits);
        RowBuffer.SHORT.set(bytes, at + 2, (short) (digits - 1));
        RowBuffer.INT.set(bytes, at + 4, 0);
        long rest = value;
        for (int digit = digits - 1; digit >= 0; digit--) {
            long higher = Long.divideUnsigned(rest, 10_000);
            RowBuffer.SHORT.set(bytes, at + 8 + 2 * digit, (short) (rest - higher * 10_000));
            rest = higher;
        }
    }

    /** Whether the value at {@code at} is a number, and not NaN or an infinity. */
    public static boolean isFinite(byte[] value, int at) {
        return (word(value, at + 4) & NOT_A_NUMBER) != NOT_A_NUMBER;
    }

    /** The room that {@link #print} needs. */
    public static int mostCharacters(byte[] value, int at) {
        return 4 * Math.max(0, word(value, at + 2)) + word(value, at + 6) + 10;
    }

    /** Writes a finite value as a plain decimal in ASCII, and returns where that ends. */
    public static int print(byte[] value, int at, byte[] out, int from) {
        int digits = word(value, at) & 0xFFFF;
        int weight = word(value, at + 2);
        int scale = word(value, at + 6);
        int to = from;
        if (word(value, at + 4) == NEGATIVE) {
            out[to++] = '-';
        }
        int first = to;
        int end = Integer.MAX_VALUE;
        for (int power = Math.max(weight, 0); to < end; power--) {
            int index = weight - power;
            int digit = index >= 0 && index < digits ? word(value, at + 8 + 2 * index) : 0;
            // Only the first digit goes without its leading zeros.
            int width = to > first || digit >= 1000
                    ? 4
                    : digit >= 100 ? 3 : digit >= 10 ? 2 : digit > 0 || power == 0 ? 1 : 0;
            to += width;
            for (int place = 1; place <= width; place++, digit /= 10) {
                out[to - place] = (byte) ('0' + digit % 10);
            }
            if (power == 0) {
                out[to] = '.';
                end = scale == 0 ? to : ++to + scale;
            }
        }
        return end;
    }

    static String text(byte[] value, int at) {
        if (!isFinite(value, at)) {
            int sign = word(value, at + 4) & 0xFFFF;
            return sign == NOT_A_NUMBER ? "NaN" : sign == INFINITY ? "Infinity" : "-Infinity";
        }
        byte[] ascii = new byte[mostCharacters(value, at)];
        return new String(ascii, 0, print(value, at, ascii, 0), StandardCharsets.US_ASCII);
    }

    private static int word(byte[] value, int at) {
        return (short) RowBuffer.SHORT.get(value, at);
    }
}
