package dev.rowhaul.transfer;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Planner;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.table.TableSettings;
import dev.rowhaul.target.cutover.Cutover;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One table of a job, with its plan or the reason why it has none. */
public final class Task {
    private final Feed feed;
    private final TableName from;
    private final TableName target;
    private final TableSettings settings;
    private final Tally tally;
    private @Nullable TablePlan plan;
    private @Nullable ParentLink parent;
    private @Nullable Failure failure;
    private @Nullable TableResult parts;
    private boolean isLong;
    private long resumedRows;

    Task(Feed feed, TableName from, TableSettings settings, Run run) {
        this.feed = feed;
        this.from = from;
        this.target = feed.targetOf(from, settings);
        this.settings = settings;
        this.tally = new Tally(run, feed.name(), target.toString());
    }

    public Feed feed() {
        return feed;
    }

    public TableName from() {
        return from;
    }

    public TableName target() {
        return target;
    }

    public Cutover.Slice slice() {
        return new Cutover.Slice(target, label());
    }

    public Tally tally() {
        return tally;
    }

    /** @throws Failure if the table could not be planned */
    public TablePlan plan() {
        if (failure != null || plan == null) {
            throw failure != null ? failure : missing();
        }
        return plan;
    }

    /** The parent whose cursor the table follows, under {@code parent_incremental}. */
    public Optional<ParentLink> parent() {
        return Optional.ofNullable(parent);
    }

    public Optional<Failure> failure() {
        return Optional.ofNullable(failure);
    }

    /** What a snapshot must hold for this task. */
    public List<TablePlan> reads() {
        return parent == null ? List.of(plan()) : List.of(plan(), parent.plan());
    }

    public long estimatedRows() {
        return plan == null ? 0 : plan.from().estimatedRows();
    }

    public long estimatedBytes() {
        return plan == null ? 0 : plan.from().estimatedBytes();
    }

    /** Looks at the source's table again, as it may have been altered since the job began. */
    void replan() {
        planFrom(feed.source().describe(List.of(from)).stream().findFirst());
    }

    void planFrom(Optional<SourceTable> table) {
        try {
            plan = feed.plan(table.orElseThrow(this::missing), settings);
            parent = settings.get(Setting.STRATEGY, Setting.Strategy.AUTO) == Setting.Strategy.PARENT_INCREMENTAL
                    ? ParentLink.of(feed, plan)
                    : null;
            failure = null;
        } catch (Failure e) {
            failure = e;
        }
    }

    /** Whether an earlier attempt has shown that a load of this table should be one that can be resumed. */
    boolean isLong() {
        return isLong;
    }

    public void markLong() {
        isLong = true;
    }

    /** Says that other processes have loaded its parts, with these counts, which hold if its load goes on from theirs. */
    public void finishes(TableResult loaded) {
        parts = loaded;
    }

    boolean isSplit() {
        return parts != null;
    }

    /** Whether a key in those parts holds a substitute, so that digests cannot speak for its row. */
    boolean hasSubstitutedKeys() {
        return parts != null && plan().key().stream().map(Column::name).anyMatch(parts.substitutions()::containsKey);
    }

    void resumesAfter(long rows) {
        if (parts == null) {
            tally.note("resumes an interrupted load after " + rows + " rows");
        } else {
            tally.add(parts);
            tally.phase("diff");
        }
        resumedRows = rows;
    }

    long resumedRows() {
        return resumedRows;
    }

    void fail(Failure why) {
        failure = why;
    }

    /** The label that tells this table's rows from others' in a shared target; empty for none. */
    String label() {
        return Optional.ofNullable(Planner.label(settings, feed.origin())).orElse("");
    }

    TableSettings settings() {
        return settings;
    }

    private Failure missing() {
        return Failure.source("the source has no table " + from + ", or this user may not see it. Any copy is kept."
                + " Check the name and the rights, or take it out of the configuration.");
    }
}
