package dev.rowhaul.bench.measure;

import static dev.rowhaul.bench.data.Server.POSTGRES;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowhaul.bench.data.Checksum;
import dev.rowhaul.bench.data.Database;
import dev.rowhaul.bench.data.Fault;
import dev.rowhaul.bench.data.Workload;
import dev.rowhaul.bench.report.Metric;
import dev.rowhaul.bench.report.Sample;
import dev.rowhaul.bench.tool.Folders;
import dev.rowhaul.bench.tool.Job;
import dev.rowhaul.bench.tool.Rowhaul;
import dev.rowhaul.bench.tool.Shell;
import dev.rowhaul.bench.tool.Task;
import dev.rowhaul.bench.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** One tool's copy of a workload, in a target database of its own. */
public final class Copy {
    private static final String PUBLIC_TABLES =
            "SELECT relname FROM pg_class c WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND ";

    private final Tool tool;
    private final Workload workload;
    private final String name;
    private final Database target;
    private final Path folder;

    public Copy(Tool tool, Workload workload) {
        this.tool = tool;
        this.workload = workload;
        this.name = tool.name().toLowerCase(Locale.ROOT).replaceAll("[ -]", "_") + "_"
                + workload.source().name().replace("rowhaul_bench_", "");
        this.target = POSTGRES.database("to_" + name);
        this.folder = Folders.CACHE.resolve("runs").resolve(name);
    }

    /** Drops every target, so that autovacuum has nothing to do while the next tool is timed. */
    public static void dropAll() {
        POSTGRES.admin()
                .column("SELECT datname FROM pg_database WHERE starts_with(datname, 'rowhaul_bench_to_')")
                .forEach(name -> new Database(POSTGRES, name).drop());
    }

    public Database target() {
        return target;
    }

    public Path folder() {
        return folder;
    }

    /** Leaves an empty target and an empty folder. */
    public void empty() {
        target.recreate();
        clearFolder();
    }

    /** Runs the task into an empty target. */
    public Sample first(Task task) {
        empty();
        return sync(task);
    }

    /** Readies a follower, untimed and unchecked, and leaves its target as autovacuum soon would. */
    public void begin() {
        empty();
        execute(tool, Task.BEGIN).expecting(0);
        target.execute("VACUUM ANALYZE");
    }

    /** Starts a task that the caller must stop. */
    Process start(Task task) throws IOException {
        return Execution.builder(tool.command(new Job(task, workload, target, folder)), folder)
                .start();
    }

    /** What the last task has written so far. */
    String output() throws IOException {
        return new String(Files.readAllBytes(folder.resolve(Execution.LOG)), UTF_8);
    }

    /** A first load that is thrown away once it is checked. */
    public Sample loadAndDrop() {
        try {
            return first(Task.LOAD);
        } finally {
            target.drop();
        }
    }

    /** A first load that later runs build on, left as autovacuum would soon leave it. */
    public Sample loadAndSettle(Task task) {
        Sample sample = first(task);
        target.execute("VACUUM ANALYZE");
        return sample;
    }

    /** Puts a first load in place without timing it. It is made once and kept, since some peers need minutes. */
    public void restoreFirstLoad(Task task, String... finishingStatements) {
        Database kept = POSTGRES.database("kept_" + name);
        kept.keep(() -> {
            loadAndSettle(task);
            target.execute(finishingStatements);
            kept.recreateFrom(target);
        });
        target.recreateFrom(kept);
        clearFolder();
    }

    /** Runs the task and checks the target. */
    public Sample sync(Task task) {
        return check(execute(tool, task));
    }

    /** Runs any tool against this copy, unchecked. */
    public Execution execute(Tool other, Task task) {
        return Execution.of(other.command(new Job(task, workload, target, folder)), folder);
    }

    public Sample check(Execution execution) {
        Sample sample = execution.expecting(0);
        if (!target.column(PUBLIC_TABLES + "relpersistence = 'p'").containsAll(workload.tables())) {
            throw new Fault("left no logged table" + execution.complaint());
        }
        return checkRows(addMissingKeys(sample));
    }

    /** Every tool must end with a key, so one that builds none is charged for it. */
    private Sample addMissingKeys(Sample sample) {
        List<String> statements = target
                .column(PUBLIC_TABLES + "NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisunique)")
                .stream()
                .filter(workload.tables()::contains)
                .map(table -> "ALTER TABLE " + table + " ADD PRIMARY KEY (" + String.join(", ", workload.key()) + ")")
                .toList();
        if (statements.isEmpty() || workload.key().isEmpty()) {
            return sample;
        }
        if (tool instanceof Rowhaul) {
            throw new Fault("wrong result: no primary key");
        }
        long start = System.nanoTime();
        target.execute(statements);
        return sample.with(Metric.SECONDS, sample.get(Metric.SECONDS) + (System.nanoTime() - start) / 1e9)
                .noting("includes adding the key afterwards");
    }

    /** A peer may alter values, with a note, but not lose a row or miss an edit, which shows in {@code qty}. */
    private Sample checkRows(Sample sample) {
        Checksum expected = workload.expected();
        Checksum actual = workload.foundIn(target);
        if (actual.rows() != expected.rows()) {
            throw new Fault("wrong result: " + actual.rows() + " rows instead of " + expected.rows());
        }
        List<String> altered = actual.columnsDifferingFrom(expected);
        if (altered.isEmpty()) {
            return sample;
        }
        if (tool instanceof Rowhaul || altered.contains("id") || altered.contains("qty")) {
            throw new Fault("wrong result in " + String.join(", ", altered));
        }
        return sample.noting("alters values in " + String.join(", ", altered));
    }

    private void clearFolder() {
        Shell.run(List.of("rm", "-rf", folder.toString()));
        Shell.run(List.of("mkdir", "-p", folder.toString()));
    }
}
