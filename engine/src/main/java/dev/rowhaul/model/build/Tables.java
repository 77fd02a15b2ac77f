package dev.rowhaul.model.build;

import dev.rowhaul.connect.Session;
import dev.rowhaul.model.plan.Step;
import dev.rowhaul.model.project.IncrementalSettings;
import dev.rowhaul.model.project.Model;
import dev.rowhaul.model.project.SnapshotSettings;
import dev.rowhaul.pg.Output;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.table.TableSettings;
import dev.rowhaul.target.claim.Claim;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.merge.Scope;
import dev.rowhaul.target.promote.Displacement;
import dev.rowhaul.target.promote.Promote;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.target.stage.Stage;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stages a model's query and promotes it: as the whole table, or as a delta that is merged into its history. */
final class Tables {
    private static final String INPUT = "pg_temp._rowhaul_input";

    private final Claim claim;
    private final Session session;
    private final Step step;
    private final Model model;
    private final Auditor auditor;
    private final Checks checks;
    private final Tally tally;
    private final String query;
    private final @Nullable Window window;
    private final Runnable record;

    /** @param record runs at the end of the transaction that commits the rows */
    Tables(
            Claim claim,
            Step step,
            Auditor auditor,
            Tally tally,
            String query,
            @Nullable Window window,
            Runnable record) {
        this.claim = claim;
        this.session = claim.session();
        this.step = step;
        this.model = step.model();
        this.auditor = auditor;
        this.checks = new Checks(session, model);
        this.tally = tally;
        this.query = query;
        this.window = window;
        this.record = record;
    }

    void replace(List<Output> columns, boolean wasView) {
        Map<String, String> types = types(columns);
        Claimed table = claim.add(Plans.of(model, types, TableSettings.NONE.with(TablePlan.DISPLACE, wasView)), tally);
        Stage stage = fill(Stage.forReload(table, false), columns, List.of());
        auditor.check(stage.sql());
        Displacement view = wasView ? new Displacement(session, model.relation(), types, false) : null;
        new Promote(Delivery.whole(stage), view, record).commit();
    }

    /**
     * @param keepsColumns whether no column of the table may go or narrow
     * @param mayRepeat whether an append may add rows that an earlier query gave with other values
     */
    void extend(List<Output> columns, List<String> existing, boolean keepsColumns, boolean mayRepeat) {
        TableSettings settings = TableSettings.NONE
                .with(TablePlan.ACCUMULATES, keepsColumns)
                .with(TablePlan.INSERT_ONLY, insertOnly(columns));
        Stage stage = fill(
                Stage.forRows(claim.add(Plans.of(model, types(columns), settings), tally), false), columns, existing);
        List<String> names = columns.stream().map(Output::name).toList();
        if (!mayRepeat) {
            refuseRepeatedOverlap(stage, names, existing);
        }
        Scope scope = scope(stage, names, existing);
        if (model.incremental() != null) {
            auditor.checkDelta(stage.sql());
        }
        new Promote(Delivery.partial(stage, scope), null, () -> {
                    auditor.check(Sql.name(model.relation()));
                    record.run();
                })
                .commit();
    }

    private Map<String, String> types(List<Output> columns) {
        Map<String, String> types = Builder.types(columns);
        SnapshotSettings snapshot = model.snapshot();
        if (snapshot != null) {
            types.put(snapshot.validFrom(), SnapshotQuery.timeType(snapshot, columns));
            types.put(snapshot.validTo(), SnapshotQuery.timeType(snapshot, columns));
        }
        return types;
    }

    /** Of a snapshot's old version, only the end may ever change. */
    private List<String> insertOnly(List<Output> columns) {
        SnapshotSettings snapshot = model.snapshot();
        if (snapshot != null) {
            return types(columns).keySet().stream()
                    .filter(name -> !name.equals(snapshot.validTo()))
                    .toList();
        }
        return model.incremental() == null ? List.of() : model.incremental().insertOnly();
    }

    private Stage fill(Stage stage, List<Output> columns, List<String> existing) {
        SnapshotSettings snapshot = model.snapshot();
        Statements.at(model.query().place(), () -> {
            stage.fill(snapshot == null ? narrowed() : versions(snapshot, columns, existing));
            return snapshot == null ? 0 : session.execute("DROP TABLE " + INPUT);
        });
        if (snapshot == null) {
            tally.read(stage.rows());
        }
        if (snapshot == null && model.isKeyed()) {
            checks.refuseNull(stage.sql(), model.key());
        }
        tally.phase("index");
        try {
            stage.seal();
        } catch (Failure e) {
            if (e.kind() == Failure.Kind.SOURCE) {
                checks.refuseRepeats(stage.sql(), Plans.key(model));
            }
            throw e;
        }
        return stage;
    }

    /** With no input to narrow, the window is applied to what the query gives. */
    private String narrowed() {
        IncrementalSettings.Cursor cursor = model.cursor();
        return window == null || cursor == null || !cursor.inputs().isEmpty()
                ? query
                : "SELECT * FROM (" + query + "\n) q WHERE " + window.covers(Sql.name(cursor.column()));
    }

    /** The query runs once, so that its checks and its versions see the same rows. */
    private String versions(SnapshotSettings snapshot, List<Output> columns, List<String> existing) {
        session.execute("DROP TABLE IF EXISTS " + INPUT);
        tally.read(session.execute("CREATE TABLE " + INPUT + " AS SELECT * FROM (" + query + "\n) q"));
        session.execute("ANALYZE " + INPUT + " (" + Sql.names(model.key()) + ")");
        checks.refuseNull(
                INPUT,
                Stream.concat(model.key().stream(), Checks.times(snapshot).stream())
                        .toList());
        checks.refuseRepeats(
                INPUT,
                Stream.concat(model.key().stream(), SnapshotQuery.order(snapshot).stream())
                        .toList());
        return new SnapshotQuery(model, snapshot, columns, INPUT, existing).query();
    }

    /** Without a key, nothing tells a row that an edit has changed from a new one beside a row that the source has lost. */
    private void refuseRepeatedOverlap(Stage stage, List<String> columns, List<String> existing) {
        IncrementalSettings incremental = model.incremental();
        if (incremental == null || incremental.strategy() != IncrementalSettings.Strategy.APPEND || window == null) {
            return;
        }
        // As in appended, new columns count only if others have gone.
        List<String> compared = columns.containsAll(existing) ? existing : columns;
        List<Field> fields = stage.fields().stream()
                .filter(field -> compared.contains(field.name()))
                .toList();
        checks.refuseAltered(stage.sql(), fields, existing, window.type());
    }

    /** Which of the table's rows the delta speaks for. */
    private Scope scope(Stage stage, List<String> columns, List<String> existing) {
        IncrementalSettings incremental = model.incremental();
        if (incremental == null || incremental.strategy() == IncrementalSettings.Strategy.MERGE) {
            return Scope.NONE;
        }
        IncrementalSettings.Cursor cursor = incremental.cursor();
        String sameKey = "(" + Sql.list(model.key(), name -> "t." + Sql.name(name)) + ") IN (SELECT "
                + Sql.names(model.key()) + " FROM " + stage.sql() + ")";
        if (window == null || cursor == null) {
            return incremental.strategy() == IncrementalSettings.Strategy.APPEND ? Scope.NONE : Scope.where(sameKey);
        }
        String column = Sql.name(cursor.column());
        if (incremental.strategy() == IncrementalSettings.Strategy.APPEND) {
            return appended(stage, column, columns, existing);
        }
        if (!model.key().isEmpty()) {
            return Scope.where(window.covers("t." + column) + " OR " + sameKey);
        }
        checks.refuseOutside(stage.sql(), cursor.column(), window);
        return Scope.where(window.covers("t." + column));
    }

    /** The rows that a delta brings again. With other values or more columns they must make way, or count twice. */
    private Scope appended(Stage stage, String cursor, List<String> columns, List<String> existing) {
        if (step.action() == Step.Action.REPLAY) {
            return Scope.where("t." + cursor + " IN (SELECT " + cursor + " FROM " + stage.sql() + ")");
        }
        String overlap =
                "t." + cursor + " >= (SELECT min(" + cursor + ") FROM " + stage.sql() + ") OR t." + cursor + " IS NULL";
        // Replacing would lose the values of a column that the query no longer has.
        if (existing.containsAll(columns) || !columns.containsAll(existing)) {
            return Scope.alreadyAmong(overlap);
        }
        return Scope.where("(" + overlap + ") AND ROW(" + Sql.list(existing, name -> "t." + Sql.name(name))
                + ")::text IN (SELECT ROW(" + Sql.names(existing) + ")::text FROM " + stage.sql() + ")");
    }
}
