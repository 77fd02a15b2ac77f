package dev.rowhaul.cli.output;

import dev.rowhaul.model.Janitor;
import dev.rowhaul.model.Outcome;
import dev.rowhaul.model.plan.Diagnostic;
import dev.rowhaul.model.plan.Plan;
import dev.rowhaul.model.plan.Step;
import dev.rowhaul.run.Failure;
import dev.rowhaul.target.rename.Move;
import java.util.List;
import java.util.Objects;

/** The reports of the jobs on SQL models. */
public final class Models {
    private Models() {}

    public static Report ofBuild(Outcome outcome) {
        Report report = Results.ofSync(outcome.tables());
        addFindings(outcome.plan(), report);
        return outcome.plan().isBlocked()
                        && !isFailedMove(outcome.plan().diagnostics().get(0))
                ? report.say("No model was built or moved.")
                : report;
    }

    public static void addPlan(Plan plan, Report report) {
        report.put("models", plan.steps().stream().map(Models::json).toList());
        Grid grid = new Grid("MODEL", "RELATION", "MATERIALIZED", "ACTION", "WHY");
        for (Step step : plan.steps()) {
            grid.add(
                    step.model().name(),
                    step.model().relation().toString(),
                    step.model().materialized().toString(),
                    step.action().toString(),
                    Objects.requireNonNullElse(step.reason(), "unchanged"));
        }
        report.say(plan.steps().isEmpty() ? List.of("No model to build.") : grid.lines());
        addFindings(plan, report);
    }

    /** @param list whether the chores have yet to be shown */
    public static Report ofJanitor(Janitor.Sweep sweep, boolean list) {
        Report report = new Report()
                .put(
                        "relations",
                        sweep.chores().stream()
                                .map(chore -> new JsonObject()
                                        .put("relation", chore.relation())
                                        .put("action", chore.action())
                                        .put("reason", chore.reason()))
                                .toList())
                .put("applied", sweep.done());
        boolean idle = sweep.chores().stream().allMatch(chore -> chore.action() == Janitor.Action.KEEP);
        if (list && !sweep.chores().isEmpty()) {
            report.say(lines(sweep.chores()));
        }
        if (idle) {
            return report.say("Nothing to clear up.");
        }
        return report.say(
                sweep.done() ? "Done." : "Nothing was changed. To go ahead without the question, add --auto-approve.");
    }

    public static List<String> lines(List<Janitor.Chore> chores) {
        Grid grid = new Grid("RELATION", "ACTION", "WHY");
        chores.forEach(
                chore -> grid.add(chore.relation().toString(), chore.action().toString(), chore.reason()));
        return grid.lines();
    }

    private static void addFindings(Plan plan, Report report) {
        report.put(
                "migrations", plan.migrations().stream().map(Models::migration).toList());
        report.put("diagnostics", plan.diagnostics().stream().map(Models::json).toList());
        for (Move move : plan.moves()) {
            report.say(move.origin() + " -> " + move.destination() + ": "
                    + move.decision().toString().replace('_', ' ')
                    + (move.declared() ? "" : " (found by its fingerprint)"));
        }
        for (Diagnostic found : plan.diagnostics()) {
            if (!found.isError()) {
                report.warn(found.toString());
            } else if (isFailedMove(found)) {
                // The model's own result tells it.
                report.exitWith(Failure.Kind.BLOCKED.exitCode());
            } else {
                report.fail(Failure.blocked(found.toString()));
            }
        }
    }

    /** Unlike the other errors, it is found only once the build has begun. */
    private static boolean isFailedMove(Diagnostic found) {
        return found.code() == Diagnostic.Code.M106;
    }

    private static JsonObject json(Step step) {
        return new JsonObject()
                .put("model", step.model().name())
                .put("relation", step.model().relation())
                .put("materialized", step.model().materialized())
                .put("action", step.action())
                .put("reason", step.reason());
    }

    private static JsonObject migration(Step step) {
        Move move = Objects.requireNonNull(step.move());
        return new JsonObject()
                .put("model", step.model().name())
                .put("origin", move.origin())
                .put("destination", move.destination())
                .put("decision", move.decision())
                .put("discovery", move.discovery());
    }

    private static JsonObject json(Diagnostic found) {
        return new JsonObject()
                .put("level", found.level())
                .put("code", found.code())
                .put("model", found.model())
                .put("message", found.message());
    }
}
