package dev.rowhaul.bench.tool;

import dev.rowhaul.bench.data.GrowingOrders;
import java.util.ArrayList;
import java.util.List;

/** ingestr, which takes one table a process. */
public final class Ingestr implements Tool {
    @Override
    public String name() {
        return "ingestr";
    }

    @Override
    public String install() {
        // The last release whose package holds the program; later ones download it when they first run.
        return Shell.install("pypi", name(), "ingestr==1.1.21");
    }

    @Override
    public List<String> command(Job job) {
        List<String> command = new ArrayList<>(List.of(
                "xargs",
                "--arg-file="
                        + job.file("tables", String.join("\n", job.workload().tables())),
                "--max-procs=" + CORES,
                "--replace",
                Shell.installed(name(), "bin/ingestr"),
                "ingest",
                "--yes",
                "--progress=log",
                "--no-load-timestamp",
                "--source-uri=" + job.source().url(),
                "--source-table="
                        + (job.source().isPostgres() ? "public" : job.source().name()) + ".{}",
                "--dest-uri=" + job.target().url(),
                "--dest-table=public.{}"));
        job.workload().key().forEach(column -> command.add("--primary-key=" + column));
        if (job.workload() instanceof GrowingOrders orders) {
            command.addAll(List.of(
                    "--incremental-strategy=merge",
                    "--incremental-key=updated_at",
                    "--interval-start=" + orders.newSince()));
        }
        return command;
    }
}
