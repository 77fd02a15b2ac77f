package dev.rowhaul.source.postgres.wal;

import dev.rowhaul.connect.Session;
import dev.rowhaul.source.postgres.CatalogueQuery;
import dev.rowhaul.source.postgres.Database;
import dev.rowhaul.source.postgres.wal.Definition.Attribute;
import dev.rowhaul.table.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What the catalogue says about logging a table.
 *
 * @param logged whether it, or each of its partitions, is a table that writes to the log
 * @param identified whether it, or each of its partitions, has a replica identity
 * @param primary whether it has a primary key that a new partition would take for its replica identity
 * @param deferred the column numbers of each deferrable unique index, as {@code 1 3}
 * @param virtual whether it has a virtual column under REPLICA IDENTITY FULL
 * @param ancestors the partitioned tables that it is part of
 * @param published whether the publication has it under its own name
 * @param narrowed whether the publication filters its rows or lists its columns
 */
record Standing(
        TableName name,
        Definition definition,
        boolean logged,
        boolean owned,
        boolean identified,
        boolean primary,
        List<String> deferred,
        boolean virtual,
        List<Long> ancestors,
        boolean published,
        boolean narrowed) {

    /** pg_publication_tables would wait for locks. Columns that older servers lack are read through JSON. */
    private static final String FAMILIES = """
            WITH RECURSIVE wanted AS (SELECT * FROM pg_class WHERE oid = ANY (?::bigint[]::oid[])
            ), member(root, oid, attached) AS (
                SELECT oid, oid, '' FROM wanted
                UNION ALL SELECT m.root, c.oid, m.attached || '.' || i.xmin FROM member m
                JOIN pg_inherits i ON i.inhparent = m.oid JOIN pg_class c ON c.oid = i.inhrelid AND c.relispartition
            ), leaf AS (
                SELECT m.root, m.attached, c.oid, c.relkind, c.relpersistence, c.relfilenode, c.relreplident,
                       CASE WHEN c.relreplident = 'f'
                            THEN ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = c.oid)
                            ELSE ARRAY(SELECT a.attname FROM pg_index i JOIN pg_attribute a ON a.attrelid = c.oid
                                           AND a.attnum = ANY (i.indkey[0:i.indnkeyatts - 1])
                                       WHERE i.indrelid = c.oid AND i.indisvalid AND i.indimmediate
                                         AND CASE c.relreplident WHEN 'd' THEN i.indisprimary
                                                                 WHEN 'i' THEN i.indisreplident END) END AS identity
                FROM member m JOIN pg_class c ON c.oid = m.oid WHERE c.relkind <> 'p')
            """;

    private static final String COLUMNS = FAMILIES + """
            , unlogged AS (
                SELECT DISTINCT l.root, a.attnum FROM leaf l JOIN pg_attribute a ON a.attrelid = l.root
                WHERE a.attname <> ALL (l.identity))
            SELECT w.oid, a.attnum, a.attname, a.atttypid, a.atttypmod,
                   format_type(a.atttypid, a.atttypmod) || coalesce(
                       (SELECT ' COLLATE ' || collnamespace::regnamespace || '.' || quote_ident(collname)
                        FROM pg_collation WHERE oid = a.attcollation AND collname <> 'default'), ''),
                   coalesce((SELECT p.prosrc FROM pg_type t JOIN pg_proc p ON p.oid = t.typsend
                             WHERE t.oid = a.atttypid), ''),
                   (w.oid, a.attnum) NOT IN (SELECT * FROM unlogged), coalesce(d.oid, 0),
                   ' ' || array_to_string(ARRAY(SELECT (regexp_matches(d.adbin::text, ':varattno ([0-9]+)', 'g'))[1]),
                                          ' ') || ' ',
                   coalesce(CASE WHEN ? THEN pg_get_expr(d.adbin, d.adrelid) END, '')
            FROM wanted w JOIN pg_attribute a ON a.attrelid = w.oid AND a.attnum > 0 AND NOT a.attisdropped
            LEFT JOIN pg_attrdef d ON d.adrelid = w.oid AND d.adnum = a.attnum AND a.attgenerated <> ''
            ORDER BY a.attnum""";

    /**
     * Only a table that a publication names cannot be made unlogged for a while. For any other, each new file counts.
     */
    private static final String TABLES = FAMILIES + """
            , lineage(root, oid) AS (
                SELECT oid, oid FROM wanted
                UNION ALL SELECT l.root, i.inhparent FROM lineage l
                JOIN pg_class c ON c.oid = l.oid AND c.relispartition JOIN pg_inherits i ON i.inhrelid = l.oid
            ), publication AS (
                SELECT oid, xmin, puballtables, coalesce((to_jsonb(p) ->> 'pubviaroot')::bool, false) AS via_root
                FROM pg_publication p WHERE pubname = ?
            ), covered AS (
                SELECT l.root, bool_or(l.oid = l.root) AS itself, bool_or(l.oid <> l.root) AS ancestor,
                       bool_or(r.oid IS NOT NULL) AS named,
                       bool_or(coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') IS NOT NULL) AS narrowed,
                       string_agg(concat(r.oid, '/', s.oid), ' ' ORDER BY l.oid) AS entries
                FROM lineage l JOIN pg_class c ON c.oid = l.oid CROSS JOIN publication p
                LEFT JOIN pg_publication_rel r ON r.prpubid = p.oid AND r.prrelid = l.oid
                LEFT JOIN %s s ON s.pnpubid = p.oid AND s.pnnspid = c.relnamespace
                WHERE p.puballtables OR r.oid IS NOT NULL OR s.oid IS NOT NULL GROUP BY l.root
            ), leaves AS (
                SELECT root, bool_and(relkind = 'r' AND relpersistence = 'p') AS logged,
                       bool_and(identity <> '{}') AS identified, bool_or(relreplident = 'f') AS whole,
                       string_agg(oid || ':' || relfilenode || attached, ' ' ORDER BY oid)
                           FILTER (WHERE oid <> root) AS partitions
                FROM leaf GROUP BY root)
            SELECT n.nspname, w.relname, w.oid, w.relkind = 'p', w.relfilenode,
                   (SELECT md5(string_agg(xmin::text, ' ' ORDER BY attnum)) FROM pg_attribute WHERE attrelid = w.oid),
                   coalesce(l.partitions, ''),
                   concat_ws(' ', p.oid, p.xmin, c.entries, CASE WHEN NOT c.named THEN w.relfilenode END),
                   txid_current_snapshot(), coalesce(l.logged, true), pg_has_role(w.relowner, 'USAGE'),
                   coalesce(l.identified, true),
                   EXISTS (SELECT FROM pg_index WHERE indrelid = w.oid AND indisprimary AND indimmediate),
                   ARRAY(SELECT array_to_string(indkey[0:indnkeyatts - 1], ' ') FROM pg_index
                         WHERE indrelid = w.oid AND indisunique AND NOT indimmediate),
                   l.whole AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = w.oid AND attgenerated = 'v'),
                   ARRAY(SELECT oid::text FROM lineage WHERE root = w.oid AND oid <> root),
                   CASE WHEN p.via_root THEN c.itself AND NOT c.ancestor ELSE c.root IS NOT NULL AND w.relkind <> 'p' END,
                   c.narrowed
            FROM wanted w JOIN pg_namespace n ON n.oid = w.relnamespace LEFT JOIN leaves l ON l.root = w.oid
            LEFT JOIN covered c ON c.root = w.oid LEFT JOIN publication p ON true""";

    private static final String NO_SCHEMAS = "(SELECT 0::oid AS oid, 0::oid AS pnpubid, 0::oid AS pnnspid)";

    /** @param locked whether the session holds the tables' locks, without which nothing here waits for one */
    static List<Standing> read(
            Session session, Database database, String publication, Collection<Long> oids, boolean locked) {
        Long[] wanted = oids.toArray(Long[]::new);
        Map<Long, List<Attribute>> columns =
                session.query(COLUMNS, row -> Map.entry(row.getLong(1), attribute(row)), wanted, locked).stream()
                        .collect(Collectors.groupingBy(
                                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
        return session.query(
                TABLES.formatted(database.major() < 15 ? NO_SCHEMAS : "pg_publication_namespace"),
                row -> of(row, columns.getOrDefault(row.getLong(3), List.of())),
                wanted,
                publication);
    }

    long oid() {
        return definition.oid();
    }

    private static Standing of(ResultSet row, List<Attribute> columns) throws SQLException {
        return new Standing(
                CatalogueQuery.name(row, 1),
                new Definition(
                        row.getLong(3),
                        row.getBoolean(4),
                        row.getString(5),
                        row.getString(6),
                        row.getString(7),
                        row.getString(8),
                        row.getString(9),
                        new Lsn(0),
                        columns),
                row.getBoolean(10),
                row.getBoolean(11),
                row.getBoolean(12),
                row.getBoolean(13),
                CatalogueQuery.texts(row, 14),
                row.getBoolean(15),
                CatalogueQuery.texts(row, 16).stream().map(Long::valueOf).toList(),
                row.getBoolean(17),
                row.getBoolean(18));
    }

    private static Attribute attribute(ResultSet row) throws SQLException {
        return new Attribute(
                row.getInt(2),
                row.getString(3),
                row.getLong(4),
                row.getInt(5),
                row.getString(6),
                row.getString(7),
                row.getBoolean(8),
                row.getLong(9),
                row.getString(10),
                row.getString(11));
    }
}
