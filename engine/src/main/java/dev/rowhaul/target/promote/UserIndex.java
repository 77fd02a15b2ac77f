package dev.rowhaul.target.promote;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import java.util.Collection;
import java.util.List;

/** An index that a user built: its name, and its definition with a gap for a new name and table. */
public record UserIndex(String name, String before, String after) {
    /**
     * @param own the names of rowhaul's, which are left out
     * @param withConstraints whether those behind primary keys and unique constraints count
     */
    public static List<UserIndex> of(Session session, Relation table, Collection<String> own, boolean withConstraints) {
        return session.query(
                """
                SELECT i.relname, start, substr(pg_get_indexdef(indexrelid), length(start || format('%I ON %s%I.%I',
                  i.relname, CASE i.relkind WHEN 'I' THEN 'ONLY ' END, ?::text, ?::text)) + 1)
                FROM pg_index JOIN pg_class i ON i.oid = indexrelid,
                  LATERAL (SELECT CASE WHEN indisunique THEN 'CREATE UNIQUE INDEX ' ELSE 'CREATE INDEX ' END) s (start)
                WHERE indrelid = ?::oid AND indisvalid AND i.relname <> ALL (?::text[]) AND (?::boolean OR NOT EXISTS (
                  SELECT FROM pg_constraint WHERE (conrelid, conindid) = (indrelid, indexrelid) AND contype <> 'f'))
                ORDER BY 1
                """,
                row -> new UserIndex(row.getString(1), row.getString(2), row.getString(3)),
                table.name().schema(),
                table.name().name(),
                table.oid(),
                own.toArray(String[]::new),
                withConstraints);
    }
}
