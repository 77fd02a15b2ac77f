package dev.rowhaul.bench.row;

import dev.rowhaul.bench.data.Checksum;
import dev.rowhaul.bench.data.Fault;
import dev.rowhaul.bench.data.Server;
import dev.rowhaul.bench.data.Workload;
import dev.rowhaul.bench.measure.Copy;
import dev.rowhaul.bench.measure.Entrant;
import dev.rowhaul.bench.measure.Options;
import dev.rowhaul.bench.measure.Track;
import dev.rowhaul.bench.report.Figures;
import dev.rowhaul.bench.report.Goal;
import dev.rowhaul.bench.report.Sample;
import dev.rowhaul.bench.tool.Modellers;
import dev.rowhaul.bench.tool.Task;
import dev.rowhaul.bench.tool.Tool;
import java.util.List;

/** 500 small models planned, built and built again; and orders migrated to a model. */
public final class Models implements Row {
    private static final String PLAN = "plan";
    private static final String FIRST = "first build";
    private static final String AGAIN = "second build";
    private static final String MIGRATE = "migrating orders";
    private static final Tool OURS = new Modellers.Ours();
    private static final Tool DBT = new Modellers.Dbt();
    private static final Tool COPY = new Modellers.CreateTableAs();

    @Override
    public String id() {
        return "models";
    }

    @Override
    public String title() {
        return "Models";
    }

    @Override
    public void measure(Track track) {
        Workload small = track.workloads().small((int) Math.max(2, 250 * track.options().rows / Options.USUAL_ROWS));
        Copy ours = new Copy(OURS, small);
        Copy dbt = new Copy(DBT, small);
        track.race(
                new Entrant(FIRST, OURS, () -> build(withRawTables(ours), OURS, small)),
                new Entrant(FIRST, DBT, () -> build(withRawTables(dbt), DBT, small)).once());
        track.race(
                new Entrant(AGAIN, OURS, () -> build(ours, OURS, small)),
                new Entrant(AGAIN, DBT, () -> build(dbt, DBT, small)).once());
        track.race(
                new Entrant(PLAN, OURS, () -> ours.execute(OURS, Task.PLAN).expecting(0)),
                new Entrant(PLAN, DBT, () -> dbt.execute(DBT, Task.PLAN).expecting(0)));

        Workload orders = track.workloads().orders(Server.POSTGRES, track.options().rows);
        Copy large = new Copy(OURS, orders);
        track.race(
                new Entrant(
                        MIGRATE, OURS, () -> large.check(withRawTables(large).execute(OURS, Task.MIGRATE))),
                new Entrant(
                        MIGRATE, COPY, () -> large.check(withRawTables(large).execute(COPY, Task.MIGRATE))));
    }

    @Override
    public List<Goal> goals(Figures figures) {
        return List.of(
                Goal.faster(PLAN, 10, "dbt compile", figures.lead(PLAN, DBT.name())),
                Goal.faster(FIRST, 5, "dbt build", figures.lead(FIRST, DBT.name())),
                Goal.faster(AGAIN, 5, "dbt build", figures.lead(AGAIN, DBT.name())),
                Goal.within(MIGRATE, 1.2, "CREATE TABLE AS and the key", 1 / figures.lead(MIGRATE, COPY.name())));
    }

    private static Copy withRawTables(Copy copy) {
        copy.empty();
        copy.execute(OURS, Task.BEGIN).expecting(0);
        copy.target().execute("VACUUM ANALYZE");
        return copy;
    }

    private static Sample build(Copy copy, Tool tool, Workload workload) {
        Sample sample = copy.execute(tool, Task.BUILD).expecting(0);
        if (!Checksum.ofTables(copy.target(), workload.tables()).equals(workload.expected())) {
            throw new Fault("wrong result: the models' rows are not their sources'");
        }
        return sample;
    }
}
