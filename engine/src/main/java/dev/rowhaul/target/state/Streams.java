package dev.rowhaul.target.state;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.claim.Locks;
import dev.rowhaul.target.stage.Changes;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the state schema holds of one followed source: how far its log is applied, and how each table stands in it. */
public final class Streams {
    public enum Standing {
        /** Its rows are those at the stream's position. */
        LIVE,
        /** It was loaded, and its rows are those of its own handover. */
        JOINING,
        LOADING,
        HEALING,
        ASIDE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What another run has asked the follower to do to a table. */
    public enum Request {
        RESYNC,
        RELOAD
    }

    /** @param server the id of the server whose position this is, if it has one */
    public record Stream(
            String name,
            @Nullable String position,
            @Nullable String server) {}

    /** A table that was being followed, as it was left. */
    public record Member(
            long slice,
            TableName table,
            TableName from,
            Standing standing,
            @Nullable String fromPosition,
            @Nullable String untilPosition,
            @Nullable String definition,
            News news) {}

    /**
     * What the log has told of a table that its next snapshot must act on. It commits with the position, since the log
     * will not tell it again.
     *
     * @param mayBeEmpty whether the log has shown it being changed, so that an empty source is no cause for suspicion
     * @param nowCalled its source table's present name; null if that was dropped
     * @param renamedColumns old and new names in turn
     */
    public record News(boolean mayBeEmpty, @Nullable TableName nowCalled, List<String> renamedColumns) {}

    public record Asked(long slice, Request request) {}

    private final Session session;
    private final String source;

    public Streams(Session session, String source) {
        this.session = session;
        this.source = source;
    }

    /** Makes this session the source's one follower. The name is random, so that no two targets share a slot. */
    public Stream take(Run run) {
        Locks.take(session, lock(source), "following this source", run);
        session.execute(
                "INSERT INTO _rowhaul.streams (source, name) VALUES (?, 'rowhaul_' || left(md5(gen_random_uuid()::text), 16))"
                        + " ON CONFLICT (source) DO UPDATE SET heartbeat_at = now()",
                source);
        return find().orElseThrow();
    }

    public Optional<Stream> find() {
        return session.first(
                "SELECT name, position, server FROM _rowhaul.streams WHERE source = ?",
                row -> new Stream(row.getString(1), row.getString(2), row.getString(3)),
                source);
    }

    /** The process that follows the source now. */
    public Optional<String> follower() {
        return Locks.holder(session, lock(source));
    }

    public List<Member> members() {
        return session.query(
                """
                SELECT s.id, schema_name, table_name, source_schema, source_table, standing, log_from, log_until, log_definition,
                  may_be_empty, coalesce(now_called, ARRAY[source_schema, source_table]), renamed_columns
                FROM _rowhaul.slices s JOIN _rowhaul.tables t ON t.id = table_id
                WHERE source = ? AND standing IS NOT NULL AND address IS NOT NULL
                """,
                row -> new Member(
                        row.getLong(1),
                        new TableName(row.getString(2), row.getString(3)),
                        new TableName(row.getString(4), row.getString(5)),
                        Standing.valueOf(row.getString(6).toUpperCase(Locale.ROOT)),
                        row.getString(7),
                        row.getString(8),
                        row.getString(9),
                        news(row)),
                source);
    }

    /**
     * Within the transaction that commits the rows before the position.
     *
     * @param current the source's time up to which the live tables are now current
     */
    public void advance(String position, @Nullable String server, Instant current) {
        session.execute(
                "UPDATE _rowhaul.streams SET position = ?, server = ?, current_at = ?::timestamptz, heartbeat_at = now()"
                        + " WHERE source = ?",
                position,
                server,
                current.toString(),
                source);
    }

    /** Shows that the follower is at work, and returns what other runs have asked of it. */
    public List<Asked> beat() {
        return session.query("""
                WITH beat AS (UPDATE _rowhaul.streams SET heartbeat_at = now()
                              WHERE source = ? AND heartbeat_at < now() - interval '2s')
                SELECT id, request FROM _rowhaul.slices WHERE source = ? AND request IS NOT NULL
                """, row -> new Asked(row.getLong(1), Request.valueOf(row.getString(2))), source, source);
    }

    /** @param why what {@code status} shows beside it */
    public static void stand(Claimed table, Standing standing, @Nullable String why) {
        table.session()
                .execute(
                        "UPDATE _rowhaul.slices SET standing = ?, log_note = ?, filtered = ?, source = ? WHERE id = ?",
                        standing.toString(),
                        why,
                        Changes.isReread(table.plan()),
                        table.plan().source(),
                        table.slice());
    }

    /** Within the transaction that commits the snapshot's rows. */
    public static void handOver(Claimed table, String from, String until, String definition) {
        stand(table, Standing.JOINING, null);
        table.session()
                .execute(
                        "UPDATE _rowhaul.slices SET log_from = ?, log_until = ?, log_definition = ? WHERE id = ?",
                        from,
                        until,
                        definition,
                        table.slice());
    }

    /** For a table that the follower could not claim. */
    public void stand(long slice, Standing standing, String why) {
        session.execute(
                "UPDATE _rowhaul.slices SET standing = ?, log_note = ? WHERE id = ?", standing.toString(), why, slice);
    }

    public void remember(long slice, News news) {
        TableName name = news.nowCalled();
        session.execute(
                "UPDATE _rowhaul.slices SET may_be_empty = ?, now_called = ?::text[], renamed_columns = ?::text[] WHERE id = ?",
                news.mayBeEmpty(),
                name == null ? new String[0] : new String[] {name.schema(), name.name()},
                news.renamedColumns().toArray(String[]::new),
                slice);
    }

    public void answered(long slice, Request request) {
        session.execute(
                "UPDATE _rowhaul.slices SET request = NULL WHERE id = ? AND request = ?", slice, request.name());
    }

    /** Each followed table with its slice, also one that has yet to be loaded. */
    public List<Map.Entry<TableName, Long>> held() {
        return session.query(
                "SELECT schema_name, table_name, s.id FROM _rowhaul.slices s JOIN _rowhaul.tables t ON t.id = table_id"
                        + " WHERE source = ? AND standing IS NOT NULL",
                row -> Map.entry(new TableName(row.getString(1), row.getString(2)), row.getLong(3)),
                source);
    }

    /** Lets go of the tables that are not among these, since the stream will move on without them. */
    public void keepOnly(List<Long> slices) {
        session.execute(
                "UPDATE _rowhaul.slices SET standing = NULL, request = NULL, may_be_empty = false, now_called = NULL,"
                        + " renamed_columns = '{}' WHERE source = ? AND standing IS NOT NULL AND id <> ALL (?)",
                source,
                slices.stream().mapToLong(Long::longValue).toArray());
    }

    public void ask(long slice, Request request) {
        // A reload does all that a re-sync would.
        session.execute(
                "UPDATE _rowhaul.slices SET request = ? WHERE id = ? AND request IS DISTINCT FROM 'RELOAD'",
                request.name(),
                slice);
    }

    /** @throws Failure if the follower has gone */
    public boolean isAnswered(long slice) {
        if (session.holds("SELECT request IS NULL FROM _rowhaul.slices WHERE id = ?", slice)) {
            return true;
        }
        if (follower().isEmpty()) {
            throw Failure.blocked("its follower stopped before it had done the work. Run this again.");
        }
        return false;
    }

    public void forget() {
        session.execute("""
                WITH gone AS (DELETE FROM _rowhaul.streams WHERE source = ?)
                UPDATE _rowhaul.slices SET standing = NULL, request = NULL WHERE source = ?
                """, source, source);
    }

    private static News news(ResultSet row) throws SQLException {
        String[] name = (String[]) row.getArray(11).getArray();
        return new News(
                row.getBoolean(10), name.length == 0 ? null : new TableName(name[0], name[1]), List.of((String[])
                        row.getArray(12).getArray()));
    }

    static long lock(String source) {
        return Locks.key("_rowhaul", "streams", source);
    }
}
