package dev.rowhaul.source.mysql.binlog;

import dev.rowhaul.source.mysql.ValueWriter;
import dev.rowhaul.table.NumericCodec;
import dev.rowhaul.table.RowBuffer;

/**
 * A DECIMAL is groups of nine digits in four bytes, counted away from the point, with shorter groups at both ends. Its
 * first bit is set if it is positive, and if it is not, every bit is inverted.
 */
final class Decimals implements ValueWriter {
    private static final int GROUP = 9;
    private static final int[] GROUP_BYTES = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};

    private final int whole;
    private final int scale;
    final byte[] ascii;

    Decimals(int precision, int scale) {
        this.whole = precision - scale;
        this.scale = scale;
        this.ascii = new byte[precision + 3];
    }

    static int width(int precision, int scale) {
        return bytesOf(precision - scale) + bytesOf(scale);
    }

    @Override
    public void write(RowBuffer out, byte[] bytes, int offset, int length) {
        int start = spell(bytes, offset);
        NumericCodec.write(out, ascii, start, end() - start);
    }

    /** Puts the number into {@link #ascii} as the server prints it, and returns where it starts there. */
    int spell(byte[] bytes, int offset) {
        boolean negative = bytes[offset] >= 0;
        int at = offset;
        int written = 2;
        int point = 2 + whole;
        for (int left = whole + scale; left > 0; ) {
            int digits = left > scale ? (left - scale - 1) % GROUP + 1 : Math.min(GROUP, left);
            int width = GROUP_BYTES[digits];
            long group = Bytes.big(bytes, at, width)
                    ^ (at == offset ? 0x80L << (8 * (width - 1)) : 0)
                    ^ (negative ? (1L << (8 * width)) - 1 : 0);
            written += written == point ? 1 : 0;
            int rest = (int) group;
            for (int i = digits - 1; i >= 0; i--, rest /= 10) {
                ascii[written + i] = (byte) ('0' + rest % 10);
            }
            Malformed.unless(rest == 0 && (int) group >= 0, "a DECIMAL has too many digits");
            written += digits;
            at += width;
            left -= digits;
        }
        ascii[point] = '.';
        ascii[1] = '0';
        int start = 1;
        while (start < point - 1 && ascii[start] == '0') {
            start++;
        }
        if (negative) {
            ascii[--start] = '-';
        }
        return start;
    }

    int end() {
        return 2 + whole + (scale == 0 ? 0 : 1 + scale);
    }

    private static int bytesOf(int digits) {
        return digits / GROUP * Integer.BYTES + GROUP_BYTES[digits % GROUP];
    }
}
