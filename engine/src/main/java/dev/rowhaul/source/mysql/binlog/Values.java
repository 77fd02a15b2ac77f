package dev.rowhaul.source.mysql.binlog;

import dev.rowhaul.source.mysql.Declaration;
import dev.rowhaul.source.mysql.ValueWriter;
import dev.rowhaul.source.mysql.binlog.Definition.Stored;
import dev.rowhaul.table.BitsCodec;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.NumericCodec;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.TextCodec;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.IntPredicate;

/** Makes the writers of logged values. Those that the log stores as a query sends them go to the load's own writers. */
final class Values {
    private static final int FIRST_YEAR = 1900;
    private static final int BARE_DEFLATE = 8;

    private final Binlog log;

    Values(Binlog log) {
        this.log = log;
    }

    /** @param type the column's type in the table map */
    ValueWriter writer(Column column, Stored stored, int type) {
        Declaration declared = stored.declared();
        return switch (declared.family()) {
            case INTEGER -> integer(column.codec(), declared);
            case DECIMAL -> new Decimals(declared.size(), Math.max(0, declared.scale()));
            case FLOAT -> (out, bytes, at, length) -> out.putInt((int) Bytes.little(bytes, at, length));
            case DOUBLE -> (out, bytes, at, length) -> out.putLong(Bytes.little(bytes, at, length));
            case BIT -> (out, bytes, at, length) -> BitsCodec.write(out, Bytes.big(bytes, at, length), declared.size());
            case DATE -> Times::date;
            case DATETIME -> type == TableMap.OLD_DATETIME ? Times::oldDateTime : Times::dateTime;
            case TIMESTAMP -> type == TableMap.OLD_TIMESTAMP ? Times::oldTimestamp : Times::timestamp;
            case TIME -> type == TableMap.OLD_TIME ? Times::oldTime : Times::time;
            case LABELS ->
                new LabelWriter(stored, column.codec() == Codec.TEXT ? TextCodec::write : RowBuffer::putBytes);
            case JSON ->
                new BinaryJson(log.withSession(session -> session.holds("SELECT LENGTH(CAST(1e0 AS JSON)) > 1")));
            case UUID -> fixed(16, RowBuffer::putBytes);
            case INET -> fixed(declared.typeName().equals("inet4") ? 4 : 16, Addresses::write);
            case VECTOR -> ofLength(length -> length % Float.BYTES == 0, loaded(column));
            case GEOMETRY -> padded(0, loaded(column));
            case STRING, UNKNOWN -> {
                ValueWriter writer =
                        declared.typeName().equals("binary") ? padded(declared.size(), loaded(column)) : loaded(column);
                yield type == TableMap.COMPRESSED_BLOB || type == TableMap.COMPRESSED_VARCHAR
                        ? inflating(writer)
                        : writer;
            }
        };
    }

    private ValueWriter loaded(Column column) {
        return log.withSession(session -> ValueWriter.of(column, log.characterSets(), session));
    }

    private static ValueWriter integer(Codec codec, Declaration declared) {
        if (declared.typeName().equals("year")) {
            return (out, bytes, at, length) ->
                    out.putShort((short) (bytes[at] == 0 ? 0 : FIRST_YEAR + (bytes[at] & 0xFF)));
        }
        boolean unsigned = declared.unsigned();
        return switch (codec) {
            case SMALLINT -> (out, bytes, at, length) -> out.putShort((short) number(bytes, at, length, unsigned));
            case INTEGER -> (out, bytes, at, length) -> out.putInt((int) number(bytes, at, length, unsigned));
            case BIGINT -> (out, bytes, at, length) -> out.putLong(number(bytes, at, length, unsigned));
            default -> (out, bytes, at, length) -> NumericCodec.writeUnsigned(out, Bytes.little(bytes, at, length));
        };
    }

    private static long number(byte[] bytes, int at, int length, boolean unsigned) {
        long value = Bytes.little(bytes, at, length);
        return unsigned ? value : Bytes.signed(value, length);
    }

    private static ValueWriter fixed(int size, ValueWriter writer) {
        return ofLength(length -> length <= size, padded(size, writer));
    }

    private static ValueWriter ofLength(IntPredicate fits, ValueWriter writer) {
        return (out, bytes, at, length) -> {
            Malformed.unless(fits.test(length), "a value has a length that its type cannot have");
            writer.write(out, bytes, at, length);
        };
    }

    /** Gives the writer a copy, with the zeros that the log trims from a value of fixed size. It may overwrite that. */
    private static ValueWriter padded(int size, ValueWriter writer) {
        byte[] scratch = new byte[Math.max(size, 256)];
        return (out, bytes, at, length) -> {
            int whole = Math.max(size, length);
            byte[] copy = whole > scratch.length ? new byte[whole] : scratch;
            System.arraycopy(bytes, at, copy, 0, length);
            Arrays.fill(copy, length, whole, (byte) 0);
            writer.write(out, copy, 0, whole);
        };
    }

    /** A value of MariaDB's COMPRESSED columns starts with a zero if it was not worth compressing. */
    private static ValueWriter inflating(ValueWriter writer) {
        return (out, bytes, at, length) -> {
            if (length == 0 || bytes[at] == 0) {
                writer.write(out, bytes, at + Math.min(1, length), Math.max(0, length - 1));
            } else {
                byte[] value = Bytes.inflate(bytes, at, at + length, (bytes[at] & BARE_DEFLATE) != 0);
                writer.write(out, value, 0, value.length);
            }
        };
    }
}
