package dev.rowhaul.singer.tap;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.rowhaul.singer.Json;
import dev.rowhaul.table.NumericCodec;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/**
 * Writes JSON's tokens straight from a row's bytes. Jackson's generator would want a string for each decimal and time,
 * and would keep track of a structure that is the same for every row. A value of any size passes through in pieces.
 */
final class JsonOut {
    /** Holds the longest numeric. */
    private static final int SIZE = 256 << 10;

    private static final int PIECE = 8 << 10;
    private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);

    private final OutputStream stream;
    private final byte[] bytes = new byte[SIZE];
    private int size;
    private long flushed;

    JsonOut(OutputStream stream) {
        this.stream = stream;
    }

    /** How many bytes it has taken. */
    long written() {
        return flushed + size;
    }

    void line(Object message) {
        put(Json.text(message).getBytes(UTF_8));
        put('\n');
    }

    void put(char ascii) {
        reserve(1);
        bytes[size++] = (byte) ascii;
    }

    void put(byte[] json) {
        put(json, 0, json.length);
    }

    void put(byte[] json, int from, int to) {
        for (int at = from; at < to; at += PIECE) {
            int length = Math.min(PIECE, to - at);
            reserve(length);
            System.arraycopy(json, at, bytes, size, length);
            size += length;
        }
    }

    /** Short text that needs no escaping. */
    void ascii(String text) {
        reserve(text.length());
        for (int i = 0; i < text.length(); i++) {
            bytes[size++] = (byte) text.charAt(i);
        }
    }

    void number(long value) {
        reserve(20);
        size = NumberOutput.outputLong(value, bytes, size);
    }

    void numeric(byte[] value, int at) {
        reserve(NumericCodec.mostCharacters(value, at));
        size = NumericCodec.print(value, at, bytes, size);
    }

    /** Exactly that many, with zeros in front. */
    void digits(int value, int count) {
        reserve(count);
        int rest = value;
        for (int at = size + count - 1; at >= size; at--) {
            bytes[at] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        size += count;
    }

    void hex(byte[] value, int from, int to) {
        for (int at = from; at < to; at++) {
            reserve(2);
            bytes[size++] = HEX[value[at] >> 4 & 15];
            bytes[size++] = HEX[value[at] & 15];
        }
    }

    /** The inside of a string, from UTF-8. */
    void escaped(byte[] text, int from, int to) {
        int plain = from;
        for (int at = from; at < to; at++) {
            int unit = text[at] & 0xFF;
            if (unit < ' ' || unit == '"' || unit == '\\') {
                put(text, plain, at);
                plain = at + 1;
                put('\\');
                if (unit == '\n') {
                    put('n');
                } else if (unit < ' ') {
                    ascii("u00");
                    hex(text, at, at + 1);
                } else {
                    put((char) unit);
                }
            }
        }
        put(text, plain, to);
    }

    /** A JSON document on one line. Its line breaks lie between its tokens, since no string may hold a bare one. */
    void document(byte[] json, int from, int to) {
        int plain = from;
        for (int at = from; at < to; at++) {
            if (json[at] == '\n' || json[at] == '\r') {
                put(json, plain, at);
                plain = at + 1;
            }
        }
        put(json, plain, to);
    }

    void flush() {
        try {
            stream.write(bytes, 0, size);
            stream.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        flushed += size;
        size = 0;
    }

    private void reserve(int more) {
        if (size + more > SIZE) {
            flush();
        }
    }
}
