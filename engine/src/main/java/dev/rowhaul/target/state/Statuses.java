package dev.rowhaul.target.state;

import dev.rowhaul.connect.Session;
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

/** Tells each table's status from its {@link History}, and from the runs and followers that hold it now. */
public final class Statuses {
    private Statuses() {}

    /** A source that failed as a whole has a row called {@code *} until one of its tables runs again. */
    public static List<TableStatus> read(Session session) {
        Map<List<String>, TableStatus> found = new LinkedHashMap<>();
        session.query(History.LATEST + """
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
                                running ? stillFailing : History.INTERRUPTED,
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
