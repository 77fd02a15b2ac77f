package dev.rowhaul.model.build;

import dev.rowhaul.connect.Session;
import dev.rowhaul.model.plan.BuildOptions;
import dev.rowhaul.model.plan.BuildOptions.Flag;
import dev.rowhaul.model.plan.Built;
import dev.rowhaul.model.plan.Compatibility;
import dev.rowhaul.model.plan.Estate;
import dev.rowhaul.model.plan.Step;
import dev.rowhaul.model.project.IncrementalSettings;
import dev.rowhaul.model.project.IncrementalSettings.OnSchemaChange;
import dev.rowhaul.model.project.Materialization;
import dev.rowhaul.model.project.Model;
import dev.rowhaul.model.project.Project;
import dev.rowhaul.model.project.Query;
import dev.rowhaul.model.project.Reference;
import dev.rowhaul.pg.Output;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.claim.Claim;
import dev.rowhaul.target.promote.Definitions;
import dev.rowhaul.target.rename.Move;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds one model: renders its query, settles its columns, and commits it with its record. */
public final class Builder {
    private final Claim claim;
    private final Session session;
    private final Estate estate;
    private final Project project;
    private final BuildOptions options;
    private final Step step;
    private final Model model;
    private final Tally tally;
    private final Definitions definitions;
    private final Auditor auditor;
    private final Set<TableName> expendable;
    /** What was committed ahead of the rows, the latest first. */
    private final Deque<Runnable> undo = new ArrayDeque<>();

    /** @param expendable the view models that are built in this run, or have left the project */
    public Builder(
            Claim claim, Estate estate, BuildOptions options, Step step, Tally tally, Set<TableName> expendable) {
        this.expendable = expendable;
        this.claim = claim;
        this.session = claim.session();
        this.estate = estate;
        this.project = estate.project();
        this.options = options;
        this.step = step;
        this.model = step.model();
        this.tally = tally;
        this.definitions = new Definitions(session, tally.run());
        this.auditor =
                new Auditor(session, project, model, options.has(Flag.NO_AUDITS) ? List.of() : model.audits(), tally);
    }

    public void build() {
        tally.phase("query");
        model.preHooks().forEach(this::hook);
        List<Output> existing = step.migrates() || estate.exists(model.relation())
                ? Output.of(session, "TABLE " + Sql.name(model.relation()))
                : List.of();
        Window window = window(existing);
        Query.Text text =
                model.query().render(read -> relation(read, window), window == null ? Map.of() : window.functions());
        List<Output> columns = Statements.send(text, sql -> Output.of(session, sql));
        new Checks(session, model).columns(columns);
        List<String> names = columns.stream().map(Output::name).toList();
        Runnable record = () -> record(names);

        try {
            if (step.action() == Step.Action.BUILD) {
                freeze(changing(existing, columns));
            }
            if (model.materialized() == Materialization.VIEW) {
                view(text.sql(), columns, record);
            } else {
                Tables table = new Tables(claim, step, auditor, tally, text.sql(), window, record);
                if (step.action() == Step.Action.BUILD) {
                    table.replace(columns, !step.migrates() && estate.isView(model.relation()));
                } else {
                    extend(table, existing, columns);
                }
            }
        } catch (Failure e) {
            if (!session.isDiscarded()) {
                undo();
            }
            throw e;
        }
        model.postHooks().forEach(this::hook);
    }

    private void view(String query, List<Output> columns, Runnable record) {
        auditor.check("(" + query + "\n)");
        tally.phase("promote");
        Statements.at(model.query().place(), () -> {
            definitions.view(model.relation(), query, types(columns), () -> {
                model.comments().forEach(this::comment);
                record.run();
            });
            return true;
        });
    }

    private void comment(String column, String text) {
        String view = Sql.name(model.relation());
        String object = column.isEmpty() ? "VIEW " + view : "COLUMN " + view + "." + Sql.name(column);
        session.execute("COMMENT ON " + object + " IS " + Sql.literal(text));
    }

    private void extend(Tables table, List<Output> before, List<Output> columns) {
        Compatibility change = new Compatibility(model, before, columns, step.before());
        change.problem(false, options.has(Flag.ALLOW_SNAPSHOT_SCHEMA_CHANGE)).ifPresent(why -> {
            throw Failure.blocked(model.place() + ": " + why);
        });
        if (!change.added().isEmpty() && !change.removed().isEmpty()) {
            tally.note(
                    "loses " + String.join(", ", change.removed()) + " and gains " + String.join(", ", change.added())
                            + ". To rename a column with its history, write columns (NEW (migrate_from OLD))");
        }
        OnSchemaChange policy = model.incremental() == null
                ? OnSchemaChange.APPEND_NEW_COLUMNS
                : model.incremental().onSchemaChange();
        List<Output> existing = before.stream()
                .map(column -> new Output(
                        change.renames().getOrDefault(column.name(), column.name()), column.type(), column.category()))
                .toList();
        change.renames().forEach((old, name) -> {
            definitions.renameColumn(model.relation(), old, name);
            undo.push(() -> definitions.renameColumn(model.relation(), name, old));
        });
        Built last = step.before();
        if (model.isKeyed() && (last == null || !last.definition().grain().equals(model.grain()))) {
            new Checks(session, model).keyOfHistory();
        }
        if (policy == OnSchemaChange.SYNC_ALL_COLUMNS) {
            freeze(changing(existing, columns));
        }
        List<Output> taken = new ArrayList<>(columns);
        if (policy == OnSchemaChange.IGNORE) {
            taken.removeIf(column -> change.added().contains(column.name()));
        }
        table.extend(
                taken,
                existing.stream().map(Output::name).toList(),
                policy != OnSchemaChange.SYNC_ALL_COLUMNS,
                !step.rewritten() || step.action() == Step.Action.REPLAY || options.cursorStart() != null);
        change.renames().forEach((old, name) -> tally.note("renamed the column " + old + " to " + name));
    }

    private void freeze(List<String> columns) {
        Freezer freezer = new Freezer(session, tally);
        undo.push(freezer::thaw);
        freezer.freeze(model.relation(), columns, expendable);
    }

    /** The failure that led here is the one to report. */
    private void undo() {
        try {
            undo.forEach(Runnable::run);
        } catch (Failure e) {
            tally.note("its renamed columns keep their new names: " + e.getMessage());
        }
    }

    private @Nullable Window window(List<Output> existing) {
        IncrementalSettings.Cursor cursor = model.cursor();
        if (cursor == null) {
            return null;
        }
        String column = types(existing).containsKey(cursor.column())
                ? cursor.column()
                : model.renamedColumns().getOrDefault(cursor.column(), cursor.column());
        return Statements.at(
                model.place(),
                () -> new Window.Finder(session, project, model, cursor).find(step.action(), column, options));
    }

    private String relation(Reference read, @Nullable Window window) {
        String table = Sql.name(project.relationOf(read));
        IncrementalSettings.Cursor cursor = model.cursor();
        String column = cursor == null ? null : cursor.inputs().get(read);
        return window == null || column == null
                ? table
                : "(SELECT * FROM " + table + " t WHERE " + window.covers("t." + Sql.name(column)) + ")";
    }

    private void hook(Query hook) {
        tally.phase("hook");
        Statements.send(hook.render(read -> Sql.name(project.relationOf(read)), Map.of()), session::execute);
    }

    private void record(List<String> columns) {
        Move move = step.move();
        if (move != null && move.decision() == Move.Decision.RENAMED) {
            move.record(session);
            // History that a table or view only takes the place of has not gone anywhere.
            if (step.before() != null && !step.before().materialized().hasHistory()) {
                step.before().supersede(session, project.config());
            }
        }
        Built.record(session, project.config(), model, step.identity(), step.definition(), columns);
        if (estate.isView(model.relation())) {
            Freezer.release(session, model.relation());
        }
    }

    /** The existing columns that go or change type. */
    private static List<String> changing(List<Output> existing, List<Output> columns) {
        return existing.stream()
                .filter(column -> !columns.contains(column))
                .map(Output::name)
                .toList();
    }

    static Map<String, String> types(List<Output> columns) {
        Map<String, String> types = new LinkedHashMap<>();
        columns.forEach(column -> types.put(column.name(), column.type()));
        return types;
    }
}
