package dev.rowhaul.source;

import dev.rowhaul.table.Column;
import dev.rowhaul.table.Key;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.TablePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Spells a table's {@code where} and a {@link Filter} in a source's SQL. */
final class Conditions {
    /** PostgreSQL nests one OR for each tuple of a list, and runs out of stack after some thousands. */
    private static final int MOST_TUPLES = 1000;

    private final Dialect dialect;

    Conditions(Dialect dialect) {
        this.dialect = dialect;
    }

    /** The FROM and WHERE clauses of a read. */
    String from(TablePlan plan, Filter filter, String... more) {
        List<String> conditions = new ArrayList<>(List.of(more));
        plan.settings().get(Setting.WHERE).ifPresent(where -> conditions.add("(" + where + "\n)"));
        List<SourceColumn> key = plan.key().stream().map(Column::source).toList();
        if (filter instanceof Filter.InRange in) {
            Key after = in.range().after();
            Key upTo = in.range().upTo();
            if (after != null) {
                conditions.add(compare(key, ">", ">", after));
            }
            if (upTo != null) {
                conditions.add(compare(key, "<", "<=", upTo));
            }
        } else if (filter instanceof Filter.WithKeys with) {
            conditions.add(withKeys(key, with.keys()));
        } else if (filter instanceof Filter.Since since) {
            conditions.add(since(since));
        } else if (filter instanceof Filter.ChildrenOf children) {
            conditions.add(childrenOf(children));
        }
        return " FROM " + dialect.table(plan.from())
                + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions));
    }

    private String withKeys(List<SourceColumn> key, List<Key> keys) {
        List<String> columns = references(key);
        List<List<String>> rows = keys.stream().map(one -> literals(key, one)).toList();
        if (key.size() > 1 && !dialect.hasRowValues()) {
            return rows.stream()
                    .map(values -> pairs(columns, " = ", values, " AND "))
                    .collect(Collectors.joining(" OR ", "(", ")"));
        }
        return key.size() == 1 || rows.size() <= MOST_TUPLES ? in(columns, rows) : inMany(columns, rows);
    }

    /** A server may try tuples one by one for each row, so lists of single values, which it can look up, come first. */
    private static String inMany(List<String> columns, List<List<String>> rows) {
        List<String> all = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            int at = i;
            all.add(in(
                    List.of(columns.get(at)),
                    rows.stream().map(row -> List.of(row.get(at))).distinct().toList()));
        }
        StringJoiner any = new StringJoiner(" OR ", "(", ")");
        for (int from = 0; from < rows.size(); from += MOST_TUPLES) {
            any.add(in(columns, rows.subList(from, Math.min(rows.size(), from + MOST_TUPLES))));
        }
        return String.join(" AND ", all) + " AND " + any;
    }

    private static String in(List<String> columns, List<List<String>> rows) {
        return rows.stream().map(Conditions::tuple).collect(Collectors.joining(", ", tuple(columns) + " IN (", ")"));
    }

    private String childrenOf(Filter.ChildrenOf children) {
        List<String> columns = references(children.columns());
        List<String> referenced = references(children.references());
        String parents = " FROM " + dialect.table(children.parent()) + " WHERE " + since(children.since());
        if (columns.size() == 1 || dialect.hasRowValues()) {
            return tuple(columns) + " IN (SELECT " + String.join(", ", referenced) + parents + ")";
        }
        // Under other names, so that the parent's columns cannot hide the child's.
        List<String> aliases =
                IntStream.range(0, columns.size()).mapToObj(i -> "rowhaul_" + i).toList();
        return "EXISTS (SELECT 1 FROM (SELECT " + pairs(referenced, " AS ", aliases, ", ") + parents
                + ") rowhaul_parent WHERE " + pairs(aliases, " = ", columns, " AND ") + ")";
    }

    private static String pairs(List<String> left, String within, List<String> right, String between) {
        return IntStream.range(0, left.size())
                .mapToObj(i -> left.get(i) + within + right.get(i))
                .collect(Collectors.joining(between));
    }

    private String since(Filter.Since since) {
        List<String> either = new ArrayList<>();
        for (int i = 0; i < since.cursors().size(); i++) {
            SourceColumn cursor = since.cursors().get(i);
            either.add(dialect.reference(cursor) + " >= "
                    + dialect.literal(cursor, since.from().get(i)));
        }
        List<String> missing = since.cursors().stream()
                .map(dialect::missing)
                .filter(Objects::nonNull)
                .map(condition -> "(" + condition + ")")
                .toList();
        if (missing.size() == since.cursors().size()) {
            either.add(String.join(" AND ", missing));
        }
        return "(" + String.join(" OR ", either) + ")";
    }

    /** Compares a whole key: by {@code strictly} on each column before the last, which takes {@code last}. */
    private String compare(List<SourceColumn> key, String strictly, String last, Key bound) {
        List<String> columns = references(key);
        List<String> values = literals(key, bound);
        if (dialect.comparesRows()) {
            return tuple(columns) + " " + last + " " + tuple(values);
        }
        int end = key.size() - 1;
        String condition = columns.get(end) + " " + last + " " + values.get(end);
        for (int i = end - 1; i >= 0; i--) {
            condition = "(" + columns.get(i) + " " + strictly + " " + values.get(i) + " OR " + columns.get(i) + " = "
                    + values.get(i) + " AND " + condition + ")";
        }
        return condition;
    }

    private List<String> references(List<SourceColumn> columns) {
        return columns.stream().map(dialect::reference).toList();
    }

    private List<String> literals(List<SourceColumn> columns, Key key) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> dialect.literal(columns.get(i), key.values().get(i)))
                .toList();
    }

    private static String tuple(List<String> parts) {
        return parts.size() == 1 ? parts.get(0) : "(" + String.join(", ", parts) + ")";
    }
}
