package dev.rowhaul.transfer;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.RowCursor;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * The stored keys and digests of some ranges, to be ticked off against what the source lists now. Keys match by their
 * bytes, never by order. A HashMap would cost several objects per row, and a diff meets millions; this is open
 * addressing over the stored bytes.
 */
final class KnownRows {
    enum Verdict {
        SAME,
        CHANGED,
        /** The key was listed before. */
        REPEATED
    }

    private static final Hasher64 HASHER = Hashing.komihash5_0();

    /** An entry is a row in COPY format: its field count, the key's fields, and the digest with its length. */
    private static final int COUNT_BYTES = 2;

    private static final int DIGEST_BYTES = 12;

    private final RowBuffer entries = RowBuffer.unbounded();
    /** Where each entry starts, and after them where the last ends. */
    private final int[] starts;
    /** Entry numbers plus one; zero is free. */
    private final int[] slots;

    private final BitSet seen = new BitSet();
    private int expected;

    KnownRows(List<byte[]> stored, int rows) {
        stored.forEach(bytes -> entries.putRow(bytes, 0, bytes.length));
        starts = new int[rows + 1];
        slots = new int[Integer.highestOneBit(Math.max(1, rows)) * 4];
        RowCursor cursor = entries.cursor();
        for (int entry = 0; cursor.next(); entry++) {
            starts[entry + 1] = cursor.rowOffset() + cursor.rowLength();
            slots[slotOf(entries.bytes(), starts[entry], starts[entry + 1])] = entry + 1;
        }
    }

    /** Ticks off the entry that lies between two offsets. */
    Verdict tick(byte[] bytes, int from, int to) {
        // Rows mostly come in the order in which they were stored.
        int entry = expected < starts.length - 1 && hasKey(expected, bytes, from, to)
                ? expected
                : slots[slotOf(bytes, from, to)] - 1;
        if (entry < 0) {
            return Verdict.CHANGED;
        }
        if (seen.get(entry)) {
            return Verdict.REPEATED;
        }
        seen.set(entry);
        expected = entry + 1;
        int end = starts[entry + 1];
        return Arrays.equals(entries.bytes(), end - DIGEST_BYTES, end, bytes, to - DIGEST_BYTES, to)
                ? Verdict.SAME
                : Verdict.CHANGED;
    }

    /** Visits the entries that were not ticked off, and returns their number. */
    int forEachGone(Consumer<RowCursor> gone) {
        int rows = starts.length - 1;
        for (int entry = seen.nextClearBit(0); entry < rows; entry = seen.nextClearBit(entry + 1)) {
            RowCursor cursor = entries.cursorAt(starts[entry]);
            cursor.next();
            gone.accept(cursor);
        }
        return rows - seen.cardinality();
    }

    /** The slot that holds this key, or the free one where it belongs. */
    private int slotOf(byte[] bytes, int from, int to) {
        int mask = slots.length - 1;
        int slot =
                (int) HASHER.hashBytesToLong(bytes, from + COUNT_BYTES, to - from - COUNT_BYTES - DIGEST_BYTES) & mask;
        while (slots[slot] != 0 && !hasKey(slots[slot] - 1, bytes, from, to)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private boolean hasKey(int entry, byte[] bytes, int from, int to) {
        return Arrays.equals(
                entries.bytes(), starts[entry], starts[entry + 1] - DIGEST_BYTES, bytes, from, to - DIGEST_BYTES);
    }
}
