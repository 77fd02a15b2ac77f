package dev.rowhaul.source.postgres.wal;

import java.nio.ByteBuffer;

/** The values of one row, in place inside their message. */
final class Tuple {
    static final byte NULL = 'n';
    /** A TOASTed value that the update left alone, and that the log therefore lacks. */
    static final byte UNCHANGED = 'u';

    static final byte TEXT = 't';
    static final byte BINARY = 'b';

    private final ByteBuffer message;
    private final int[] starts;

    /** Reads one from the message's position on. */
    Tuple(ByteBuffer message) {
        this.message = message;
        this.starts = new int[Short.toUnsignedInt(message.getShort())];
        for (int place = 0; place < starts.length; place++) {
            starts[place] = message.position();
            byte kind = message.get();
            if (kind == TEXT || kind == BINARY) {
                int length = message.getInt();
                if (length < 0 || length > message.remaining()) {
                    throw new IllegalArgumentException("a value runs past its message");
                }
                message.position(message.position() + length);
            } else if (kind != NULL && kind != UNCHANGED) {
                throw new IllegalArgumentException("a value is of an unknown kind");
            }
        }
    }

    /** Takes unchanged values from the old row of the same message, where that has them. */
    void complete(Tuple old) {
        for (int place = 0; place < Math.min(size(), old.size()); place++) {
            if (kind(place) == UNCHANGED && old.kind(place) != NULL) {
                starts[place] = old.starts[place];
            }
        }
    }

    int size() {
        return starts.length;
    }

    byte kind(int place) {
        return message.get(starts[place]);
    }

    boolean has(int place) {
        return kind(place) == TEXT || kind(place) == BINARY;
    }

    byte[] bytes() {
        return message.array();
    }

    int offset(int place) {
        return message.arrayOffset() + starts[place] + 1 + Integer.BYTES;
    }

    int length(int place) {
        return message.getInt(starts[place] + 1);
    }

    /** Its kind and, unless it is missing, its length and bytes. Equal for equal values. */
    ByteBuffer value(int place) {
        return message.slice(starts[place], has(place) ? 1 + Integer.BYTES + length(place) : 1);
    }
}
