package dev.rowhaul.target.state;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.claim.Locks;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The runs in {@code _rowhaul.runs}, and each table's status from them. */
public final class History {
    private static final String INTERRUPTED = "the run was interrupted, and the table is as it was. Run it again.";

    /** Of a table's successes, and of its other runs, so that neither kind crowds out the other. */
    private static final int KEPT = 200;

    /** Each table's last run and last success. It hops through the index from table to table, past their older runs. */
    private static final String LATEST = """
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

    /** A source that failed as a whole has a row called {@code *} until one of its tables runs again. */
    public static List<TableStatus> status(Session session) {
        Map<List<String>, TableStatus> found = new LinkedHashMap<>();
        session.query(LATEST + """
                        , copied AS (
                          SELECT source, schema_name || '.' || table_name AS table_name, sum(row_count) AS row_count
                          FROM _rowhaul.slices JOIN _rowhaul.tables t ON t.id = table_id
                          WHERE address IS NOT NULL GROUP BY 1, 2)
                        SELECT source, table_name, strategy, status, finished_at, seconds, copied.row_count, success,
                          coalesce(error, CASE strategy WHEN 'none' THEN reason END)
                        FROM latest r LEFT JOIN copied USING (source, table_name)
                        WHERE table_name <> '*' OR status <> 'ok' AND id = (SELECT max(id) FROM latest WHERE source = r.source)
                        """, row -> {
                    OffsetDateTime succeeded = row.getObject(8, OffsetDateTime.class);
                    return new TableStatus(
                            row.getString(1),
                            row.getString(2),
                            row.getString(3),
                            row.getString(4),
                            row.getObject(5, OffsetDateTime.class).toInstant(),
                            row.getDouble(6),
                            row.getLong(7),
                            succeeded == null ? null : succeeded.toInstant(),
                            row.getString(9),
                            null);
                })
                .forEach(one -> found.put(List.of(one.source(), one.table()), one));
        for (Busy busy : busy(session)) {
            List<String> key = List.of(busy.source(), busy.table().toString());
            TableStatus last = found.get(key);
            boolean running = Locks.holder(session, busy.lock()).isPresent();
            boolean earlier = last != null && last.lastRun().isBefore(busy.since());
            // One that holds no lock and is no longer busy has only just ended.
            if (running
                    || ((last == null || earlier || last.status().equals("blocked"))
                            && busy(session).contains(busy))) {
                String stillFailing = last != null && earlier && last.hasFailed() ? last.error() : null;
                found.put(
                        key,
                        new TableStatus(
                                busy.source(),
                                busy.table().toString(),
                                last == null ? "none" : last.strategy(),
                                running ? "running" : "interrupted",
                                busy.since(),
                                0,
                                last == null ? 0 : last.rows(),
                                last == null ? null : last.lastSuccess(),
                                running ? stillFailing : INTERRUPTED,
                                null));
            }
        }
        followed(session).forEach(one -> found.put(List.of(one.source(), one.table()), one));
        detached(session).forEach(one -> found.put(List.of(one.source(), one.table()), one));
        List<TableStatus> all = new ArrayList<>(found.values());
        all.sort(Comparator.comparing(TableStatus::source).thenComparing(TableStatus::table));
        return all;
    }

    /** Liveness comes from the follower's lock and heartbeat, and lag from the log's own times, so an idle source has none. */
    private static List<TableStatus> followed(Session session) {
        Map<String, Boolean> running = new HashMap<>();
        session.strings("SELECT source FROM _rowhaul.streams")
                .forEach(source -> running.put(
                        source, new Streams(session, source).follower().isPresent()));
        return session.query("""
                SELECT source, schema_name || '.' || table_name,
                  CASE WHEN standing = 'aside' THEN 'set aside' WHEN filtered AND standing <> 'loading' THEN 'filtered'
                    WHEN standing = 'live' THEN 'streaming' WHEN standing = 'joining' THEN 'loading' ELSE standing END,
                  heartbeat_at, row_count, CASE WHEN standing = 'live' THEN current_at END, log_note,
                  greatest(0, extract(epoch FROM now() - current_at))
                FROM _rowhaul.slices JOIN _rowhaul.streams USING (source) JOIN _rowhaul.tables t ON t.id = table_id
                WHERE standing IS NOT NULL
                """, row -> {
            OffsetDateTime current = row.getObject(6, OffsetDateTime.class);
            boolean aside = row.getString(3).equals("set aside");
            return new TableStatus(
                    row.getString(1),
                    row.getString(2),
                    "follow",
                    aside || running.getOrDefault(row.getString(1), false) ? row.getString(3) : "stopped",
                    row.getObject(4, OffsetDateTime.class).toInstant(),
                    0,
                    row.getLong(5),
                    current == null ? null : current.toInstant(),
                    row.getString(7),
                    current == null ? null : row.getDouble(8));
        });
    }

    /** A run that was blocked from one since does not change what it is. */
    private static List<TableStatus> detached(Session session) {
        return session.query(
                "SELECT source, schema_name || '.' || table_name, detached_at, row_count FROM _rowhaul.slices"
                        + " JOIN _rowhaul.tables t ON t.id = table_id WHERE detached_at IS NOT NULL",
                row -> new TableStatus(
                        row.getString(1),
                        row.getString(2),
                        "detach",
                        "detached",
                        row.getObject(3, OffsetDateTime.class).toInstant(),
                        0,
                        row.getLong(4),
                        null,
                        null,
                        null));
    }

    /** @param lock the one that a live run holds: the table's, or a submitter's while workers load its ranges */
    private record Busy(String source, TableName table, long lock, Instant since) {}

    private static List<Busy> busy(Session session) {
        return session.query("""
                SELECT source, schema_name, table_name, nullif(label, ''), claimed_at, lock
                FROM _rowhaul.slices s JOIN _rowhaul.tables t ON t.id = table_id
                  LEFT JOIN (_rowhaul.steps JOIN _rowhaul.submissions r ON r.id = submission)
                    ON slice_id = s.id AND part = -1 AND NOT done AND steps.epoch = s.epoch
                WHERE (busy OR lock IS NOT NULL) AND standing IS NULL
                """, row -> {
            TableName table = new TableName(row.getString(2), row.getString(3));
            return new Busy(
                    row.getString(1),
                    table,
                    row.getObject(6) == null ? Locks.key(table, row.getString(4)) : row.getLong(6),
                    row.getObject(5, OffsetDateTime.class).toInstant());
        });
    }
}
