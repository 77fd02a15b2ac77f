package dev.rowhaul.target.merge;

import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.stage.Notes;
import dev.rowhaul.target.stage.Rejection;
import dev.rowhaul.target.stage.Stage;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.postgresql.util.ServerErrorMessage;

/** The rows of a {@link Merge} that the target refused, numbered so that those to blame can be told from the rest. */
final class Suspects {
    private static final String TABLE = "pg_temp.rowhaul_suspects";

    private final Session session;
    private final TargetTable target;
    private final Notes notes;
    private final Consumer<String> write;
    private final Predicate<String> rewriteTogether;
    private long lastWaiting;
    private long setAside;

    /**
     * @param write writes a relation's rows, or throws and writes none
     * @param rewriteTogether the last resort for rows that stand in each other's way; tells whether it wrote them
     */
    Suspects(Stage stage, Consumer<String> write, Predicate<String> rewriteTogether) {
        this.session = stage.table().session();
        this.target = stage.table().target();
        this.notes = new Notes(stage.table());
        this.write = write;
        this.rewriteTogether = rewriteTogether;
    }

    /**
     * Writes the rows that fit, and returns how many others it set aside. A row may be refused only because another has
     * yet to free a unique value, so it gets turns while others move.
     *
     * @param from a FROM clause that yields the rows as {@code s}
     */
    long sortOut(String from) {
        long total = session.execute("CREATE TABLE " + TABLE + " AS SELECT row_number() OVER () - 1 AS _rowhaul_n, "
                + Sql.list(target.fields(), field -> field.of("s")) + " FROM " + from);
        session.execute("CREATE INDEX ON " + TABLE + " (_rowhaul_n)");
        analyze();
        Rejection.Attempt some = (start, end) -> write.accept(between(start, end));
        Rejection.bisect(0, total, some, (row, cause) -> {
            if (Rejection.dependsOnOtherRows(cause)) {
                postpone(row);
            } else {
                reject(row, cause);
            }
        });
        long end = 0;
        for (long before = 0; end - lastWaiting != before; ) {
            long start = lastWaiting;
            before = end - start;
            Rejection.oneByOne(start, end, some, (row, cause) -> postpone(row));
            end = start;
        }
        analyze();
        if (end - lastWaiting < 2 || !rewriteTogether.test(between(lastWaiting, end))) {
            Rejection.oneByOne(lastWaiting, end, some, this::reject);
        }
        session.execute("DROP TABLE " + TABLE);
        return setAside;
    }

    private void analyze() {
        session.execute("ANALYZE " + TABLE + " (_rowhaul_n)");
    }

    /**
     * Gives a suspect a number below all others. So the rows that wait are always one range, and each turn runs against
     * the order of the last, which unwinds a chain.
     */
    private void postpone(long row) {
        session.execute("UPDATE " + TABLE + " SET _rowhaul_n = " + --lastWaiting + " WHERE _rowhaul_n = " + row);
    }

    private void reject(long row, Failure cause) {
        String from = between(row, row + 1) + " s";
        String column = culprit(cause).orElse(null);
        if (!notes.setsAside()) {
            String key = session.strings("SELECT " + Match.describe(target.identity(), "s") + " FROM " + from)
                    .get(0);
            throw Rejection.ofRow(key, column, cause);
        }
        notes.setAside(session, from, target.fields(), column, Rejection.words(cause));
        setAside++;
    }

    /** The column that the error names, or those of the constraint or index that it names. */
    private Optional<String> culprit(Failure cause) {
        Optional<ServerErrorMessage> details = Errors.details(cause);
        return details.map(ServerErrorMessage::getColumn)
                .or(() -> details.map(ServerErrorMessage::getConstraint)
                        .map(constraint -> String.join(", ", session.strings("""
                                SELECT attname FROM pg_attribute, (SELECT ?::name) given (name)
                                WHERE attrelid = to_regclass(?) AND attnum IN (
                                  SELECT unnest(conkey) FROM pg_constraint WHERE conrelid = attrelid AND conname = name
                                  UNION SELECT unnest(indkey) FROM pg_index JOIN pg_class ON oid = indexrelid
                                  WHERE indrelid = attrelid AND relname = name)
                                """, constraint, target.sql())))
                        .filter(columns -> !columns.isEmpty()));
    }

    private static String between(long from, long to) {
        return "(SELECT * FROM " + TABLE + " WHERE _rowhaul_n >= " + from + " AND _rowhaul_n < " + to + ")";
    }
}
