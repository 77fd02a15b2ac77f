package dev.rowhaul.model.plan;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.table.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The views and materialized views that read a relation directly. */
public final class Readers {
    private Readers() {}

    public static List<TableName> of(Session session, TableName relation) {
        return find(session, relation, null);
    }

    public static List<TableName> ofColumns(Session session, TableName relation, List<String> columns) {
        return find(session, relation, columns.toArray(String[]::new));
    }

    private static List<TableName> find(Session session, TableName relation, String @Nullable [] columns) {
        return session.query(
                """
                SELECT DISTINCT nspname, relname FROM pg_depend
                  JOIN pg_rewrite r ON (r.tableoid, r.oid) = (classid, objid)
                  JOIN pg_class v ON v.oid = ev_class JOIN pg_namespace n ON n.oid = relnamespace
                  LEFT JOIN pg_attribute ON (attrelid, attnum) = (refobjid, refobjsubid), (SELECT ?::text[]) given (columns)
                WHERE (refclassid, refobjid) = ('pg_class'::regclass, to_regclass(?)) AND ev_class <> refobjid AND ev_type = '1'
                  AND (columns IS NULL OR attname = ANY (columns))
                ORDER BY 1, 2
                """, row -> new TableName(row.getString(1), row.getString(2)), columns, Sql.name(relation));
    }
}
