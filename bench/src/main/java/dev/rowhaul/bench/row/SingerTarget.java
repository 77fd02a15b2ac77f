package dev.rowhaul.bench.row;

import dev.rowhaul.bench.data.Server;
import dev.rowhaul.bench.data.Workload;
import dev.rowhaul.bench.measure.Copy;
import dev.rowhaul.bench.measure.Entrant;
import dev.rowhaul.bench.measure.Track;
import dev.rowhaul.bench.report.Figures;
import dev.rowhaul.bench.report.Goal;
import dev.rowhaul.bench.report.Metric;
import dev.rowhaul.bench.tool.Targets;
import dev.rowhaul.bench.tool.Tool;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A third of orders from a file of Singer messages into an empty database, and ten times as many from a pipe. */
public final class SingerTarget implements Row {
    private static final String USUAL = "orders";
    private static final String TENFOLD = "ten times the rows";

    @Override
    public String id() {
        return "singer-target";
    }

    @Override
    public String title() {
        return "Singer target";
    }

    @Override
    public void measure(Track track) {
        long rows = track.options().rows / 3;
        Workload smallest = track.workloads().orders(Server.POSTGRES, 10);
        track.race(Stream.of(
                        Share.whole(new Targets.Ours(false)),
                        Share.fraction(new Targets.TargetPostgres(false), 5),
                        Share.fraction(new Targets.TargetPostgres(true), 5))
                .map(share -> share.enter(
                        track,
                        USUAL,
                        divisor -> track.workloads().orders(Server.POSTGRES, rows / divisor),
                        smallest,
                        Copy::loadAndDrop))
                .toArray(Entrant[]::new));
        Tool piped = new Targets.Ours(true);
        Copy tenfold = new Copy(piped, track.workloads().tenfoldView(rows));
        track.race(new Entrant(TENFOLD, piped, tenfold::loadAndDrop).once());
    }

    @Override
    public List<Goal> goals(Figures figures) {
        List<Goal> goals = new ArrayList<>();
        figures.peers(USUAL).forEach(peer -> goals.add(Goal.faster(USUAL, 25, peer, figures.lead(USUAL, peer))));
        goals.add(Goal.under(USUAL, Metric.MEMORY, 300, "peak", figures));
        goals.add(Goal.under(TENFOLD, Metric.MEMORY, 300, "peak", figures));
        double growth = figures.ours(TENFOLD, Metric.MEMORY) / figures.ours(USUAL, Metric.MEMORY);
        goals.add(Goal.within(TENFOLD, 1.2, "the usual peak", growth));
        return goals;
    }
}
