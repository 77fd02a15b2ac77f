package dev.rowhaul.bench.row;

import dev.rowhaul.bench.measure.Copy;
import dev.rowhaul.bench.measure.Entrant;
import dev.rowhaul.bench.measure.Options;
import dev.rowhaul.bench.measure.Serving;
import dev.rowhaul.bench.measure.Track;
import dev.rowhaul.bench.report.Figures;
import dev.rowhaul.bench.report.Goal;
import dev.rowhaul.bench.report.Metric;
import java.util.List;

/** What it costs to look after 700 tables, each with a full history. */
public final class Serve implements Row {
    private static final int RUNS = 40;
    private static final String PAGE = "the page of 700 tables";
    private static final String IDLE = "idle";
    private static final String BUSY = "the last " + RUNS / 2 + " of " + RUNS + " syncs";

    @Override
    public String id() {
        return "serve";
    }

    @Override
    public String title() {
        return "Serve";
    }

    @Override
    public void measure(Track track) {
        int tables = (int) Math.max(2, 700 * track.options().rows / Options.USUAL_ROWS);
        Serving serving = new Serving(new Copy(ROWHAUL, track.workloads().small(tables)), tables);
        track.race(
                new Entrant(PAGE, ROWHAUL, serving::page).after(serving::prepare),
                new Entrant(IDLE, ROWHAUL, serving::idle).once(),
                new Entrant(BUSY, ROWHAUL, () -> serving.growth(RUNS)).once());
    }

    @Override
    public List<Goal> goals(Figures figures) {
        return List.of(
                Goal.under(PAGE, Metric.RESPONSE, 200, "time", figures),
                Goal.under(IDLE, Metric.CORE_SHARE, 1, "CPU", figures),
                Goal.under(BUSY, Metric.GROWTH, 10, "growth", figures));
    }
}
