package dev.rowhaul.bench.row;

import dev.rowhaul.bench.data.Server;
import dev.rowhaul.bench.data.Workload;
import dev.rowhaul.bench.measure.Copy;
import dev.rowhaul.bench.measure.Entrant;
import dev.rowhaul.bench.measure.Track;
import dev.rowhaul.bench.report.Figures;
import dev.rowhaul.bench.report.Goal;
import dev.rowhaul.bench.report.Metric;
import dev.rowhaul.bench.report.Sample;
import dev.rowhaul.bench.tool.Job;
import dev.rowhaul.bench.tool.Rowhaul;
import dev.rowhaul.bench.tool.Tool;
import dev.rowhaul.bench.tool.Workers;
import java.util.List;
import java.util.stream.Stream;

/** A full load from MariaDB by two workers, and by one process. */
public final class Temporal implements Row {
    private static final String WORKERS = "two workers";
    private static final String ALONE = "one process with two jobs";

    private static final Tool TWO_JOBS = new Rowhaul() {
        @Override
        public List<String> command(Job job) {
            return Stream.concat(super.command(job).stream(), Stream.of("--jobs", "2"))
                    .toList();
        }
    };

    @Override
    public String id() {
        return "temporal";
    }

    @Override
    public String title() {
        return "Temporal";
    }

    @Override
    public void measure(Track track) {
        Workload orders = track.workloads().orders(Server.MARIADB, track.options().rows);
        try (Workers workers = new Workers()) {
            track.race(
                    new Entrant(WORKERS, workers, () -> load(workers, orders)),
                    new Entrant(ALONE, TWO_JOBS, new Copy(TWO_JOBS, orders)::loadAndDrop));
        }
    }

    @Override
    public List<Goal> goals(Figures figures) {
        return List.of(
                Goal.within(WORKERS, 1.5, ALONE, figures.seconds(WORKERS) / figures.seconds(ALONE)),
                Goal.under(WORKERS, Metric.MEMORY, 300, "a worker's peak", figures));
    }

    private static Sample load(Workers workers, Workload orders) {
        double before = workers.cpuSeconds();
        Sample submitter = new Copy(workers, orders).loadAndDrop();
        return submitter
                .with(Metric.CPU, submitter.get(Metric.CPU) + workers.cpuSeconds() - before)
                .with(Metric.MEMORY, workers.peakMegabytes())
                .noting("CPU is the submitter's and both workers'; memory is the larger worker's");
    }
}
