package dev.rowhaul.target.stage;

import dev.rowhaul.table.TableName;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.merge.Scope;
import dev.rowhaul.target.state.Digests;
import org.jspecify.annotations.Nullable;

/**
 * A sealed stage, and the checkpoint that commits with it.
 *
 * @param digests what the rows hashed to; null voids the stored digests, as every writer but a diff must
 * @param mark the highest cursor value in the snapshot that was read; null keeps the last
 * @param reconciles whether every source row has been loaded or compared
 */
public record Delivery(
        Stage stage,
        Scope scope,
        @Nullable Digests digests,
        @Nullable String mark,
        boolean reconciles) {

    /** Every row of the table. */
    public static Delivery whole(Stage stage) {
        return new Delivery(stage, Scope.ALL, null, null, true);
    }

    /** Rows, or keys, that leave some of the table unchecked. */
    public static Delivery partial(Stage stage, Scope scope) {
        return new Delivery(stage, scope, null, null, false);
    }

    public Delivery withMark(@Nullable String other) {
        return new Delivery(stage, scope, digests, other, reconciles);
    }

    public Claimed table() {
        return stage.table();
    }

    /** Whether the stage holds every row, so that the table's earlier rows do not matter. */
    public boolean isWhole() {
        return scope == Scope.ALL && stage.kind() != Stage.Kind.KEYS && stage.kind() != Stage.Kind.CHANGES;
    }

    /** An archive's first stage holds every row too, though it deletes none. */
    public boolean mayTakeOver() {
        return isWhole() || (table().plan().skipsDeletes() && stage.kind() == Stage.Kind.ROWS);
    }

    public TableName name() {
        return table().plan().target();
    }
}
