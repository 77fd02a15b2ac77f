package dev.rowhaul.target.remote;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.Range;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.state.Digests;
import dev.rowhaul.target.state.History;
import dev.rowhaul.target.state.Part;
import dev.rowhaul.target.state.StateSchema;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * A worker's attempt at one {@link Step}, with connections of its own. Beginning it ends the sessions of earlier
 * attempts, which frees whatever a frozen worker holds, and those attempts can neither connect nor report again.
 */
public final class Assignment implements AutoCloseable {
    private final Step step;
    private final int attempt;
    private final Run run;
    private final Target target;
    private final String ofStep;
    private final String whereCurrent;
    private volatile boolean begun;

    /** @param run is cancelled if the attempt turns out to be replaced */
    public Assignment(Endpoint endpoint, Step step, int attempt, Run run) {
        this.step = step;
        this.attempt = attempt;
        this.run = run;
        this.ofStep = step.ofUnit() + " AND part = " + step.part();
        this.whereCurrent = " WHERE " + ofStep + " AND attempt = " + attempt;
        this.target = new Target(endpoint, step.application(attempt), this::admit);
    }

    public Target target() {
        return target;
    }

    /**
     * @return nothing if this target has no such run for this role
     * @throws Failure that may pass, while the submitter does not hold its lock
     */
    public Optional<Submission.Terms> terms() {
        return with(session -> StateSchema.format(session) == 0
                ? Optional.empty()
                : session.first(
                        "SELECT options, range_bytes, sources, settings, " + Submission.IS_ALIVE
                                + " FROM _rowhaul.submissions WHERE id = ? AND role = session_user",
                        Assignment::terms,
                        step.submission()));
    }

    /** @return the tables that have no result yet; none if an earlier attempt got to the end of the step */
    public List<Reports.Item> begin() {
        // A finish also replaces its unit's other steps, which the orchestrator may have given up on.
        String others = step.part() != Step.FINISH
                ? ""
                : "; UPDATE _rowhaul.steps SET attempt = " + Integer.MAX_VALUE + " WHERE part > 0 AND " + step.ofUnit();
        return with(session -> {
            Submission.oust(
                    session,
                    step.replaces(attempt),
                    "UPDATE _rowhaul.steps SET seen_at = now(), attempt = greatest(attempt, " + attempt + ") WHERE "
                            + ofStep + others);
            begun = true;
            return isDone(session) ? List.of() : Reports.open(session, step);
        });
    }

    /** Shows a sign of life, and cancels the run if the attempt is replaced or its submitter is gone. */
    public void pulse() {
        with(session -> update(
                session,
                "seen_at = now()" + whereCurrent + " AND (SELECT " + Submission.IS_ALIVE
                        + " FROM _rowhaul.submissions WHERE id = submission)"));
    }

    public void progress(Reports.Item item, String phase, TableResult soFar) {
        try (Session session = target.session()) {
            Reports.progress(session, step, item, phase, soFar);
        }
    }

    /** Enters results in the history, and leaves them for the submitter. */
    public void report(Map<Reports.Item, TableResult> results) {
        with(session -> session.transaction(() -> {
            results.forEach((item, result) -> {
                if (Reports.end(session, step, item, result)) {
                    History.record(session, result, item.from());
                }
            });
            return update(session, "seen_at = now()" + whereCurrent);
        }));
    }

    public void done() {
        with(session -> update(session, "seen_at = now(), done = true" + whereCurrent));
    }

    /** How many ranges this step has split its load into, if it has. */
    public Optional<Integer> ranges() {
        return step.part() != Step.TABLES
                ? Optional.empty()
                : with(session -> session.first(
                        "SELECT count(*) - 1 FROM _rowhaul.steps WHERE part <> 0 AND " + step.ofUnit()
                                + " HAVING count(*) > 0",
                        row -> row.getInt(1)));
    }

    /** Ends this step by adding one for each part, under the table's epoch, and a finish, which reserves the table. */
    public void split(Claimed table, Reports.Item item, List<Part> parts) {
        Session session = table.session();
        String insert =
                "INSERT INTO _rowhaul.steps (submission, unit, slice_id, epoch, part, after_key, up_to_key, place)"
                        + " VALUES (" + Sql.literal(step.submission()) + ", " + step.unit() + ", " + table.slice()
                        + ", "
                        + table.epoch() + ", ?, ?::text[], ?::text[], ?::integer[])";
        session.transact(() -> {
            session.execute("DELETE FROM _rowhaul.steps WHERE part <> 0 AND " + step.ofUnit());
            session.execute(insert, Step.FINISH, null, null, null);
            for (int i = 0; i < parts.size(); i++) {
                Part part = parts.get(i);
                session.execute(
                        insert,
                        i + 1,
                        Digests.array(part.range().after()),
                        Digests.array(part.range().upTo()),
                        part.place().stream().mapToInt(Integer::intValue).toArray());
            }
            Reports.progress(session, step, item, "copy", table.tally().result(null));
            update(session, "done = true" + whereCurrent);
        });
    }

    /**
     * Lends the table and the part that a range's step loads. The tally goes on from earlier attempts' substitutions,
     * and is stored with every commit.
     */
    public void load(TablePlan plan, Tally tally, BiConsumer<Claimed, Part> work) {
        record Stored(Claimed.Share share, Part part, Map<String, Long> substitutions) {}
        try (Session session = target.session()) {
            Stored stored = session.first(
                            "SELECT slice_id, epoch, after_key, up_to_key, place, substitutions FROM _rowhaul.steps"
                                    + whereCurrent,
                            row -> new Stored(
                                    new Claimed.Share(row.getLong(1), row.getLong(2), writer -> count(writer, tally)),
                                    new Part(
                                            new Range(Digests.key(row.getArray(3)), Digests.key(row.getArray(4))),
                                            List.of((Integer[]) row.getArray(5).getArray())),
                                    Reports.numbers(row.getArray(6), Long::valueOf)))
                    .orElseThrow(this::replaced);
            tally.startOver();
            tally.add(counts(0, stored.substitutions(), Map.of(), List.of()));
            work.accept(target.share(session, plan, tally, stored.share()), stored.part());
        }
    }

    /** For a finish: what its ranges have read, and how long they took together. */
    public TableResult loaded() {
        return with(session -> {
            Map<String, Long> substitutions = new TreeMap<>();
            session.query(
                            "SELECT substitutions FROM _rowhaul.steps WHERE " + step.ofUnit(),
                            row -> Reports.numbers(row.getArray(1), Long::valueOf))
                    .forEach(some -> some.forEach((column, count) -> substitutions.merge(column, count, Long::sum)));
            List<String> notes = session.strings("SELECT unnest(notes) FROM _rowhaul.reports WHERE " + step.ofUnit());
            return session.first(
                            "SELECT sum(rows_read), extract(epoch FROM now() - max(made_at)) FROM _rowhaul.steps WHERE "
                                    + step.ofUnit(),
                            row -> counts(row.getLong(1), substitutions, Map.of("copy", row.getDouble(2)), notes))
                    .orElseThrow();
        });
    }

    /** Cuts every connection; may be called from another thread. */
    @Override
    public void close() {
        target.close();
    }

    private void admit(Session session) {
        if (begun) {
            isDone(session);
        }
    }

    /** @throws CancellationException if this attempt is not the step's latest */
    private boolean isDone(Session session) {
        return session.first("SELECT done FROM _rowhaul.steps" + whereCurrent, row -> row.getBoolean(1))
                .orElseThrow(this::replaced);
    }

    private void count(Session writer, Tally tally) {
        TableResult soFar = tally.result(null);
        update(
                writer,
                "rows_read = ?, substitutions = ?::text[]" + whereCurrent,
                soFar.read(),
                Reports.inTurn(soFar.substitutions()));
    }

    private long update(Session session, String assignments, Object... parameters) {
        long updated = session.execute("UPDATE _rowhaul.steps SET " + assignments, parameters);
        if (updated == 0) {
            throw replaced();
        }
        return updated;
    }

    private CancellationException replaced() {
        run.cancel();
        return new CancellationException("the run has ended, or another worker has taken the step over");
    }

    private <T> T with(Function<Session, T> work) {
        try (Session session = target.session()) {
            return work.apply(session);
        }
    }

    private static Submission.Terms terms(ResultSet row) throws SQLException {
        if (!row.getBoolean(5)) {
            throw Failure.passing(
                    Failure.Kind.BLOCKED, "the run's submitter is no longer connected to the target.", null);
        }
        List<String> sources = Reports.texts(row.getArray(3));
        List<String> digests = Reports.texts(row.getArray(4));
        Map<String, String> settings = new HashMap<>();
        for (int i = 0; i < sources.size(); i++) {
            settings.put(sources.get(i), digests.get(i));
        }
        return new Submission.Terms(Reports.texts(row.getArray(1)), row.getLong(2), settings);
    }

    private static TableResult counts(
            long read, Map<String, Long> substitutions, Map<String, Double> phases, List<String> notes) {
        return new TableResult("", "", "", null, read, 0, 0, 0, substitutions, 0, 0, phases, notes, null);
    }
}
