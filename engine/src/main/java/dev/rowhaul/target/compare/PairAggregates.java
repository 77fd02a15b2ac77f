package dev.rowhaul.target.compare;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.target.compare.Likeness.Mismatch;
import dev.rowhaul.target.compare.PairColumns.Shared;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Finds the columns in which two tables differ, by aggregates that do not depend on the order of the rows. */
final class PairAggregates {
    private static final List<String> NAMES = List.of("nulls", "sum", "minimum", "maximum", "checksum");
    private static final int CHECKSUM = NAMES.indexOf("checksum");

    /** A query may have 1,664 results, and a parallel plan makes one of each aggregate. */
    private static final int COLUMNS_AT_ONCE = 250;

    /** No floats, since their sum depends on the order. */
    private static final Set<String> SUMMED = Set.of("smallint", "integer", "bigint", "numeric");

    private static final Set<String> ORDERED = Set.of(
            "real",
            "double precision",
            "date",
            "time without time zone",
            "timestamp without time zone",
            "timestamp with time zone");

    private PairAggregates() {}

    static List<Mismatch> compare(Session session, Relation left, Relation right, List<Shared> columns) {
        List<Mismatch> found = new ArrayList<>();
        for (int start = 0; start < columns.size(); start += COLUMNS_AT_ONCE) {
            List<Shared> some = columns.subList(start, Math.min(columns.size(), start + COLUMNS_AT_ONCE));
            List<String[]> ours = read(session, left, some);
            List<String[]> theirs = read(session, right, some);
            for (int i = 0; i < some.size(); i++) {
                found.addAll(mismatches(some.get(i), ours.get(i), theirs.get(i)));
            }
        }
        return found;
    }

    /** The checksum says least, so it is shown only if nothing else differs. */
    private static List<Mismatch> mismatches(Shared column, String[] ours, String[] theirs) {
        List<Mismatch> found = new ArrayList<>();
        // Of the equal values 1.0 and 1.00 either may be the minimum, so only nulls and the checksum decide.
        if (ours[0].equals(theirs[0]) && Objects.equals(ours[CHECKSUM], theirs[CHECKSUM])) {
            return found;
        }
        for (int i = 0; i < NAMES.size(); i++) {
            if (!Objects.equals(ours[i], theirs[i]) && (i != CHECKSUM || found.isEmpty())) {
                found.add(new Mismatch(column.name(), NAMES.get(i), ours[i], theirs[i], false));
            }
        }
        return found;
    }

    private static List<String[]> read(Session session, Relation table, List<Shared> columns) {
        return session.first(
                        "SELECT ARRAY[" + Sql.list(columns, PairAggregates::aggregates) + "] FROM "
                                + Sql.name(table.name()),
                        row -> Relation.rows(row.getArray(1)))
                .orElseThrow();
    }

    private static String aggregates(Shared column) {
        String value = column.value();
        String type = column.type().orElse("text");
        boolean ordered = SUMMED.contains(type) || ORDERED.contains(type);
        List<String> aggregates = List.of(
                "count(*) - count(" + value + ")",
                SUMMED.contains(type) ? "sum(" + value + ")" : "NULL",
                ordered ? "min(" + value + ")" : "NULL",
                ordered ? "max(" + value + ")" : "NULL",
                // Unlike a cast to text, concat keeps the trailing spaces of a char.
                "sum(hashtextextended(concat(" + value + ") COLLATE \"C\", 0))");
        return "ARRAY[" + Sql.list(aggregates, aggregate -> "(" + aggregate + ")::text") + "]";
    }
}
