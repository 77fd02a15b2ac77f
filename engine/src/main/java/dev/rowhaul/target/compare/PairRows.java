package dev.rowhaul.target.compare;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.target.compare.PairColumns.Shared;
import dev.rowhaul.target.merge.Comparison;
import dev.rowhaul.target.merge.Differences;
import dev.rowhaul.target.merge.Match;
import dev.rowhaul.target.shape.Named;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Pairs the rows of two tables, the left as {@code s} and the right as {@code t}, and compares their bytes. */
final class PairRows {
    /** A join may have 1,664 columns. */
    private static final int MOST_APART = 800;

    /** A column of either side of the join. */
    private record Output(String name, String value) implements Named {}

    private final Session session;
    private final Relation left;
    private final Relation right;
    private final List<Shared> key;
    private final List<Output> compared;

    PairRows(Session session, TablePair pair, Relation left, Relation right, PairColumns columns) {
        this.session = session;
        this.left = left;
        this.right = right;
        List<String> names = pair.key().isEmpty()
                ? uniqueKeys(left).stream()
                        .filter(one ->
                                one.stream().allMatch(name -> columns.find(name).isPresent()))
                        .findFirst()
                        .orElse(List.of())
                : pair.key();
        this.key = names.stream()
                .map(
                        name -> columns.find(name)
                                .orElseThrow(
                                        () -> Failure.config(
                                                "the key column " + name
                                                        + " is ignored, or is not in both tables. Name one that both have, in its exact case.")))
                .toList();
        this.compared = outputs(Stream.concat(key.stream(), columns.compared().stream())
                .distinct()
                .toList());
    }

    /** The last columns of a very wide table are compared as one. */
    private static List<Output> outputs(List<Shared> columns) {
        List<Output> outputs = new ArrayList<>();
        columns.stream().limit(MOST_APART).forEach(column -> outputs.add(new Output(column.name(), column.value())));
        if (columns.size() > MOST_APART) {
            String rest = Sql.list(columns.subList(MOST_APART, columns.size()), Shared::value);
            outputs.add(new Output("last columns", "ROW(" + rest + ")::text"));
        }
        return outputs;
    }

    List<String> key() {
        return key.stream().map(Shared::name).toList();
    }

    Differences differences(int samples) {
        boolean joinable = !key.isEmpty()
                && key.stream().allMatch(column -> column.type().isPresent() && column.hasSameCollation())
                && isIdentifiedByKey(left)
                && isIdentifiedByKey(right);
        String bothSides = joinable
                ? rows(left) + " s FULL JOIN " + rows(right) + " t ON "
                        + Sql.all(key, column -> column.of("t") + " = " + column.of("s"))
                : twins(left) + " s FULL JOIN " + twins(right) + " t ON " + Match.sameTwin();
        return Comparison.summary(
                session,
                "SELECT " + Comparison.description(identity(), compared) + " FROM " + bothSides
                        + " WHERE s._rowhaul_here IS NULL OR t._rowhaul_here IS NULL OR " + Match.differ(compared),
                samples);
    }

    private List<? extends Named> identity() {
        return key.isEmpty() ? compared : key;
    }

    private String rows(Relation table) {
        return "(SELECT true AS _rowhaul_here"
                + (compared.isEmpty() ? "" : ", " + Sql.list(compared, one -> one.value() + " AS " + one.quoted()))
                + " FROM " + Sql.name(table.name()) + ")";
    }

    /** Where a key may repeat or be NULL, the n-th row with it pairs with the n-th, in an order that both sides share. */
    private String twins(Relation table) {
        return "(SELECT *, row_number() OVER (PARTITION BY _rowhaul_hash"
                + (key.isEmpty() ? "" : " ORDER BY " + Match.hash(compared, "r") + " COLLATE \"C\"")
                + ") AS _rowhaul_twin FROM (SELECT *, " + Match.hash(identity(), "r")
                + " COLLATE \"C\" AS _rowhaul_hash FROM " + rows(table) + " r) r)";
    }

    private boolean isIdentifiedByKey(Relation table) {
        return table.heir() == null
                && uniqueKeys(table).stream().anyMatch(key()::containsAll)
                && key.stream()
                        .allMatch(column ->
                                table.attribute(column.name()).orElseThrow().notNull()
                                        || !session.holds("SELECT EXISTS (SELECT FROM " + Sql.name(table.name())
                                                + " WHERE " + column.quoted() + " IS NULL)"));
    }

    /** The primary key first, and then the narrowest. */
    private List<List<String>> uniqueKeys(Relation table) {
        return session.query("""
                SELECT ARRAY(SELECT attname::text FROM unnest(indkey) WITH ORDINALITY k (attnum, place)
                             JOIN pg_attribute a ON (a.attrelid, a.attnum) = (indrelid, k.attnum)
                             WHERE place <= indnkeyatts ORDER BY place)
                FROM pg_index
                WHERE indrelid = ?::oid AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL
                ORDER BY NOT indisprimary, indnkeyatts, indexrelid
                """, row -> List.of((String[]) row.getArray(1).getArray()), table.oid());
    }
}
