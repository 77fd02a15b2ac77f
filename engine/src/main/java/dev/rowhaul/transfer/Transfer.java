package dev.rowhaul.transfer;

import dev.rowhaul.run.Failure;
import dev.rowhaul.source.Reader;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.table.Range;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.merge.Scope;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.target.stage.Stage;
import java.util.List;

/** A claimed table, a snapshot of its source, and the number of jobs that may move rows between them. */
public record Transfer(Task task, Claimed table, Snapshot snapshot, int jobs) {
    public Transfer {
        jobs = Stage.needsOrder(table.plan())
                ? 1
                : Math.min(
                        jobs,
                        Scheduler.jobsFor(task.estimatedBytes(), table.tally().run()));
    }

    public TablePlan plan() {
        return table.plan();
    }

    public Reader reader() {
        return snapshot.reader();
    }

    /** Whether a stage must take rows from several sessions. */
    public boolean isParallel() {
        return jobs > 1 || task.isSplit();
    }

    /** A source that suddenly has no rows is more often a fault than the truth, and obeying it would be hard to undo. */
    public void refuseEmptySource(Delivery delivery) {
        boolean unchanged = delivery.digests() != null && delivery.stage().isUnused() && !delivery.isWhole();
        if (plan().settings().is(Setting.ALLOW_EMPTY) || unchanged) {
            return;
        }
        boolean empty = delivery.scope() == Scope.ALL ? delivery.stage().rows() == 0 : reader().isEmpty(plan());
        if (empty && table.target().hasRows(table.session())) {
            throw Failure.blocked("the source table reads as empty, and the copy is not. The copy is kept."
                    + " If the source is meant to be empty, set `allow_empty: true`.");
        }
    }

    List<Reader> readers() {
        return snapshot.readers().subList(0, Math.min(jobs, snapshot.readers().size()));
    }

    /** One range for each reader, if the table has ranges. */
    List<Range> ranges() {
        return plan().rangeIndex().isPresent()
                ? reader().split(plan(), readers().size())
                : List.of(Range.ALL);
    }
}
