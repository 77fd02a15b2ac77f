package dev.rowhaul.table;

/**
 * PostgreSQL's binary array: 32-bit words (dimensions, a flag for NULLs, the element type, and each dimension's length
 * and lower bound), then the elements just as a row has its fields.
 */
public final class ArrayCodec {
    public static final int MOST_DIMENSIONS = 6;

    private static final int HEADER = 12;
    private static final int FIELD_COUNT = 2;

    private ArrayCodec() {}

    public static ColumnType type(Codec element) {
        return ColumnType.of(Codec.OPAQUE, element.sql() + "[]");
    }

    /** @param elements one row, with a field for each element; {@code lengths} begins with those of the dimensions */
    public static void write(RowBuffer out, Codec element, RowBuffer elements, int[] lengths, int dimensions) {
        elements.substitutions().forEach(made -> out.substitute(made.kind(), made.original()));
        int length = elements.size() - FIELD_COUNT;
        int at = out.field(HEADER + 8 * dimensions + length);
        // The server finds the NULLs itself, and takes an array of length 0 as the empty one.
        RowBuffer.INT.set(out.bytes(), at, dimensions);
        RowBuffer.INT.set(out.bytes(), at + 4, 0);
        RowBuffer.INT.set(out.bytes(), at + 8, oid(element));
        at += HEADER;
        for (int i = 0; i < dimensions; i++, at += 8) {
            RowBuffer.INT.set(out.bytes(), at, lengths[i]);
            RowBuffer.INT.set(out.bytes(), at + 4, 1);
        }
        System.arraycopy(elements.bytes(), FIELD_COUNT, out.bytes(), at, length);
    }

    private static int oid(Codec element) {
        return switch (element) {
            case BOOLEAN -> 16;
            case BIGINT -> 20;
            case SMALLINT -> 21;
            case INTEGER -> 23;
            case TEXT -> 25;
            case NUMERIC -> 1700;
            case JSONB -> 3802;
            default -> throw new IllegalArgumentException("no array of " + element);
        };
    }
}
