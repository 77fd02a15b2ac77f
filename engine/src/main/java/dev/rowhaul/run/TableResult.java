package dev.rowhaul.run;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one run did to one table.
 *
 * @param table the target's {@code schema.table}; {@link #WHOLE_SOURCE} when the source failed before its tables were known
 * @param reason why the strategy is not the configured one, or null
 * @param substitutions how many values were substituted, by column
 * @param setAside rows stored in {@code _rowhaul.rejects} instead of the table
 * @param phases seconds spent in each phase, in order
 * @param notes the {@link Event.Notice} texts that concern this table
 */
public record TableResult(
        String source,
        String table,
        String strategy,
        @Nullable String reason,
        long read,
        long inserted,
        long updated,
        long deleted,
        Map<String, Long> substitutions,
        long setAside,
        double seconds,
        Map<String, Double> phases,
        List<String> notes,
        @Nullable Failure failure) {

    /** The table's name in the result of a source that could not be read at all. */
    public static final String WHOLE_SOURCE = "*";

    public enum Status {
        OK,
        FAILED,
        BLOCKED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Status status() {
        if (failure == null) {
            return Status.OK;
        }
        return failure.kind() == Failure.Kind.BLOCKED ? Status.BLOCKED : Status.FAILED;
    }

    public long substituted() {
        return substitutions.values().stream().mapToLong(Long::longValue).sum();
    }

    /** The failure's message, led by the table that it concerns. */
    public @Nullable String error() {
        return failure == null ? null : (table.equals(WHOLE_SOURCE) ? source : table) + ": " + failure.getMessage();
    }

    public int exitCode() {
        return failure == null ? 0 : failure.kind().exitCode();
    }
}
