package dev.rowhaul.model.plan;

import dev.rowhaul.model.project.Model;
import dev.rowhaul.model.project.Project;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.rename.Move;
import dev.rowhaul.target.rename.Move.Decision;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The decision table: what a move from an origin to a model comes to, given the moves so far. */
final class Lineage {
    private final Estate estate;
    private final Project project;

    /** For each name, the latest move out of it or into it. */
    private final Map<TableName, Move> latest = new HashMap<>();

    Lineage(Estate estate) {
        this.estate = estate;
        this.project = estate.project();
        for (Move move : estate.moves()) {
            // A copy that another target took is not where this one's history went.
            if (!estate.isOthers(move.destination()) || isSuperseded(move.origin())) {
                latest.put(move.origin(), move);
            }
            latest.put(move.destination(), move);
        }
    }

    /**
     * The origin that a header names. If that was handed on and its heir has left the project too, the line is from an
     * earlier rename, and the history is the heir's.
     */
    TableName declaredOrigin(Model model, String written) {
        TableName named = resolve(model, written);
        List<TableName> trail = trail(named);
        TableName end = trail.get(trail.size() - 1);
        boolean stale = estate.built(named).map(Built::superseded).orElse(true)
                && project.at(end).isEmpty()
                && estate.built(end).isPresent()
                && !estate.isOthers(end);
        boolean arrived = trail.contains(model.relation()) && !isSuperseded(model.relation());
        return stale && !arrived ? end : named;
    }

    /** @param leaving names whose history moves away earlier in the same build */
    Move decide(TableName origin, Model model, Set<TableName> leaving) {
        return new Move(origin, model.relation(), decision(origin, model, leaving), model.migrateFrom() != null);
    }

    /** Whether a declared origin's history has reached the model, directly or by way of other names. */
    boolean isDone(TableName origin, Model model) {
        Move last = latest.get(model.relation());
        return model.migrateFrom() != null
                && ((last != null && last.origin().equals(origin))
                        || trail(origin).indexOf(model.relation()) > 0);
    }

    private boolean isSuperseded(TableName name) {
        return estate.built(name).filter(Built::superseded).isPresent();
    }

    private Decision decision(TableName origin, Model model, Set<TableName> leaving) {
        TableName destination = model.relation();
        if (isDone(origin, model)) {
            return Decision.DONE;
        }
        if (!estate.exists(origin)) {
            return Decision.ORIGIN_MISSING;
        }
        if (!model.materialized().hasHistory()) {
            return Decision.RENAMED;
        }
        if (!estate.exists(destination)) {
            return Decision.MIGRATE;
        }
        // Not if it was built since: it would then have history of its own again.
        if (isSuperseded(destination)
                || (leaving.contains(destination) && estate.built(destination).isPresent())) {
            return Decision.SUPERSEDED_REPLACE;
        }
        if (!latest.containsKey(destination)
                && estate.built(destination).isEmpty()
                && estate.isModelsTable(destination)) {
            return Decision.REDO;
        }
        return model.migrateForce() ? Decision.FORCED_REPLACE : Decision.CONFLICT;
    }

    /** A bare name is a model of the project, else one that was, else a table beside the destination. */
    private TableName resolve(Model model, String written) {
        String[] parts = written.split("\\.");
        if (parts.length == 2) {
            return new TableName(parts[0], parts[1]);
        }
        return project.named(written)
                .map(Model::relation)
                .or(() -> lastBuiltAs(written, model))
                .orElse(new TableName(model.relation().schema(), written));
    }

    private Optional<TableName> lastBuiltAs(String name, Model asker) {
        return estate.all().stream()
                .filter(one -> one.model().equals(name)
                        && one.project().equals(project.config().schema())
                        && !one.relation().equals(asker.relation()))
                .map(Built::relation)
                .findFirst();
    }

    /** A name, and those that its history went to in turn. */
    private List<TableName> trail(TableName start) {
        List<TableName> trail = new ArrayList<>(List.of(start));
        for (Move move = latest.get(start);
                move != null && !trail.contains(move.destination());
                move = latest.get(move.destination())) {
            trail.add(move.destination());
        }
        return trail;
    }
}
