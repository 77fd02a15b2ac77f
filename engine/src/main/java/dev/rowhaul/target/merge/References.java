package dev.rowhaul.target.merge;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.stage.Delivery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The users' foreign keys that point at a table. No delete of rowhaul's may break one or cascade through it. */
public final class References {
    /** @param pairs each a child column and the parent column that it refers to */
    private record ForeignKey(String name, String child, boolean toItself, List<String[]> pairs) {
        String fromRow(String alias) {
            return Sql.all(pairs, pair -> alias + "." + Sql.name(pair[0]) + " = t." + Sql.name(pair[1]));
        }
    }

    private final Session session;
    private final TargetTable target;
    private final List<ForeignKey> keys;

    public References(Session session, TargetTable target) {
        this.session = session;
        this.target = target;
        this.keys = session.query(
                """
                SELECT conname, conrelid::regclass::text, conrelid = confrelid, ARRAY(
                  SELECT ARRAY[c.attname::text, p.attname::text] FROM unnest(conkey, confkey) pair (child, parent)
                    JOIN pg_attribute c ON (c.attrelid, c.attnum) = (conrelid, child)
                    JOIN pg_attribute p ON (p.attrelid, p.attnum) = (confrelid, parent))
                FROM pg_constraint k WHERE contype = 'f' AND oid IN (
                  SELECT objid FROM pg_depend WHERE classid = k.tableoid AND refclassid = 'pg_class'::regclass
                    AND refobjid IN (SELECT to_regclass(?) UNION SELECT relid FROM pg_partition_tree(to_regclass(?))))
                  AND conparentid = 0 AND to_regclass(?) IN (confrelid, pg_partition_root(confrelid))
                """,
                row -> new ForeignKey(
                        row.getString(1), row.getString(2), row.getBoolean(3), Relation.rows(row.getArray(4))),
                target.sql(),
                target.sql(),
                target.sql());
    }

    /** The child and parent of every foreign key between two tables. */
    public static List<List<TableName>> all(Session session) {
        return session.query(
                """
                SELECT DISTINCT cn.nspname, c.relname, pn.nspname, p.relname
                FROM pg_constraint JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace cn ON cn.oid = c.relnamespace
                  JOIN pg_class p ON p.oid = confrelid JOIN pg_namespace pn ON pn.oid = p.relnamespace
                WHERE contype = 'f' AND conrelid <> confrelid
                """,
                row -> List.of(
                        new TableName(row.getString(1), row.getString(2)),
                        new TableName(row.getString(3), row.getString(4))));
    }

    /** Orders deliveries so that each comes after those whose tables it refers to, as far as cycles allow. */
    public static List<Delivery> parentsFirst(Session session, List<Delivery> deliveries) {
        List<List<TableName>> keys = deliveries.size() < 2 ? List.of() : all(session);
        List<Delivery> waiting = new ArrayList<>(deliveries);
        List<Delivery> ordered = new ArrayList<>();
        while (!waiting.isEmpty()) {
            List<TableName> unordered = waiting.stream().map(Delivery::name).toList();
            Delivery next = waiting.stream()
                    .filter(one -> keys.stream()
                            .noneMatch(key -> key.get(0).equals(one.name()) && unordered.contains(key.get(1))))
                    .findFirst()
                    .orElse(waiting.get(0));
            waiting.remove(next);
            ordered.add(next);
        }
        return ordered;
    }

    boolean exist() {
        return !keys.isEmpty();
    }

    /** Keeps anybody from giving a doomed row a child between the check and the delete. */
    public void lock(String gone) {
        if (exist()) {
            session.execute(
                    "SELECT count(*) FROM (SELECT FROM " + target.sql() + " t WHERE " + gone + " FOR UPDATE OF t) l");
        }
    }

    /** Narrows a condition on {@code t} to the rows without children. */
    String andUnreferenced() {
        return keys.stream()
                .map(key -> " AND NOT EXISTS (SELECT FROM " + key.child() + " c WHERE " + key.fromRow("c") + ")")
                .collect(Collectors.joining());
    }

    /** Blocks the merge if a row that is {@code gone} still has a child, other than one that goes with it. */
    void refuseBreaking(String gone) {
        firstBroken(gone).ifPresent(what -> {
            throw breaking(what, null);
        });
    }

    /** Such a row and its child, in words. */
    public Optional<String> firstBroken(String gone) {
        for (ForeignKey key : keys) {
            String staying = key.toItself()
                    ? " AND (c.tableoid, c.ctid) NOT IN (SELECT t.tableoid, t.ctid FROM " + target.sql() + " t WHERE "
                            + gone + ")"
                    : "";
            for (String row : session.strings("SELECT " + Match.describe(target.identity(), "t") + " FROM "
                    + target.sql()
                    + " t WHERE " + gone + " AND EXISTS (SELECT FROM " + key.child() + " c WHERE " + key.fromRow("c")
                    + staying + ") LIMIT 1")) {
                return Optional.of("the row " + row + " is gone from the source, but " + key.child()
                        + " still refers to it through the foreign key " + key.name());
            }
        }
        return Optional.empty();
    }

    public static Failure breaking(String what, @Nullable Failure cause) {
        return Failure.of(
                Failure.Kind.BLOCKED,
                what
                        + ". Delete the rows that refer to it, drop that key, or set `layout: tracked` to keep deleted rows.",
                cause);
    }
}
