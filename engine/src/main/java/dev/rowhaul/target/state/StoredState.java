package dev.rowhaul.target.state;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.table.Origin;
import dev.rowhaul.table.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the state schema says of one table.
 *
 * @param relation its oid when it was last written; 0 if it never was
 * @param slices those that have been loaded
 */
public record StoredState(long relation, String storage, boolean adopted, Made made, List<Slice> slices) {
    public static final StoredState NONE = new StoredState(0, "", false, Made.NOTHING, List.of());

    public record Slice(@Nullable String label, Origin origin, Checkpoint checkpoint, boolean detached) {}

    public static StoredState read(Session session, TableName table) {
        List<StoredState> rows = session.query("""
                SELECT relation::oid, storage, adopted, ARRAY(SELECT ARRAY[key, value] FROM jsonb_each_text(made)),
                  nullif(label, ''), address, server, database, plan, row_count, mark, reconciled_at,
                  detached_at IS NOT NULL
                FROM _rowhaul.tables t JOIN _rowhaul.slices s ON s.table_id = t.id
                WHERE schema_name = ? AND table_name = ? AND address IS NOT NULL
                """, StoredState::of, table.schema(), table.name());
        if (rows.isEmpty()) {
            return NONE;
        }
        StoredState first = rows.get(0);
        List<Slice> slices = rows.stream().flatMap(row -> row.slices.stream()).toList();
        return new StoredState(first.relation, first.storage, first.adopted, first.made, slices);
    }

    private static StoredState of(ResultSet row) throws SQLException {
        Map<String, String> made = new HashMap<>();
        Relation.rows(row.getArray(4)).forEach(entry -> made.put(entry[0], entry[1]));
        OffsetDateTime reconciled = row.getObject(12, OffsetDateTime.class);
        Slice slice = new Slice(
                row.getString(5),
                new Origin(row.getString(6), row.getString(7), row.getString(8)),
                new Checkpoint(
                        row.getString(9),
                        row.getLong(10),
                        row.getString(11),
                        reconciled == null ? null : reconciled.toInstant()),
                row.getBoolean(13));
        return new StoredState(row.getLong(1), row.getString(2), row.getBoolean(3), new Made(made), List.of(slice));
    }

    public Optional<Slice> slice(@Nullable String label) {
        return slices.stream()
                .filter(slice -> Objects.equals(slice.label(), label))
                .findFirst();
    }
}
