package dev.rowhaul.source.postgres.wal;

import dev.rowhaul.source.postgres.wal.Definition.Attribute;
import dev.rowhaul.table.TableName;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A Relation message: the columns of a table's rows from here on in the log. */
record Layout(long oid, TableName name, List<Entry> columns) {
    record Entry(boolean identifying, String name, long type, int modifier) {}

    /** @param message just past its tag */
    static Layout read(ByteBuffer message, Charset charset) {
        long oid = oid(message);
        TableName name = new TableName(string(message, charset), string(message, charset));
        // The kind of replica identity, which each column's flag tells too.
        message.get();
        List<Entry> columns = new ArrayList<>();
        for (int left = message.getShort(); left > 0; left--) {
            columns.add(new Entry((message.get() & 1) != 0, string(message, charset), oid(message), message.getInt()));
        }
        return new Layout(oid, name, columns);
    }

    static long oid(ByteBuffer message) {
        return Integer.toUnsignedLong(message.getInt());
    }

    /** A column's place in a row; -1 if the log leaves it out. */
    int place(String column) {
        return IntStream.range(0, columns.size())
                .filter(place -> columns.get(place).name().equals(column))
                .findFirst()
                .orElse(-1);
    }

    /** Why these are not rows of the table that was loaded. The flags of a partitioned table say nothing of its rows. */
    Optional<String> disagreement(Definition definition) {
        if (oid != definition.oid()) {
            return Optional.of("another table has taken its name");
        }
        List<Attribute> expected = definition.columns().stream()
                .filter(column -> !column.isGenerated() || place(column.name()) >= 0)
                .toList();
        if (expected.size() != columns.size()) {
            return Optional.of("its columns changed");
        }
        for (int place = 0; place < columns.size(); place++) {
            Entry logged = columns.get(place);
            Attribute loaded = expected.get(place);
            if (!logged.name().equals(loaded.name())
                    || logged.type() != loaded.type()
                    || logged.modifier() != loaded.modifier()) {
                return Optional.of("its columns changed");
            } else if (!definition.partitioned() && loaded.identifying() && !logged.identifying()) {
                return Optional.of("its replica identity changed");
            }
        }
        return Optional.empty();
    }

    private static String string(ByteBuffer message, Charset charset) {
        int start = message.position();
        while (message.get() != 0) {
            // It ends with a zero.
        }
        return new String(message.array(), message.arrayOffset() + start, message.position() - start - 1, charset);
    }
}
