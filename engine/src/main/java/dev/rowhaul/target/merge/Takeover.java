package dev.rowhaul.target.merge;

import dev.rowhaul.pg.Sql;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.stage.Stage;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Counts what the first merge into an adopted table corrects: what another tool got wrong, or has not seen yet. */
public final class Takeover {
    private static final String BOTH = "s._rowhaul_here AND t._rowhaul_here AND ";

    private Takeover() {}

    /**
     * @param stage every row of the source, before it is merged
     * @return empty unless this is a takeover, and the table has the columns by which rows are paired
     * @throws dev.rowhaul.run.Failure if the merge would {@linkplain ZoneShift shift local times}
     */
    public static Optional<String> describe(Stage stage) {
        return isTakeover(stage) ? describe(stage, new HexDigits(stage).columns()) : Optional.empty();
    }

    /** As {@link #describe(Stage)}, and then corrects what the merge cannot. */
    public static Optional<String> begin(Stage stage) {
        if (!isTakeover(stage)) {
            return Optional.empty();
        }
        HexDigits hex = new HexDigits(stage);
        List<Field> encoded = hex.columns();
        Optional<String> words = describe(stage, encoded);
        encoded.forEach(hex::decode);
        return words;
    }

    private static boolean isTakeover(Stage stage) {
        return stage.table().target().awaitsTakeover() && !stage.isUnused();
    }

    private static Optional<String> describe(Stage stage, List<Field> encoded) {
        TargetTable target = stage.table().target();
        new ZoneShift(stage).refuse();
        List<String> added = target.shape().added();
        if (added.contains(TablePlan.DELETED)
                || target.isGainingLabel()
                || target.identity().stream().map(Field::name).anyMatch(added::contains)) {
            return Optional.empty();
        }
        Match match = new Match(stage, Scope.ALL);
        List<Field> fields = match.written().stream()
                .filter(field -> target.plan().hasKey() && !added.contains(field.name()))
                .toList();
        List<String> conditions = new ArrayList<>(
                List.of("t._rowhaul_here IS NULL", "s._rowhaul_here IS NULL", BOTH + Match.differ(fields)));
        fields.forEach(field -> conditions.add(BOTH + Match.differ(List.of(field))));
        return stage.table()
                .session()
                .first(
                        "SELECT " + Sql.list(conditions, condition -> "count(*) FILTER (WHERE " + condition + ")")
                                + " FROM " + match.bothSides() + " WHERE "
                                + String.join(" OR ", conditions.subList(0, 3)),
                        counts -> words(counts, fields, encoded, target));
    }

    private static String words(ResultSet counts, List<Field> fields, List<Field> encoded, TargetTable target)
            throws SQLException {
        List<String> columns = new ArrayList<>();
        long values = 0;
        for (int i = 0; i < fields.size(); i++) {
            long wrong = counts.getLong(i + 4);
            if (wrong > 0) {
                values += wrong;
                columns.add(fields.get(i).name() + " " + wrong);
            }
        }
        List<String> steps = new ArrayList<>();
        if (values > 0) {
            steps.add("repairs " + count(values, "value") + " in " + count(counts.getLong(3), "row") + " ("
                    + String.join(", ", columns) + ")");
        }
        if (counts.getLong(1) > 0) {
            steps.add("adds " + count(counts.getLong(1), "row"));
        }
        if (counts.getLong(2) > 0 && !target.plan().skipsDeletes()) {
            steps.add((target.flagsDeletes() ? "flags " : "deletes ") + count(counts.getLong(2), "row"));
        }
        encoded.forEach(field -> steps.add("decodes the hex digits of " + field.name() + " in every row"));
        return "takes the table over: " + (steps.isEmpty() ? "its rows are the source's" : String.join(", ", steps));
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
