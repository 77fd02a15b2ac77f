package dev.rowhaul.source.postgres;

import dev.rowhaul.connect.Session;
import dev.rowhaul.source.Source.Listed;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds and describes tables, without waiting for a lock on any of them. */
final class Catalogue {
    private static final String LIST = """
            SELECT n.nspname, c.relname, c.relkind IN ('v', 'm', 'f') OR c.relispartition
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')
              AND NOT starts_with(n.nspname::text, 'pg_') AND n.nspname NOT IN ('information_schema', '_rowhaul')
              AND NOT EXISTS (SELECT FROM pg_depend
                              WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
            ORDER BY 1, 2""";

    /**
     * Rows are estimated as the planner does it: the file's present size times the last known density, or else over a
     * guessed row width. Asking for the size takes a lock, so the recorded size serves where that would wait.
     */
    private static final String TABLES = """
            , member(root, oid, relkind) AS (
                SELECT oid, oid, relkind FROM wanted
                UNION ALL SELECT m.root, c.oid, c.relkind FROM member m
                JOIN pg_inherits i ON i.inhparent = m.oid JOIN pg_class c ON c.oid = i.inhrelid WHERE m.relkind = 'p'
            ), sized AS (
                SELECT m.root, c.oid, c.relkind, c.reltuples, c.relpages * page AS recorded,
                       CASE WHEN free THEN pg_relation_size(c.oid::regclass) ELSE c.relpages * page END AS heap,
                       CASE WHEN free THEN pg_relation_size(nullif(c.reltoastrelid, 0)::regclass) END AS toast
                FROM member m JOIN pg_class c ON c.oid = m.oid,
                LATERAL (SELECT current_setting('block_size')::bigint AS page,
                                c.oid NOT IN (SELECT relation FROM pg_locks
                                              WHERE mode = 'AccessExclusiveLock' AND relation IS NOT NULL) AS free) x
            )
            SELECT w.nspname, w.relname, w.relkind IN ('v', 'm', 'f'), obj_description(w.oid, 'pg_class'),
                   sum(CASE WHEN s.reltuples > 0 AND s.recorded > 0 THEN s.reltuples::float8 * s.heap / s.recorded
                            ELSE greatest(pg_stat_get_live_tuples(s.oid), s.heap / (
                                SELECT 28 + sum(CASE WHEN attlen > 0 THEN attlen ELSE 32 END) FROM pg_attribute
                                WHERE attrelid = s.oid AND attnum > 0 AND NOT attisdropped)) END)::bigint,
                   sum(s.heap + coalesce(s.toast, 0))::bigint, bool_and(s.relkind <> 'f')
            FROM wanted w JOIN sized s ON s.root = w.oid
            GROUP BY w.nspname, w.relname, w.oid, w.relkind""";

    private static final String COLUMN_NAMES = """
            ARRAY(SELECT a.attname::text FROM pg_catalog.unnest(%s) WITH ORDINALITY AS k(attnum, place)
                  JOIN pg_attribute a ON a.attrelid = %s AND a.attnum = k.attnum ORDER BY k.place)""";

    private static final String INDEXES =
            """
            SELECT w.nspname, w.relname, c.relname, %s, i.indisprimary, i.indisunique, am.amname = 'btree',
                   am.amname = 'btree' AND coalesce(
                       (SELECT max(abs(correlation)) > 0.9 FROM pg_stats
                        WHERE schemaname = w.nspname AND tablename = w.relname AND attname = lead.attname),
                       i.indisunique AND lead.atttypid IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype))
            FROM wanted w JOIN pg_index i ON i.indrelid = w.oid
            JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am am ON am.oid = c.relam
            JOIN pg_attribute lead ON lead.attrelid = w.oid AND lead.attnum = i.indkey[0]
            WHERE i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL
            ORDER BY c.relname""".formatted(COLUMN_NAMES.formatted("i.indkey[0:i.indnkeyatts - 1]", "w.oid"));

    /** A key that refers to a partitioned table has a copy on the same table for each partition. */
    private static final String FOREIGN_KEYS =
            """
            SELECT w.nspname, w.relname, f.conname, %s, n.nspname, p.relname, %s
            FROM wanted w JOIN pg_constraint f ON f.conrelid = w.oid AND f.contype = 'f'
            JOIN pg_class p ON p.oid = f.confrelid JOIN pg_namespace n ON n.oid = p.relnamespace
            WHERE NOT EXISTS (SELECT FROM pg_constraint WHERE oid = f.conparentid AND conrelid = w.oid)
            ORDER BY f.conname""".formatted(COLUMN_NAMES.formatted("f.conkey", "w.oid"), COLUMN_NAMES.formatted("f.confkey", "p.oid"));

    private record Table(boolean view, @Nullable String comment, long rows, long bytes, boolean pointInTime) {}

    private Catalogue() {}

    static List<Listed> list(Session session) {
        return session.query(LIST, row -> new Listed(CatalogueQuery.name(row, 1), row.getBoolean(3)));
    }

    static List<SourceTable> describe(Session session, Columns reader, List<TableName> names) {
        Map<TableName, List<SourceColumn>> columns = reader.of(session, names);
        Map<TableName, List<SourceTable.Index>> indexes = CatalogueQuery.byTable(
                session,
                names,
                INDEXES,
                row -> new SourceTable.Index(
                        row.getString(3),
                        CatalogueQuery.texts(row, 4),
                        row.getBoolean(5),
                        row.getBoolean(6),
                        row.getBoolean(7),
                        row.getBoolean(8)));
        Map<TableName, List<SourceTable.ForeignKey>> foreignKeys = CatalogueQuery.byTable(
                session,
                names,
                FOREIGN_KEYS,
                row -> new SourceTable.ForeignKey(
                        row.getString(3),
                        CatalogueQuery.texts(row, 4),
                        CatalogueQuery.name(row, 5),
                        CatalogueQuery.texts(row, 7)));
        Map<TableName, List<Table>> tables = CatalogueQuery.byTable(
                session,
                names,
                TABLES,
                row -> new Table(
                        row.getBoolean(3), row.getString(4), row.getLong(5), row.getLong(6), row.getBoolean(7)));
        return names.stream()
                .flatMap(name -> tables.getOrDefault(name, List.of()).stream()
                        .map(table -> new SourceTable(
                                name,
                                table.view(),
                                columns.getOrDefault(name, List.of()),
                                indexes.getOrDefault(name, List.of()),
                                foreignKeys.getOrDefault(name, List.of()),
                                table.comment(),
                                table.rows(),
                                table.bytes(),
                                table.pointInTime())))
                .toList();
    }
}
