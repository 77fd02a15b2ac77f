package dev.rowhaul.target.merge;

import dev.rowhaul.pg.Sql;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.shape.Widening;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The SQL for a tracked row's hash and time, where {@code t} is the target's row and {@code s} the staged one. */
final class Tracking {
    /** In a text column, times must sort with those that dbextractors wrote. */
    private static final String NOW_AS_TEXT =
            "to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD\"T\"HH24:MI:SS.US\"+00:00\"')";

    private final TargetTable target;
    private final TablePlan plan;

    Tracking(TargetTable target) {
        this.target = target;
        this.plan = target.plan();
    }

    /** These values by column, and the time of writing if the table keeps it. */
    Map<String, String> stamped(Map<String, String> values) {
        Map<String, String> all = new LinkedHashMap<>(values);
        if (plan.isStamped()) {
            boolean isText = target.relation()
                    .flatMap(relation -> relation.attribute(TablePlan.TIMESTAMP))
                    .filter(column -> Widening.isSameFamily(column.type(), "text"))
                    .isPresent();
            all.put(TablePlan.TIMESTAMP, isText ? NOW_AS_TEXT : "now()");
        }
        return all;
    }

    String hash(String alias) {
        return Match.hash(hashed(), alias);
    }

    /** An adopted row's hash is another tool's, so it stays until a hashed value changes. */
    String updatedHash(String column) {
        return target.isAdopted()
                ? "CASE WHEN " + isStale(column) + " OR " + Match.differ(hashed()) + " THEN " + hash("s") + " ELSE t."
                        + Sql.name(column) + " END"
                : hash("s");
    }

    /** A condition: the row needs a new hash even if its values are right. */
    String isStale(String column) {
        return "t." + Sql.name(column) + (renewsHashes() ? " IS DISTINCT FROM " + hash("s") : " IS NULL");
    }

    /** After a change of plan, an unchanged row may have another hash. */
    boolean renewsHashes() {
        return hasNewPlan() && !target.isAdopted();
    }

    boolean hasNewPlan() {
        String before = target.checkpoint().plan();
        return plan.isTracked() && target.exists() && before != null && !before.equals(plan.fingerprint());
    }

    private List<Field> hashed() {
        return target.fields(plan.hashed());
    }
}
