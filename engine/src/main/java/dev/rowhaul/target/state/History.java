package dev.rowhaul.target.state;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.TableName;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The runs in {@code _rowhaul.runs}. */
public final class History {
    static final String INTERRUPTED = "the run was interrupted, and the table is as it was. Run it again.";

    /** Of a table's successes, and of its other runs, so that neither kind crowds out the other. */
    private static final int KEPT = 200;

    /** Each table's last run and last success. It hops through the index from table to table, past their older runs. */
    static final String LATEST = """
            WITH RECURSIVE known AS (
              (SELECT source, table_name FROM _rowhaul.runs ORDER BY 1, 2 LIMIT 1)
              UNION ALL
              SELECT hop.* FROM known, LATERAL (
                SELECT source, table_name FROM _rowhaul.runs r
                WHERE (r.source, r.table_name) > (known.source, known.table_name) ORDER BY 1, 2 LIMIT 1) hop),
            latest AS (
              SELECT run.* FROM known, LATERAL (
                SELECT r.*, max(finished_at - seconds * interval '1s') FILTER (WHERE succeeded) OVER () AS success
                FROM (VALUES (true), (false)) kinds (kind), LATERAL (
                  SELECT * FROM _rowhaul.runs WHERE (source, table_name, succeeded) = (known.source, known.table_name, kind)
                  ORDER BY id DESC LIMIT 1) r
                ORDER BY id DESC LIMIT 1) run)
            """;

    private History() {}

    /** @param from the source table, if the result has one */
    public static void record(Session session, TableResult result, @Nullable TableName from) {
        session.execute(
                """
                WITH given AS (SELECT ?::text AS s, ?::text AS t, ?::boolean AS kind),
                pruned AS (DELETE FROM _rowhaul.runs USING given WHERE (source, table_name, succeeded) = (s, t, kind) AND id <= (
                  SELECT id FROM _rowhaul.runs WHERE (source, table_name, succeeded) = (s, t, kind) ORDER BY id DESC OFFSET %d LIMIT 1))
                INSERT INTO _rowhaul.runs (source, table_name, succeeded, source_name, seconds, strategy, reason, status,
                  rows_read, inserted, updated, deleted, substituted, set_aside, fault, error, row_count)
                SELECT s, t, kind, ?::text[], ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (
                  SELECT sum(row_count) FROM _rowhaul.tables one JOIN _rowhaul.slices ON one.id = table_id
                  WHERE schema_name || '.' || table_name = t AND source = s AND address IS NOT NULL)
                FROM given
                """.formatted(KEPT - 1),
                result.source(),
                result.table(),
                result.failure() == null && !result.strategy().equals("none"),
                from == null ? null : new String[] {from.schema(), from.name()},
                result.seconds(),
                result.strategy(),
                result.reason(),
                result.status().toString(),
                result.read(),
                result.inserted(),
                result.updated(),
                result.deleted(),
                result.substituted(),
                result.setAside(),
                result.failure() == null ? null : result.failure().kind().name(),
                result.failure() == null ? null : result.failure().getMessage());
    }

    /** Unless the run that died lived long enough to record its own failure. A blocked run was another one. */
    public static void recordInterrupted(Session session, long slice, TableName table) {
        session.execute("""
                WITH died AS (UPDATE _rowhaul.slices SET busy = false WHERE id = ? AND busy RETURNING *)
                INSERT INTO _rowhaul.runs (source, table_name, source_name, succeeded, finished_at, seconds, strategy, status,
                  rows_read, inserted, updated, deleted, substituted, set_aside, error)
                SELECT source, name, ARRAY[source_schema, source_table], false, claimed_at, 0, 'none', 'interrupted',
                  0, 0, 0, 0, 0, 0, ?
                FROM died, (SELECT ?::text) given (name) WHERE standing IS NULL AND NOT EXISTS (
                  SELECT FROM _rowhaul.runs r WHERE (r.source, table_name) = (died.source, name)
                    AND finished_at > claimed_at AND status <> 'blocked')
                """, slice, INTERRUPTED, table.toString());
    }

    /** Ends the failure of a whole source, for a follower: it can be back at work without any table's run to show it. */
    public static void recordRecovery(Session session, String source) {
        session.execute("""
                INSERT INTO _rowhaul.runs (source, table_name, succeeded, seconds, strategy, status, rows_read, inserted,
                  updated, deleted, substituted, set_aside)
                SELECT source, '*', false, 0, 'none', 'ok', 0, 0, 0, 0, 0, 0
                FROM (SELECT * FROM _rowhaul.runs WHERE source = ? AND table_name = '*' ORDER BY id DESC LIMIT 1) last
                WHERE status <> 'ok'
                """, source);
    }

    /** Forgets the failures of tables that never loaded, and that no run will try again. */
    public static void forgetUnloaded(Session session, String source, Predicate<TableName> isGone) {
        String[] names = session
                .query(
                        LATEST + """
                        SELECT table_name, source_name[1], source_name[2] FROM latest
                        WHERE source = ? AND success IS NULL AND source_name[2] IS NOT NULL AND NOT EXISTS (
                          SELECT FROM _rowhaul.tables t JOIN _rowhaul.slices s ON t.id = table_id
                          WHERE schema_name || '.' || t.table_name = latest.table_name AND s.source = latest.source
                            AND address IS NOT NULL)
                        """,
                        row -> Map.entry(row.getString(1), new TableName(row.getString(2), row.getString(3))),
                        source)
                .stream()
                .filter(one -> isGone.test(one.getValue()))
                .map(Map.Entry::getKey)
                .toArray(String[]::new);
        forget(session, source, names);
    }

    /** Forgets the failing tables that no run will try again. */
    public static void forgetFailing(Session session, String source, Predicate<TableName> isGone) {
        forget(
                session,
                source,
                session
                        .strings(LATEST + "SELECT table_name FROM latest WHERE source = ? AND status <> 'ok'", source)
                        .stream()
                        .filter(table -> isGone.test(TableStatus.nameOf(table)))
                        .toArray(String[]::new));
    }

    private static void forget(Session session, String source, String[] names) {
        if (names.length > 0) {
            session.execute(
                    "DELETE FROM _rowhaul.runs WHERE source = ? AND table_name = ANY (?::text[])", source, names);
        }
    }

    /** Enters a table's last run in a tally, and returns its failure. */
    public static Optional<Failure> replayLast(Session session, String source, TableName table, Tally tally) {
        return session.first(
                        "SELECT strategy, rows_read, inserted, updated, deleted, fault, error FROM _rowhaul.runs"
                                + " WHERE source = ? AND table_name = ? ORDER BY id DESC LIMIT 1",
                        row -> {
                            tally.strategy(row.getString(1), "its follower did the work");
                            tally.read(row.getLong(2));
                            tally.written(row.getLong(3), row.getLong(4), row.getLong(5));
                            String fault = row.getString(6);
                            return fault == null
                                    ? Optional.<Failure>empty()
                                    : Optional.of(Failure.of(Failure.Kind.valueOf(fault), row.getString(7), null));
                        },
                        source,
                        table.toString())
                .flatMap(failure -> failure);
    }
}
