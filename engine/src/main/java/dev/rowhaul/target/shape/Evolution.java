package dev.rowhaul.target.shape;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.state.Made;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Under {@code evolve}, an adopted table follows what changes in its source's definition after the takeover. So each run
 * records the source's columns, and the next compares them with what it finds.
 */
public final class Evolution {
    private static final String REQUIRED = " NOT NULL";

    /** The target's name of each column, with the source's type and nullability at the last run. */
    private final Map<String, String> before;

    Evolution(TablePlan plan, Made made) {
        this.before = isOn(plan) ? made.get(Made.Part.SOURCE_COLUMN) : Map.of();
    }

    public static boolean isOn(TablePlan plan) {
        return plan.settings().is(Setting.EVOLVE);
    }

    /** What the next run needs to know. */
    public static Map<String, String> describe(TargetTable target) {
        if (!target.isAdopted() || !isOn(target.plan())) {
            return Map.of();
        }
        Map<String, String> now = new HashMap<>(target.made().get(Made.Part.SOURCE_COLUMN));
        now.keySet().retainAll(target.shape().kept().keySet());
        for (Field field : target.fields()) {
            Column column = field.column();
            now.put(field.name(), column.type().wire() + (column.source().nullable() ? "" : REQUIRED));
        }
        return now;
    }

    /** Appends the labels that the column's type lacks, if that is an enum. They are usable only after a commit. */
    static void addLabels(Session session, Column column, String type) {
        List<String> labels = column.source().labels();
        if (labels.isEmpty()) {
            return;
        }
        List<String> have = session.strings("SELECT enumlabel FROM pg_enum WHERE enumtypid = to_regtype(?)", type);
        labels.stream()
                .filter(label -> !have.isEmpty() && !have.contains(label))
                // PostgreSQL cannot hold any other, so a row that has one is rejected.
                .filter(label -> Names.cut(label).equals(label) && !label.contains("\0"))
                .forEach(label ->
                        session.execute("ALTER TYPE " + type + " ADD VALUE IF NOT EXISTS " + Sql.literal(label)));
    }

    /** Whether the source has filled this column of the target. */
    boolean filled(String name) {
        return before.containsKey(name);
    }

    /** Whether the source's column was NOT NULL. */
    boolean required(String name) {
        return before.getOrDefault(name, "").endsWith(REQUIRED);
    }

    /** Whether the source's column has changed into one that the target's, of this name and type, cannot hold. */
    boolean outgrew(Column column, String name, String type) {
        String now = column.type().wire();
        String then = before.getOrDefault(name, now).replace(REQUIRED, "");
        if (then.equals(now) || Widening.widens(now, type)) {
            return false;
        }
        // A TIMESTAMP that gains digits stays without a zone, and a BIT that gains bits stays an integer.
        return Widening.isSameFamily(type, now) || !Widening.isSameFamily(then, now);
    }
}
