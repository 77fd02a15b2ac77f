package dev.rowhaul.source.mysql.binlog;

import dev.rowhaul.source.mysql.Declaration;
import dev.rowhaul.source.mysql.binlog.Definition.Stored;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** How the log says that a table's rows are laid out: each column's type, and how long its values are. */
final class TableMap {
    static final int OLD_TIMESTAMP = 7;
    static final int OLD_TIME = 11;
    static final int OLD_DATETIME = 12;
    static final int COMPRESSED_BLOB = 140;
    static final int COMPRESSED_VARCHAR = 141;

    private static final int TINY = 1;
    private static final int SHORT = 2;
    private static final int LONG = 3;
    private static final int FLOAT = 4;
    private static final int DOUBLE = 5;
    private static final int LONGLONG = 8;
    private static final int INT24 = 9;
    private static final int DATE = 10;
    private static final int YEAR = 13;
    private static final int VARCHAR = 15;
    private static final int BIT = 16;
    private static final int TIMESTAMP = 17;
    private static final int DATETIME = 18;
    private static final int TIME = 19;
    private static final int VECTOR = 242;
    private static final int JSON = 245;
    private static final int DECIMAL = 246;
    private static final int ENUM = 247;
    private static final int SET = 248;
    private static final int BLOB = 252;
    private static final int STRING = 254;
    private static final int GEOMETRY = 255;

    final int[] types;
    /** A value's bytes or, negated, the bytes of the length in front of it. */
    final int[] widths;

    /** Digits or bits as they are declared, where the log gives them. */
    private final int[] sizes;

    private final int[] scales;

    /** @param body from the count of columns on */
    TableMap(Bytes body) {
        int count = body.count();
        int first = body.skip(count);
        types = new int[count];
        widths = new int[count];
        sizes = new int[count];
        scales = new int[count];
        body.packed();
        for (int i = 0; i < count; i++) {
            types[i] = body.array[first + i] & 0xFF;
            widths[i] = width(i, body);
        }
    }

    boolean isJson(int column) {
        return types[column] == JSON;
    }

    boolean agreesWith(List<Stored> columns) {
        return columns.size() == types.length
                && IntStream.range(0, types.length)
                        .allMatch(i -> agrees(i, columns.get(i).declared()));
    }

    private boolean agrees(int i, Declaration declared) {
        int type = types[i];
        int size = Math.max(0, declared.size());
        return switch (declared.family()) {
            case INTEGER ->
                type
                        == switch (declared.typeName()) {
                            case "tinyint" -> TINY;
                            case "smallint" -> SHORT;
                            case "mediumint" -> INT24;
                            case "int" -> LONG;
                            case "year" -> YEAR;
                            default -> LONGLONG;
                        };
            case DECIMAL -> type == DECIMAL && sizes[i] == size && scales[i] == Math.max(0, declared.scale());
            case FLOAT -> type == FLOAT;
            case DOUBLE -> type == DOUBLE;
            case BIT -> type == BIT && sizes[i] == size;
            case DATE -> type == DATE;
            case DATETIME -> (type == DATETIME || type == OLD_DATETIME) && sizes[i] == size;
            case TIMESTAMP -> (type == TIMESTAMP || type == OLD_TIMESTAMP) && sizes[i] == size;
            case TIME -> (type == TIME || type == OLD_TIME) && sizes[i] == size;
            case STRING ->
                switch (declared.typeName()) {
                    case "char", "binary" -> type == STRING;
                    case "varchar", "varbinary" -> type == VARCHAR || type == COMPRESSED_VARCHAR;
                    default -> type == BLOB || type == COMPRESSED_BLOB;
                };
            case LABELS -> type == (declared.typeName().equals("set") ? SET : ENUM);
            case JSON -> type == JSON;
            case GEOMETRY -> type == GEOMETRY;
            case UUID, INET -> type == STRING;
            case VECTOR -> type == VECTOR || type == VARCHAR;
            case UNKNOWN -> true;
        };
    }

    private int width(int i, Bytes metadata) {
        return switch (types[i]) {
            case TINY, YEAR -> 1;
            case SHORT -> 2;
            case INT24, DATE, OLD_TIME -> 3;
            case LONG, OLD_TIMESTAMP -> 4;
            case LONGLONG, OLD_DATETIME -> 8;
            case FLOAT -> within(4, 4, metadata.next());
            case DOUBLE -> within(8, 8, metadata.next());
            case TIME, TIMESTAMP, DATETIME -> {
                sizes[i] = within(0, 6, metadata.next());
                yield (types[i] == TIME ? 3 : types[i] == TIMESTAMP ? 4 : 5) + (sizes[i] + 1) / 2;
            }
            case BIT -> {
                sizes[i] = metadata.next() + 8 * metadata.next();
                yield (sizes[i] + 7) / 8;
            }
            case DECIMAL -> {
                sizes[i] = metadata.next();
                scales[i] = within(0, sizes[i], metadata.next());
                yield Decimals.width(sizes[i], scales[i]);
            }
            case BLOB, COMPRESSED_BLOB, JSON, GEOMETRY, VECTOR -> -within(1, 4, metadata.next());
            case VARCHAR, COMPRESSED_VARCHAR -> metadata.number(2) > 255 ? -2 : -1;
            case STRING -> {
                // The real type, two of whose bits hold the top of the length, inverted.
                int real = metadata.next();
                int length = metadata.next();
                types[i] = real | 0x30;
                yield switch (types[i]) {
                    case STRING -> (real & 0x30) == 0x30 ? -1 : -2;
                    case ENUM -> within(1, 2, length);
                    case SET -> within(1, 8, length);
                    default -> throw unknown(real);
                };
            }
            default -> throw unknown(types[i]);
        };
    }

    private static int within(int least, int most, int size) {
        Malformed.unless(size >= least && size <= most, "a column has a size that its type cannot have");
        return size;
    }

    private static Malformed unknown(int type) {
        return new Malformed("a column has the unknown type " + type);
    }
}
