package dev.rowhaul.model.build;

import dev.rowhaul.connect.Session;
import dev.rowhaul.model.plan.BuildOptions;
import dev.rowhaul.model.plan.Step;
import dev.rowhaul.model.project.IncrementalSettings;
import dev.rowhaul.model.project.IncrementalSettings.Cursor;
import dev.rowhaul.model.project.IncrementalSettings.CursorType;
import dev.rowhaul.model.project.IncrementalSettings.Grain;
import dev.rowhaul.model.project.IncrementalSettings.Span;
import dev.rowhaul.model.project.Model;
import dev.rowhaul.model.project.Project;
import dev.rowhaul.model.project.Query;
import dev.rowhaul.pg.Output;
import dev.rowhaul.pg.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The cursor values that one run of an incremental model covers: from its start, up to but without its end. It comes
 * from the tables alone, so there is no checkpoint to lose. Times are zoneless, and the session's zone is UTC.
 */
record Window(
        CursorType type, @Nullable String start, @Nullable String end) {

    /** A condition. A window with no start also takes NULL, as a query without a cursor would. */
    String covers(String column) {
        String below = end == null ? "true" : column + " < " + literal(end);
        return start == null
                ? "(" + below + " OR " + column + " IS NULL)"
                : "(" + column + " >= " + literal(start) + " AND " + below + ")";
    }

    Map<String, String> functions() {
        boolean time = type == CursorType.TIMESTAMP;
        return Map.of(
                Query.CURSOR_START,
                literal(Objects.requireNonNullElse(start, time ? "-infinity" : "" + Long.MIN_VALUE)),
                Query.CURSOR_END,
                literal(Objects.requireNonNullElse(end, time ? "infinity" : "" + Long.MAX_VALUE)));
    }

    /** Typed, because a bare literal beside a date column would lose its time of day. */
    private String literal(String value) {
        return type == CursorType.TIMESTAMP ? "(TIMESTAMP " + Sql.literal(value) + ")" : "(" + value + ")";
    }

    /** Works a window out from the highest values of the inputs and of the model's table. */
    static final class Finder {
        private final Session session;
        private final Project project;
        private final Model model;
        private final Cursor cursor;
        private final CursorType type;

        Finder(Session session, Project project, Model model, Cursor cursor) {
            this.session = session;
            this.project = project;
            this.model = model;
            this.cursor = cursor;
            this.type = type();
        }

        /** @param column what the cursor is called in the model's table as it stands */
        Window find(Step.Action action, String column, BuildOptions options) {
            List<String> tops = new ArrayList<>();
            cursor.inputs().forEach((input, name) -> tops.add(highest(Sql.name(project.relationOf(input)), name)));
            String top = tops.isEmpty() ? typed(null) : "least(" + String.join(", ", tops) + ")";
            String end = after("coalesce(" + given(options.cursorEnd()) + ", " + top + ")");
            String have = action == Step.Action.BUILD ? typed(null) : highest(Sql.name(model.relation()), column);
            String start = cursor.lookback() != null || cursor.inclusive()
                    ? floor(less("have", cursor.lookback()))
                    : cursor.grain() == Grain.SECOND && type == CursorType.TIMESTAMP
                            ? "have + interval '1 microsecond'"
                            : after("have");
            if (action == Step.Action.REPLAY) {
                IncrementalSettings settings = Objects.requireNonNull(model.incremental());
                start = "least(" + start + ", " + floor(less("coalesce(finish, have)", settings.replaySpan())) + ")";
            }
            Window window = session.first(
                            "SELECT greatest(coalesce(" + given(options.cursorStart())
                                    + ", CASE WHEN have IS NOT NULL THEN "
                                    + start + " END), " + typed(cursor.start()) + ")::text, finish::text FROM (SELECT "
                                    + have + ", " + end + " OFFSET 0) bounds (have, finish)",
                            row -> new Window(type, row.getString(1), row.getString(2)))
                    .orElseThrow();
            // Inputs that are all empty say nothing, least of all that the rows so far are gone.
            return window.end == null && !tops.isEmpty() && action != Step.Action.BUILD
                    ? new Window(type, window.start, window.start)
                    : window;
        }

        private CursorType type() {
            if (cursor.type() != null || cursor.inputs().isEmpty()) {
                return Objects.requireNonNullElse(cursor.type(), CursorType.TIMESTAMP);
            }
            var first = cursor.inputs().entrySet().iterator().next();
            Output column = Output.of(
                            session,
                            "SELECT " + Sql.name(first.getValue()) + " FROM "
                                    + Sql.name(project.relationOf(first.getKey())))
                    .get(0);
            if (column.category() != 'N' && column.category() != 'D') {
                throw model.place()
                        .failure("the cursor's column " + column.name() + " of "
                                + first.getKey().name() + " is " + column.type()
                                + ". Name a date, a timestamp or an integer.");
            }
            return column.category() == 'N' ? CursorType.INTEGER : CursorType.TIMESTAMP;
        }

        /** One row at infinity would otherwise put every later window beyond all real rows. */
        private String highest(String table, String column) {
            return "(SELECT max(t." + Sql.name(column) + ") FROM " + table + " t"
                    + (type == CursorType.TIMESTAMP
                            ? " WHERE t." + Sql.name(column) + " < 'infinity')::timestamp"
                            : ")::numeric");
        }

        private String floor(String value) {
            return type == CursorType.TIMESTAMP
                    ? "date_trunc('" + grain() + "', " + value + ")"
                    : "floor(" + value + ")";
        }

        private String after(String value) {
            return floor(value) + (type == CursorType.TIMESTAMP ? " + interval '1 " + grain() + "'" : " + 1");
        }

        private String less(String value, @Nullable Span span) {
            if (span == null || span.amount() == 0) {
                return value;
            }
            if (span.type() != type) {
                throw span.written()
                        .invalid(
                                type == CursorType.TIMESTAMP
                                        ? "needs a unit for a timestamp cursor, as in 2d."
                                        : "must be a plain number for an integer cursor.");
            }
            return value + " - "
                    + (type == CursorType.TIMESTAMP ? "interval '" + span.amount() + " s'" : span.amount());
        }

        /** A bound from the command line is only for the cursors of its own type. */
        private String given(@Nullable String bound) {
            return typed(bound != null && bound.matches("-?\\d+") == (type == CursorType.INTEGER) ? bound : null);
        }

        private String typed(@Nullable String value) {
            return Sql.literal(value) + (type == CursorType.TIMESTAMP ? "::timestamptz::timestamp" : "::numeric");
        }

        private String grain() {
            return cursor.grain().name().toLowerCase(Locale.ROOT);
        }
    }
}
