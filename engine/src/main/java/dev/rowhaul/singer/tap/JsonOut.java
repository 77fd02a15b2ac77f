package dev.rowhaul.singer.tap;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.rowhaul.run.Json;
import dev.rowhaul.table.NumericCodec;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;

/**
 * Writes JSON's tokens straight from a row's bytes. Jackson's generator would want a string for each decimal and time,
 * and would keep track of a structure that is the same for every row. A value of any size passes through in pieces.
 */
final class JsonOut {
    /** Holds the longest numeric. */
    private static final int SIZE = 256 << 10;

    private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);
    private static final boolean[] NEEDS_ESCAPE = new boolean[256];

    static {
        Arrays.fill(NEEDS_ESCAPE, 0, ' ', true);
        NEEDS_ESCAPE['"'] = true;
        NEEDS_ESCAPE['\\'] = true;
    }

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
        int at = from;
        while (to - at > SIZE - size) {
            System.arraycopy(json, at, bytes, size, SIZE - size);
            at += SIZE - size;
            size = SIZE;
            flush();
        }
        System.arraycopy(json, at, bytes, size, to - at);
        size += to - at;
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

    void date(int day) {
        reserve(Times.MOST_CHARACTERS);
        size = Times.date(day, bytes, size);
    }

    void clock(long micros) {
        reserve(Times.MOST_CHARACTERS);
        size = Times.clock(micros, bytes, size);
    }

    void timestamp(long micros) {
        reserve(Times.MOST_CHARACTERS);
        size = Times.timestamp(micros, bytes, size);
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
        int at = from;
        while (at < to) {
            int plain = at;
            while (at < to && !NEEDS_ESCAPE[text[at] & 0xFF]) {
                at++;
            }
            put(text, plain, at);
            if (at < to) {
                escape(text, at++);
            }
        }
    }

    private void escape(byte[] text, int at) {
        put('\\');
        if (text[at] == '\n') {
            put('n');
        } else if (text[at] < ' ') {
            ascii("u00");
            hex(text, at, at + 1);
        } else {
            put((char) text[at]);
        }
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
