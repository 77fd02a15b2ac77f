package dev.rowhaul.source.sqlserver;

import dev.rowhaul.connect.Session;
import dev.rowhaul.table.ColumnDefault;
import dev.rowhaul.table.Constraints;
import dev.rowhaul.table.Constraints.Action;
import dev.rowhaul.table.TableName;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads one table's {@link Constraints} from the catalogue views. The driver's metadata takes a default that the user
 * may not see for none, and knows neither an identity's step nor where it stands.
 */
final class ConstraintReader {
    private static final String COLUMNS = """
            SELECT c.name, c.is_computed, c.default_object_id, d.definition,
                CAST(i.increment_value AS bigint), CAST(i.last_value AS decimal(38,0))
            FROM sys.columns c
            LEFT JOIN sys.default_constraints d ON d.object_id = c.default_object_id
            LEFT JOIN sys.identity_columns i ON i.object_id = c.object_id AND i.column_id = c.column_id
            WHERE c.object_id = OBJECT_ID(?) ORDER BY c.column_id""";

    private static final String FOREIGN_KEYS = """
            SELECT name, delete_referential_action_desc, update_referential_action_desc
            FROM sys.foreign_keys WHERE parent_object_id = OBJECT_ID(?)""";

    private static final String CHECKS =
            "SELECT name FROM sys.check_constraints WHERE parent_object_id = OBJECT_ID(?) ORDER BY name";

    /** @param step zero unless it is an identity */
    private record Stored(
            String name,
            boolean computed,
            boolean hasDefault,
            @Nullable String sql,
            long step,
            @Nullable BigDecimal last) {
        @Nullable
        BigInteger next() {
            return last == null ? null : last.toBigInteger().add(BigInteger.valueOf(step));
        }
    }

    private ConstraintReader() {}

    static Constraints read(Session session, TableName table) {
        String name = Literals.table(table);
        Map<String, ColumnDefault> defaults = new HashMap<>();
        Map<String, Constraints.Counter> counters = new HashMap<>();
        List<String> unportable = new ArrayList<>();
        for (Stored column : session.query(
                COLUMNS,
                row -> new Stored(
                        row.getString(1),
                        row.getBoolean(2),
                        row.getInt(3) != 0,
                        row.getString(4),
                        row.getLong(5),
                        row.getBigDecimal(6)),
                name)) {
            if (column.step != 0) {
                counters.put(column.name, new Constraints.Counter(column.next(), column.step, false));
            } else if (column.computed) {
                unportable.add("the expression that computes " + column.name);
            } else if (column.sql != null) {
                ColumnDefault.parse(column.sql).ifPresent(value -> defaults.put(column.name, value));
            } else if (column.hasDefault) {
                unportable.add(
                        "the default of " + column.name + ", which is bound or needs VIEW DEFINITION to be read");
            }
        }
        session.strings(CHECKS, name).forEach(check -> unportable.add("the check " + check));
        return new Constraints(defaults, counters, actions(session, name), unportable);
    }

    private static Map<String, Constraints.Actions> actions(Session session, String table) {
        Map<String, Constraints.Actions> actions = new HashMap<>();
        session.query(
                        FOREIGN_KEYS,
                        row -> Map.entry(
                                row.getString(1),
                                new Constraints.Actions(
                                        Action.valueOf(row.getString(2)),
                                        Action.valueOf(row.getString(3)),
                                        false,
                                        false)),
                        table)
                .forEach(key -> actions.put(key.getKey(), key.getValue()));
        return actions;
    }
}
