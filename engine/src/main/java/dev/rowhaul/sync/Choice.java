package dev.rowhaul.sync;

import dev.rowhaul.connect.Session;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.Setting.Strategy;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.transfer.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The strategy that a table runs this time.
 *
 * @param reason why it is not the configured one
 * @param cursor if the configured strategy has one, since every run of the table must move its mark
 */
record Choice(
        Strategy strategy,
        @Nullable String reason,
        @Nullable Cursor cursor) {

    /** @param full whether the user asked for a reload */
    static Choice of(Task task, TargetTable target, Session session, boolean full) {
        TablePlan plan = task.plan();
        Strategy configured = configured(plan);
        if (configured == Strategy.FULL) {
            return new Choice(Strategy.FULL, null, null);
        }
        boolean needsKey = configured != Strategy.FULL_BY_SOURCE && configured != Strategy.PARENT_INCREMENTAL;
        Cursor cursor = switch (configured) {
            case INCREMENTAL, PARENT_INCREMENTAL -> new Cursor(task);
            case ID_WATERMARK -> plan.hasKey() ? new Cursor(task) : null;
            case AUTO, FULL, HASH_DIFF, KEY_SYNC, FULL_BY_SOURCE -> null;
        };
        if (full) {
            return new Choice(Strategy.FULL, "a reload was asked for", cursor);
        }
        if (needsKey && !plan.hasKey()) {
            return new Choice(Strategy.FULL, "the table has no key", null);
        }
        if (configured != Strategy.FULL_BY_SOURCE) {
            target.refuseUnsafeChanges();
        }
        Optional<String> reload = target.whyReload(session);
        if (reload.isPresent()) {
            return new Choice(configured == Strategy.FULL_BY_SOURCE ? configured : Strategy.FULL, reload.get(), cursor);
        }
        if (cursor != null && cursor.since(target.checkpoint().mark()).isEmpty()) {
            return new Choice(Strategy.FULL, "its cursor has no mark yet", cursor);
        }
        if ((cursor != null || configured == Strategy.KEY_SYNC) && isReconcileDue(target)) {
            return new Choice(plan.hasKey() ? Strategy.HASH_DIFF : Strategy.FULL, "it is time to reconcile", cursor);
        }
        return new Choice(configured, null, cursor);
    }

    /** What the configured strategy does, for a preview in which nothing overrides it. */
    String usualReason() {
        return switch (strategy) {
            case FULL -> "it is reloaded at every run";
            case AUTO, HASH_DIFF -> "it has a key, so only rows that differ move";
            case INCREMENTAL, ID_WATERMARK -> "rows from its stored mark on are read";
            case PARENT_INCREMENTAL -> "the children of changed parents are read";
            case KEY_SYNC -> "only keys are compared, to find deleted rows";
            case FULL_BY_SOURCE -> "this source's rows are replaced if any has changed";
        };
    }

    static Strategy configured(TablePlan plan) {
        Strategy strategy = plan.settings().get(Setting.STRATEGY, Strategy.AUTO);
        return strategy == Strategy.AUTO ? Strategy.HASH_DIFF : strategy;
    }

    private static boolean isReconcileDue(TargetTable target) {
        Optional<Duration> period = target.plan().settings().get(Setting.RECONCILE);
        Instant last = target.checkpoint().reconciled();
        return period.isPresent() && (last == null || !last.plus(period.get()).isAfter(Instant.now()));
    }
}
