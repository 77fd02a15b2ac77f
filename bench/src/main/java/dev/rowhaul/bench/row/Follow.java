package dev.rowhaul.bench.row;

import dev.rowhaul.bench.data.Churn;
import dev.rowhaul.bench.data.Database;
import dev.rowhaul.bench.data.Server;
import dev.rowhaul.bench.measure.Copy;
import dev.rowhaul.bench.measure.Entrant;
import dev.rowhaul.bench.measure.Latency;
import dev.rowhaul.bench.measure.Track;
import dev.rowhaul.bench.report.Figures;
import dev.rowhaul.bench.report.Goal;
import dev.rowhaul.bench.report.Metric;
import dev.rowhaul.bench.report.Sample;
import dev.rowhaul.bench.tool.Chameleon;
import dev.rowhaul.bench.tool.Debezium;
import dev.rowhaul.bench.tool.LogicalReplication;
import dev.rowhaul.bench.tool.Task;
import dev.rowhaul.bench.tool.Tool;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Catching up with churn that waits in the log, and then the delay under a steady flow of it. */
public final class Follow implements Row {
    private static final Tool DEBEZIUM = new Debezium();
    private static final Tool CHAMELEON = new Chameleon();
    private static final Tool LOGICAL = new LogicalReplication();
    private static final int CHAMELEON_DIVISOR = 20;
    private static final int FEWEST_ROWS = 20;
    private static final String SPARE_SLOT = "bench_spare";

    @Override
    public String id() {
        return "follow";
    }

    @Override
    public String title() {
        return "Follow";
    }

    @Override
    public void measure(Track track) {
        for (Server server : track.options().sources) {
            long rows = track.options().rows / 3;
            Churn churn = track.workloads().churn(server, rows);
            churn.reset();
            try {
                Copy ours = new Copy(ROWHAUL, churn);
                catchUp(track, churn, ours);
                Latency latency = new Latency(ours, churn);
                track.race(new Entrant(latency(server), ROWHAUL, latency::measure).once());
                if (server == Server.MARIADB) {
                    track.race(new Entrant(catchUp(server), CHAMELEON, () -> chameleon(track, server, rows)).once());
                }
            } finally {
                Copy.dropAll();
                churn.source().drop();
            }
        }
    }

    /** All read the same log, which is written once they have their first copies. */
    private static void catchUp(Track track, Churn churn, Copy ours) {
        Database source = churn.source();
        String work = catchUp(source.server());
        Database loaded = Server.POSTGRES.database("to_loaded");
        List<Entrant> entrants = new ArrayList<>();
        entrants.add(new Entrant(work, ROWHAUL, () -> {
                    ours.target().recreateFrom(loaded);
                    rewindSlot(source);
                    return ours.sync(Task.CATCH_UP);
                })
                .after(() -> {
                    ours.begin();
                    // Moves a slot past the log of the first load, which only a target on the same server puts in its
                    // way.
                    ours.execute(ROWHAUL, Task.CATCH_UP).expecting(0);
                    loaded.recreateFrom(ours.target());
                    ourSlot(source).forEach(slot -> copySlot(source, slot, SPARE_SLOT));
                }));
        if (source.isPostgres()) {
            Copy copy = new Copy(LOGICAL, churn);
            entrants.add(new Entrant(work, LOGICAL, () -> copy.sync(Task.CATCH_UP))
                    .after(copy::begin)
                    .once());
        } else {
            Copy copy = new Copy(DEBEZIUM, churn);
            entrants.add(new Entrant(
                            work,
                            DEBEZIUM,
                            () -> copy.execute(DEBEZIUM, Task.CATCH_UP)
                                    .expecting(0)
                                    .noting("only reads the changes"))
                    .after(copy::begin)
                    .once());
        }
        AtomicBoolean written = new AtomicBoolean();
        track.race(entrants, () -> {
            if (!written.getAndSet(true)) {
                churn.write();
            }
        });
    }

    /** It reads column names from the log, where no server puts them by default. */
    private static Sample chameleon(Track track, Server server, long rows) {
        int parts = track.options().thorough ? 1 : CHAMELEON_DIVISOR;
        String metadata = server.admin().value("SELECT @@binlog_row_metadata");
        server.admin().execute("SET GLOBAL binlog_row_metadata = 'FULL'");
        try {
            Sample sample = chameleon(track.workloads().churn(server, Math.max(FEWEST_ROWS, rows / parts)));
            return parts == 1
                    ? sample
                    : sample.scaled(parts, chameleon(track.workloads().churn(server, FEWEST_ROWS)));
        } finally {
            server.admin().execute("SET GLOBAL binlog_row_metadata = '" + metadata + "'");
        }
    }

    private static Sample chameleon(Churn churn) {
        churn.reset();
        try {
            Copy copy = new Copy(CHAMELEON, churn);
            copy.begin();
            churn.write();
            return copy.sync(Task.CATCH_UP);
        } finally {
            churn.source().drop();
        }
    }

    private static void rewindSlot(Database source) {
        for (String slot : ourSlot(source)) {
            source.execute("SELECT pg_drop_replication_slot('" + slot + "')");
            copySlot(source, SPARE_SLOT, slot);
        }
    }

    private static List<String> ourSlot(Database source) {
        return source.isPostgres()
                ? source.column("SELECT slot_name FROM pg_replication_slots"
                        + " WHERE database = current_database() AND starts_with(slot_name, 'rowhaul')")
                : List.of();
    }

    private static void copySlot(Database source, String from, String to) {
        source.execute("SELECT pg_copy_logical_replication_slot('" + from + "', '" + to + "')");
    }

    @Override
    public List<Goal> goals(Figures figures) {
        List<Goal> goals = new ArrayList<>();
        for (Server server : Server.USUAL) {
            String work = catchUp(server);
            if (server == Server.POSTGRES) {
                goals.add(faster(work, 2, LOGICAL, figures));
            } else {
                goals.add(faster(work, 2, DEBEZIUM, figures));
            }
            if (server == Server.MARIADB) {
                goals.add(faster(work, 40, CHAMELEON, figures));
            }
            goals.add(Goal.under(latency(server), Metric.DELAY, 250, "99th percentile", figures));
        }
        return goals;
    }

    private static Goal faster(String work, int factor, Tool peer, Figures figures) {
        return Goal.faster(work, factor, peer.name(), figures.lead(work, peer.name()));
    }

    private static String catchUp(Server server) {
        return "catch-up from " + server.title();
    }

    private static String latency(Server server) {
        return "latency from " + server.title();
    }
}
