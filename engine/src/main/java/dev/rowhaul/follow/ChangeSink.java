package dev.rowhaul.follow;

import static java.util.Objects.requireNonNull;

import dev.rowhaul.source.log.Cascade;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.source.log.TableChanges;
import dev.rowhaul.table.BitsCodec;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.stage.Changes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Completes one table's decoded rows to {@link Changes}, on the thread that reads the log. */
final class ChangeSink implements TableChanges {
    private final Collector collector;
    private final Followed table;
    private final TablePlan plan;
    private final String definition;
    private final int fields;
    private final boolean reread;
    private final boolean needsDiff;
    private final Set<Operation> skipped = EnumSet.noneOf(Operation.class);
    /** Null once the stream is past it. */
    private @Nullable Position from;

    private long aheadOf = -1;
    private long lastWritten = -1;
    private boolean off;
    private Batch.@Nullable Rows rows;
    private @Nullable RowBuffer row;

    ChangeSink(Collector collector, Followed table, Position from) {
        this.collector = collector;
        this.table = table;
        this.plan = table.claimed().plan();
        this.definition = table.base().definition();
        this.from = from;
        this.fields = Changes.form(plan).size();
        this.reread = Changes.isReread(plan);
        this.needsDiff = reread
                && (!plan.isKeyComparable()
                        || plan.key().stream()
                                .anyMatch(key ->
                                        key.override() != null || key.source().expression() != null));
        plan.settings()
                .get(Setting.SKIP_EVENTS, Set.of())
                .forEach(event -> skipped.add(Operation.valueOf(event.name())));
    }

    /** Whether the table already holds a transaction. Positions are compared once for each, and not at all once past. */
    boolean isAhead(Position transaction, long number) {
        if (from != null && aheadOf != number) {
            aheadOf = number;
            from = from.covers(transaction) ? from : null;
        }
        return from != null;
    }

    /** Whether the source can be asked for its changed rows only by comparing all of them. */
    boolean needsDiff() {
        return needsDiff;
    }

    boolean isOff() {
        return off;
    }

    /** Returns whether it has taken rows of this transaction. */
    boolean turnOff(long transaction) {
        off = true;
        return lastWritten == transaction;
    }

    @Override
    public TablePlan plan() {
        return plan;
    }

    @Override
    public String definition() {
        return definition;
    }

    @Override
    public RowBuffer start() {
        row = collector.bufferIn(touch().changes);
        row.startRow(fields);
        return row;
    }

    @Override
    public void end(Operation operation, @Nullable BitSet absent) {
        RowBuffer out = requireNonNull(row);
        if (skipped.contains(operation)) {
            out.dropLastRow();
            return;
        }
        // A row that will be read again counts as deleted unless that read finds it.
        boolean delete = reread || operation == Operation.DELETE;
        if (delete) {
            out.forgetLastSubstitutions();
        }
        out.putBoolean(delete);
        out.putLong(collector.nextSequence());
        if (delete || absent == null || absent.isEmpty()) {
            out.putNull();
        } else {
            BitsCodec.write(out, absent, plan.columns().size());
            requireNonNull(rows).hasAbsent = true;
        }
        collector.grew(out.size() - out.lastRowOffset());
    }

    @Override
    public void endBefore() {
        end(Operation.DELETE, null);
    }

    @Override
    public void truncate() {
        touch().truncated = collector.nextSequence();
    }

    @Override
    public RowBuffer startCascade(Cascade cascade) {
        row = collector.bufferIn(touch().cascades.computeIfAbsent(cascade, any -> new ArrayList<>()));
        row.startRow(2 * cascade.columns().size() + 2);
        return row;
    }

    @Override
    public void endCascade(boolean deletesChildren) {
        RowBuffer out = requireNonNull(row);
        if (skipped.contains(deletesChildren ? Operation.DELETE : Operation.UPDATE)) {
            out.dropLastRow();
            return;
        }
        out.forgetLastSubstitutions();
        out.putBoolean(deletesChildren);
        out.putLong(collector.nextSequence());
        collector.grew(out.size() - out.lastRowOffset());
    }

    private Batch.Rows touch() {
        lastWritten = collector.transactions();
        rows = collector.rowsOf(table);
        return rows;
    }
}
