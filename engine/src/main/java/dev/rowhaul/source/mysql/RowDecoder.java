package dev.rowhaul.source.mysql;

import dev.rowhaul.run.Failure;
import dev.rowhaul.table.BitsCodec;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.NumericCodec;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.TimeCodec;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;
import org.mariadb.jdbc.client.ColumnDecoder;

/**
 * Turns a row of the binary protocol into a row of COPY. Such a row is a zero byte, a bitmap of NULLs that starts at its
 * third bit, and the other values: numbers little-endian at their width, and everything else after its length.
 */
final class RowDecoder {
    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private enum Layout {
        INTEGER,
        FLOAT,
        DOUBLE,
        DATE,
        TIMESTAMP,
        TIME,
        BYTES
    }

    /**
     * @param width the bytes of an integer
     * @param size the declared length, which is that of a bit string
     */
    private record Field(Layout layout, int width, boolean signed, Codec codec, int size, ValueWriter writer) {}

    private final Field[] fields;

    /** @param sent what the server says that it sends, which decides the layout; a view's may differ from its type */
    RowDecoder(List<Column> columns, List<ValueWriter> writers, ColumnDecoder[] sent) {
        fields = new Field[columns.size()];
        for (int i = 0; i < fields.length; i++) {
            Column column = columns.get(i);
            int width = switch (sent[i].getType()) {
                case TINYINT -> 1;
                case SMALLINT, YEAR -> 2;
                case MEDIUMINT, INTEGER -> 4;
                default -> 8;
            };
            int size = Declaration.of(column.source()).size();
            fields[i] =
                    new Field(layout(column, sent[i]), width, sent[i].isSigned(), column.codec(), size, writers.get(i));
        }
    }

    void decode(byte[] row, RowBuffer out) {
        out.startRow(fields.length);
        int at = 1 + (fields.length + 9) / 8;
        for (int i = 0; i < fields.length; i++) {
            if ((row[1 + ((i + 2) >> 3)] & 1 << ((i + 2) & 7)) != 0) {
                out.putNull();
                continue;
            }
            Field field = fields[i];
            at = switch (field.layout) {
                case INTEGER -> integer(field, row, at, out);
                case FLOAT -> floating(field, Float.intBitsToFloat((int) INT.get(row, at)), at + 4, out);
                case DOUBLE -> floating(field, Double.longBitsToDouble((long) LONG.get(row, at)), at + 8, out);
                case DATE, TIMESTAMP -> calendar(field, row, at, out);
                case TIME -> time(row, at, out);
                case BYTES -> bytes(field, row, at, out);
            };
        }
    }

    private static Layout layout(Column column, ColumnDecoder sent) {
        Codec codec = column.codec();
        Layout layout = switch (sent.getType()) {
            case TINYINT, SMALLINT, YEAR, MEDIUMINT, INTEGER, BIGINT ->
                codec.isInteger() || codec == Codec.NUMERIC || codec == Codec.BITS ? Layout.INTEGER : null;
            case FLOAT -> codec == Codec.REAL || codec == Codec.DOUBLE ? Layout.FLOAT : null;
            case DOUBLE -> codec == Codec.REAL || codec == Codec.DOUBLE ? Layout.DOUBLE : null;
            case DECIMAL, OLDDECIMAL -> codec == Codec.NUMERIC ? Layout.BYTES : null;
            case DATE, NEWDATE -> codec == Codec.DATE ? Layout.DATE : null;
            case DATETIME, TIMESTAMP ->
                codec == Codec.TIMESTAMP || codec == Codec.TIMESTAMPTZ ? Layout.TIMESTAMP : null;
            case TIME -> codec == Codec.INTERVAL ? Layout.TIME : null;
            case NULL -> Layout.BYTES;
            case BIT -> null;
            case VARCHAR, VARSTRING, STRING, ENUM, SET, JSON, GEOMETRY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB ->
                codec == Codec.TEXT || codec == Codec.BYTEA || codec == Codec.JSONB || codec == Codec.UUID
                        ? Layout.BYTES
                        : null;
        };
        if (layout == null) {
            throw Failure.altered("the column " + column.source().name() + ", which was "
                    + column.source().declaration() + " and arrives as " + sent.getType() + ",");
        }
        return layout;
    }

    private static int integer(Field field, byte[] row, int at, RowBuffer out) {
        long value = switch (field.width) {
            case 1 -> row[at];
            case 2 -> (short) SHORT.get(row, at);
            case 4 -> (int) INT.get(row, at);
            default -> (long) LONG.get(row, at);
        };
        if (!field.signed) {
            value &= -1L >>> (Long.SIZE - Byte.SIZE * field.width);
        }
        boolean beyondLong = !field.signed && value < 0;
        if (field.codec == Codec.BIGINT && !beyondLong) {
            out.putLong(value);
        } else if (field.codec == Codec.INTEGER && !beyondLong && value == (int) value) {
            out.putInt((int) value);
        } else if (field.codec == Codec.SMALLINT && !beyondLong && value == (short) value) {
            out.putShort((short) value);
        } else if (field.codec == Codec.NUMERIC && (beyondLong || value >= 0)) {
            NumericCodec.writeUnsigned(out, value);
        } else if (field.codec == Codec.BITS) {
            BitsCodec.write(out, value, field.size);
        } else {
            throw Failure.source("the server sent " + (beyondLong ? Long.toUnsignedString(value) : value)
                    + " for a column whose declared type cannot hold it. CAST that column in its view.");
        }
        return at + field.width;
    }

    private static int floating(Field field, double value, int next, RowBuffer out) {
        if (field.codec == Codec.REAL) {
            out.putFloat((float) value);
        } else {
            out.putDouble(value);
        }
        return next;
    }

    /** A length, then year, month, day, hour, minute, second and microsecond, less the trailing zeros. */
    private static int calendar(Field field, byte[] row, int at, RowBuffer out) {
        int length = row[at];
        int year = length == 0 ? 0 : (short) SHORT.get(row, at + 1);
        int month = length == 0 ? 0 : row[at + 3];
        int day = length == 0 ? 0 : row[at + 4];
        if (field.layout == Layout.DATE) {
            TimeCodec.writeDate(out, year, month, day);
        } else {
            int fraction = length > 7 ? (int) INT.get(row, at + 8) : 0;
            long micros = length > 4 ? TimeCodec.micros(row[at + 5], row[at + 6], row[at + 7], fraction) : 0;
            TimeCodec.writeTimestamp(out, year, month, day, micros);
        }
        return at + 1 + length;
    }

    /** A length, then sign, days, hour, minute, second and microsecond, less the trailing zeros. */
    private static int time(byte[] row, int at, RowBuffer out) {
        int length = row[at];
        long micros = 0;
        if (length > 0) {
            long hours = 24L * (int) INT.get(row, at + 2) + row[at + 6];
            micros = TimeCodec.micros(hours, row[at + 7], row[at + 8], length > 8 ? (int) INT.get(row, at + 9) : 0);
        }
        TimeCodec.writeInterval(out, length > 0 && row[at + 1] != 0 ? -micros : micros);
        return at + 1 + length;
    }

    /** A first byte of 252, 253 or 254 says that the length follows in 2, 3 or 8 bytes. */
    private static int bytes(Field field, byte[] row, int at, RowBuffer out) {
        int length = row[at] & 0xFF;
        int start = at + 1;
        if (length >= 252) {
            int width = length == 252 ? 2 : length == 253 ? 3 : 8;
            length = (int) ((long) LONG.get(row, start) & -1L >>> (Long.SIZE - Byte.SIZE * width));
            start += width;
        }
        field.writer.write(out, row, start, length);
        return start + length;
    }
}
