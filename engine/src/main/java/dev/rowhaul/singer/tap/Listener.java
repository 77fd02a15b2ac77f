package dev.rowhaul.singer.tap;

import dev.rowhaul.run.Failure;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.log.LogListener;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.source.log.TableChanges;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.TableName;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Hands a log's transactions to the streams, and moves their bookmarks, until it has reached its goal. */
final class Listener implements LogListener {
    private static final int CHANGES_PER_STATE = 10_000;

    /** What the changes of all streams share. */
    final class Shared {
        final RowBuffer row = new RowBuffer(64 << 10);
        long changes;
        long waitingBytes;

        Position transaction() {
            return transaction;
        }

        void cascadeInto(TableName child) {
            LoggedRecords table = tables.get(child);
            if (table != null && !table.holds(transaction)) {
                table.giveUpAtRemoval("a cascade may have changed rows that the log leaves out");
            }
        }
    }

    /** Ends the reading. */
    private static final class Done extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final Job job;
    private final Log log;
    private final Map<TableName, LoggedRecords> tables;
    private final Position goal;
    private final Shared shared = new Shared();
    private Position transaction;

    Listener(Job job, Log log, Map<TableName, LoggedRecords> tables, Position from, Position goal) {
        this.job = job;
        this.log = log;
        this.tables = tables;
        this.transaction = from;
        this.goal = goal;
    }

    void read(Log.Stream stream) {
        try {
            if (!live().isEmpty()) {
                stream.read(this);
                throw Failure.passing(Failure.Kind.SOURCE, "the source ended its log's stream. Run again.", null);
            }
        } catch (Done e) {
            tables.values().forEach(LoggedRecords::finish);
        }
    }

    @Override
    public void begin(Position id) {
        transaction = id;
    }

    @Override
    public Set<TableName> followed() {
        return tables.keySet();
    }

    @Override
    public Map<TableName, String> definitions() {
        Map<TableName, String> definitions = new HashMap<>();
        live().forEach(table -> definitions.put(table.plan().from().name(), table.definition()));
        return definitions;
    }

    @Override
    public @Nullable TableChanges table(TableName name) {
        LoggedRecords table = tables.get(name);
        return table == null || !table.isLive() || table.holds(transaction) ? null : table.within(shared);
    }

    @Override
    public boolean isAhead(TableName name) {
        LoggedRecords table = tables.get(name);
        return table != null && table.holds(transaction);
    }

    @Override
    public void heal(TableName name, String why) {
        LoggedRecords table = tables.get(name);
        if (table != null && !table.holds(transaction)) {
            table.giveUp(why);
        }
    }

    @Override
    public void renamedColumn(TableName table, String from, String to) {
        heal(table, "its column " + from + " was renamed to " + to);
    }

    @Override
    public void renamed(TableName from, TableName to) {
        heal(from, "it was renamed to " + to);
        heal(to, from + " was renamed to take its place");
    }

    @Override
    public void created(TableName table) {
        heal(table, "it was created anew");
    }

    @Override
    public void dropped(TableName table) {
        heal(table, "it was dropped");
    }

    @Override
    public void commit(Position after, Instant time) {
        job.run().checkCancelled();
        boolean reached = after.covers(goal);
        if (reached || shared.changes >= CHANGES_PER_STATE) {
            if (live().stream().anyMatch(LoggedRecords::isWaiting)) {
                log.awaitVisible(after);
            }
            live().forEach(table -> table.settle(after));
            shared.changes = 0;
            shared.waitingBytes = 0;
            job.messages().checkpoint();
            if (reached || live().isEmpty()) {
                throw new Done();
            }
        }
    }

    @Override
    public void idle(Position position) {
        commit(position, Instant.EPOCH);
    }

    private List<LoggedRecords> live() {
        return tables.values().stream().filter(LoggedRecords::isLive).toList();
    }
}
