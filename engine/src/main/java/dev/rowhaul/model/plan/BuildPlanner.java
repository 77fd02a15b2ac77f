package dev.rowhaul.model.plan;

import dev.rowhaul.connect.Session;
import dev.rowhaul.model.plan.BuildOptions.Flag;
import dev.rowhaul.model.plan.Built.Definition;
import dev.rowhaul.model.plan.Diagnostic.Code;
import dev.rowhaul.model.project.IncrementalSettings;
import dev.rowhaul.model.project.Materialization;
import dev.rowhaul.model.project.Model;
import dev.rowhaul.model.project.Project;
import dev.rowhaul.model.project.SnapshotSettings;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.rename.Move;
import dev.rowhaul.target.rename.Move.Decision;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans the selected models. It writes nothing. */
public final class BuildPlanner {
    private final Estate estate;
    private final Project project;
    private final BuildOptions options;
    private final Discovery discovery;
    private final Migrations migrations;
    private final List<Diagnostic> diagnostics = new ArrayList<>();
    /** The tables whose history this build copies to another name. */
    private final Set<TableName> leaving = new HashSet<>();

    public BuildPlanner(Session session, Estate estate, BuildOptions options) {
        this.estate = estate;
        this.project = estate.project();
        this.options = options;
        Lineage lineage = new Lineage(estate);
        this.discovery = new Discovery(estate, lineage);
        this.migrations = new Migrations(session, estate, lineage, discovery, options, diagnostics);
    }

    public Plan plan(List<Model> selected) {
        Map<String, Move> moves = migrations.decide(selected);
        moves.values().stream().filter(move -> move.decision().movesRows()).forEach(move -> leaving.add(move.origin()));
        Map<String, Step> steps = new LinkedHashMap<>();
        selected.forEach(model -> steps.put(model.name(), step(model, moves.get(model.name()))));
        Set<String> seen = new HashSet<>(steps.keySet());
        for (Model model : selected) {
            project.parents(model).stream()
                    .filter(parent -> seen.add(parent.name()))
                    .forEach(parent -> checkUnselected(parent, model));
        }
        return new Plan(
                List.copyOf(steps.values()),
                moves.keySet().stream().map(steps::get).toList(),
                diagnostics);
    }

    /** After a rename back the name exists, but with the rows that it had when it was given up. */
    private void checkUnselected(Model parent, Model reader) {
        boolean exists = estate.exists(parent.relation());
        if (!exists || (discovery.isNew(parent) && discovery.origin(parent).isPresent())) {
            report(
                    Code.S301,
                    reader,
                    "it reads " + parent.name() + ", which is not selected and was "
                            + (exists ? "not built since it was renamed" : "never built") + ". Select +" + reader.name()
                            + ".");
        }
    }

    private Step step(Model model, @Nullable Move move) {
        boolean takesOver = move != null && move.decision() != Decision.DONE;
        boolean hasRows = move != null && move.decision().movesRows();
        Built own = estate.built(model.relation()).orElse(null);
        Built before = move != null && takesOver ? estate.built(move.origin()).orElse(null) : own;
        if (move == null || !takesOver || move.decision() == Decision.RENAMED) {
            refuseOthers(model, own);
            hasRows = continues(model, own);
        }
        Definition definition = Definition.of(model, discovery::identity);
        Definition old = before == null ? Definition.UNKNOWN : before.definition();
        boolean rewritten = !old.equals(Definition.UNKNOWN)
                && !(definition.variables().equals(old.variables()) && definition.hasQueryOf(old));

        String reason = null;
        Step.Action action = hasRows ? Step.Action.CONTINUE : Step.Action.BUILD;
        if (move != null && takesOver) {
            reason = "renamed from " + move.origin() + (rewritten ? ", and query changed" : "");
        } else if (own == null && !hasRows) {
            reason = "first run";
        } else if (rewritten) {
            reason = "query changed";
        } else if (own != null
                && (own.materialized() != model.materialized()
                        || (!old.equals(Definition.UNKNOWN) && !old.grain().equals(definition.grain())))) {
            reason = "config changed";
        }
        IncrementalSettings incremental = model.incremental();
        if (hasRows && !takesOver && own != null && isLeftBehind(own, definition)) {
            guardReusedName(model);
            action = Step.Action.BUILD;
            reason = "full refresh";
        } else if (hasRows && refreshes(model)) {
            guardSnapshot(model, model.snapshot());
            action = Step.Action.BUILD;
            reason = "full refresh";
        } else if (hasRows
                && rewritten
                && incremental != null
                && incremental.replay() != IncrementalSettings.Replay.FORWARD) {
            // Renaming a column changes the query too, and must not cost the history.
            if (old.renamedColumns().containsAll(definition.renamedColumns())) {
                boolean full = incremental.replay() == IncrementalSettings.Replay.FULL;
                action = full ? Step.Action.BUILD : Step.Action.REPLAY;
                reason += full ? ", so replayed in full" : ", so replayed in part";
            } else {
                reason += ", but not replayed, as a column is renamed";
            }
        }
        return new Step(model, discovery.identity(model.name()), definition, action, reason, rewritten, before, move);
    }

    /** Whether the rows under a model's name are another query's, whose model has moved on. */
    private boolean isLeftBehind(Built own, Definition now) {
        return (own.superseded() || leaving.contains(own.relation())) && !now.hasQueryOf(own.definition());
    }

    /** Even a snapshot may drop such rows, since their heir has them. */
    private void guardReusedName(Model model) {
        if (!options.has(Flag.FULL_REFRESH)) {
            report(
                    Code.M110,
                    model,
                    model.relation() + " holds the rows of another query, whose history goes on under another name."
                            + " If this is a new model, build that one first, and then this one alone with"
                            + " --full-refresh. If it was renamed back, add `migrate_from` with the name that it had"
                            + " last. To go on from these rows, build once with the query as it was.");
        }
    }

    private boolean refreshes(Model model) {
        return Objects.requireNonNullElse(model.fullRefresh(), options.has(Flag.FULL_REFRESH));
    }

    /** Whether the model goes on from the rows under its name. History that it would drop instead needs consent. */
    private boolean continues(Model model, @Nullable Built own) {
        Materialization now = model.materialized();
        Materialization was = own != null ? own.materialized() : now;
        if (!estate.isTable(model.relation())) {
            return false;
        }
        if (was == now || !was.hasHistory()) {
            return now == Materialization.INCREMENTAL || (now == Materialization.SNAPSHOT && was == now);
        }
        boolean consent = options.has(Flag.FULL_REFRESH)
                && (was != Materialization.SNAPSHOT || options.has(Flag.ALLOW_SNAPSHOT_FULL_REFRESH));
        if (own != null && own.hasOwnHistory() && !consent) {
            report(
                    Code.M110,
                    model,
                    "it was materialized as " + was + " and is now " + now + ", which would drop the history in "
                            + model.relation()
                            + ". Restore `materialized`, give the new model another name, or run with --full-refresh"
                            + (was == Materialization.SNAPSHOT ? " --allow-snapshot-full-refresh." : "."));
        }
        return false;
    }

    private void guardSnapshot(Model model, @Nullable SnapshotSettings snapshot) {
        SnapshotSettings.Permission permission =
                snapshot == null ? SnapshotSettings.Permission.ALLOW : snapshot.fullRefresh();
        if (permission == SnapshotSettings.Permission.DENY) {
            report(
                    Code.M110,
                    model,
                    "a full refresh would drop this snapshot's history, which is denied. Exclude it, give it"
                            + " `full_refresh false`, or loosen `models.snapshots`.");
        } else if (permission == SnapshotSettings.Permission.REQUIRE_CONFIRMATION
                && !options.has(Flag.ALLOW_SNAPSHOT_FULL_REFRESH)) {
            report(
                    Code.M110,
                    model,
                    "a full refresh would drop this snapshot's history. Confirm with --allow-snapshot-full-refresh.");
        }
    }

    private void refuseOthers(Model model, @Nullable Built own) {
        TableName name = model.relation();
        String whose;
        if (own != null && own.isOfAnotherTarget(project.config())) {
            whose = "belongs to the target " + own.target();
        } else if (own == null && estate.exists(name) && !estate.isModelsTable(name)) {
            whose = estate.isSynced(name) ? "is a synced table" : "exists, and rowhaul did not create it";
        } else {
            return;
        }
        String adoption = model.materialized().hasHistory() && estate.isTable(name)
                ? "; `migrate_from " + name + "` then starts it from those rows."
                : ".";
        report(Code.M110, model, name + " " + whose + ". Give the model another name, `alias` or `schema`" + adoption);
    }

    private void report(Code code, Model model, String message) {
        diagnostics.add(new Diagnostic(code, model.name(), message));
    }
}
