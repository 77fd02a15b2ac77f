package dev.rowhaul.target.state;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.target.merge.Differences;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the state schema can tell of one table's past: its runs, its last verify and the values that it could not hold. */
public final class Ledger {
    /** @param rows in the table afterwards */
    public record PastRun(
            Instant finished,
            boolean succeeded,
            String status,
            String strategy,
            double seconds,
            long read,
            long inserted,
            long updated,
            long deleted,
            long substituted,
            long rows,
            @Nullable String remark) {}

    public record Sample(Instant taken, long rows, double lagSeconds) {}

    public record Verified(
            Instant finished,
            long read,
            long missing,
            long extra,
            long changed,
            boolean repaired,
            @Nullable String error) {}

    /** @param kind what was wrong with the values, or {@code set aside} for whole rows */
    public record Substituted(String column, String kind, long count) {}

    /** Runs and samples are oldest first. */
    public record Past(
            List<PastRun> runs, List<Sample> samples, List<Substituted> substituted, Optional<Verified> verified) {}

    private static final String OF_TABLE = " WHERE source = ? AND table_name = ?";

    private final Connector connector;

    public Ledger(Connector connector) {
        this.connector = connector;
    }

    public void recordVerify(TableResult result, Differences found, boolean repaired) {
        try (Session session = connector.session()) {
            session.execute(
                    """
                    INSERT INTO _rowhaul.verifications AS v VALUES (?, ?, now(), ?, ?, ?, ?, ?, ?) ON CONFLICT (source, table_name)
                    DO UPDATE SET (finished_at, rows_read, missing, extra, changed, repaired, error) = (now(),
                      excluded.rows_read, excluded.missing, excluded.extra, excluded.changed, excluded.repaired, excluded.error)
                    """,
                    result.source(),
                    result.table(),
                    result.read(),
                    found.missing(),
                    found.extra(),
                    found.changed(),
                    repaired,
                    result.failure() == null ? null : result.failure().getMessage());
        }
    }

    public Past of(String source, String table) {
        try (Session session = connector.session()) {
            return new Past(
                    runs(session, source, table),
                    session.query(
                            "SELECT taken_at, row_count, lag_seconds FROM _rowhaul.samples" + OF_TABLE + " ORDER BY 1",
                            row -> new Sample(instant(row, 1), row.getLong(2), row.getDouble(3)),
                            source,
                            table),
                    substituted(session, source, table),
                    verified(session, source, table));
        }
    }

    static Instant instant(ResultSet row, int column) throws SQLException {
        return row.getObject(column, OffsetDateTime.class).toInstant();
    }

    private static List<PastRun> runs(Session session, String source, String table) {
        return session.query(
                "SELECT finished_at, succeeded, status, strategy, seconds, rows_read, inserted, updated, deleted,"
                        + " substituted, row_count, coalesce(error, reason) FROM _rowhaul.runs" + OF_TABLE
                        + " ORDER BY 1, id",
                row -> new PastRun(
                        instant(row, 1),
                        row.getBoolean(2),
                        row.getString(3),
                        row.getString(4),
                        row.getDouble(5),
                        row.getLong(6),
                        row.getLong(7),
                        row.getLong(8),
                        row.getLong(9),
                        row.getLong(10),
                        row.getLong(11),
                        row.getString(12)),
                source,
                table);
    }

    private static List<Substituted> substituted(Session session, String source, String table) {
        return session.query(
                """
                WITH own AS (SELECT s.id FROM _rowhaul.slices s JOIN _rowhaul.tables t ON t.id = table_id
                             WHERE source = ? AND schema_name || '.' || table_name = ?)
                SELECT column_name, kind, count(*) FROM _rowhaul.substitutions WHERE slice_id IN (TABLE own) GROUP BY 1, 2
                UNION ALL
                SELECT coalesce(column_name, ''), 'set aside', count(*) FROM _rowhaul.rejects WHERE slice_id IN (TABLE own) GROUP BY 1
                ORDER BY 1, 2
                """, row -> new Substituted(row.getString(1), row.getString(2), row.getLong(3)), source, table);
    }

    private static Optional<Verified> verified(Session session, String source, String table) {
        return session.first(
                "SELECT finished_at, rows_read, missing, extra, changed, repaired, error FROM _rowhaul.verifications"
                        + OF_TABLE,
                row -> new Verified(
                        instant(row, 1),
                        row.getLong(2),
                        row.getLong(3),
                        row.getLong(4),
                        row.getLong(5),
                        row.getBoolean(6),
                        row.getString(7)),
                source,
                table);
    }
}
