package dev.rowhaul.table;

import dev.rowhaul.run.Failure;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Rows as the bytes of PostgreSQL's binary COPY format, without its header and trailer. A row is a 16-bit field count
 * and, for each field, a 32-bit length (-1 for NULL) and that many bytes. The array is reused, so a load allocates
 * nothing per row. Fixed-width values are written here; text, numerics, times and bits through their codecs.
 */
public final class RowBuffer {
    static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private static final int FIRST_SIZE = 8 << 10;
    private static final int SLACK = 64 << 10;
    private static final int LARGEST_ROW = 1 << 30;
    /** Roughly what a substitution's own objects take, so that they count towards the budget. */
    private static final int SUBSTITUTION_BYTES = 64;

    private final int capacity;
    private final List<Substitution> substitutions = new ArrayList<>();
    private byte[] bytes = new byte[FIRST_SIZE];
    private int size;
    private int rows;
    private int rowStart;
    private long substitutionBytes;

    /** @param capacity the size at which the buffer counts as full; it still takes a row of any size */
    public RowBuffer(int capacity) {
        this.capacity = capacity;
    }

    /** One that is never full, for a caller that bounds its rows itself. */
    public static RowBuffer unbounded() {
        return new RowBuffer(Integer.MAX_VALUE / 2);
    }

    public void startRow(int fields) {
        reserve(2);
        rowStart = size;
        rows++;
        SHORT.set(bytes, size, (short) fields);
        size += 2;
    }

    /** Appends a whole row that is already in COPY format. */
    public void putRow(byte[] row, int offset, int length) {
        reserve(length);
        rowStart = size;
        rows++;
        System.arraycopy(row, offset, bytes, size, length);
        size += length;
    }

    /** Appends the first fields of the row that {@code cursor} is on, with their substitutions. */
    public void putRow(RowCursor cursor, int fields) {
        startRow(fields);
        for (Substitution made : cursor.substitutions()) {
            if (made.column() < fields) {
                note(new Substitution(rowStart, made.column(), made.kind(), made.original()));
            }
        }
        putFields(cursor, 0, fields);
    }

    /** Copies fields of the row that {@code cursor} is on, from {@code from} up to but without {@code to}. */
    public void putFields(RowCursor cursor, int from, int to) {
        int length = cursor.fieldOffset(to) - cursor.fieldOffset(from);
        reserve(length);
        System.arraycopy(cursor.bytes(), cursor.fieldOffset(from), bytes, size, length);
        size += length;
    }

    public void putNull() {
        reserve(4);
        INT.set(bytes, size, -1);
        size += 4;
    }

    public void putBoolean(boolean value) {
        int at = field(1);
        bytes[at] = (byte) (value ? 1 : 0);
    }

    public void putShort(short value) {
        int at = field(2);
        SHORT.set(bytes, at, value);
    }

    public void putInt(int value) {
        int at = field(4);
        INT.set(bytes, at, value);
    }

    public void putLong(long value) {
        int at = field(8);
        LONG.set(bytes, at, value);
    }

    public void putFloat(float value) {
        putInt(Float.floatToRawIntBits(value));
    }

    public void putDouble(double value) {
        putLong(Double.doubleToRawLongBits(value));
    }

    /** A bytea, the 16 bytes of a uuid, or any value that is already in its type's binary form. */
    public void putBytes(byte[] value, int offset, int length) {
        int at = field(length);
        System.arraycopy(value, offset, bytes, at, length);
    }

    public boolean isFull() {
        return size + substitutionBytes >= capacity;
    }

    /** Whether one large row has taken the buffer well past its capacity. */
    public boolean isOversized() {
        return size > 2L * capacity;
    }

    public int rows() {
        return rows;
    }

    public int size() {
        return size;
    }

    /** The backing array, which the next write may replace. */
    public byte[] bytes() {
        return bytes;
    }

    /** In row order. */
    public List<Substitution> substitutions() {
        return substitutions;
    }

    public RowCursor cursor() {
        return new RowCursor(this, 0);
    }

    /** A cursor whose next row is the one that starts at {@code offset}. */
    public RowCursor cursorAt(int offset) {
        return new RowCursor(this, offset);
    }

    public int lastRowOffset() {
        return rowStart;
    }

    /** Takes back the row that was started last. */
    public void dropLastRow() {
        forgetLastSubstitutions();
        size = rowStart;
        rows--;
    }

    /** For a row that only names another, whose values are therefore not stored. */
    public void forgetLastSubstitutions() {
        while (!substitutions.isEmpty()
                && substitutions.get(substitutions.size() - 1).rowOffset() == rowStart) {
            substitutions.remove(substitutions.size() - 1);
        }
    }

    public void clear() {
        if (isOversized()) {
            bytes = new byte[FIRST_SIZE];
        }
        size = 0;
        rows = 0;
        substitutions.clear();
        substitutionBytes = 0;
    }

    /** Appends a field of {@code length} bytes and returns where the caller must write them. */
    int field(int length) {
        reserve(4L + length);
        INT.set(bytes, size, length);
        int at = size + 4;
        size = at + length;
        return at;
    }

    /** Records that the next field stands in for {@code original}. */
    void substitute(Substitution.Kind kind, byte[] original) {
        int column = 0;
        for (int at = rowStart + 2; at < size; column++) {
            at += 4 + Math.max(0, (int) INT.get(bytes, at));
        }
        note(new Substitution(rowStart, column, kind, original));
    }

    private void note(Substitution substitution) {
        substitutions.add(substitution);
        substitutionBytes += SUBSTITUTION_BYTES + substitution.original().length;
    }

    private void reserve(long more) {
        if (size + more > bytes.length) {
            grow(size + more);
        }
    }

    private void grow(long needed) {
        if (needed > (long) LARGEST_ROW + capacity) {
            throw Failure.target("a row is larger than PostgreSQL's limit of 1 GB. Exclude its largest column.");
        }
        long quadrupled = Math.min(4L * bytes.length, (long) capacity + SLACK);
        // Past the capacity, grow by an eighth: enough to stay linear over a row's fields, without doubling a huge row.
        bytes = Arrays.copyOf(bytes, (int) (needed <= quadrupled ? quadrupled : needed + needed / 8));
    }
}
