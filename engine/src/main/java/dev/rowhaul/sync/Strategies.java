package dev.rowhaul.sync;

import dev.rowhaul.run.Tally;
import dev.rowhaul.source.Filter;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Setting.Strategy;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.merge.Comparison;
import dev.rowhaul.target.merge.Scope;
import dev.rowhaul.target.stage.Changes;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.target.stage.Stage;
import dev.rowhaul.transfer.Diff;
import dev.rowhaul.transfer.Load;
import dev.rowhaul.transfer.ParentLink;
import dev.rowhaul.transfer.Transfer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Fills a table's stage by its strategy. Each is a short composition of a load or a diff, and a scope for the merge. */
public final class Strategies {
    private final Transfer transfer;
    private final Claimed table;
    private final TablePlan plan;
    private final Tally tally;

    public Strategies(Transfer transfer) {
        this.transfer = transfer;
        this.table = transfer.table();
        this.plan = transfer.plan();
        this.tally = table.tally();
    }

    /** Whether {@link #read} would load every row. */
    public boolean reloads(boolean full) {
        return Choice.of(transfer.task(), table.target(), table.session(), full).strategy() == Strategy.FULL;
    }

    /** @param full whether the user asked for a reload */
    public Delivery read(boolean full) {
        Choice choice = Choice.of(transfer.task(), table.target(), table.session(), full);
        tally.strategy(choice.strategy().toString(), choice.reason());
        tally.phase(choice.strategy() == Strategy.HASH_DIFF ? "diff" : "copy");
        Cursor cursor = choice.cursor();
        Delivery delivery;
        if (cursor != null && choice.reason() == null) {
            delivery = fromMark(choice.strategy(), cursor);
        } else {
            String mark = cursor == null
                    ? null
                    : Objects.requireNonNullElse(cursor.firstMark(transfer.reader()), Cursor.NO_MARK);
            delivery = everyRow(choice).withMark(mark);
        }
        transfer.refuseEmptySource(delivery);
        return delivery;
    }

    /** Brings every row of a followed table up to date, whatever its strategy is otherwise. */
    public Delivery resync(boolean full) {
        tally.phase("copy");
        if (isArchive()) {
            return keepingDeletedRows();
        }
        Optional<String> reload = full
                ? Optional.of("a reload was asked for")
                : plan.hasKey() ? table.target().whyReload(table.session()) : Optional.of("the table has no key");
        tally.strategy((reload.isPresent() ? Strategy.FULL : Strategy.HASH_DIFF).toString(), reload.orElse(null));
        if (reload.isPresent()) {
            // Its first logged change would void any digests.
            return Load.whole(transfer, Stage.forReload(table, transfer.isParallel()), false);
        }
        // A heal trusts no digest, except where diffs are all that keeps the table current.
        return Changes.isReread(plan)
                ? hashDiff()
                : new Diff(transfer).seed(Stage.forRows(table, transfer.isParallel()), true);
    }

    private boolean isArchive() {
        return table.target().exists() && plan.skipsDeletes();
    }

    private Delivery keepingDeletedRows() {
        tally.strategy(Strategy.FULL.toString(), "rows that the source deleted are kept");
        return upsert(Filter.NONE);
    }

    private Delivery everyRow(Choice choice) {
        if (isArchive()) {
            return keepingDeletedRows();
        }
        return switch (choice.strategy()) {
            case FULL -> full();
            case AUTO, HASH_DIFF -> hashDiff();
            case KEY_SYNC -> keySync();
            case FULL_BY_SOURCE -> fullBySource(choice.reason() == null);
            case INCREMENTAL, ID_WATERMARK, PARENT_INCREMENTAL -> throw new IllegalStateException("it has no cursor");
        };
    }

    private Delivery fromMark(Strategy strategy, Cursor cursor) {
        Filter.Since window = cursor.since(table.target().checkpoint().mark()).orElseThrow();
        String mark = cursor.mark(transfer.reader(), window);
        Optional<ParentLink> parent = transfer.task().parent();
        if (mark == null && cursor.isCounter()) {
            tally.strategy(strategy.toString(), "the source's cursor fell behind its mark, so every row is read");
            mark = cursor.firstMark(transfer.reader());
            return (parent.isPresent() ? full() : upsert(Filter.NONE)).withMark(mark);
        }
        return (parent.isPresent() ? parentIncremental(parent.get(), window) : upsert(window)).withMark(mark);
    }

    private Delivery full() {
        boolean diffsNext = Choice.configured(plan) == Strategy.HASH_DIFF && plan.hasKey();
        return Load.whole(transfer, Stage.forReload(table, transfer.isParallel()), diffsNext);
    }

    private Delivery hashDiff() {
        Diff.Outcome outcome = new Diff(transfer).changes();
        // Which row of a key is the first, only a read of all rows can tell.
        if (outcome instanceof Diff.Outcome.Found found
                && !(Stage.needsOrder(plan)
                        && Comparison.repeatsKey(found.changes().stage()))) {
            return found.changes();
        }
        table.discardStaged();
        if (outcome instanceof Diff.Outcome.Mostly) {
            tally.strategy(Strategy.FULL.toString(), "so many rows changed that a reload is quicker");
            tally.phase("copy");
            return new Diff(transfer).seed(Stage.forReload(table, transfer.isParallel()), true);
        }
        return new Diff(transfer).seed(Stage.forRows(table, transfer.isParallel()), true);
    }

    private Delivery upsert(Filter filter) {
        Stage stage = Stage.forRows(table, false);
        Load.some(transfer, stage, filter);
        return Delivery.partial(stage, Scope.NONE);
    }

    private Delivery parentIncremental(ParentLink parent, Filter.Since window) {
        Stage stage = Stage.forRows(table, false);
        Load.some(
                transfer,
                stage,
                new Filter.ChildrenOf(
                        parent.columns().stream().map(Column::source).toList(),
                        parent.plan().from(),
                        parent.references().stream().map(Column::source).toList(),
                        window));
        Scope scope = Scope.withoutSettledParent(
                Load.parents(transfer, parent, List.of(Filter.NONE, window)), parent.columns());
        if (confirmsDeletions(stage, scope)) {
            return Delivery.partial(stage, scope);
        }
        table.discardStaged();
        tally.strategy(
                Strategy.PARENT_INCREMENTAL.toString(),
                "a child may be gone and cannot be looked up by key, so every row is read");
        Stage whole = Stage.forRows(table, transfer.isParallel());
        Load.all(transfer, whole, plan.columns());
        return Delivery.whole(whole);
    }

    /**
     * A child that the stage lacks may have moved to an unchanged parent or be an orphan, so only the source can say that
     * it is gone. Stages those that it still has.
     *
     * @return false if there is one that the source cannot be asked for
     */
    private boolean confirmsDeletions(Stage stage, Scope scope) {
        if (!plan.isKeyComparable() || plan.key().stream().anyMatch(column -> column.override() != null)) {
            return !scope.losesRows(stage);
        }
        AtomicBoolean substituted = new AtomicBoolean();
        Comparison.absentKeys(stage, scope, keys -> {
            if (keys.stream().flatMap(key -> key.values().stream()).anyMatch(value -> value.contains("\uFFFD"))) {
                substituted.set(true);
            } else {
                Load.some(transfer, stage, new Filter.WithKeys(keys));
            }
        });
        return !substituted.get();
    }

    private Delivery keySync() {
        Stage stage = Stage.forKeys(table, transfer.isParallel());
        Load.all(transfer, stage, plan.key());
        return Delivery.partial(stage, Scope.ALL);
    }

    private Delivery fullBySource(boolean maySkip) {
        if (maySkip
                && new Diff(transfer).changes() instanceof Diff.Outcome.Found found
                && found.changes().stage().isUnused()) {
            tally.strategy(Strategy.FULL_BY_SOURCE.toString(), "unchanged");
            return found.changes();
        }
        table.discardStaged();
        return new Diff(transfer).seed(Stage.forRows(table, transfer.isParallel()), false);
    }
}
