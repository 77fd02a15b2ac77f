package dev.rowhaul.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a {@link RowBuffer} in place. */
public final class RowCursor {
    private final RowBuffer buffer;
    /** Where each field's length word starts, and after them where the row ends. */
    private int[] starts = new int[16];

    private int rowOffset;
    private int end;
    private int firstSubstitution;

    RowCursor(RowBuffer buffer, int offset) {
        this.buffer = buffer;
        this.end = offset;
    }

    /** Moves to the next row, if there is one. */
    public boolean next() {
        if (end >= buffer.size()) {
            return false;
        }
        byte[] bytes = buffer.bytes();
        rowOffset = end;
        int fields = (short) RowBuffer.SHORT.get(bytes, end);
        if (fields >= starts.length) {
            starts = Arrays.copyOf(starts, fields + 1);
        }
        int at = end + 2;
        for (int field = 0; field < fields; field++) {
            starts[field] = at;
            at += 4 + Math.max(0, (int) RowBuffer.INT.get(bytes, at));
        }
        starts[fields] = at;
        end = at;
        return true;
    }

    public byte[] bytes() {
        return buffer.bytes();
    }

    public int rowOffset() {
        return rowOffset;
    }

    public int rowLength() {
        return end - rowOffset;
    }

    /** Where a field starts, length word included. The field count gives the row's end. */
    public int fieldOffset(int field) {
        return starts[field];
    }

    public boolean isNull(int field) {
        return (int) RowBuffer.INT.get(buffer.bytes(), starts[field]) < 0;
    }

    /** Where a field's value starts. It ends at the next field's offset. */
    public int valueOffset(int field) {
        return starts[field] + 4;
    }

    public short getShort(int field) {
        return (short) RowBuffer.SHORT.get(buffer.bytes(), starts[field] + 4);
    }

    public int getInt(int field) {
        return (int) RowBuffer.INT.get(buffer.bytes(), starts[field] + 4);
    }

    public long getLong(int field) {
        return (long) RowBuffer.LONG.get(buffer.bytes(), starts[field] + 4);
    }

    /** The value as text that PostgreSQL reads back exactly. */
    public @Nullable String text(int field, Codec codec) {
        int offset = starts[field] + 4;
        return isNull(field) ? null : codec.text(buffer.bytes(), offset, starts[field + 1] - offset);
    }

    /** The substitutions made in this row. */
    public List<Substitution> substitutions() {
        List<Substitution> all = buffer.substitutions();
        if (all.isEmpty()) {
            return List.of();
        }
        while (firstSubstitution < all.size() && all.get(firstSubstitution).rowOffset() < rowOffset) {
            firstSubstitution++;
        }
        List<Substitution> found = new ArrayList<>(0);
        for (int i = firstSubstitution; i < all.size() && all.get(i).rowOffset() == rowOffset; i++) {
            found.add(all.get(i));
        }
        return found;
    }
}
