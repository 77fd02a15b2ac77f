package dev.rowhaul.source.postgres;

import dev.rowhaul.connect.Session;
import dev.rowhaul.table.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A row of {@code pg_type}.
 *
 * @param qualifier its schema and a dot, as {@code format_type} would spell them
 * @param ordered whether it has a default B-tree ordering whose operators are on the search path
 * @param parts a domain's base type, an array's element, a range's subtype or a composite's attributes
 */
record CatalogueType(
        long oid,
        TableName name,
        String qualifier,
        Kind kind,
        boolean builtIn,
        boolean ordered,
        List<String> labels,
        List<Use> parts) {

    enum Kind {
        BASE,
        ARRAY,
        DOMAIN,
        ENUM,
        COMPOSITE,
        RANGE,
        MULTIRANGE,
        /** Defined by an extension or in C, so that the target either has it or cannot get it. */
        EXTENSION,
        /** A table's row type, or a pseudo-type. */
        OTHER
    }

    /** A type as a column, an attribute or another type uses it, spelled with its length or precision. */
    record Use(String name, long oid, String spelled) {}

    private static final String PARTS = """
            SELECT 0 AS number, ''::name AS name, t.typbasetype AS oid, t.typtypmod AS modifier WHERE t.typtype = 'd'
            UNION ALL SELECT 0, '', t.typelem, -1 WHERE t.typinput = 'array_in'::regproc
            UNION ALL SELECT 0, '', rngsubtype, -1 FROM pg_range WHERE rngtypid = t.oid
            UNION ALL SELECT attnum, attname, atttypid, atttypmod FROM pg_attribute
                      WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped""";

    /** OIDs below 10000 are assigned by hand and are the same on every server. */
    private static final String WITH_PARTS = """
            WITH RECURSIVE used(oid) AS (
                SELECT pg_catalog.unnest(?::bigint[])::oid
                UNION SELECT part.oid FROM used JOIN pg_type t ON t.oid = used.oid, LATERAL (%1$s) part)
            SELECT t.oid, n.nspname, t.typname, quote_ident(n.nspname) || '.',
                   CASE WHEN t.typtype = 'd' THEN 'DOMAIN'
                        WHEN t.typinput = 'array_in'::regproc THEN 'ARRAY'
                        WHEN t.typtype = 'b' THEN CASE WHEN t.oid < 10000 THEN 'BASE' ELSE 'EXTENSION' END
                        WHEN EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_type'::regclass AND objid = t.oid
                                                             AND deptype = 'e') THEN 'EXTENSION'
                        WHEN t.typtype = 'e' THEN 'ENUM'
                        WHEN t.typtype = 'r' THEN 'RANGE'
                        WHEN t.typtype = 'm' THEN 'MULTIRANGE'
                        WHEN (SELECT relkind FROM pg_class WHERE oid = t.typrelid) = 'c' THEN 'COMPOSITE'
                        ELSE 'OTHER' END,
                   t.oid < 10000,
                   pg_type_is_visible(t.oid) AND EXISTS (
                       SELECT FROM pg_opclass o JOIN pg_am am ON am.oid = o.opcmethod
                       WHERE am.amname = 'btree' AND o.opcdefault
                         AND o.opcintype = CASE t.oid WHEN 'cidr'::regtype THEN 'inet'::regtype ELSE t.oid END),
                   ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder),
                   parts.*
            FROM used JOIN pg_type t ON t.oid = used.oid JOIN pg_namespace n ON n.oid = t.typnamespace,
            LATERAL (SELECT pg_catalog.array_agg(name::text ORDER BY number),
                            pg_catalog.array_agg(oid::text ORDER BY number),
                            pg_catalog.array_agg(format_type(oid, modifier) ORDER BY number)
                     FROM (%1$s) part) parts""".formatted(PARTS);

    /** These types and all that they are made of. */
    static List<CatalogueType> read(Session session, Collection<Long> oids) {
        return session.query(WITH_PARTS, CatalogueType::of, (Object) oids.toArray(Long[]::new));
    }

    Use part() {
        return parts.get(0);
    }

    private static CatalogueType of(ResultSet row) throws SQLException {
        List<String> names = CatalogueQuery.texts(row, 9);
        List<String> oids = CatalogueQuery.texts(row, 10);
        List<String> spellings = CatalogueQuery.texts(row, 11);
        return new CatalogueType(
                row.getLong(1),
                CatalogueQuery.name(row, 2),
                row.getString(4),
                Kind.valueOf(row.getString(5)),
                row.getBoolean(6),
                row.getBoolean(7),
                CatalogueQuery.texts(row, 8),
                IntStream.range(0, names.size())
                        .mapToObj(i -> new Use(names.get(i), Long.parseLong(oids.get(i)), spellings.get(i)))
                        .toList());
    }
}
