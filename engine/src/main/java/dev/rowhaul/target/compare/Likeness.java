package dev.rowhaul.target.compare;

import dev.rowhaul.run.Failure;
import dev.rowhaul.target.merge.Differences;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How alike two tables are.
 *
 * @param levels all five, in order; only the first if a table is missing, and none after a failure
 * @param leftRows null unless it was counted
 * @param key the columns that paired the rows; empty if whole rows were paired
 * @param rows those that only the left has are missing, and those that only the right has are extra
 */
public record Likeness(
        TablePair pair,
        List<Level> levels,
        @Nullable Long leftRows,
        @Nullable Long rightRows,
        List<String> key,
        @Nullable Differences rows,
        @Nullable Failure failure) {

    /** From the best to the worst. */
    public enum Verdict {
        SKIPPED,
        MATCH,
        TOLERATED,
        DIFF,
        ERROR;

        @Override
        public String toString() {
            return this == TOLERATED ? "MATCH*" : name();
        }
    }

    /** @param tolerated whether it is one of the changes that are expected of metadata columns */
    public record Mismatch(
            @Nullable String column,
            String what,
            @Nullable String left,
            @Nullable String right,
            boolean tolerated) {}

    /** @param notes what it left out, and why */
    public record Level(int number, Verdict verdict, List<Mismatch> mismatches, List<String> notes) {
        private static final List<String> NAMES = List.of("row count", "columns", "types", "aggregates", "rows");

        static Level of(int number, List<Mismatch> mismatches, List<String> notes) {
            Verdict unlike = mismatches.stream().allMatch(Mismatch::tolerated) ? Verdict.TOLERATED : Verdict.DIFF;
            return new Level(number, mismatches.isEmpty() ? Verdict.MATCH : unlike, mismatches, notes);
        }

        public String name() {
            return NAMES.get(number - 1);
        }
    }

    public static Likeness failed(TablePair pair, Failure failure) {
        return new Likeness(pair, List.of(), null, null, List.of(), null, failure);
    }

    public Verdict verdict() {
        return levels.stream()
                .map(Level::verdict)
                .max(Comparator.naturalOrder())
                .orElse(Verdict.ERROR);
    }
}
