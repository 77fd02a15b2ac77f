package dev.rowhaul.bench.row;

import dev.rowhaul.bench.data.Server;
import dev.rowhaul.bench.data.Workload;
import dev.rowhaul.bench.measure.Copy;
import dev.rowhaul.bench.measure.Entrant;
import dev.rowhaul.bench.measure.Track;
import dev.rowhaul.bench.report.Figures;
import dev.rowhaul.bench.report.Goal;
import dev.rowhaul.bench.report.Metric;
import dev.rowhaul.bench.tool.PythonLibrary;
import dev.rowhaul.bench.tool.StandIn;
import dev.rowhaul.bench.tool.Tool;
import java.util.List;

/** What {@code rowhaul.run} adds to a first load: of orders, and of a table so small that starting up is all. */
public final class Python implements Row {
    private static final String LARGE = "`rowhaul.run` on orders";
    private static final String COMMAND_LINE = "`sync` with the same settings";
    private static final String SMALL = "`run` on 10 rows";
    private static final double MOST_EXTRA_SECONDS = 0.5;

    @Override
    public String id() {
        return "python";
    }

    @Override
    public String title() {
        return "Python";
    }

    @Override
    public void measure(Track track) {
        Tool standIn = new StandIn();
        Workload orders = track.workloads().orders(Server.MARIADB, track.options().rows);
        track.race(load(LARGE, standIn, orders), load(COMMAND_LINE, StandIn.COMMAND_LINE, orders));
        Workload ten = track.workloads().orders(Server.MARIADB, 10);
        track.race(load(SMALL, standIn, ten), load(SMALL, PythonLibrary.DBEXTRACTORS, ten));
    }

    private static Entrant load(String work, Tool tool, Workload workload) {
        return new Entrant(work, tool, new Copy(tool, workload)::loadAndDrop);
    }

    @Override
    public List<Goal> goals(Figures figures) {
        double extra = figures.seconds(SMALL) - figures.get(SMALL, PythonLibrary.DBEXTRACTORS.name(), Metric.SECONDS);
        return List.of(
                Goal.within(LARGE, 1.1, "the command line", figures.seconds(LARGE) / figures.seconds(COMMAND_LINE)),
                new Goal(
                        SMALL,
                        "at most " + MOST_EXTRA_SECONDS + " s behind dbextractors",
                        extra,
                        " s",
                        extra <= MOST_EXTRA_SECONDS));
    }
}
