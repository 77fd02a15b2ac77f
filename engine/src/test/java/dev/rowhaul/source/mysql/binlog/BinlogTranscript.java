package dev.rowhaul.source.mysql.binlog;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.contract.Reads;
import dev.rowhaul.source.Filter;
import dev.rowhaul.source.OneTableListener;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.Source;
import dev.rowhaul.source.log.Handover;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.source.log.TableChanges.Operation;
import dev.rowhaul.source.mysql.MySqlSource;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.RowCursor;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CancellationException;

/** Reads one table's changes straight from a log: each new row as the hex of its fields, or why it was healed. */
final class BinlogTranscript extends OneTableListener implements AutoCloseable {
    final Source source;
    final Log log;
    final TablePlan plan;
    private final List<String> rows = new ArrayList<>();
    private final List<Position> transactions = new ArrayList<>();
    final List<String> heals = new ArrayList<>();
    Runnable onRow = () -> {};
    private final String definition;
    private Position position;
    private Position goal;
    private Position transaction;

    BinlogTranscript(Endpoint endpoint, String table) {
        source = new MySqlSource(endpoint, List.of());
        log = source.log(new Log.Settings(endpoint.database(), null, null)).orElseThrow();
        plan = Reads.plan(source, table);
        Handover handover = log.snapshot(plan, 1);
        handover.snapshot().close();
        definition = handover.definition();
        position = handover.from();
    }

    BinlogTranscript(String url, String table) {
        this(Endpoint.parse(url, null), table);
    }

    Position position() {
        return position;
    }

    /** The rows that were inserted or updated since the last call. */
    List<String> catchUp() {
        goal = log.current();
        return rowsOf(log.stream(position));
    }

    /** The same of a stream that ends by being cancelled. */
    List<String> readAll(Log.Stream stream) {
        goal = null;
        return rowsOf(stream);
    }

    private List<String> rowsOf(Log.Stream stream) {
        rows.clear();
        transactions.clear();
        try (stream) {
            stream.read(this);
        } catch (CancellationException reached) {
            return List.copyOf(rows);
        }
        throw new AssertionError("the stream ended");
    }

    /** Reads until the stream fails. */
    void readOn(Log.Stream stream) {
        goal = null;
        stream.read(this);
    }

    /** How many of the last rows lie before a position. */
    int rowsBefore(Position end) {
        return (int) transactions.stream().filter(end::covers).count();
    }

    /** What a load gives now. */
    List<String> loaded() {
        RowBuffer all = new RowBuffer(1 << 28);
        try (Snapshot snapshot = source.snapshot(List.of(plan), 1)) {
            snapshot.reader().read(plan, plan.columns(), Filter.NONE, () -> all);
        }
        List<String> loaded = new ArrayList<>();
        for (RowCursor row = all.cursor(); row.next(); ) {
            loaded.add(describe(row));
        }
        return loaded;
    }

    /** Bytes outside ASCII are escaped, so that a difference in text can be read. */
    private String describe(RowCursor row) {
        StringBuilder text = new StringBuilder();
        for (int field = 0; field < plan.columns().size(); field++) {
            text.append('\n')
                    .append(plan.columns().get(field).source().declaration())
                    .append('=');
            for (int at = row.fieldOffset(field); at < row.fieldOffset(field + 1); at++) {
                byte one = row.bytes()[at];
                text.append(
                        one >= ' ' && one != '%'
                                ? Character.toString(one)
                                : "%" + HexFormat.of().toHexDigits(one));
            }
        }
        row.substitutions()
                .forEach(made -> text.append('\n')
                        .append(made.column() + " " + made.kind() + " "
                                + HexFormat.of().formatHex(made.original())));
        return text.toString();
    }

    @Override
    public void begin(Position id) {
        transaction = id;
    }

    @Override
    public void heal(TableName table, String why) {
        if (table.equals(plan.from().name())) {
            heals.add(why);
        }
    }

    @Override
    public void renamedColumn(TableName table, String from, String to) {}

    @Override
    public void renamed(TableName from, TableName to) {}

    @Override
    public void created(TableName table) {}

    @Override
    public void dropped(TableName table) {}

    @Override
    public void idle(Position reached) {
        position = reached;
        if (goal != null && reached.covers(goal)) {
            throw new CancellationException();
        }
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
        onRow.run();
        RowCursor cursor = row.cursor();
        if (cursor.next() && operation != Operation.DELETE) {
            rows.add(describe(cursor));
            transactions.add(transaction);
        }
    }

    @Override
    public void endBefore() {}

    @Override
    public void truncate() {}

    @Override
    public void close() {
        source.close();
    }
}
