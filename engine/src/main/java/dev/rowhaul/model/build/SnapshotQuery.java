package dev.rowhaul.model.build;

import dev.rowhaul.model.project.Model;
import dev.rowhaul.model.project.SnapshotSettings;
import dev.rowhaul.model.project.SnapshotSettings.Input;
import dev.rowhaul.pg.Output;
import dev.rowhaul.pg.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The query that gives a snapshot's new versions, and the old ones that they close. For each key it lines up the last
 * version on record, the input's rows and the moments at which the key went missing, and keeps those that change
 * something. A version always starts after the one before it, even if the source's clock ran backwards.
 */
final class SnapshotQuery {
    private static final String NO_EQUALITY = "(json|jsonpath|xml|point|line|lseg|box|path|polygon|circle)(\\[])?";
    /** In these templates, s is a row of the input and t one on record. */
    private static final Pattern SLOT = Pattern.compile("@[A-Z_]+");

    private static final String GONE_NOW =
            "SELECT @T_COLUMNS, 1, @NOW, true FROM @OPEN AND NOT EXISTS (SELECT FROM @INPUT s WHERE @SAME_KEY)";
    /** Each time at which a key is known to have been there. */
    private static final String SIGHTINGS = """
            (SELECT @S_COLUMNS, @S_PLACE AS _rowhaul_seen, true AS _rowhaul_input FROM @INPUT s
             UNION ALL SELECT @T_COLUMNS, @T_PLACE, false FROM @OPEN)""";
    /** A key is gone at the picture that follows a sighting, if that lacks it. */
    private static final String GONE_FROM_PICTURES = """
            SELECT DISTINCT ON (@T_KEY, m._rowhaul_next) @T_COLUMNS, m._rowhaul_next, m._rowhaul_next, true
            FROM @SIGHTINGS t JOIN (
              SELECT _rowhaul_seen, min(min(_rowhaul_seen) FILTER (WHERE _rowhaul_input))
                OVER (ORDER BY _rowhaul_seen DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS _rowhaul_next
              FROM @SIGHTINGS a GROUP BY 1) m USING (_rowhaul_seen)
            WHERE m._rowhaul_next IS NOT NULL
              AND NOT EXISTS (SELECT FROM @INPUT s WHERE @SAME_KEY AND @S_PLACE = m._rowhaul_next)""";

    private final SnapshotSettings snapshot;
    private final List<Output> columns;
    private final List<String> key;
    private final String input;
    private final String history;
    private final String time;

    /**
     * @param input a table of the query's rows
     * @param existing the names of the columns that the snapshot's table has; none if it is built anew
     */
    SnapshotQuery(Model model, SnapshotSettings snapshot, List<Output> columns, String input, List<String> existing) {
        this.snapshot = snapshot;
        this.columns = columns;
        this.key = model.key();
        this.input = input;
        this.time = timeType(snapshot, columns);
        Function<Output, String> stored = column -> existing.contains(column.name())
                ? Sql.name(column.name())
                : "NULL::" + column.type() + " AS " + Sql.name(column.name());
        this.history = "(SELECT " + Sql.list(columns, stored)
                + (existing.isEmpty()
                        ? ", NULL::" + time + " AS _rowhaul_from, NULL::" + time + " AS _rowhaul_to WHERE false)"
                        : ", " + Sql.name(snapshot.validFrom()) + "::" + time + " AS _rowhaul_from, "
                                + Sql.name(snapshot.validTo()) + "::" + time + " AS _rowhaul_to FROM "
                                + Sql.name(model.relation()) + ")");
    }

    /** Versions are dated with a zone unless the column that dates them has none. */
    static String timeType(SnapshotSettings snapshot, List<Output> columns) {
        String dating = dating(snapshot);
        boolean zoneless = columns.stream()
                .anyMatch(
                        column -> column.name().equals(dating) && !column.type().endsWith("with time zone"));
        return zoneless ? "timestamp without time zone" : "timestamp with time zone";
    }

    /** The column that dates a change; null if the build's own time does. */
    private static @Nullable String dating(SnapshotSettings snapshot) {
        return snapshot.updatedAt() != null ? snapshot.updatedAt() : snapshot.observedAt();
    }

    /** Besides the key, the column in which the input is unique. */
    static List<String> order(SnapshotSettings snapshot) {
        return switch (snapshot.input()) {
            case CURRENT -> List.of();
            case PICTURES -> List.of(Objects.requireNonNull(snapshot.observedAt()));
            case CHANGES -> List.of(Objects.requireNonNull(snapshot.updatedAt()));
        };
    }

    String query() {
        return """
                WITH news AS MATERIALIZED (@NEWS),
                last AS MATERIALIZED (
                  SELECT DISTINCT ON (@KEY) t.*, @LAST_PLACE AS _rowhaul_place FROM @HISTORY t
                  WHERE (@KEY) IN (SELECT @KEY FROM news) ORDER BY @KEY, _rowhaul_from DESC),
                events AS (
                  SELECT @COLUMNS, _rowhaul_place, coalesce(_rowhaul_to, _rowhaul_from) AS _rowhaul_at,
                    _rowhaul_to IS NOT NULL AS _rowhaul_gone, true AS _rowhaul_old FROM last
                  UNION ALL SELECT s.*, false FROM news s
                  WHERE NOT EXISTS (SELECT FROM last t WHERE @SAME_KEY AND t._rowhaul_place >= s._rowhaul_place)),
                judged AS (
                  SELECT *, lag(_rowhaul_gone) OVER w AS _rowhaul_was_gone, lag(_rowhaul_at) OVER w AS _rowhaul_since,
                    @CHANGED AS _rowhaul_changed
                  FROM events WINDOW w AS (PARTITION BY @KEY ORDER BY _rowhaul_place ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)),
                changes AS (
                  SELECT *, row_number() OVER (PARTITION BY @KEY ORDER BY _rowhaul_place) * interval '1 microsecond' AS _rowhaul_step,
                    CASE WHEN _rowhaul_old OR _rowhaul_gone THEN _rowhaul_at
                         WHEN _rowhaul_was_gone IS NULL THEN @FIRST_FROM
                         WHEN _rowhaul_was_gone AND _rowhaul_at <= _rowhaul_since THEN @SEEN
                         ELSE _rowhaul_at END AS _rowhaul_wish
                  FROM judged WHERE _rowhaul_old OR CASE WHEN _rowhaul_gone THEN NOT _rowhaul_was_gone
                    ELSE _rowhaul_was_gone IS NOT FALSE OR _rowhaul_changed END),
                dated AS (
                  SELECT *, max(_rowhaul_wish - _rowhaul_step) OVER (PARTITION BY @KEY ORDER BY _rowhaul_place) + _rowhaul_step AS _rowhaul_from
                  FROM changes),
                spans AS (SELECT *, lead(_rowhaul_from) OVER (PARTITION BY @KEY ORDER BY _rowhaul_place) AS _rowhaul_to FROM dated)
                SELECT @COLUMNS, _rowhaul_from AS @VALID_FROM, _rowhaul_to AS @VALID_TO FROM spans
                WHERE NOT _rowhaul_gone AND (NOT _rowhaul_old OR _rowhaul_to IS NOT NULL)
                """.transform(this::expand);
    }

    private String fill(String slot) {
        return switch (slot) {
            case "@NEWS" -> expand(news());
            case "@SIGHTINGS" -> expand(SIGHTINGS);
            case "@INPUT" -> input;
            case "@OPEN" -> history + " t WHERE t._rowhaul_to IS NULL";
            case "@NOW" -> now();
            case "@S_COLUMNS" -> of("s");
            case "@T_COLUMNS" -> of("t");
            case "@T_KEY" -> Sql.list(key, name -> "t." + Sql.name(name));
            case "@S_PLACE" -> place("s");
            case "@T_PLACE" -> place("t");
            case "@S_AT" -> at("s");
            case "@S_DIFFERS" -> changed(column -> "s." + column, column -> "t." + column);
            case "@KEY" -> Sql.names(key);
            case "@COLUMNS" -> Sql.list(columns, column -> Sql.name(column.name()));
            case "@HISTORY" -> history;
            case "@SAME_KEY" -> sameKey("t", "s");
            case "@LAST_PLACE" -> snapshot.input() == Input.CURRENT ? "0" : "greatest(_rowhaul_to, " + place("t") + ")";
            case "@CHANGED" ->
                changed(
                        column -> column,
                        column -> (snapshot.updatedAt() == null ? "lag(" : "max(") + column + ") OVER w");
            case "@FIRST_FROM" -> snapshot.firstFrom() == null ? now() : Sql.name(snapshot.firstFrom()) + "::" + time;
            case "@SEEN" -> snapshot.input() == Input.CURRENT ? now() : "_rowhaul_place";
            case "@VALID_FROM" -> Sql.name(snapshot.validFrom());
            case "@VALID_TO" -> Sql.name(snapshot.validTo());
            default -> throw new IllegalArgumentException(slot);
        };
    }

    /** The input's rows, and a row for each disappearance: each with its place in line, its time and which it is. */
    private String news() {
        String rows =
                "SELECT @S_COLUMNS, @S_PLACE AS _rowhaul_place, @S_AT AS _rowhaul_at, false AS _rowhaul_gone FROM @INPUT s";
        if (snapshot.input() != Input.CURRENT) {
            return snapshot.hardDeletes() ? rows + " UNION ALL " + GONE_FROM_PICTURES : rows;
        }
        String changed = rows + " WHERE NOT EXISTS (SELECT FROM @OPEN AND @SAME_KEY AND (@S_DIFFERS) IS NOT TRUE)";
        return snapshot.hardDeletes() ? changed + " UNION ALL " + GONE_NOW : changed;
    }

    private String expand(String template) {
        return SLOT.matcher(template).replaceAll(slot -> Matcher.quoteReplacement(fill(slot.group())));
    }

    /** A condition, given how to name a column in the new row and in the one before it. */
    private String changed(Function<String, String> now, Function<String, String> before) {
        if (snapshot.updatedAt() != null) {
            String column = Sql.name(snapshot.updatedAt());
            return now.apply(column) + " > " + before.apply(column);
        }
        List<String> differences = new ArrayList<>(List.of("false"));
        for (Output column : columns) {
            String name = column.name();
            boolean checked = snapshot.checkColumns().isEmpty()
                    ? !key.contains(name) && !name.equals(snapshot.observedAt())
                    : snapshot.checkColumns().contains(name);
            String cast = column.type().matches(NO_EQUALITY) ? "::text" : "";
            if (checked) {
                differences.add("(" + now.apply(Sql.name(name)) + ")" + cast + " IS DISTINCT FROM ("
                        + before.apply(Sql.name(name)) + ")" + cast);
            }
        }
        return String.join(" OR ", differences);
    }

    private String place(String alias) {
        return order(snapshot).stream()
                .map(column -> alias + "." + Sql.name(column) + "::" + time)
                .findFirst()
                .orElse("1");
    }

    private String at(String alias) {
        String dating = dating(snapshot);
        return dating == null ? now() : alias + "." + Sql.name(dating) + "::" + time;
    }

    private String of(String alias) {
        return Sql.list(columns, column -> alias + "." + Sql.name(column.name()));
    }

    private String sameKey(String one, String other) {
        return Sql.all(key, name -> one + "." + Sql.name(name) + " = " + other + "." + Sql.name(name));
    }

    private String now() {
        return "now()::" + time;
    }
}
