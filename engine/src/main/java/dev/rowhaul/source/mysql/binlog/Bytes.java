package dev.rowhaul.source.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** Reads the log's numbers and strings from a stretch of an array. */
final class Bytes {
    static final long LARGEST = Integer.MAX_VALUE - 16;

    /** zlib shrinks nothing further. */
    private static final long BEST_DEFLATION = 1032;

    final byte[] array;
    final int end;
    int at;

    Bytes(byte[] array, int at, int end) {
        this.array = array;
        this.at = at;
        this.end = end;
    }

    static long little(byte[] bytes, int at, int width) {
        long value = 0;
        for (int i = width - 1; i >= 0; i--) {
            value = value << 8 | (bytes[at + i] & 0xFF);
        }
        return value;
    }

    static long big(byte[] bytes, int at, int width) {
        long value = 0;
        for (int i = 0; i < width; i++) {
            value = value << 8 | (bytes[at + i] & 0xFF);
        }
        return value;
    }

    static long signed(long value, int width) {
        int unused = Long.SIZE - Byte.SIZE * width;
        return value << unused >> unused;
    }

    static boolean bit(byte[] bytes, int at, int index) {
        return (bytes[at + (index >> 3)] & 1 << (index & 7)) != 0;
    }

    /** MariaDB's framing of events and column values: a byte that ends in the width of the length, then that length. */
    static byte[] inflate(byte[] bytes, int at, int end, boolean bare) {
        Bytes framed = new Bytes(bytes, at, end);
        int width = framed.next() & 7;
        long length = big(bytes, framed.skip(width), width);
        Malformed.unless(
                length <= Math.min(LARGEST, BEST_DEFLATION * (end - at)), "compressed bytes claim too great a length");
        byte[] inflated = new byte[(int) length];
        Inflater inflater = new Inflater(bare);
        try {
            inflater.setInput(bytes, framed.at, end - framed.at);
            if (inflater.inflate(inflated) != inflated.length) {
                throw new Malformed("compressed bytes end early");
            }
            return inflated;
        } catch (DataFormatException e) {
            throw new Malformed("compressed bytes are broken");
        } finally {
            inflater.end();
        }
    }

    boolean hasMore() {
        return at < end;
    }

    /** Returns where the skipped bytes start. */
    int skip(long count) {
        if (count < 0 || count > end - at) {
            throw new Malformed("it ends early");
        }
        int start = at;
        at += (int) count;
        return start;
    }

    int next() {
        return array[skip(1)] & 0xFF;
    }

    long number(int width) {
        return little(array, skip(width), width);
    }

    /** A first byte of 252, 253 or 254 says that the number follows in 2, 3 or 8 bytes. */
    long packed() {
        int first = next();
        return first < 252 ? first : number(first == 252 ? 2 : first == 253 ? 3 : 8);
    }

    /** Of things that take at least a bit each of what follows. */
    int count() {
        long count = packed();
        Malformed.unless(count >= 0 && count <= Math.min(LARGEST, (long) Byte.SIZE * (end - at)), "it ends early");
        return (int) count;
    }

    String text(long length) {
        return new String(array, skip(length), (int) length, UTF_8);
    }

    byte[] rest() {
        return Arrays.copyOfRange(array, skip(end - at), end);
    }
}
