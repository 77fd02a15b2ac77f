package dev.rowhaul.target.promote;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.target.state.Made;
import java.util.Optional;

/** What users have built on a table, and whether it can move to a table that replaces it. */
public final class Dependents {
    /**
     * Lists what speaks against a swap. It allows kinds rather than forbidding them, so anything unforeseen leads to a
     * merge, which keeps everything. A "movable" dependent could be carried over, but is better served by a merge:
     * triggers should see the changes, and constraints and materialized views would be rebuilt under the lock.
     */
    private static final String OBSTACLES = """
            WITH t AS (SELECT c.*, ?::text[] AS own_indexes FROM pg_class c WHERE oid = ?::oid)
            SELECT what, movable FROM t, LATERAL (
              SELECT pg_describe_object(d.classid, d.objid, 0) AS what,
                coalesce(CASE d.classid::regclass::text
                  WHEN 'pg_constraint' THEN true
                  WHEN 'pg_statistic_ext' THEN true
                  WHEN 'pg_attrdef' THEN true
                  WHEN 'pg_trigger' THEN d.deptype = 'a'
                  WHEN 'pg_rewrite' THEN rule.ev_class = t.oid OR (v.relkind = 'm' AND pg_has_role(v.relowner, 'USAGE'))
                END, false) AS movable
              FROM pg_depend d
                LEFT JOIN pg_rewrite rule ON (rule.tableoid, rule.oid) = (d.classid, d.objid)
                LEFT JOIN pg_class v ON v.oid = rule.ev_class
                LEFT JOIN pg_class part ON (part.tableoid, part.oid) = (d.classid, d.objid)
                LEFT JOIN pg_constraint k ON (k.tableoid, k.oid) = (d.classid, d.objid)
                LEFT JOIN pg_policy p ON (p.tableoid, p.oid) = (d.classid, d.objid)
              WHERE (d.refclassid, d.refobjid) = ('pg_class'::regclass, t.oid) AND (
                (d.classid, d.objid) = ('pg_type'::regclass, t.reltype)
                OR part.relkind IN ('i', 't')
                OR p.polrelid = t.oid
                OR k.conrelid = t.oid AND (k.contype = 'n' OR k.conname = ANY (t.own_indexes))
                OR v.relkind = 'v' AND rule.ev_type = '1' AND v.relpersistence = 'p' AND pg_has_role(v.relowner, 'USAGE')
              ) IS NOT TRUE
              UNION ALL
              SELECT pg_describe_object(classid, objid, objsubid), false FROM pg_depend
              WHERE refclassid = 'pg_type'::regclass AND deptype = 'n'
                AND refobjid IN (t.reltype, (SELECT typarray FROM pg_type WHERE oid = t.reltype))
              UNION ALL
              SELECT 'the NOT NULL constraint on ' || attname, true FROM pg_attribute
              WHERE attrelid = t.oid AND attnum > 0 AND attnotnull AND NOT attisdropped AND NOT EXISTS (
                SELECT FROM pg_index WHERE indrelid = t.oid AND indisprimary AND attnum = ANY (indkey))
              UNION ALL
              SELECT 'the generated column ' || attname, false FROM pg_attribute
              WHERE attrelid = t.oid AND attgenerated <> ''
              UNION ALL
              SELECT 'the collation of ' || attname, false FROM pg_attribute JOIN pg_type y ON y.oid = atttypid
              WHERE attrelid = t.oid AND attcollation <> typcollation
              UNION ALL
              SELECT 'a setting of the index ' || i.relname, false FROM pg_index JOIN pg_class i ON i.oid = indexrelid
              WHERE indrelid = t.oid AND (i.reltablespace <> 0
                OR i.reloptions IS NOT NULL AND i.relname = ANY (t.own_indexes)
                OR EXISTS (SELECT FROM pg_attribute WHERE attrelid = i.oid AND attstattarget >= 0))
              UNION ALL
              SELECT 'a grant by ' || grantor::regrole, false
              FROM (SELECT t.relacl UNION ALL SELECT attacl FROM pg_attribute WHERE attrelid = t.oid) lists (acl), aclexplode(acl)
              WHERE grantor <> t.relowner
              UNION ALL
              SELECT 'publication ' || pubname, false FROM pg_publication_tables
              WHERE schemaname = (SELECT nspname FROM pg_namespace WHERE oid = t.relnamespace) AND tablename = t.relname
              UNION ALL
              SELECT 'a subscription', false FROM pg_subscription_rel WHERE srrelid = t.oid
              UNION ALL
              SELECT 'its parent table', false FROM pg_inherits WHERE inhrelid = t.oid
              UNION ALL
              SELECT 'its security label', false FROM pg_seclabel WHERE (classoid, objoid) = ('pg_class'::regclass, t.oid)
              UNION ALL
              SELECT 'its owner or storage', false
              WHERE NOT pg_has_role(t.relowner, 'USAGE') OR t.relkind <> 'r' OR t.relpersistence <> 'p'
                OR t.reltablespace <> 0 OR t.relam <> (SELECT oid FROM pg_am WHERE amname = 'heap')) found
            ORDER BY movable
            """;

    private Dependents() {}

    /** @param needed whether a type changes, so that even the movable dependents are better off with a new table */
    static Optional<String> obstacleToSwap(Session session, Relation relation, Made made, boolean needed) {
        return session
                .query(
                        OBSTACLES,
                        row -> needed && row.getBoolean(2) ? Optional.<String>empty() : Optional.of(row.getString(1)),
                        ownIndexes(made),
                        relation.oid())
                .stream()
                .flatMap(Optional::stream)
                .map(Dependents::readable)
                .findFirst();
    }

    /** Something of the user's that uses the column. */
    public static Optional<String> ofColumn(Session session, Relation relation, String column, Made made) {
        return session.first("""
                SELECT pg_describe_object(d.classid, d.objid, d.objsubid)
                FROM pg_depend d JOIN pg_attribute a ON (a.attrelid, a.attnum) = (d.refobjid, d.refobjsubid)
                  LEFT JOIN pg_class i ON (i.tableoid, i.oid) = (d.classid, d.objid)
                  LEFT JOIN pg_constraint k ON (k.tableoid, k.oid) = (d.classid, d.objid)
                WHERE d.refclassid = 'pg_class'::regclass AND a.attrelid = ?::oid AND a.attname = ?::name
                  AND (k.contype = 'n' OR coalesce(i.relname, k.conname) = ANY (?::text[])) IS NOT TRUE
                """, row -> readable(row.getString(1)), relation.oid(), column, ownIndexes(made));
    }

    private static String[] ownIndexes(Made made) {
        return made.get(Made.Part.INDEX).values().toArray(String[]::new);
    }

    /** To the catalogue, a view is a rule on a relation. */
    private static String readable(String description) {
        return description.replace("rule _RETURN on ", "");
    }
}
