package dev.rowhaul.target.state;

import dev.rowhaul.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table's last run, from the history in the target.
 *
 * @param status ok, failed or blocked; or running, or interrupted for a run that died; or detached. For a followed table: streaming,
 *     loading, healing, filtered, set aside, or stopped if its follower is not running
 * @param error that of the run before, for a table that is running after a failure
 * @param lagSeconds how far a followed table is behind its source
 * @param rows in the target after the last success, flagged ones aside
 * @param lastSuccess when the last successful run started, which is how current the copy is
 */
public record TableStatus(
        String source,
        String table,
        String strategy,
        String status,
        Instant lastRun,
        double seconds,
        long rows,
        @Nullable Instant lastSuccess,
        @Nullable String error,
        @Nullable Double lagSeconds) {

    private static final Set<String> FOLLOWED =
            Set.of("streaming", "loading", "healing", "filtered", "set aside", "stopped");

    public boolean hasFailed() {
        return status.equals("failed") || status.equals("blocked") || status.equals("set aside");
    }

    public boolean isFollowed() {
        return FOLLOWED.contains(status);
    }

    /** The age of the copy; null if there is none. Never negative, though the target's clock may be ahead of ours. */
    public @Nullable Double lagSeconds(Instant now) {
        if (isFollowed() || lastSuccess == null) {
            return lagSeconds;
        }
        return Math.max(0, Duration.between(lastSuccess, now).toMillis() / 1000.0);
    }

    /** For matching against globs. A dot in the schema's own name cannot be told from the separator. */
    public TableName name() {
        return nameOf(table);
    }

    public static TableName nameOf(String table) {
        int dot = table.indexOf('.');
        return new TableName(table.substring(0, Math.max(0, dot)), table.substring(dot + 1));
    }
}
