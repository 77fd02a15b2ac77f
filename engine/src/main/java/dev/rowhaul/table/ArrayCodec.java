package dev.rowhaul.table;

/**
 * PostgreSQL's binary array of one dimension: five 32-bit words (dimensions, a flag for NULLs, the element type, length
 * and lower bound), then the elements just as a row has its fields.
 */
public final class ArrayCodec {
    private static final int HEADER = 20;
    private static final int FIELD_COUNT = 2;

    private ArrayCodec() {}

    public static ColumnType type(Codec element) {
        return ColumnType.of(Codec.OPAQUE, element.sql() + "[]");
    }

    /** @param elements one row, with a field for each of the {@code count} elements */
    public static void write(RowBuffer out, Codec element, RowBuffer elements, int count) {
        elements.substitutions().forEach(made -> out.substitute(made.kind(), made.original()));
        int length = elements.size() - FIELD_COUNT;
        int at = out.field(HEADER + length);
        // The server finds the NULLs itself, and takes an array of length 0 as the empty one.
        int[] words = {1, 0, oid(element), count, 1};
        for (int i = 0; i < words.length; i++) {
            RowBuffer.INT.set(out.bytes(), at + 4 * i, words[i]);
        }
        System.arraycopy(elements.bytes(), FIELD_COUNT, out.bytes(), at + HEADER, length);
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
