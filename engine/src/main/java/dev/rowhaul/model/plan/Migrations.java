package dev.rowhaul.model.plan;

import dev.rowhaul.connect.Session;
import dev.rowhaul.model.plan.Diagnostic.Code;
import dev.rowhaul.model.project.IncrementalSettings;
import dev.rowhaul.model.project.Materialization;
import dev.rowhaul.model.project.Model;
import dev.rowhaul.model.project.Project;
import dev.rowhaul.model.project.Query;
import dev.rowhaul.model.project.Reference;
import dev.rowhaul.pg.Output;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.rename.Move;
import dev.rowhaul.target.rename.Move.Decision;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Decides the selected models' moves, and says what is wrong with them or left behind by them. */
final class Migrations {
    private final Session session;
    private final Estate estate;
    private final Project project;
    private final Lineage lineage;
    private final Discovery discovery;
    private final BuildOptions options;
    private final List<Diagnostic> diagnostics;

    Migrations(
            Session session,
            Estate estate,
            Lineage lineage,
            Discovery discovery,
            BuildOptions options,
            List<Diagnostic> diagnostics) {
        this.session = session;
        this.estate = estate;
        this.project = estate.project();
        this.lineage = lineage;
        this.discovery = discovery;
        this.options = options;
        this.diagnostics = diagnostics;
    }

    /** By model, in an order in which a table is copied before anything replaces it. */
    Map<String, Move> decide(List<Model> selected) {
        Map<String, Move> moves = new LinkedHashMap<>();
        Set<TableName> leaving = new HashSet<>();
        List<Model> waiting = new ArrayList<>(selected);
        waiting.removeIf(model -> discovery.origin(model).isEmpty());
        while (!waiting.isEmpty()) {
            Set<TableName> wanted =
                    waiting.stream().flatMap(model -> pending(model).stream()).collect(Collectors.toSet());
            List<Model> ready = waiting.stream()
                    .filter(model -> !wanted.contains(model.relation()))
                    .toList();
            if (ready.isEmpty()) {
                waiting.forEach(model -> report(
                        Code.M103,
                        model,
                        "it trades names with " + pending(model).orElseThrow()
                                + ". Rename one model to a third name and build, and then do the rest."));
                break;
            }
            for (Model model : ready) {
                Move move = lineage.decide(discovery.origin(model).orElseThrow(), model, leaving);
                // Two models that stay in the project may come to have one query without any renaming.
                if (move.declared()
                        || move.decision() != Decision.CONFLICT
                        || project.at(move.origin()).isEmpty()) {
                    moves.put(model.name(), move);
                    check(model, move);
                }
                if (move.decision().movesRows()) {
                    leaving.add(move.origin());
                }
            }
            waiting.removeIf(model -> !wanted.contains(model.relation()));
        }
        guardUnselected(selected, leaving);
        selected.forEach(this::reportAmbiguity);
        reportOrphans();
        return moves;
    }

    /** The table that the model has yet to copy. */
    private Optional<TableName> pending(Model model) {
        return discovery
                .origin(model)
                .filter(origin -> model.materialized().hasHistory() && !lineage.isDone(origin, model));
    }

    /** Building a model under a name whose history an unselected one still has to copy would mix the two. */
    private void guardUnselected(List<Model> selected, Set<TableName> leaving) {
        Set<String> names = selected.stream().map(Model::name).collect(Collectors.toSet());
        for (Model heir : project.models()) {
            pending(heir)
                    .filter(origin -> heir.migrateFrom() == null && !leaving.contains(origin))
                    .flatMap(project::at)
                    .filter(usurper -> names.contains(usurper.name()) && !names.contains(heir.name()))
                    .ifPresent(usurper -> report(
                            Code.M103,
                            usurper,
                            "its table holds the history of what is now " + heir.name() + ". Select that too."));
        }
    }

    private void check(Model model, Move move) {
        switch (move.decision()) {
            case DONE ->
                report(
                        Code.M101,
                        model,
                        "the migration from " + model.migrateFrom() + " is done. `migrate_from` can be removed.");
            case ORIGIN_MISSING ->
                report(
                        Code.M102,
                        model,
                        "its origin " + move.origin()
                                + " does not exist. Correct `migrate_from`, or remove it to build from scratch.");
            case CONFLICT ->
                report(
                        Code.M103,
                        model,
                        move.destination() + " already exists, and would be replaced by the history of " + move.origin()
                                + ". To archive it and go on, add "
                                + (move.declared() ? "`" : "`migrate_from " + move.origin() + ", ")
                                + "migrate_force true` to " + model.place().file()
                                + (move.declared()
                                        ? ". To keep it, remove `migrate_from`."
                                        : ". To keep it, run `rowhaul janitor " + move.origin() + "`."));
            case RENAMED -> {}
            case MIGRATE, SUPERSEDED_REPLACE, REDO, FORCED_REPLACE ->
                incompatibility(model, move.origin())
                        .ifPresent(why -> report(Code.M104, model, move.origin() + " does not fit: " + why));
        }
        List<String> readers = Readers.of(session, move.origin()).stream()
                .filter(view -> estate.built(view).isEmpty()
                        && project.at(move.origin()).isEmpty())
                .map(TableName::toString)
                .toList();
        if (!readers.isEmpty()) {
            report(
                    Code.M109,
                    model,
                    "these views still read " + move.origin() + ", which is no longer built: "
                            + String.join(", ", readers) + ". Point them at " + move.destination() + ".");
        }
    }

    private Optional<String> incompatibility(Model model, TableName origin) {
        if (!estate.isTable(origin)) {
            return Optional.of("it is not a table, so it has no history. Remove `migrate_from`.");
        }
        boolean wasSnapshot = estate.built(origin).map(Built::materialized).orElse(null) == Materialization.SNAPSHOT;
        if (wasSnapshot && model.snapshot() == null) {
            return Optional.of("it is a snapshot, whose versions an incremental model would take for its own rows."
                    + " Restore `materialized`, or make this a model of another name, without `migrate_from`.");
        }
        List<Output> existing = Output.of(session, "TABLE " + Sql.name(origin));
        return columns(model)
                .flatMap(columns -> new Compatibility(
                                model, existing, columns, estate.built(origin).orElse(null))
                        .problem(true, options.has(BuildOptions.Flag.ALLOW_SNAPSHOT_SCHEMA_CHANGE)));
    }

    /** Empty if they cannot be known until what it reads is built. The build then makes the same checks. */
    private Optional<List<Output>> columns(Model model) {
        IncrementalSettings.Cursor cursor = model.cursor();
        String any = cursor != null && cursor.type() == IncrementalSettings.CursorType.INTEGER ? "0" : "localtimestamp";
        try {
            return Optional.of(Output.of(
                    session,
                    model.query()
                            .render(this::asItStands, Map.of(Query.CURSOR_START, any, Query.CURSOR_END, any))
                            .sql()));
        } catch (Failure e) {
            if (session.isDiscarded()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private String asItStands(Reference reference) {
        TableName name = project.relationOf(reference);
        return Sql.name(project.at(name)
                .filter(discovery::isNew)
                .flatMap(discovery::origin)
                .orElse(name));
    }

    private void reportAmbiguity(Model model) {
        List<Built> olds = discovery.ambiguous(model);
        if (!olds.isEmpty()) {
            report(
                    Code.M107,
                    model,
                    "it matches " + Sql.list(olds, old -> old.relation().toString())
                            + ", but not one to one, so it is built from scratch. If it was renamed, add "
                            + olds.stream()
                                    .map(old -> "`migrate_from " + nameOf(old) + "`")
                                    .collect(Collectors.joining(" or "))
                            + " to " + model.place().file() + ".");
        }
    }

    private void reportOrphans() {
        Set<TableName> claimed = project.models().stream()
                .flatMap(model -> pending(model).stream())
                .collect(Collectors.toSet());
        List<Model> heirs = project.models().stream()
                .filter(model -> model.materialized().hasHistory() && discovery.isNew(model))
                .filter(model -> discovery.origin(model).isEmpty())
                .toList();
        for (Built old : estate.vanished()) {
            if (old.hasOwnHistory() && !claimed.contains(old.relation())) {
                reportOrphan(old, heirs);
            }
        }
        estate.all().stream()
                .filter(old ->
                        old.hasOwnHistory() && estate.isOthers(old.relation()) && !claimed.contains(old.relation()))
                .filter(old -> old.target().equals(project.config().target()))
                .forEach(old -> project.named(old.model()).ifPresent(heir -> reportNamesake(old, heir)));
    }

    /** The schema in the configuration has changed, unless a later build shows the old one to be another project's. */
    private void reportNamesake(Built old, Model heir) {
        Optional<Built> own = estate.built(heir.relation());
        if (!heir.materialized().hasHistory()
                || old.relation().equals(heir.relation())
                || (discovery.isNew(heir) && discovery.origin(heir).isPresent())
                || own.filter(one -> one.since().isBefore(old.at())).isPresent()) {
            return;
        }
        report(
                Code.M108,
                heir,
                "it " + (own.isEmpty() ? "is" : "was") + " built from scratch, though " + old.relation()
                        + " has history under its name. To keep that, add `migrate_from " + old.relation()
                        + "` to " + heir.place().file()
                        + ", with `migrate_force true` once it has been built. If not, drop or rename that table.");
    }

    private void reportOrphan(Built old, List<Model> heirs) {
        String files = heirs.stream().limit(5).map(heir -> heir.place().file()).collect(Collectors.joining(" or "));
        String addition = heirs.isEmpty()
                ? "`migrate_from " + nameOf(old) + ", migrate_force true` to the new model's header"
                : "`migrate_from " + nameOf(old) + "` to " + files
                        + ", with `migrate_force true` once that has been built";
        diagnostics.add(new Diagnostic(
                Code.M108,
                old.model(),
                "the model is gone, and no other matches it. Its history stays in " + old.relation()
                        + ". If it was renamed, add " + addition + ". If not, run `rowhaul janitor " + old.relation()
                        + "`."));
    }

    /** As `migrate_from` would find it. */
    private String nameOf(Built old) {
        return project.named(old.model()).isEmpty()
                ? old.model()
                : old.relation().toString();
    }

    private void report(Code code, Model model, String message) {
        diagnostics.add(new Diagnostic(code, model.name(), message));
    }
}
