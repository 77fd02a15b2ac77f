package dev.rowhaul.singer.target;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;

/**
 * Jackson's parser on a part of a line. The parser checks the syntax and finds the values, which then stay in place as
 * {@link Value}s: asking it for their text would turn UTF-8 into characters, only for COPY to need UTF-8 again.
 */
final class Tokens implements AutoCloseable {
    static final int DEEPEST = 500;

    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            // Documents that use ids as keys can overflow it in good faith.
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(DEEPEST)
                    .maxNumberLength(Value.WHOLE_DIGITS + Value.FRACTION_DIGITS + 2)
                    .maxStringLength(Lines.LONGEST)
                    .build())
            .build();

    final JsonParser parser;
    private final byte[] line;
    private final int base;
    private final int limit;

    /** Starts at the first token. */
    Tokens(byte[] line, int from, int to) throws IOException {
        this.parser = JSON.createParser(line, from, to - from);
        this.line = line;
        this.base = from;
        this.limit = to;
        parser.nextToken();
    }

    /** Moves to the next value and takes it. Returns false at the end of an array. */
    boolean next(Value into) throws IOException {
        if (parser.nextToken() == JsonToken.END_ARRAY) {
            return false;
        }
        take(into);
        return true;
    }

    /** Takes the value that starts at the current token, and moves to its last. */
    void take(Value into) throws IOException {
        JsonToken token = parser.currentToken();
        into.token = token;
        into.line = line;
        into.text = line;
        into.from = offset();
        if (token == JsonToken.VALUE_STRING) {
            takeString(into);
            return;
        }
        if (token.isStructStart()) {
            parser.skipChildren();
            into.to = offset() + 1;
        } else {
            into.to = into.from + parser.getTextLength();
        }
        into.start = into.from;
        into.end = into.to;
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }

    private int offset() {
        return base + (int) parser.currentTokenLocation().getByteOffset();
    }

    /** The parser has yet to check the string, and does so on moving on. Until then anything may be in it. */
    private void takeString(Value into) {
        boolean escaped = false;
        int at = ByteSearch.find(line, into.from + 1, limit, '"', '\\');
        while (at < limit && line[at] == '\\') {
            escaped = true;
            at = ByteSearch.find(line, at + 2, limit, '"', '\\');
        }
        into.to = at + 1;
        into.start = into.from + 1;
        into.end = at;
        if (escaped && at < limit) {
            unescape(into);
        }
    }

    /** Half a surrogate pair becomes broken UTF-8, for which the text codec substitutes. */
    private void unescape(Value value) {
        byte[] text = new byte[value.end - value.start];
        int size = 0;
        for (int at = value.start; at < value.end; ) {
            if (isUnicode(at, value.end)) {
                int code = hex(at);
                at += 6;
                if (isUnicode(at, value.end) && Character.isSurrogatePair((char) code, hex(at))) {
                    code = Character.toCodePoint((char) code, hex(at));
                    at += 6;
                }
                size = putUtf8(text, size, code);
            } else if (line[at] == '\\') {
                int control = "bfnrt".indexOf(line[at + 1]);
                text[size++] = control < 0 ? line[at + 1] : (byte) "\b\f\n\r\t".charAt(control);
                at += 2;
            } else {
                text[size++] = line[at++];
            }
        }
        value.text = text;
        value.start = 0;
        value.end = size;
    }

    private boolean isUnicode(int at, int end) {
        return at + 6 <= end && line[at] == '\\' && line[at + 1] == 'u' && hexDigits(at) >= 0;
    }

    private char hex(int at) {
        return (char) hexDigits(at);
    }

    /** Negative unless all four are digits. */
    private int hexDigits(int at) {
        int code = 0;
        for (int i = at + 2; i < at + 6; i++) {
            code = code << 4 | Character.digit(line[i], 16);
        }
        return code;
    }

    private static int putUtf8(byte[] text, int at, int code) {
        int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        text[at] = (byte) (more == 0 ? code : (0xFF80 >> more) | (code >> (6 * more)));
        for (int i = 1; i <= more; i++) {
            text[at + i] = (byte) (0x80 | ((code >> (6 * (more - i))) & 0x3F));
        }
        return at + more + 1;
    }
}
