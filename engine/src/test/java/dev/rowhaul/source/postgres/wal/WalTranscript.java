package dev.rowhaul.source.postgres.wal;

import dev.rowhaul.source.OneTableListener;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.RowCursor;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;

/** Notes what a log tells of one table whose first column is an integer. */
class WalTranscript extends OneTableListener {
    final List<String> lines = new CopyOnWriteArrayList<>();
    final AtomicReference<Position> reached = new AtomicReference<>(new Lsn(0));
    private final TablePlan plan;
    private final String definition;

    WalTranscript(TablePlan plan, String definition) {
        this.plan = plan;
        this.definition = definition;
    }

    @Override
    public void begin(Position id) {}

    @Override
    public void heal(TableName table, String why) {
        lines.add("heal");
    }

    @Override
    public void renamedColumn(TableName table, String from, String to) {
        lines.add("heal");
    }

    @Override
    public void renamed(TableName from, TableName to) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void created(TableName table) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void dropped(TableName table) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void idle(Position position) {
        reached.set(position);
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
    public void end(Operation operation, BitSet absent) {
        RowCursor cursor = row.cursor();
        if (!cursor.next() || cursor.rowLength() != row.size()) {
            throw new AssertionError("the row has the wrong number of fields");
        }
        boolean integer = cursor.fieldOffset(1) - cursor.fieldOffset(0) == 2 * Integer.BYTES;
        lines.add(operation + " " + (integer ? cursor.text(0, Codec.INTEGER) : "?")
                + (absent == null ? "" : " without " + absent));
    }

    @Override
    public void endBefore() {
        end(Operation.DELETE, null);
    }

    @Override
    public void truncate() {
        lines.add("TRUNCATE");
    }
}
