package dev.rowhaul.target.shape;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.state.Made;
import dev.rowhaul.target.state.StateSchema;
import java.util.Map;

/**
 * Tables and indexes share a schema's names, so an index of rowhaul's gives way to a table that comes later. Its own
 * table may be in another writer's hands just then, so no state is changed: the new name follows from the old.
 */
public final class IndexNames {
    private static final String OURS = """
            SELECT EXISTS (
              SELECT FROM pg_index JOIN _rowhaul.tables t ON t.relation = indrelid, jsonb_each_text(t.made)
              WHERE indexrelid = to_regclass(?) AND key ^@ 'index:' AND value = ?
                AND NOT EXISTS (SELECT FROM _rowhaul.slices WHERE table_id = t.id AND detached_at IS NOT NULL))""";

    private IndexNames() {}

    static boolean givesWay(Session session, Relation relation) {
        return relation.kind().matches("[iI]") && StateSchema.format(session) != 0 && isOurs(session, relation.name());
    }

    /** Call in the transaction that gives a new table this name. */
    public static void vacate(Session session, TableName name) {
        if (isOurs(session, name)) {
            session.execute("ALTER INDEX " + Sql.name(name) + " RENAME TO " + Sql.name(aside(name.name())));
        }
    }

    /** With the present names of the indexes that have given way. */
    static Made asOf(Relation table, Made made) {
        Map<String, String> indexes = made.get(Made.Part.INDEX);
        indexes.replaceAll((definition, name) -> table.indexes().contains(aside(name)) ? aside(name) : name);
        return made.with(Made.Part.INDEX, indexes);
    }

    private static boolean isOurs(Session session, TableName name) {
        return session.holds(OURS, Sql.name(name), name.name());
    }

    private static String aside(String name) {
        return Names.withHash(name, "index " + name);
    }
}
