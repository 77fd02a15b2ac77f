package dev.rowhaul.source.postgres.wal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowhaul.source.log.Drift;
import dev.rowhaul.table.TableName;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table as one snapshot saw it. The log has no DDL, so this is what its messages and later catalogues are held against.
 *
 * @param file changes when the table is rewritten or truncated
 * @param alterations changes when a column is altered, as it is by any rewrite that changes values
 * @param partitions each one's OID, a colon, and what changes when it is truncated or attached anew; empty for none
 * @param membership changes when the publication may have left the table out for a while
 * @param snapshot as {@link Visibility} reads it
 * @param until the snapshot holds no transaction after this
 */
record Definition(
        long oid,
        boolean partitioned,
        String file,
        String alterations,
        String partitions,
        String membership,
        String snapshot,
        Lsn until,
        List<Attribute> columns) {

    /**
     * @param spelled its type and collation, as they follow a cast operator
     * @param sender the C function that gives its binary form
     * @param identifying whether the log has its old value for each update that changes it, and for each delete
     * @param generator the OID of a generated column's expression, else 0
     * @param inputs the numbers of the columns that the expression reads, each with a space on either side
     * @param expression empty unless the table was locked
     */
    record Attribute(
            int number,
            String name,
            long type,
            int modifier,
            String spelled,
            String sender,
            boolean identifying,
            long generator,
            String inputs,
            String expression) {

        boolean isGenerated() {
            return generator != 0;
        }

        boolean reads(Attribute other) {
            return inputs.contains(" " + other.number + " ");
        }

        private List<Object> shape() {
            return List.of(number, name, type, modifier, generator);
        }
    }

    static Definition parse(String text) {
        List<List<String>> lines = text.lines()
                .map(line -> Arrays.stream(line.split(",", -1))
                        .map(field -> URLDecoder.decode(field, UTF_8))
                        .toList())
                .toList();
        List<String> table = lines.get(0);
        return new Definition(
                Long.parseLong(table.get(0)),
                Boolean.parseBoolean(table.get(1)),
                table.get(2),
                table.get(3),
                table.get(4),
                table.get(5),
                table.get(6),
                Lsn.parse(table.get(7)),
                lines.stream()
                        .skip(1)
                        .map(column -> new Attribute(
                                Integer.parseInt(column.get(0)),
                                column.get(1),
                                Long.parseLong(column.get(2)),
                                Integer.parseInt(column.get(3)),
                                column.get(4),
                                column.get(5),
                                Boolean.parseBoolean(column.get(6)),
                                Long.parseLong(column.get(7)),
                                column.get(8),
                                column.get(9)))
                        .toList());
    }

    String text() {
        List<String> lines = new ArrayList<>();
        lines.add(line(oid, partitioned, file, alterations, partitions, membership, snapshot, until.text()));
        for (Attribute column : columns) {
            lines.add(line(
                    column.number(),
                    column.name(),
                    column.type(),
                    column.modifier(),
                    column.spelled(),
                    column.sender(),
                    column.identifying(),
                    column.generator(),
                    column.inputs(),
                    column.expression()));
        }
        return String.join("\n", lines);
    }

    Definition until(Lsn position) {
        return new Definition(oid, partitioned, file, alterations, partitions, membership, snapshot, position, columns);
    }

    Optional<Attribute> column(String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    boolean hasPartition(long partition) {
        return (" " + partitions).contains(" " + partition + ":");
    }

    /** What has become of the table that this describes, now that it is called {@code name} and is as {@code now} says. */
    Optional<Drift> drift(TableName table, TableName name, Definition now) {
        Map<String, String> renamed = new LinkedHashMap<>();
        for (Attribute old : columns) {
            now.columns.stream()
                    .filter(column -> column.number() == old.number())
                    .filter(column -> column(column.name()).isEmpty())
                    .forEach(column -> renamed.put(old.name(), column.name()));
        }
        return (name.equals(table) ? change(now) : Optional.of("it was renamed to " + name))
                .map(why -> new Drift(table, name, renamed, why));
    }

    private Optional<String> change(Definition now) {
        if (!shapes().equals(now.shapes())) {
            return Optional.of("its columns changed");
        } else if (!identity().equals(now.identity())) {
            return Optional.of("its replica identity changed");
        } else if (!partitions.equals(now.partitions)) {
            return Optional.of("a partition was added, removed, truncated or rewritten");
        } else if (!file.equals(now.file) && !alterations.equals(now.alterations)) {
            return Optional.of("it was rewritten");
        }
        return membership.equals(now.membership) ? Optional.empty() : Optional.of("its publication changed");
    }

    private List<List<Object>> shapes() {
        return columns.stream().map(Attribute::shape).toList();
    }

    private List<Boolean> identity() {
        return columns.stream().map(Attribute::identifying).toList();
    }

    private static String line(Object... fields) {
        return Stream.of(fields)
                .map(field -> URLEncoder.encode(field.toString(), UTF_8))
                .collect(Collectors.joining(","));
    }
}
