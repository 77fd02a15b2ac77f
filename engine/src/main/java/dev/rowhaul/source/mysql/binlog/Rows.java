package dev.rowhaul.source.mysql.binlog;

import dev.rowhaul.source.log.TableChanges.Operation;
import dev.rowhaul.table.TableName;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Splits row events into rows, for the table that they change and for the tables that its cascades reach. */
final class Rows {
    private static final int NO_FOREIGN_KEY_CHECKS = 0x2;
    /** From MySQL 9.6 on, the children's rows are logged too. */
    private static final int LOGS_CASCADES = 0x10;

    private static final int MOST_MAPS = 4096;
    private static final int HAS_PARTIAL_JSON = 1;

    /** A table id's event, and what has been made from it. */
    private static final class Mapped {
        final byte[] event;
        final TableName name;
        final int columnsAt;

        @Nullable
        TableMap map;

        @Nullable
        TableRows rows;

        Mapped(byte[] event, TableName name, int columnsAt) {
            this.event = event;
            this.name = name;
            this.columnsAt = columnsAt;
        }

        TableMap map() {
            if (map == null) {
                map = new TableMap(new Bytes(event, columnsAt, event.length));
            }
            return map;
        }
    }

    private final Tables followed;
    private final Values values;
    private final boolean mariaDb;
    private final Map<Long, Mapped> maps = new LinkedHashMap<>(16, 0.75f, true);
    private final BitSet partial = new BitSet();

    Rows(Tables followed, Values values, boolean mariaDb) {
        this.followed = followed;
        this.values = values;
        this.mariaDb = mariaDb;
    }

    void map(Bytes body) {
        long id = body.number(6);
        body.skip(2);
        Mapped known = maps.get(id);
        if (known == null || !Arrays.equals(known.event, 0, known.event.length, body.array, body.at, body.end)) {
            byte[] event = body.rest();
            Bytes names = new Bytes(event, 0, event.length);
            maps.put(id, new Mapped(event, followed.named(name(names), name(names)), names.at));
            if (maps.size() > MOST_MAPS) {
                maps.remove(maps.keySet().iterator().next());
            }
        }
    }

    void take(int type, Bytes body) {
        Operation operation = switch (type) {
            case 23, 30, 166, 169 -> Operation.INSERT;
            case 24, 31, 167, 170, LogEvent.PARTIAL_UPDATE_ROWS -> Operation.UPDATE;
            case 25, 32, 168, 171 -> Operation.DELETE;
            default -> throw new Malformed("the type is unknown");
        };
        Mapped mapped = maps.get(body.number(6));
        long flags = body.number(2);
        boolean compressed = type >= 166;
        if (compressed ? type >= 169 : type >= 30) {
            body.skip(body.number(2) - 2);
        }
        int count = body.count();
        BitSet first = bitmap(body, count);
        BitSet second = operation == Operation.UPDATE ? bitmap(body, count) : first;
        if (mapped == null) {
            // A statement can end with an event that has no table and no rows.
            if (body.hasMore()) {
                throw new Malformed("no table map comes before it");
            }
            return;
        }
        Tables.Table table = followed.table(mapped.name);
        boolean cascades =
                operation != Operation.INSERT && (flags & (NO_FOREIGN_KEY_CHECKS | (mariaDb ? 0 : LOGS_CASCADES))) == 0;
        List<Tables.Table> descendants = cascades ? followed.descendants(mapped.name) : List.of();
        if (table == null && descendants.isEmpty()) {
            return;
        } else if (count != mapped.map().types.length) {
            throw new Malformed("its columns are not those of its table map");
        }
        TableRows own = table == null ? null : rowsOf(mapped, table);
        CascadeRows children = descendants.isEmpty()
                ? null
                : new CascadeRows(followed, values, mapped.name, mapped.map(), descendants, operation);
        Bytes rows = compressed ? inflated(body) : body;
        Image before = new Image(mapped.map());
        Image after = operation == Operation.UPDATE ? new Image(mapped.map()) : before;
        if (first.isEmpty() && operation == Operation.INSERT && own != null) {
            // Such rows take no bytes, so nothing tells how many there are.
            followed.heal(mapped.name, "a minimal row image gives none of an inserted row's values");
            return;
        }
        while (rows.hasMore()) {
            int start = rows.at;
            before.read(rows, first);
            if (operation == Operation.UPDATE) {
                readPartial(type, rows, mapped.map());
                after.read(rows, second);
            }
            if (rows.at == start) {
                throw new Malformed("its rows have no columns");
            }
            if (children != null) {
                children.take(before, after);
                own = followed.isHealed(mapped.name) ? null : own;
            }
            String lacking = own == null ? null : own.take(operation, before, after, partial);
            if (lacking != null) {
                followed.heal(mapped.name, lacking);
                own = null;
            }
        }
    }

    private @Nullable TableRows rowsOf(Mapped mapped, Tables.Table table) {
        if (mapped.rows == null || !mapped.rows.serves(table)) {
            String objection = TableRows.objection(table, mapped.map());
            if (objection != null) {
                followed.heal(table.name(), objection);
                return null;
            }
            mapped.rows = new TableRows(table, mapped.map(), values);
        }
        followed.touch(table.name());
        return mapped.rows.into(table.changes());
    }

    /** Options, and then a bit for each JSON column of the table: whether its value is a list of edits. */
    private void readPartial(int type, Bytes rows, TableMap map) {
        partial.clear();
        if (type == LogEvent.PARTIAL_UPDATE_ROWS && (rows.packed() & HAS_PARTIAL_JSON) != 0) {
            int[] json =
                    IntStream.range(0, map.types.length).filter(map::isJson).toArray();
            bitmap(rows, json.length).stream().forEach(i -> partial.set(json[i]));
        }
    }

    private static BitSet bitmap(Bytes body, int count) {
        int start = body.skip((count + 7) / 8);
        BitSet bits = BitSet.valueOf(ByteBuffer.wrap(body.array, start, body.at - start));
        bits.clear(count, count + Byte.SIZE);
        return bits;
    }

    private static Bytes inflated(Bytes body) {
        byte[] rows = Bytes.inflate(body.array, body.at, body.end, false);
        return new Bytes(rows, 0, rows.length);
    }

    private static String name(Bytes names) {
        String name = names.text(names.packed());
        names.skip(1);
        return name;
    }
}
