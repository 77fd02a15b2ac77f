package dev.rowhaul.singer.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import dev.rowhaul.run.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A JSON value where it lies in its line. It is reused for the same place in each message. */
final class Value {
    /** The digits that PostgreSQL's numeric holds before and after the point. */
    static final int WHOLE_DIGITS = 131_072;

    static final int FRACTION_DIGITS = 16_383;

    private static final int LONG_DIGITS = 18;
    private static final int SHOWN_BYTES = 60;

    /** Null if the value is absent. */
    @Nullable
    JsonToken token;

    /** Its JSON is {@code line[from, to)}. */
    byte[] line = {};

    int from;
    int to;

    /** A string's content in UTF-8, or else the JSON again, is {@code text[start, end)}. */
    byte[] text = {};

    int start;
    int end;

    boolean isNull() {
        return token == null || token == JsonToken.VALUE_NULL;
    }

    boolean isString() {
        return token == JsonToken.VALUE_STRING;
    }

    boolean is(byte[] other) {
        return Arrays.equals(text, start, end, other, 0, other.length);
    }

    String string() {
        return new String(text, start, end - start, UTF_8);
    }

    /** Whether it is a whole number that is too short to overflow {@link #shortInteger}. */
    boolean isShortInteger() {
        return token == JsonToken.VALUE_NUMBER_INT && end - start <= LONG_DIGITS;
    }

    long shortInteger() {
        boolean negative = text[start] == '-';
        long value = 0;
        for (int i = negative ? start + 1 : start; i < end; i++) {
            value = value * 10 + text[i] - '0';
        }
        return negative ? -value : value;
    }

    /** NaN and the infinities, which Python writes bare and some taps quote; null for anything else. */
    @Nullable
    Double nonFinite() {
        if (end == start || text[end - 1] <= '9') {
            return null;
        }
        String word = string();
        if (word.matches("(?i)[+-]?inf(inity)?")) {
            return word.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        return word.matches("(?i)nan") ? Double.NaN : null;
    }

    BigDecimal decimal() {
        try {
            BigDecimal number = end - start > WHOLE_DIGITS + FRACTION_DIGITS + 2 ? null : new BigDecimal(string());
            if (number == null
                    || number.scale() > FRACTION_DIGITS
                    || (long) number.precision() - number.scale() > WHOLE_DIGITS) {
                throw unfit("which has more digits than PostgreSQL's numeric");
            }
            return number;
        } catch (NumberFormatException e) {
            throw unfit("which is not a number");
        }
    }

    /** As {@link Json} holds it. */
    @Nullable
    Object plain() throws IOException {
        try (Tokens tokens = open()) {
            return Json.read(tokens.parser);
        } catch (NumberFormatException e) {
            throw new Violation("holds a number that JSON cannot. Mend the tap.");
        }
    }

    /** At the value's first token. */
    Tokens open() throws IOException {
        return new Tokens(line, from, to);
    }

    /** It cannot go into its column. */
    Violation unfit(String why) {
        return new Violation("is " + this + ", " + why + ". Mend the tap, or give the column another type in `types`.");
    }

    /** The start of its JSON. */
    @Override
    public String toString() {
        return excerpt(line, from, to);
    }

    static String excerpt(byte[] bytes, int from, int to) {
        return new String(bytes, from, Math.min(SHOWN_BYTES, to - from), UTF_8)
                + (to - from > SHOWN_BYTES ? "..." : "");
    }
}
