package dev.rowhaul.source.mysql.binlog;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.Arrays;
import java.util.zip.CRC32;

/** The event that was read last, in an array that is reused. Its header is time, type, server, size, end and flags. */
final class LogEvent {
    static final int QUERY = 2;
    static final int ROTATE = 4;
    static final int FORMAT_DESCRIPTION = 15;
    static final int XID = 16;
    static final int EXECUTE_LOAD_QUERY = 18;
    static final int TABLE_MAP = 19;
    static final int INCIDENT = 26;
    static final int HEARTBEAT = 27;
    static final int GTID = 33;
    static final int ANONYMOUS_GTID = 34;
    static final int XA_PREPARE = 38;
    static final int PARTIAL_UPDATE_ROWS = 39;
    static final int TRANSACTION_PAYLOAD = 40;
    static final int HEARTBEAT_V2 = 41;
    static final int TAGGED_GTID = 42;
    static final int MARIADB_GTID = 162;
    static final int MARIADB_GTID_LIST = 163;
    static final int COMPRESSED_QUERY = 165;

    static final int HEADER = 19;
    static final int CHECKSUM = 4;

    private static final int USES_TEMPORARY_TABLE = 0x4;
    private static final int MADE_UP = 0x20;
    private static final int IGNORABLE = 0x80;
    private static final int USUAL_SIZE = 64 << 10;
    private static final int GROWTH = 8;

    private final CRC32 checksum = new CRC32();
    private byte[] bytes = new byte[USUAL_SIZE];
    private int end;

    /** Leaves the body of a compressed transaction in the stream. Returns false at the stream's end. */
    boolean read(InputStream in, boolean checksummed) {
        try {
            if (bytes.length > 16 * USUAL_SIZE) {
                bytes = new byte[USUAL_SIZE];
            }
            end = in.readNBytes(bytes, 0, HEADER);
            if (end == 0) {
                return false;
            } else if (end == HEADER && type() == TRANSACTION_PAYLOAD) {
                return true;
            } else if (end < HEADER || size() < HEADER + (checksummed ? CHECKSUM : 0) || size() > Bytes.LARGEST) {
                throw new Malformed("its header is broken");
            }
            readBody(in);
        } catch (IOException e) {
            throw new Malformed(String.valueOf(e.getMessage()));
        }
        if (end < size()) {
            throw new Malformed("it ends early");
        }
        // A format description says for itself whether it has one, and the server edits it on the way.
        if (checksummed && type() != FORMAT_DESCRIPTION) {
            end -= CHECKSUM;
            require(summed(), Bytes.little(bytes, end, CHECKSUM));
        }
        return true;
    }

    /** The array grows with the bytes that do come, as the size may be what is damaged. */
    private void readBody(InputStream in) throws IOException {
        int size = (int) size();
        end += in.readNBytes(bytes, end, Math.min(size, bytes.length) - end);
        while (end == bytes.length && end < size) {
            int capacity = size;
            while (capacity / GROWTH > end) {
                capacity /= GROWTH;
            }
            bytes = Arrays.copyOf(bytes, capacity);
            end += in.readNBytes(bytes, end, capacity - end);
        }
    }

    static void require(CRC32 computed, long logged) {
        if (computed.getValue() != logged) {
            throw new Malformed("its checksum is wrong");
        }
    }

    /** Of the bytes that have been read. */
    CRC32 summed() {
        checksum.reset();
        checksum.update(bytes, 0, end);
        return checksum;
    }

    /** Its bytes as an event without a checksum. */
    ByteBuffer withoutChecksum() {
        return ByteBuffer.wrap(bytes, 0, end).order(ByteOrder.LITTLE_ENDIAN).putInt(9, end);
    }

    Bytes body() {
        return new Bytes(bytes, HEADER, end);
    }

    Instant time() {
        return Instant.ofEpochSecond(Bytes.little(bytes, 0, 4));
    }

    int type() {
        return bytes[4] & 0xFF;
    }

    long server() {
        return Bytes.little(bytes, 5, 4);
    }

    long size() {
        return Bytes.little(bytes, 9, 4);
    }

    /** Zero in events that the server makes up, and in most of those of MariaDB 11.4. */
    long endInFile() {
        return Bytes.little(bytes, 13, 4);
    }

    boolean isMadeUp() {
        return (bytes[17] & MADE_UP) != 0;
    }

    boolean usesTemporaryTable() {
        return (bytes[17] & USES_TEMPORARY_TABLE) != 0;
    }

    /** Whether it changes no row: bookkeeping, a statement's text, or values for a statement that is logged next. */
    boolean isInert() {
        return switch (type()) {
            case 3, 5, 9, 11, 13, 14, 17, 28, 29, 35, 36, 37, 160, 161, 164 -> true;
            default -> (bytes[17] & IGNORABLE) != 0;
        };
    }
}
