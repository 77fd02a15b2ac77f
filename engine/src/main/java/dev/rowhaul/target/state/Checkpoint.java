package dev.rowhaul.target.state;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where the last successful run left a table.
 *
 * @param plan the fingerprint of the plan that it ran; null if something has since voided the checkpoint
 * @param rows in the target, flagged ones aside
 * @param mark the highest cursor value that it saw
 * @param reconciled when every row was last loaded or compared
 */
public record Checkpoint(
        @Nullable String plan,
        long rows,
        @Nullable String mark,
        @Nullable Instant reconciled) {
    public static final Checkpoint NONE = new Checkpoint(null, 0, null, null);
}
