package dev.rowhaul.source.postgres;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.postgres.CatalogueType.Use;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads tables' columns, to plan them and again inside each snapshot, and remembers how each table is reached. */
public final class Columns {
    /** A foreign table's NOT NULL is not enforced, and since version 18 any NOT NULL can be left unvalidated. */
    private static final String COLUMNS = """
            SELECT w.nspname, w.relname, a.attname, a.atttypid, format_type(a.atttypid, a.atttypmod),
                   (SELECT collname FROM pg_collation WHERE oid = a.attcollation AND collname <> 'default'),
                   NOT a.attnotnull OR w.relkind = 'f' OR EXISTS (
                       SELECT FROM pg_constraint
                       WHERE conrelid = w.oid AND contype = 'n' AND NOT convalidated AND conkey[1] = a.attnum),
                   (SELECT description FROM pg_description
                    WHERE objoid = w.oid AND classoid = 'pg_class'::regclass AND objsubid = a.attnum),
                   w.relkind IN ('r', 'f'), w.relkind IN ('r', 'p') AND has_table_privilege(w.oid, 'SELECT')
            FROM wanted w JOIN pg_attribute a ON a.attrelid = w.oid AND a.attnum > 0 AND NOT a.attisdropped
            ORDER BY a.attnum""";

    private record Stored(
            Use use,
            @Nullable String collation,
            boolean nullable,
            @Nullable String comment,
            Access access) {}

    /**
     * @param inheritable whether other tables, which are copied on their own, may inherit from it
     * @param lockable whether LOCK TABLE takes it, as it does no materialized view and no table granted by column
     */
    private record Access(boolean inheritable, boolean lockable) {
        static final Access UNKNOWN = new Access(false, false);
    }

    private final Database database;
    private final Map<TableName, Access> accesses = new ConcurrentHashMap<>();
    /** These never change, so that checking a table of built-in types takes one query. */
    private volatile Map<Long, CatalogueType> builtInTypes = Map.of();

    Columns(Database database) {
        this.database = database;
    }

    Map<TableName, List<SourceColumn>> of(Session session, List<TableName> tables) {
        Map<TableName, List<Stored>> found = CatalogueQuery.byTable(
                session,
                tables,
                COLUMNS,
                row -> new Stored(
                        new Use(row.getString(3), row.getLong(4), row.getString(5)),
                        row.getString(6),
                        row.getBoolean(7),
                        row.getString(8),
                        new Access(row.getBoolean(9), row.getBoolean(10))));
        Types types = types(
                session,
                found.values().stream().flatMap(List::stream).map(Stored::use).toList());
        Map<TableName, List<SourceColumn>> columns = new HashMap<>();
        found.forEach((table, stored) -> {
            accesses.put(table, stored.get(0).access());
            columns.put(
                    table, stored.stream().map(one -> column(types, one, null)).toList());
        });
        return columns;
    }

    SourceColumn computed(Session session, TableName table, String name, String expression) {
        String query = "SELECT type, format_type(type, -1) FROM (SELECT pg_catalog.pg_typeof((SELECT (" + expression
                + "\n) FROM " + Sql.name(table) + " LIMIT 0))::oid AS type) found";
        Use use;
        try {
            use = Refusals.explained(() -> session.first(query, row -> new Use(name, row.getLong(1), row.getString(2)))
                    .orElseThrow());
        } catch (Failure e) {
            throw Refusals.ofSetting("the expression for " + name, e);
        }
        return column(types(session, List.of(use)), new Stored(use, null, true, null, Access.UNKNOWN), expression);
    }

    /** The table without those that inherit from it. ONLY would empty a partitioned table. */
    String from(TableName table) {
        return (accesses.getOrDefault(table, Access.UNKNOWN).inheritable() ? "ONLY " : "") + Sql.name(table);
    }

    boolean isLockable(TableName table) {
        return accesses.getOrDefault(table, Access.UNKNOWN).lockable();
    }

    private Types types(Session session, List<Use> uses) {
        Map<Long, CatalogueType> types = new HashMap<>(builtInTypes);
        List<Long> unknown = uses.stream()
                .map(Use::oid)
                .distinct()
                .filter(oid -> !types.containsKey(oid))
                .toList();
        if (!unknown.isEmpty()) {
            CatalogueType.read(session, unknown).forEach(type -> types.put(type.oid(), type));
            if (!types.keySet().containsAll(unknown)) {
                throw Refusals.changed("a column's type");
            }
            builtInTypes = types.values().stream()
                    .filter(CatalogueType::builtIn)
                    .collect(Collectors.toMap(CatalogueType::oid, type -> type));
        }
        return new Types(types, database);
    }

    private static SourceColumn column(Types types, Stored stored, @Nullable String expression) {
        Use use = stored.use();
        return new SourceColumn(
                use.name(),
                types.name(use),
                use.spelled(),
                stored.collation(),
                types.columnType(use),
                stored.nullable(),
                types.isComparable(use),
                stored.comment(),
                expression);
    }
}
