package dev.rowhaul.source;

import dev.rowhaul.source.log.Cascade;
import dev.rowhaul.source.log.LogListener;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.source.log.TableChanges;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.TableName;
import java.time.Instant;
import java.util.Map;
import java.util.Set;

/** Follows one table straight from a log, with no target. Each log's tests note what they need of its rows. */
public abstract class OneTableListener implements LogListener, TableChanges {
    /** Holds only the row that was started last. */
    protected final RowBuffer row = new RowBuffer(1 << 20);

    @Override
    public Set<TableName> followed() {
        return definitions().keySet();
    }

    @Override
    public Map<TableName, String> definitions() {
        return Map.of(plan().from().name(), definition());
    }

    @Override
    public TableChanges table(TableName name) {
        return name.equals(plan().from().name()) ? this : null;
    }

    @Override
    public boolean isAhead(TableName name) {
        return false;
    }

    @Override
    public void commit(Position after, Instant time) {
        idle(after);
    }

    @Override
    public RowBuffer start() {
        return startRow(plan().columns().size() + plan().key().size());
    }

    @Override
    public RowBuffer startCascade(Cascade cascade) {
        return startRow(2 * cascade.columns().size());
    }

    @Override
    public void endCascade(boolean deletesChildren) {}

    private RowBuffer startRow(int fields) {
        row.clear();
        row.startRow(fields);
        return row;
    }
}
