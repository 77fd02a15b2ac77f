package dev.rowhaul.bench.row;

import dev.rowhaul.bench.data.Database;
import dev.rowhaul.bench.data.Fault;
import dev.rowhaul.bench.data.Orders;
import dev.rowhaul.bench.data.Server;
import dev.rowhaul.bench.data.Workload;
import dev.rowhaul.bench.measure.Copy;
import dev.rowhaul.bench.measure.Entrant;
import dev.rowhaul.bench.measure.Execution;
import dev.rowhaul.bench.measure.Track;
import dev.rowhaul.bench.report.Figures;
import dev.rowhaul.bench.report.Goal;
import dev.rowhaul.bench.report.Metric;
import dev.rowhaul.bench.report.Sample;
import dev.rowhaul.bench.tool.Taps;
import dev.rowhaul.bench.tool.Task;
import dev.rowhaul.bench.tool.Tool;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.PGConnection;

/** A third of orders from PostgreSQL into a file of Singer messages, and ten times as many into a pipe. */
public final class SingerTap implements Row {
    private static final String USUAL = "orders";
    private static final String TENFOLD = "ten times the rows";
    private static final Tool PEER = new Taps.TapPostgres();

    @Override
    public String id() {
        return "singer-tap";
    }

    @Override
    public String title() {
        return "Singer tap";
    }

    @Override
    public void measure(Track track) {
        long rows = track.options().rows / 3;
        Workload orders = track.workloads().orders(Server.POSTGRES, rows);
        Workload tenfold = track.workloads().tenfoldView(rows);
        Tool ours = new Taps.Ours(false);
        Tool counting = new Taps.Ours(true);
        track.race(
                new Entrant(USUAL, ours, () -> send(ours, orders)),
                new Entrant(USUAL, PEER, () -> send(PEER, orders)).once());
        track.race(new Entrant(TENFOLD, counting, () -> count(counting, tenfold)).once());
    }

    @Override
    public List<Goal> goals(Figures figures) {
        double growth = figures.ours(TENFOLD, Metric.MEMORY) / figures.ours(USUAL, Metric.MEMORY);
        return List.of(
                Goal.faster(USUAL, 25, PEER.name(), figures.lead(USUAL, PEER.name())),
                Goal.under(USUAL, Metric.MEMORY, 300, "peak", figures),
                Goal.under(TENFOLD, Metric.MEMORY, 300, "peak", figures),
                Goal.within(TENFOLD, 1.2, "the usual peak", growth));
    }

    /** PostgreSQL reads the records back, untimed, so that they are checked as any copy is. */
    private static Sample send(Tool tool, Workload workload) {
        Copy copy = new Copy(tool, workload);
        Database target = copy.target();
        copy.empty();
        try {
            Execution execution = copy.execute(tool, Task.LOAD);
            execution.expecting(0);
            target.execute(Orders.POSTGRES_TABLE, "CREATE UNLOGGED TABLE lines (message json)");
            copyLines(Taps.messages(copy.folder()), target);
            target.execute(
                    "INSERT INTO orders SELECT o.* FROM lines, json_populate_record(NULL::orders, message -> 'record') o"
                            + " WHERE message ->> 'type' = 'RECORD'",
                    Orders.ADD_KEY);
            return copy.check(execution);
        } finally {
            target.drop();
        }
    }

    /** JSON holds no control character, so none of a line is taken for a quote or a delimiter. */
    private static void copyLines(Path file, Database target) {
        try (Connection connection = target.connect();
                InputStream lines = Files.newInputStream(file, StandardOpenOption.DELETE_ON_CLOSE)) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("COPY lines FROM STDIN (FORMAT csv, QUOTE E'\\x01', DELIMITER E'\\x02')", lines);
        } catch (SQLException | IOException e) {
            throw new Fault(e);
        }
    }

    private static Sample count(Tool tool, Workload workload) {
        Copy copy = new Copy(tool, workload);
        copy.empty();
        Execution execution = copy.execute(tool, Task.LOAD);
        copy.target().drop();
        Sample sample = execution.expecting(0);
        if (!execution
                .output()
                .strip()
                .equals(String.valueOf(workload.expected().rows()))) {
            throw new Fault("wrong result: not every row was sent");
        }
        return sample;
    }
}
