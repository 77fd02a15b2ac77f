package dev.rowhaul.follow;

import dev.rowhaul.run.Budget;
import dev.rowhaul.source.log.LogListener;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.source.log.TableChanges;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.stage.Cascades;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Collects a stream's transactions on its reader's thread while the follower applies the batch before. The follower gets
 * whatever is whole as soon as it asks, so batches are small when it keeps up and large when it has to catch up.
 */
final class Collector implements LogListener {
    private final Map<TableName, ChangeSink> sinks = new HashMap<>();
    private final Set<TableName> followed = new HashSet<>();
    private final Position seen;
    private final long batchBytes;
    private final int bufferBytes;
    private Position transaction;
    private long transactions;
    private long sequence;
    /** Whether a part of this transaction has been handed over. */
    private boolean split;

    // The reader's thread owns the open batch during a transaction. All else is guarded by this.
    private Batch open = new Batch();
    private @Nullable Batch handed;
    private @Nullable RuntimeException ended;
    private boolean inTransaction;
    private boolean wanted;

    /** @param seen the stream's position so far, which it goes back behind only for the tables that are joining */
    Collector(Collection<Followed> tables, Position seen, Budget budget) {
        this.seen = seen;
        this.transaction = seen;
        // One batch is being applied, one waits, and one is filling.
        this.batchBytes = budget.memory() / 4;
        this.bufferBytes = budget.bufferBytes();
        for (Followed table : tables) {
            followed.add(table.source);
            if (table.nowCalled != null) {
                followed.add(table.nowCalled);
            }
            if (table.isStreaming()) {
                Position from =
                        table.state == Followed.State.LIVE ? seen : table.base().from();
                sinks.put(table.source, new ChangeSink(this, table, from));
            }
        }
    }

    /** On the follower's thread: the next batch, or null if none has come in time. */
    synchronized @Nullable Batch take(Duration patience) {
        if (handed == null && (inTransaction || open.end == null) && ended == null) {
            wanted = true;
            await(patience.toMillis());
        }
        wanted = false;
        Batch taken = handed;
        handed = null;
        if (taken == null && !inTransaction && open.end != null) {
            taken = open;
            open = new Batch();
        }
        if (taken == null && ended != null) {
            throw ended;
        }
        notifyAll();
        return taken;
    }

    /** From either thread: nothing more will be collected, for this reason. */
    synchronized void end(RuntimeException why) {
        if (ended == null) {
            ended = why;
        }
        notifyAll();
    }

    @Override
    public synchronized void begin(Position id) {
        transaction = id;
        transactions++;
        inTransaction = true;
    }

    @Override
    public Set<TableName> followed() {
        return followed;
    }

    @Override
    public Map<TableName, String> definitions() {
        Map<TableName, String> definitions = new HashMap<>();
        sinks.forEach((table, sink) -> definitions.put(table, sink.definition()));
        return definitions;
    }

    @Override
    public @Nullable TableChanges table(TableName name) {
        ChangeSink sink = sinks.get(name);
        if (sink == null || sink.isOff() || sink.isAhead(transaction, transactions)) {
            return null;
        }
        if (sink.needsDiff()) {
            heal(name, "its rows changed, and only the source can tell their keys or whether they pass `where`");
            return null;
        }
        return sink;
    }

    @Override
    public boolean isAhead(TableName name) {
        ChangeSink sink = sinks.get(name);
        return sink != null && sink.isAhead(transaction, transactions);
    }

    @Override
    public void heal(TableName table, String why) {
        if (isNews(table)) {
            ChangeSink sink = sinks.get(table);
            // One that is out of the stream already needs to hear it only once.
            if (sink == null || !sink.isOff()) {
                open.incidents.add(new Batch.Incident.Heal(table, why, sink != null && sink.turnOff(transactions)));
            }
        }
    }

    @Override
    public void renamedColumn(TableName table, String from, String to) {
        if (isNews(table)) {
            open.incidents.add(new Batch.Incident.RenamedColumn(table, from, to));
        }
        heal(table, "its column " + from + " was renamed to " + to);
    }

    @Override
    public void renamed(TableName from, TableName to) {
        heal(from, "it was renamed to " + to);
        heal(to, from + " was renamed to take its place");
        if (isNews(from)) {
            open.incidents.add(new Batch.Incident.Moved(from, to));
            followed.add(to);
        }
        created(to);
    }

    @Override
    public void created(TableName table) {
        heal(table, "it was created anew");
        open.incidents.add(new Batch.Incident.Created());
    }

    @Override
    public void dropped(TableName table) {
        heal(table, "it was dropped");
        if (isNews(table)) {
            open.incidents.add(new Batch.Incident.Moved(table, null));
        }
    }

    @Override
    public synchronized void commit(Position after, Instant time) {
        open.end = after;
        open.time = time;
        // Were the last part left open, the next huge transaction would put its commit off.
        if (split || open.bytes >= batchBytes || (wanted && handed == null)) {
            handOver();
        }
        split = false;
        inTransaction = false;
        if (ended != null) {
            throw ended;
        }
    }

    @Override
    public void idle(Position position) {
        commit(position, Instant.now());
    }

    /**
     * The open batch's rows of a table. A transaction that outgrows the batch is handed over in parts. Parts are only
     * staged, so those after the first need no more than a buffer for each table.
     */
    Batch.Rows rowsOf(Followed table) {
        if (open.bytes >= batchBytes + batchBytes / 4
                || (split && open.bytes > (long) bufferBytes * open.tables.size())) {
            split = true;
            synchronized (this) {
                open.end = null;
                handOver();
            }
        }
        return open.tables.computeIfAbsent(table, any -> new Batch.Rows());
    }

    RowBuffer bufferIn(List<RowBuffer> buffers) {
        if (buffers.isEmpty() || buffers.get(buffers.size() - 1).isFull()) {
            buffers.add(new RowBuffer(bufferBytes));
        }
        return buffers.get(buffers.size() - 1);
    }

    void grew(int bytes) {
        open.bytes += bytes;
    }

    long nextSequence() {
        return sequence += Cascades.STEP;
    }

    long transactions() {
        return transactions;
    }

    /** Whether the follower has yet to hear of what this transaction does to a table. */
    private boolean isNews(TableName table) {
        return followed.contains(table) && (sinks.containsKey(table) ? !isAhead(table) : !seen.covers(transaction));
    }

    private void handOver() {
        while (handed != null && ended == null) {
            await(0);
        }
        if (ended != null) {
            throw ended;
        }
        handed = open;
        open = new Batch();
        notifyAll();
    }

    @SuppressWarnings("WaitNotInLoop") // Waking early only makes a caller look again.
    private void await(long millis) {
        try {
            wait(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the run was cancelled");
        }
    }
}
