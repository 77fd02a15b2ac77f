package dev.rowhaul.target.state;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.claim.Locks;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a process that runs unattended owes, kept in the target so that a restart loses none of it. Its session holds a
 * lock for each source, so no two processes serve the same one; after a lost connection the next call takes them again.
 * Closing the {@link Target} releases them.
 */
public final class Duties {
    /** A table that has changed since the models were built from it. */
    public record Change(String source, TableName table, long slice, long count) {}

    /** A table, or as {@code *} a whole source. */
    public record Subject(String source, String table) {}

    /** @param unsent the error, until the webhook has accepted it */
    public record Alert(Subject subject, @Nullable String unsent) {}

    private static final String SAMPLES_KEPT = "4 hours";

    private final Connector connector;
    private final List<String> sources;
    private final Run run;
    private @Nullable Session held;

    public Duties(Connector connector, List<String> sources, Run run) {
        this.connector = connector;
        this.sources = sources;
        this.run = run;
    }

    /** Fails unless the target answers and the sources are this process's to serve. */
    public void check() {
        with(session -> session.number("SELECT 1"));
    }

    /** When the source's last complete run began. */
    public Optional<Instant> lastStart(String source) {
        return with(session -> session.first(
                "SELECT started_at FROM _rowhaul.schedules WHERE source = ?", row -> Ledger.instant(row, 1), source));
    }

    public void ran(String source, Instant started) {
        with(session -> session.execute(
                "INSERT INTO _rowhaul.schedules VALUES (?, ?::timestamptz)"
                        + " ON CONFLICT (source) DO UPDATE SET started_at = excluded.started_at",
                source,
                started.toString()));
    }

    public List<Change> unbuilt(Collection<String> ofSources) {
        return with(session -> session.query(
                """
                SELECT source, schema_name, table_name, s.id, s.changes
                FROM _rowhaul.slices s JOIN _rowhaul.tables t ON t.id = table_id LEFT JOIN _rowhaul.models_built b ON slice_id = s.id
                WHERE source = ANY (?::text[]) AND s.changes > coalesce(b.changes, 0) ORDER BY s.id
                """,
                row -> new Change(
                        row.getString(1),
                        new TableName(row.getString(2), row.getString(3)),
                        row.getLong(4),
                        row.getLong(5)),
                (Object) ofSources.toArray(String[]::new)));
    }

    /** A table that has changed again since these were read stays unbuilt. */
    public void built(List<Change> changes) {
        with(session -> session.execute(
                "INSERT INTO _rowhaul.models_built SELECT * FROM unnest(?::bigint[], ?::bigint[])"
                        + " ON CONFLICT (slice_id) DO UPDATE SET changes = excluded.changes",
                changes.stream().mapToLong(Change::slice).toArray(),
                changes.stream().mapToLong(Change::count).toArray()));
    }

    /** The failures that have been {@linkplain #raise raised} and not {@linkplain #retract retracted}. */
    public List<Alert> alerts() {
        return with(session -> session.query(
                "SELECT source, table_name, unsent FROM _rowhaul.alerts ORDER BY 1, 2",
                row -> new Alert(new Subject(row.getString(1), row.getString(2)), row.getString(3))));
    }

    /** A subject that has an alert already keeps that one. */
    public void raise(List<Alert> alerts) {
        with(session -> session.execute(
                "INSERT INTO _rowhaul.alerts SELECT * FROM unnest(?::text[], ?::text[], ?::text[]) ON CONFLICT DO NOTHING",
                alerts.stream().map(alert -> alert.subject().source()).toArray(String[]::new),
                alerts.stream().map(alert -> alert.subject().table()).toArray(String[]::new),
                alerts.stream().map(Alert::unsent).toArray(String[]::new)));
    }

    public void sent(Collection<Subject> failed) {
        withSubjects("UPDATE _rowhaul.alerts SET unsent = NULL", failed);
    }

    public void retract(Collection<Subject> recovered) {
        withSubjects("DELETE FROM _rowhaul.alerts", recovered);
    }

    /** Notes the rows and lag of each followed table, and drops the oldest such notes. */
    public void sample() {
        with(session -> session.execute("""
                WITH pruned AS (DELETE FROM _rowhaul.samples WHERE taken_at < now() - ?::interval)
                INSERT INTO _rowhaul.samples
                SELECT source, schema_name || '.' || table_name, now(), sum(row_count), greatest(0, extract(epoch FROM now() - min(current_at)))
                FROM _rowhaul.slices JOIN _rowhaul.streams USING (source) JOIN _rowhaul.tables t ON t.id = table_id
                WHERE standing = 'live' AND current_at IS NOT NULL AND source = ANY (?::text[]) GROUP BY 1, 2
                ON CONFLICT DO NOTHING
                """, SAMPLES_KEPT, sources.toArray(String[]::new)));
    }

    private void letGo() {
        if (held != null) {
            held.discard();
            held.close();
            held = null;
        }
    }

    private void withSubjects(String sql, Collection<Subject> subjects) {
        with(session -> session.execute(
                sql + " WHERE (source, table_name) IN (SELECT * FROM unnest(?::text[], ?::text[]))",
                subjects.stream().map(Subject::source).toArray(String[]::new),
                subjects.stream().map(Subject::table).toArray(String[]::new)));
    }

    /** Every statement here can be repeated, so one that finds its connection dead gets a second try on a new one. */
    private synchronized <T> T with(Function<Session, T> work) {
        if (held != null) {
            try {
                return work.apply(held);
            } catch (Failure e) {
                if (!held.isDiscarded()) {
                    throw e;
                }
                letGo();
            }
        }
        Session session = connector.session();
        held = session;
        try {
            StateSchema.migrate(session);
            sources.forEach(source -> Locks.take(
                    session, Locks.key("_rowhaul", "schedules", source), "serving the source " + source, run));
        } catch (RuntimeException e) {
            letGo();
            throw e;
        }
        return work.apply(session);
    }
}
