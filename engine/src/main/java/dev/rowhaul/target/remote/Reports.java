package dev.rowhaul.target.remote;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.table.TableName;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries the tables of a {@link Submission} to its workers, and their progress and results back. */
public final class Reports {
    /**
     * One table.
     *
     * @param number its own within the submission
     * @param table its name in results
     */
    public record Item(int unit, int number, String source, TableName from, String table) {}

    /** @param result null until the table has ended */
    public record Report(
            int number,
            @Nullable String phase,
            long read,
            List<String> notes,
            @Nullable TableResult result) {}

    private Reports() {}

    static void add(Session session, String submission, List<Item> items) {
        session.execute(
                """
                INSERT INTO _rowhaul.reports (submission, unit, item, source, source_schema, source_table, table_name)
                SELECT ?, * FROM unnest(?::integer[], ?::integer[], ?::text[], ?::text[], ?::text[], ?::text[])
                """,
                submission,
                items.stream().mapToInt(Item::unit).toArray(),
                items.stream().mapToInt(Item::number).toArray(),
                items.stream().map(Item::source).toArray(String[]::new),
                items.stream().map(item -> item.from().schema()).toArray(String[]::new),
                items.stream().map(item -> item.from().name()).toArray(String[]::new),
                items.stream().map(Item::table).toArray(String[]::new));
    }

    static List<Item> open(Session session, Step step) {
        return session.query(
                "SELECT item, source, source_schema, source_table, table_name FROM _rowhaul.reports"
                        + " WHERE strategy IS NULL AND " + step.ofUnit() + " ORDER BY item",
                row -> new Item(
                        step.unit(),
                        row.getInt(1),
                        row.getString(2),
                        new TableName(row.getString(3), row.getString(4)),
                        row.getString(5)));
    }

    static void progress(Session session, Step step, Item item, String phase, TableResult soFar) {
        session.execute(
                "UPDATE _rowhaul.reports SET phase = ?, rows_read = ?, notes = ?::text[]" + whereOpen(step, item),
                phase,
                soFar.read(),
                soFar.notes().toArray(String[]::new));
    }

    /** @return false if the table has a result already */
    static boolean end(Session session, Step step, Item item, TableResult result) {
        Failure failure = result.failure();
        return 0
                < session.execute(
                        """
                UPDATE _rowhaul.reports SET rows_read = ?, notes = ?::text[], strategy = ?, reason = ?, inserted = ?,
                  updated = ?, deleted = ?, set_aside = ?, substitutions = ?::text[], phases = ?::text[], fault = ?, error = ?
                """ + whereOpen(step, item),
                        result.read(),
                        result.notes().toArray(String[]::new),
                        result.strategy(),
                        result.reason(),
                        result.inserted(),
                        result.updated(),
                        result.deleted(),
                        result.setAside(),
                        inTurn(result.substitutions()),
                        inTurn(result.phases()),
                        failure == null ? null : failure.kind().name(),
                        failure == null ? null : failure.getMessage());
    }

    static List<Report> begun(Session session, String submission) {
        return session.query(
                """
                SELECT r.*, (SELECT sum(rows_read) FROM _rowhaul.steps s
                             WHERE (s.submission, s.unit) = (r.submission, r.unit)) AS in_ranges
                FROM _rowhaul.reports r WHERE submission = ? AND coalesce(phase, strategy) IS NOT NULL
                """,
                row -> new Report(
                        row.getInt("item"),
                        row.getString("phase"),
                        Math.max(row.getLong("rows_read"), row.getLong("in_ranges")),
                        texts(row.getArray("notes")),
                        row.getString("strategy") == null ? null : result(row)),
                submission);
    }

    static long remove(Session session, String submission, List<Report> reports) {
        return session.execute(
                "DELETE FROM _rowhaul.reports WHERE submission = ? AND item = ANY (?)",
                submission,
                reports.stream().mapToInt(Report::number).toArray());
    }

    static String[] inTurn(Map<String, ? extends Number> numbers) {
        return numbers.entrySet().stream()
                .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue().toString()))
                .toArray(String[]::new);
    }

    static <T> Map<String, T> numbers(Array inTurn, Function<String, T> parse) throws SQLException {
        List<String> texts = texts(inTurn);
        Map<String, T> numbers = new LinkedHashMap<>();
        for (int i = 0; i < texts.size(); i += 2) {
            numbers.put(texts.get(i), parse.apply(texts.get(i + 1)));
        }
        return numbers;
    }

    static List<String> texts(Array array) throws SQLException {
        return List.of((String[]) array.getArray());
    }

    private static String whereOpen(Step step, Item item) {
        return " WHERE strategy IS NULL AND item = " + item.number() + " AND " + step.ofUnit();
    }

    private static TableResult result(ResultSet row) throws SQLException {
        Map<String, Double> phases = numbers(row.getArray("phases"), Double::valueOf);
        String fault = row.getString("fault");
        return new TableResult(
                row.getString("source"),
                row.getString("table_name"),
                row.getString("strategy"),
                row.getString("reason"),
                row.getLong("rows_read"),
                row.getLong("inserted"),
                row.getLong("updated"),
                row.getLong("deleted"),
                numbers(row.getArray("substitutions"), Long::valueOf),
                row.getLong("set_aside"),
                phases.values().stream().mapToDouble(Double::doubleValue).sum(),
                phases,
                texts(row.getArray("notes")),
                fault == null ? null : Failure.of(Failure.Kind.valueOf(fault), row.getString("error"), null));
    }
}
