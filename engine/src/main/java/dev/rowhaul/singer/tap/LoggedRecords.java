package dev.rowhaul.singer.tap;

import static java.util.Objects.requireNonNull;

import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.Filter;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.log.Cascade;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.source.log.TableChanges;
import dev.rowhaul.table.Key;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.RowCursor;
import dev.rowhaul.table.TablePlan;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sends one table's logged changes as records. A record replaces its whole row, so a change that lacks a value is read
 * again from the source, and one that names no rows ends this stream's part in the log.
 */
final class LoggedRecords implements TableChanges {
    private static final int KEYS_PER_QUERY = 500;
    private static final long MOST_WAITING_BYTES = 32 << 20;
    /** Roughly what the objects of one value of a key take. */
    private static final int KEY_BYTES = 128;

    private final Job job;
    private final Stream stream;
    private final TablePlan plan;
    private final int[] key;
    private final Set<Key> waiting = new LinkedHashSet<>();
    private LogBookmark bookmark;
    private boolean live = true;
    private boolean past;
    private boolean lostRows;
    private Listener.@Nullable Shared shared;
    private @Nullable Records records;

    LoggedRecords(Job job, Stream stream, LogBookmark bookmark) {
        this.job = job;
        this.stream = stream;
        this.plan = stream.plan();
        this.key = plan.key().stream().mapToInt(plan.columns()::indexOf).toArray();
        this.bookmark = bookmark;
    }

    boolean isLive() {
        return live;
    }

    boolean isWaiting() {
        return !waiting.isEmpty();
    }

    /** Whether the log told of a removal that no record can, which may have left the table empty. */
    boolean hasLostRows() {
        return lostRows;
    }

    long count() {
        return records == null ? 0 : records.count();
    }

    /** Whether its bookmark is already past a transaction. */
    boolean holds(Position transaction) {
        past = past || !bookmark.position().covers(transaction);
        return !past;
    }

    LoggedRecords within(Listener.Shared reading) {
        shared = reading;
        return this;
    }

    /** Its bookmark stays where it is until the table has been sent whole. */
    void giveUp(String why) {
        if (live) {
            live = false;
            waiting.clear();
            job.run().emit(new Event.Notice(stream.id(), "is sent whole, because " + why));
        }
    }

    void giveUpAtRemoval(String why) {
        lostRows = true;
        giveUp(why);
    }

    /** Between transactions: completes what came before the position, and moves the bookmark there. */
    void settle(Position position) {
        if (isWaiting()) {
            readAgain();
        }
        if (live) {
            bookmark = bookmark.advancedTo(position, plan.origin());
            job.messages().bookmark(stream.id(), bookmark.json());
        }
    }

    void finish() {
        if (records != null) {
            records.finish();
        }
    }

    @Override
    public TablePlan plan() {
        return plan;
    }

    @Override
    public String definition() {
        return bookmark.definition();
    }

    @Override
    public RowBuffer start() {
        RowBuffer row = shared().row;
        row.clear();
        row.startRow(plan.columns().size() + key.length);
        return row;
    }

    @Override
    public void end(Operation operation, @Nullable BitSet absent) {
        if (key.length == 0 && operation != Operation.INSERT) {
            giveUpAtRemoval("a row was updated or deleted, and without a key no record can say which");
        }
        if (!live) {
            return;
        }
        shared().changes++;
        RowCursor row = shared().row.cursor();
        row.next();
        try {
            if (operation == Operation.DELETE || hasMoved(row)) {
                records().writeDeletion(row, operation != Operation.DELETE);
            }
            if (absent != null && !absent.isEmpty()) {
                await(row);
            } else if (operation != Operation.DELETE) {
                records().write(row);
            }
        } catch (Failure e) {
            live = false;
            job.failures().put(stream.id(), e);
        }
    }

    @Override
    public void endBefore() {
        end(Operation.DELETE, null);
    }

    @Override
    public void truncate() {
        giveUpAtRemoval("it was truncated");
    }

    @Override
    public RowBuffer startCascade(Cascade cascade) {
        shared().cascadeInto(cascade.child());
        cascade.onward().forEach(this::startCascade);
        return start();
    }

    @Override
    public void endCascade(boolean deletesChildren) {}

    private Listener.Shared shared() {
        return requireNonNull(shared);
    }

    private Records records() {
        if (records == null) {
            records = new Records(
                    job, stream, bookmark.version(), null, bookmark.position().ordinal());
        }
        records.at(shared().transaction().ordinal());
        return records;
    }

    private boolean hasMoved(RowCursor row) {
        for (int part = 0; part < key.length; part++) {
            int old = plan.columns().size() + part;
            if (!row.isNull(old)
                    && !Arrays.equals(
                            row.bytes(),
                            row.fieldOffset(old),
                            row.fieldOffset(old + 1),
                            row.bytes(),
                            row.fieldOffset(key[part]),
                            row.fieldOffset(key[part] + 1))) {
                return true;
            }
        }
        return false;
    }

    private void await(RowCursor row) {
        Key found = plan.isKeyComparable() ? plan.keyOf(row, plan.columns()).orElse(null) : null;
        if (found == null || shared().waitingBytes > MOST_WAITING_BYTES) {
            giveUp("the log lacks values of rows that cannot all be looked up by their keys");
        } else if (waiting.add(found)) {
            found.values().forEach(value -> shared().waitingBytes += KEY_BYTES + 2L * value.length());
        }
    }

    /** The rows may be newer than the log's position, or gone. Either way, the log goes on to tell of it. */
    private void readAgain() {
        List<Key> keys = List.copyOf(waiting);
        waiting.clear();
        try (Snapshot snapshot = job.source().snapshot(List.of(plan), 1)) {
            for (int from = 0; from < keys.size(); from += KEYS_PER_QUERY) {
                Filter some = new Filter.WithKeys(keys.subList(from, Math.min(keys.size(), from + KEYS_PER_QUERY)));
                Relay.run(sink -> snapshot.reader().read(plan, plan.columns(), some, sink), records()::write);
            }
        } catch (Failure e) {
            job.run().checkCancelled();
            giveUp("its changed rows could not be read: " + e.getMessage());
        }
    }
}
