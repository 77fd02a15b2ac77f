package dev.rowhaul.singer.tap;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Json;
import dev.rowhaul.source.Filter;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.RowCursor;
import dev.rowhaul.table.TablePlan;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;

/** Sends every row of a table from one snapshot. */
final class FullTable {
    private static final String HAD_ROWS = "had_rows";

    private FullTable() {}

    /** A version is activated only after its last row, so that a target never lacks rows midway. */
    static void send(Job job, Stream planned) {
        Messages messages = job.messages();
        Long version = job.options().activateVersion() ? messages.nextVersion(planned.id()) : null;
        boolean hadRows = messages.handedIn(planned.id()).flag(HAD_ROWS, false);
        Map.Entry<Stream, Snapshot> opened = snapshot(job, planned);
        Stream stream = opened.getKey();
        try (Snapshot snapshot = opened.getValue();
                Records records =
                        new Records(job, stream, version, job.options().batches(), OptionalLong.empty())) {
            copy(snapshot, stream, records);
            if (version == null) {
                messages.bookmark(stream.id(), Map.of());
            } else if (records.count() == 0 && hadRows && !job.options().allowEmpty()) {
                throw Failure.blocked("it reads as empty, and had rows at the last run, so the target keeps them."
                        + " If that is right, set `allow_empty`.");
            } else {
                messages.activate(stream, version, job.options().allowEmpty());
                messages.bookmark(stream.id(), Json.object("version", version, HAD_ROWS, records.count() > 0));
            }
        }
        messages.checkpoint();
    }

    /** For {@code --test}: the schema and, unless that is all that is wanted, one row. */
    static void sample(Job job, Stream stream, boolean schemaOnly) {
        Records records = new Records(job, stream, null, null, OptionalLong.empty());
        if (schemaOnly) {
            return;
        }
        RowBuffer first = new RowBuffer(1);
        try (Snapshot snapshot = job.source().snapshot(List.of(stream.plan()), 1)) {
            snapshot.reader().read(stream.plan(), stream.plan().columns(), Filter.NONE, () -> {
                if (first.isFull()) {
                    throw new CancellationException("one row is enough");
                }
                return first;
            });
        } catch (CancellationException e) {
            job.run().checkCancelled();
        }
        for (RowCursor row = first.cursor(); row.next(); ) {
            records.write(row);
        }
    }

    static Map.Entry<Stream, Snapshot> snapshot(Job job, Stream planned) {
        return job.open(planned, stream -> job.source().snapshot(List.of(stream.plan()), 1));
    }

    static void copy(Snapshot snapshot, Stream stream, Records records) {
        TablePlan plan = stream.plan();
        Relay.run(sink -> snapshot.reader().read(plan, plan.columns(), Filter.NONE, sink), records::write);
        records.finish();
    }
}
