package dev.rowhaul.model.plan;

import dev.rowhaul.target.rename.Move;
import java.util.Comparator;
import java.util.List;

/**
 * @param steps upstream first
 * @param migrations the steps that have a move, in the order in which those must run
 * @param diagnostics errors before warnings
 */
public record Plan(List<Step> steps, List<Step> migrations, List<Diagnostic> diagnostics) {
    public Plan {
        diagnostics = diagnostics.stream()
                .sorted(Comparator.comparing(one -> !one.isError()))
                .toList();
    }

    public boolean isBlocked() {
        return diagnostics.stream().anyMatch(Diagnostic::isError);
    }

    public List<Move> moves() {
        return migrations.stream().map(Step::move).toList();
    }
}
