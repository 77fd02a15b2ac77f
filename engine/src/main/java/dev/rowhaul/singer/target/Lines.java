package dev.rowhaul.singer.target;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** The lines of a stream that are not blank, each as a part of one reused array. */
final class Lines {
    static final int LONGEST = 256 << 20;

    private static final int READ_BYTES = 256 << 10;
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    /** The line is {@code bytes[from, to)}, until the next is read. */
    byte[] bytes = new byte[READ_BYTES];

    int from;
    int to;
    long number;

    private final InputStream in;
    private int next;
    private int filled;
    private boolean ended;

    Lines(InputStream in) {
        this.in = in;
    }

    boolean next() throws IOException {
        while (nextLine()) {
            int marked = from + BYTE_ORDER_MARK.length;
            if (number == 1 && marked <= to && Arrays.equals(bytes, from, marked, BYTE_ORDER_MARK, 0, marked - from)) {
                from = marked;
            }
            for (int at = from; at < to; at++) {
                if (bytes[at] != ' ' && bytes[at] != '\r' && bytes[at] != '\t') {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean nextLine() throws IOException {
        number++;
        int end = lineEnd(next);
        while (end == filled && !ended) {
            int seen = end - next;
            fill();
            end = lineEnd(next + seen);
        }
        from = next;
        to = end;
        next = Math.min(end + 1, filled);
        return from < filled;
    }

    private int lineEnd(int start) {
        return ByteSearch.find(bytes, start, filled, '\n', '\n');
    }

    private void fill() throws IOException {
        if (next > 0) {
            System.arraycopy(bytes, next, bytes, 0, filled - next);
            filled -= next;
            next = 0;
        }
        if (filled > LONGEST) {
            throw new Violation("is longer than " + (LONGEST >> 20) + " MB. Each must be on a line of its own.");
        }
        if (filled == bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.min(filled + filled / 2, LONGEST + 1));
        }
        int read = in.read(bytes, filled, Math.min(READ_BYTES, bytes.length - filled));
        ended = read < 0;
        filled += Math.max(0, read);
    }
}
