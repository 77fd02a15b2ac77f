package dev.rowhaul.target.shape;

import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.RichType;
import dev.rowhaul.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Finds types in the target, and creates a source's enum, composite and range types beside its tables. */
public final class Types {
    private final boolean mayWrite;
    private final Map<List<Object>, Optional<String>> resolved = new HashMap<>();

    /** @param mayWrite if not, a type that would be created is only named */
    public Types(boolean mayWrite) {
        this.mayWrite = mayWrite;
    }

    /** The type as {@code format_type} spells it; empty if the target neither has it nor can be given it. */
    synchronized Optional<String> resolve(Session session, RichType type, String schema, String source) {
        List<Object> key = List.of(type, schema);
        Optional<String> known = resolved.get(key);
        if (known == null) {
            known = find(session, type, schema, source);
            resolved.put(key, known);
        }
        return known;
    }

    boolean mayWrite() {
        return mayWrite;
    }

    synchronized void forget() {
        resolved.keySet().removeIf(key -> !(key.get(0) instanceof RichType.Named));
    }

    private Optional<String> find(Session session, RichType type, String schema, String source) {
        if (type instanceof RichType.ArrayOf array) {
            return resolve(session, array.element(), schema, source).map(element -> element + "[]");
        }
        if (type instanceof RichType.Enumeration enumeration) {
            Own own = new Own(session, schema, source, enumeration.name());
            return own.ensure(
                    "ENUM (" + Sql.list(enumeration.labels(), Sql::literal) + ")",
                    enumeration.labels(),
                    () -> own.addLabels(enumeration.labels()));
        }
        if (type instanceof RichType.RangeOf range) {
            return resolve(session, range.subtype(), schema, source)
                    .flatMap(subtype -> new Own(session, schema, source, range.name())
                            .ensure("RANGE (subtype = " + subtype + ")", List.of(subtype), () -> false));
        }
        if (type instanceof RichType.Composite composite) {
            List<String> members = new ArrayList<>();
            for (RichType.Attribute attribute : composite.attributes()) {
                members.add(Sql.name(attribute.name()) + " "
                        + resolve(session, attribute.type(), schema, source).orElse("text"));
            }
            return new Own(session, schema, source, composite.name())
                    .ensure("(" + String.join(", ", members) + ")", members, () -> false);
        }
        return canonical(session, ((RichType.Named) type).sql());
    }

    /** Before PostgreSQL 17, only a column can tell how a type with its modifiers is spelled. */
    private static Optional<String> canonical(Session session, String type) {
        session.execute("BEGIN");
        try {
            // This parses a type name and nothing else, so the text cannot add to the statement below.
            if (!session.holds("SELECT to_regtype(?) IS NOT NULL", type)) {
                return Optional.empty();
            }
            session.execute("CREATE TEMP TABLE rowhaul_probe (value " + type + "\n)");
            return session.first(
                    "SELECT format_type(atttypid, atttypmod) FROM pg_attribute"
                            + " WHERE attrelid = 'pg_temp.rowhaul_probe'::regclass AND attnum = 1",
                    row -> row.getString(1));
        } catch (Failure e) {
            if (Errors.sqlState(e).matches("42(?!501)...|22...|3F000")) {
                return Optional.empty();
            }
            throw e;
        } finally {
            if (!session.isDiscarded()) {
                session.execute("ROLLBACK");
            }
        }
    }

    /** A source's own type, under its name in the target schema. */
    private final class Own {
        private final Session session;
        private final TableName name;
        private final String sql;
        private final String origin;

        Own(Session session, String schema, String source, TableName sourceName) {
            this.session = session;
            this.name = new TableName(schema, sourceName.name());
            this.sql = Sql.name(name);
            this.origin = source + "/" + sourceName;
        }

        /** A type of that name that differs and is not ours stays as it is, and the column then holds text. */
        Optional<String> ensure(String definition, List<String> members, BooleanSupplier extend) {
            boolean usable = !mayWrite
                    || session.transaction(() -> {
                        Schemas.lockDefinitions(session);
                        if (session.holds("SELECT to_regtype(?) IS NOT NULL", sql)) {
                            if (members().equals(members)) {
                                return true;
                            }
                            if (!isOurs()) {
                                return false;
                            }
                            if (extend.getAsBoolean()) {
                                return true;
                            }
                            // Its columns keep it until their tables are reloaded.
                            session.execute(
                                    "ALTER TYPE " + sql + " RENAME TO " + Sql.name(Names.withHash(name.name(), oid())));
                            renameMultirange();
                        }
                        session.execute("CREATE TYPE " + sql + " AS " + definition);
                        session.execute("INSERT INTO _rowhaul.types VALUES (to_regtype(?), ?)", sql, origin);
                        return true;
                    });
            return usable
                    ? session.first(
                            "SELECT coalesce(format_type(to_regtype(?), NULL), ?)", r -> r.getString(1), sql, sql)
                    : Optional.empty();
        }

        /** Adds new labels in their places, if that is all that changed. */
        boolean addLabels(List<String> labels) {
            List<String> have = members();
            if (have.isEmpty()
                    || !labels.stream().filter(have::contains).toList().equals(have)) {
                return false;
            }
            for (int i = 0; i < labels.size(); i++) {
                if (!have.contains(labels.get(i))) {
                    session.execute("ALTER TYPE " + sql + " ADD VALUE " + Sql.literal(labels.get(i))
                            + (i == 0
                                    ? " BEFORE " + Sql.literal(have.get(0))
                                    : " AFTER " + Sql.literal(labels.get(i - 1))));
                }
            }
            return true;
        }

        /** A range type's multirange keeps its name when the range is renamed, and the new range needs that name. */
        private void renameMultirange() {
            session.strings("""
                            SELECT format('ALTER TYPE %s RENAME TO %I', rngmultitypid::regtype, 'multirange_' || rngmultitypid)
                            FROM pg_range JOIN _rowhaul.types ON type = rngtypid WHERE origin = ?
                              AND rngmultitypid::regtype::text !~ 'multirange_[0-9]+$'
                            """, origin).forEach(session::execute);
        }

        private String oid() {
            return String.valueOf(session.number("SELECT to_regtype(?)::oid", sql));
        }

        private boolean isOurs() {
            return session.holds(
                    "SELECT EXISTS (SELECT FROM _rowhaul.types WHERE type = to_regtype(?) AND origin = ?)",
                    sql,
                    origin);
        }

        private List<String> members() {
            return session.strings("""
                    SELECT member FROM pg_type t, LATERAL (
                      SELECT enumlabel::text, enumsortorder FROM pg_enum WHERE enumtypid = t.oid
                      UNION ALL
                      SELECT '"' || replace(attname, '"', '""') || '" ' || format_type(atttypid, atttypmod), attnum
                      FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped
                      UNION ALL
                      SELECT format_type(rngsubtype, NULL), 0 FROM pg_range WHERE rngtypid = t.oid) m (member, place)
                    WHERE t.oid = to_regtype(?) ORDER BY place
                    """, sql);
        }
    }
}
