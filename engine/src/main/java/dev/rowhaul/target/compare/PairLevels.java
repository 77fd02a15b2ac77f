package dev.rowhaul.target.compare;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.compare.Likeness.Level;
import dev.rowhaul.target.compare.Likeness.Mismatch;
import dev.rowhaul.target.compare.Likeness.Verdict;
import dev.rowhaul.target.merge.Differences;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares two tables on five levels, in one read-only snapshot. The server does the work, so no row travels. */
public final class PairLevels {
    /** @param lockable whether LOCK TABLE takes its kind of relation */
    private record Located(TableName name, boolean lockable) {}

    private final Session session;
    private final TablePair pair;

    public PairLevels(Session session, TablePair pair) {
        this.session = session;
        this.pair = pair;
    }

    public Likeness compare() {
        Optional<Located> left = locate(pair.left());
        Optional<Located> right = locate(pair.right());
        if (left.isEmpty() && right.isEmpty()) {
            throw Failure.config(
                    "neither table exists in this database. Write each as schema.table, in its exact case.");
        }
        if (left.isEmpty() || right.isEmpty()) {
            Mismatch absent = new Mismatch(null, "table", presence(left), presence(right), false);
            return new Likeness(
                    pair, List.of(Level.of(1, List.of(absent), List.of())), null, null, List.of(), null, null);
        }
        return session.transaction(() -> {
            session.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
            // Before the snapshot, to which a table that is truncated or swapped later would look empty.
            Stream.of(left.get(), right.get())
                    .filter(Located::lockable)
                    .forEach(table -> session.execute("LOCK " + Sql.name(table.name()) + " IN ACCESS SHARE MODE"));
            return compare(relation(left.get()), relation(right.get()));
        });
    }

    private Likeness compare(Relation left, Relation right) {
        PairColumns columns = new PairColumns(pair, left, right);
        PairRows paired = new PairRows(session, pair, left, right, columns);
        long leftRows = count(left);
        long rightRows = count(right);
        List<Mismatch> counts = leftRows == rightRows
                ? List.of()
                : List.of(new Mismatch(null, "rows", Long.toString(leftRows), Long.toString(rightRows), false));
        Differences rows = pair.rowLevel() ? paired.differences(pair.samples()) : null;
        // Identical rows have identical aggregates, which spares two scans.
        List<Mismatch> aggregates = rows != null && rows.isEmpty()
                ? List.of()
                : PairAggregates.compare(session, left, right, columns.compared());
        Verdict ofRows = rows == null ? Verdict.SKIPPED : rows.isEmpty() ? Verdict.MATCH : Verdict.DIFF;
        List<Level> levels = List.of(
                Level.of(1, counts, List.of()),
                columns.names(),
                columns.types(),
                Level.of(4, aggregates, columns.leftOut()),
                new Level(5, ofRows, List.of(), List.of()));
        return new Likeness(pair, levels, leftRows, rightRows, paired.key(), rows, null);
    }

    /** Letter case is never folded, or a missing {@code Orders} could be taken for the {@code orders} beside it. */
    private Optional<Located> locate(String name) {
        List<Located> found = session.query(
                """
                SELECT nspname, relname, relkind IN ('r', 'p', 'v')
                FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace,
                  unnest(ARRAY[nspname::text, '"' || replace(nspname, '"', '""') || '"']) schema_part,
                  unnest(ARRAY[relname::text, '"' || replace(relname, '"', '""') || '"']) table_part
                WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND schema_part || '.' || table_part = ?
                """, row -> new Located(new TableName(row.getString(1), row.getString(2)), row.getBoolean(3)), name);
        if (found.size() > 1) {
            throw Failure.config(name + " could mean several tables. Write it as \"schema\".\"table\".");
        }
        return found.stream().findFirst();
    }

    private Relation relation(Located table) {
        return Relation.find(session, table.name())
                .orElseThrow(
                        () -> Failure.passing(Failure.Kind.TARGET, table.name() + " has just been dropped.", null));
    }

    private long count(Relation table) {
        return session.number("SELECT count(*) FROM " + Sql.name(table.name()));
    }

    private static String presence(Optional<Located> table) {
        return table.isPresent() ? "exists" : "missing";
    }
}
