package dev.rowhaul.target.promote;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.table.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Everything that hangs on a table or view, as the statements that put it on a new relation of the same name.
 *
 * @param statements owner, grants, options, defaults, constraints, indexes, triggers, rules, policies and comments
 */
public record Attachments(TableName relation, List<String> statements) {
    private static final String GRANTEE = "CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END";

    private static final String GRANT = "concat('GRANT ', privilege_type, %s, ' ON ', %s, ' TO ', " + GRANTEE
            + ", CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END)";

    private static final String FIRING =
            "CASE %s WHEN 'D' THEN 'DISABLE' WHEN 'R' THEN 'ENABLE REPLICA' WHEN 'A' THEN 'ENABLE ALWAYS' END";

    private static final String CAPTURE = """
            WITH r AS (
              SELECT c.*, given.*, 'ALTER TABLE ' || name || ' ' AS alter_it
              FROM pg_class c, (SELECT ?::text, ?::boolean, ?::text[]) given (name, copying, built_indexes) WHERE oid = ?::oid),
            a AS (
              SELECT pg_attribute.*, alter_it || 'ALTER ' || quote_ident(attname) || ' ' AS alter_column
              FROM pg_attribute JOIN r ON attrelid = r.oid
              WHERE attnum > 0 AND NOT attisdropped AND attname <> ALL (?::text[]))
            SELECT statement FROM r, LATERAL (
              SELECT 1, @GRANT_TABLE FROM aclexplode(coalesce(relacl, acldefault('r', relowner)))
              UNION ALL SELECT 1, @GRANT_COLUMN FROM a, aclexplode(attacl)
              UNION ALL SELECT 2, alter_it || 'SET (' || string_agg(prefix || quote_ident(option_name) || ' = '
                  || quote_literal(option_value), ', ') || ')'
                FROM (SELECT '', reloptions UNION ALL SELECT 'toast.', toast.reloptions FROM pg_class toast
                      WHERE toast.oid = r.reltoastrelid) o (prefix, options), pg_options_to_table(options)
              UNION ALL SELECT 2, alter_column || 'SET STATISTICS ' || attstattarget FROM a WHERE attstattarget >= 0
              UNION ALL SELECT 2, alter_column || 'SET (' || option || ')' FROM a, unnest(attoptions) option
                WHERE option ^@ 'n_distinct' -- Any other option is the server's own bookkeeping.
              UNION ALL SELECT 2, alter_column || 'SET COMPRESSION '
                  || CASE attcompression WHEN 'l' THEN 'lz4' WHEN 'p' THEN 'pglz' END FROM a WHERE relkind <> 'v'
              UNION ALL SELECT 2, alter_column || 'SET STORAGE ' || CASE attstorage WHEN 'p' THEN 'PLAIN'
                  WHEN 'e' THEN 'EXTERNAL' WHEN 'm' THEN 'MAIN' ELSE 'EXTENDED' END
                FROM a JOIN pg_type ON pg_type.oid = atttypid WHERE attstorage <> typstorage AND relkind <> 'v'
              UNION ALL SELECT 2, alter_column || 'SET DEFAULT ' || pg_get_expr(adbin, adrelid)
                FROM a JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
              UNION ALL SELECT 2, alter_column || 'SET NOT NULL' FROM a WHERE attnotnull AND NOT EXISTS (
                SELECT FROM pg_index WHERE indrelid = r.oid AND indisprimary AND attnum = ANY (indkey))
              UNION ALL SELECT 3, alter_it || 'ADD CONSTRAINT ' || quote_ident(conname) || ' ' || pg_get_constraintdef(oid)
                FROM pg_constraint WHERE conrelid = r.oid AND contype IN ('c', 'u', 'x', 'p') AND conname <> ALL (built_indexes)
                  AND (contype = 'c' OR NOT copying)
              UNION ALL SELECT 3, pg_get_indexdef(indexrelid) FROM pg_index JOIN pg_class i ON i.oid = indexrelid
                WHERE indrelid = r.oid AND NOT copying AND indisvalid AND i.relname <> ALL (built_indexes) AND NOT EXISTS (
                  SELECT FROM pg_constraint WHERE (conrelid, conindid) = (r.oid, indexrelid) AND contype <> 'f')
              UNION ALL SELECT 3, pg_get_statisticsobjdef(oid) FROM pg_statistic_ext WHERE stxrelid = r.oid AND NOT copying
              UNION ALL SELECT 4, format('ALTER STATISTICS %s.%I ', stxnamespace::regnamespace, stxname) || clause
                FROM pg_statistic_ext, LATERAL (VALUES ('SET STATISTICS ' || stxstattarget), ('OWNER TO ' || stxowner::regrole)) v (clause)
                WHERE stxrelid = r.oid AND NOT copying
              UNION ALL SELECT 3, pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid = r.oid AND NOT tgisinternal AND NOT copying
              UNION ALL SELECT 4, alter_it || @TRIGGER_FIRING || ' TRIGGER ' || quote_ident(tgname)
                FROM pg_trigger WHERE tgrelid = r.oid AND NOT tgisinternal AND NOT copying
              UNION ALL SELECT 3, pg_get_ruledef(oid) FROM pg_rewrite WHERE ev_class = r.oid AND NOT copying AND ev_type <> '1'
              UNION ALL SELECT 4, alter_it || @RULE_FIRING || ' RULE ' || quote_ident(rulename)
                FROM pg_rewrite WHERE ev_class = r.oid AND NOT copying
              UNION ALL SELECT 3, concat('CREATE POLICY ', quote_ident(polname), ' ON ', name,
                  CASE WHEN NOT polpermissive THEN ' AS RESTRICTIVE' END,
                  ' FOR ', CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE'
                    WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
                  ' TO ', (SELECT string_agg(@GRANTEE, ', ') FROM unnest(polroles) grantee),
                  ' USING (' || pg_get_expr(polqual, polrelid) || ')',
                  ' WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')')
                FROM pg_policy WHERE polrelid = r.oid
              UNION ALL SELECT 4, alter_it || 'ENABLE ROW LEVEL SECURITY' WHERE relrowsecurity
              UNION ALL SELECT 4, alter_it || 'FORCE ROW LEVEL SECURITY' WHERE relforcerowsecurity
              UNION ALL SELECT 4, alter_it || 'REPLICA IDENTITY '
                  || CASE relreplident WHEN 'f' THEN 'FULL' WHEN 'n' THEN 'NOTHING' END WHERE relkind = 'r'
              UNION ALL SELECT 4, alter_it || clause || quote_ident(i.relname)
                FROM pg_index JOIN pg_class i ON i.oid = indexrelid, LATERAL (VALUES
                  ('REPLICA IDENTITY USING INDEX ', indisreplident), ('CLUSTER ON ', indisclustered)) v (clause, applies)
                WHERE indrelid = r.oid AND applies AND NOT copying
              UNION ALL SELECT 5, 'COMMENT ON ' || CASE WHEN o.type LIKE '% column' THEN 'COLUMN'
                  WHEN o.type = 'table constraint' THEN 'CONSTRAINT' WHEN o.type = 'statistics object' THEN 'STATISTICS'
                  ELSE o.type END || ' ' || o.identity || ' IS ' || quote_literal(description)
                FROM (SELECT @PG_CLASS, r.oid, 0
                      UNION SELECT @PG_CLASS, r.oid, attnum FROM a
                      UNION SELECT @PG_CLASS, indexrelid, 0 FROM pg_index WHERE indrelid = r.oid AND indisvalid
                      UNION SELECT classid, objid, 0 FROM pg_depend
                        WHERE (refclassid, refobjid) = (@PG_CLASS, r.oid) AND deptype = 'a' AND classid <> @PG_CLASS
                          AND NOT EXISTS (SELECT FROM pg_constraint k WHERE (k.tableoid, k.oid) = (classid, objid) AND contype = 'f')
                     ) part (classoid, objoid, objsubid)
                  JOIN pg_description USING (classoid, objoid, objsubid), pg_identify_object(classoid, objoid, objsubid) o
                WHERE NOT copying
              UNION ALL SELECT 5, 'COMMENT ON TABLE ' || name || ' IS ' || quote_literal(obj_description(r.oid, 'pg_class'))
                WHERE copying
              UNION ALL SELECT 5, 'COMMENT ON COLUMN ' || name || '.' || quote_ident(attname) || ' IS '
                  || quote_literal(col_description(r.oid, attnum)) FROM a WHERE copying
            ) found (step, statement)
            WHERE statement IS NOT NULL ORDER BY step
            """.replace("@PG_CLASS", "'pg_class'::regclass::oid")
            .replace("@GRANT_TABLE", GRANT.formatted("''", "name"))
            .replace("@GRANT_COLUMN", GRANT.formatted("' (' || quote_ident(attname) || ')'", "name"))
            .replace("@GRANTEE", GRANTEE)
            .replace("@TRIGGER_FIRING", FIRING.formatted("tgenabled"))
            .replace("@RULE_FIRING", FIRING.formatted("ev_enabled"));

    /**
     * @param builtIndexes indexes that the new relation already has
     * @param droppedColumns columns that it will not have
     */
    static Attachments capture(
            Session session, long oid, TableName name, Collection<String> builtIndexes, List<String> droppedColumns) {
        List<String> statements = session.strings(
                CAPTURE,
                Sql.name(name),
                false,
                builtIndexes.toArray(String[]::new),
                oid,
                droppedColumns.toArray(String[]::new));
        statements.addAll(0, session.strings("""
                SELECT format('ALTER TABLE %1$s OWNER TO %2$s; REVOKE ALL ON %1$s FROM %2$s', oid::regclass, relowner::regrole)
                FROM pg_class WHERE oid = ?::oid
                """, oid));
        return new Attachments(name, statements);
    }

    /** For a copy beside the table: all but what has a name of its own in the schema, or acts on writes. */
    public static List<String> forCopy(Session session, long oid, TableName copy, List<String> lackingColumns) {
        return session.strings(
                CAPTURE, Sql.name(copy), true, new String[0], oid, lackingColumns.toArray(String[]::new));
    }

    /** Whether two tables have the same grants and row security. */
    public static boolean admitTheSame(Session session, TableName one, TableName other) {
        return access(session, one, one).equals(access(session, other, one));
    }

    private static Set<String> access(Session session, TableName table, TableName as) {
        return Relation.find(session, table).stream()
                .flatMap(relation -> forCopy(session, relation.oid(), as, List.of()).stream())
                .filter(statement -> statement.matches("(?s)(GRANT|CREATE POLICY) .*|.* ROW LEVEL SECURITY"))
                .collect(Collectors.toSet());
    }

    /** Gives the relation that now has the name exactly these attachments. */
    public void restore(Session session) {
        // Default privileges may have granted what the old relation did not.
        List<String> all = session.strings(
                "SELECT DISTINCT 'REVOKE ALL ON ' || oid::regclass || ' FROM ' || " + GRANTEE
                        + " FROM pg_class, aclexplode(relacl) WHERE oid = to_regclass(?) AND grantee <> relowner",
                Sql.name(relation));
        all.addAll(statements);
        session.execute(String.join(";\n", all));
    }

    /** Grants what ALTER DEFAULT PRIVILEGES would have, had the table been created in its schema rather than moved there. */
    public static void grantSchemaDefaults(Session session, TableName table) {
        session.strings(
                        "SELECT " + GRANT.formatted("''", "?::text") + " FROM pg_default_acl, aclexplode(defaclacl)"
                                + " WHERE defaclobjtype = 'r' AND pg_get_userbyid(defaclrole) = current_user"
                                + " AND defaclnamespace = to_regnamespace(?)",
                        Sql.name(table),
                        Sql.name(table.schema()))
                .forEach(session::execute);
    }
}
