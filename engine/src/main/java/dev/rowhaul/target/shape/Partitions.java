package dev.rowhaul.target.shape;

import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Setting.Partitioning.By;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.stage.Stage;
import dev.rowhaul.target.state.Made;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Partitions a target table as its plan says, with one partition for each value or period in the data. */
public final class Partitions {
    /** Each takes a handful of locks in one transaction, and a default server has about 6,400 for everybody. */
    private static final int MOST_AT_ONCE = 1000;

    private record Partition(String name, String bounds) {}

    private Partitions() {}

    public static Map<String, String> describe(TablePlan plan) {
        TablePlan.Partition partition = plan.partition();
        return partition == null ? Map.of() : Map.of(partition.column().name(), unit(partition.by()));
    }

    static void check(TargetTable target, Relation relation) {
        Map<String, String> wanted = describe(target.plan());
        boolean fits =
                wanted.equals(target.made().get(Made.Part.PARTITION)) && wanted.isEmpty() != relation.isPartitioned();
        if (!fits && !target.isAdopted()) {
            throw Failure.blocked("`partition` differs from how the table was created. Set it back, or rename or drop"
                    + " the table so that the next run creates it anew.");
        }
    }

    /** Whether the plan asks for partitions of an adopted table that has none, and stays as it is. */
    static boolean areIgnored(TargetTable target) {
        return target.plan().partition() != null
                && target.relation()
                        .filter(relation -> !relation.isPartitioned())
                        .isPresent();
    }

    /** What follows the columns in CREATE TABLE. */
    static String clause(TargetTable target) {
        TablePlan.Partition partition = target.plan().partition();
        return partition == null
                ? ""
                : " PARTITION BY " + (partition.by() == By.LIST ? "LIST" : "RANGE") + " ("
                        + target.field(partition.column()).quoted() + ")";
    }

    /** Creates the partitions that the staged rows need, within the caller's transaction. */
    public static void create(Stage stage) {
        TargetTable target = stage.table().target();
        TablePlan.Partition partition = target.plan().partition();
        if (partition == null || areIgnored(target) || stage.isUnused() || stage.kind() == Stage.Kind.KEYS) {
            return;
        }
        Session session = stage.table().session();
        Set<String> existing = new HashSet<>(session.strings(
                "SELECT relname FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE inhparent = to_regclass(?)",
                target.sql()));
        List<Partition> missing = needed(session, stage, partition).stream()
                .filter(one -> !existing.contains(one.name()))
                .toList();
        if (missing.size() > MOST_AT_ONCE) {
            throw Failure.config(
                    "the rows would need " + missing.size() + " new partitions, and the limit for one run is "
                            + MOST_AT_ONCE + ". Partition by a longer period or a column with fewer values.");
        }
        for (Partition one : missing) {
            String name = Sql.name(new TableName(target.plan().target().schema(), one.name()));
            try {
                session.savepoint(() ->
                        session.execute("CREATE TABLE " + name + " PARTITION OF " + target.sql() + " " + one.bounds()));
            } catch (Failure e) {
                // A partition under another name already covers it.
                if (!Errors.sqlState(e).equals("42P17")) {
                    throw e;
                }
            }
        }
    }

    /** The default partition takes NULL and infinity. */
    private static List<Partition> needed(Session session, Stage stage, TablePlan.Partition partition) {
        TargetTable target = stage.table().target();
        String table = target.plan().target().name() + "__";
        String column = target.field(partition.column()).quoted();
        List<Partition> needed = new ArrayList<>(List.of(new Partition(Names.fit(table + "default"), "DEFAULT")));
        if (partition.by() == By.LIST) {
            String label = target.plan().label();
            List<String> values = label != null
                            && partition.column().name().equals(target.plan().labelColumn())
                    ? List.of(label)
                    : session.strings("SELECT value::text FROM (SELECT DISTINCT " + column + " AS value FROM "
                            + stage.sql() + " WHERE " + column + " IS NOT NULL) v");
            for (String value : values) {
                String slug = value.toLowerCase(Locale.ROOT).replaceAll("[^0-9a-z]+", "_");
                boolean plain = slug.equals(value) && !slug.isEmpty() && !slug.equals("default");
                needed.add(new Partition(
                        plain ? Names.fit(table + slug) : Names.withHash(table + slug, table + value),
                        "FOR VALUES IN (" + Sql.literal(value) + ")"));
            }
            return needed;
        }
        String unit = unit(partition.by());
        String format = partition.by() == By.YEAR ? "YYYY" : partition.by() == By.MONTH ? "YYYY_MM" : "YYYY_MM_DD";
        needed.addAll(session.query(
                "SELECT to_char(start, '" + format + "') || CASE WHEN start < '0001-01-01' THEN '_bc' ELSE '' END,"
                        + " start::date::text, (start + interval '1 " + unit
                        + "')::date::text FROM (SELECT DISTINCT date_trunc('"
                        + unit + "', " + column + "::timestamp) AS start FROM " + stage.sql()
                        + ") s WHERE isfinite(start)",
                row -> new Partition(
                        Names.fit(table + row.getString(1)),
                        "FOR VALUES FROM (" + Sql.literal(row.getString(2)) + ") TO (" + Sql.literal(row.getString(3))
                                + ")")));
        return needed;
    }

    private static String unit(By by) {
        return by.name().toLowerCase(Locale.ROOT);
    }
}
