package dev.rowhaul.bench;

import dev.rowhaul.bench.data.Fault;
import dev.rowhaul.bench.data.Server;
import dev.rowhaul.bench.data.Workloads;
import dev.rowhaul.bench.measure.Copy;
import dev.rowhaul.bench.measure.Options;
import dev.rowhaul.bench.measure.Setup;
import dev.rowhaul.bench.measure.Track;
import dev.rowhaul.bench.report.Figures;
import dev.rowhaul.bench.report.Page;
import dev.rowhaul.bench.report.Results;
import dev.rowhaul.bench.report.Section;
import dev.rowhaul.bench.row.Diff;
import dev.rowhaul.bench.row.Firebird;
import dev.rowhaul.bench.row.Follow;
import dev.rowhaul.bench.row.FullLoad;
import dev.rowhaul.bench.row.HalfChanged;
import dev.rowhaul.bench.row.Incremental;
import dev.rowhaul.bench.row.Memory;
import dev.rowhaul.bench.row.Models;
import dev.rowhaul.bench.row.Python;
import dev.rowhaul.bench.row.Reload;
import dev.rowhaul.bench.row.Row;
import dev.rowhaul.bench.row.Serve;
import dev.rowhaul.bench.row.Shapes;
import dev.rowhaul.bench.row.SingerTap;
import dev.rowhaul.bench.row.SingerTarget;
import dev.rowhaul.bench.row.SmallTables;
import dev.rowhaul.bench.row.StartUp;
import dev.rowhaul.bench.row.Temporal;
import dev.rowhaul.bench.row.Tunnel;
import dev.rowhaul.bench.row.Verify;
import dev.rowhaul.bench.tool.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line behind {@code scripts/bench}. */
@Command(name = "scripts/bench", description = "Times rowhaul and its peers, and updates docs/benchmarks.md.")
public final class Main implements Callable<Integer> {
    private static final List<Row> ROWS = List.of(
            new FullLoad(),
            new Reload(),
            new SmallTables(),
            new StartUp(),
            new Diff(),
            new Incremental(),
            new Verify(),
            new Tunnel(),
            new Temporal(),
            new HalfChanged(),
            new Firebird(),
            new Follow(),
            new Serve(),
            new SingerTap(),
            new SingerTarget(),
            new Models(),
            new Python(),
            new Memory(),
            new Shapes());
    private static final List<String> IDS = ROWS.stream().map(Row::id).toList();
    private static final Path PAGE = Folders.CHECKOUT.resolve("docs/benchmarks.md");
    private static final int FEWEST_ROWS = 1000;

    @Parameters(
            paramLabel = "ROW",
            completionCandidates = Ids.class,
            description = "${COMPLETION-CANDIDATES} (default: all).")
    List<String> chosen = IDS;

    @Mixin
    Options options = new Options();

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    static final class Ids implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return IDS.iterator();
        }
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        try {
            return measure() ? 0 : 1;
        } catch (Fault e) {
            System.err.println(e.getMessage());
            return 2;
        }
    }

    /** Returns whether every run of rowhaul gave a right result. */
    private boolean measure() throws IOException {
        boolean published = options.rows == Options.USUAL_ROWS;
        validate(published);
        Path folder = Folders.CHECKOUT.resolve(published ? "docs" : "target/bench/" + options.rows);
        Path page = Files.createDirectories(folder).resolve(PAGE.getFileName());
        Results results = new Results(folder.resolve("benchmarks.tsv"));
        Workloads workloads = new Workloads(Files.createDirectories(Folders.CACHE));
        String setup = Setup.describe();
        boolean right = true;
        Copy.dropAll();
        for (String id : chosen) {
            Row row = ROWS.get(IDS.indexOf(id));
            Track track = new Track(id, options, workloads, results, setup);
            row.measure(track);
            Copy.dropAll();
            right &= !track.rowhaulFailed();
            if (!options.prepare) {
                Page.write(
                        PAGE,
                        page,
                        ROWS.stream().map(each -> section(each, results)).toList());
                System.out.println(section(row, results).markdown());
            }
        }
        return right;
    }

    private void validate(boolean published) {
        if (!IDS.containsAll(chosen)) {
            throw new Fault("The rows are: " + String.join(", ", IDS) + ".");
        }
        if (!Server.USUAL.containsAll(options.sources)) {
            throw new Fault("Firebird has a row of its own: scripts/bench firebird.");
        }
        if (options.runs < 1 || options.rows < FEWEST_ROWS) {
            throw new Fault("--runs must be at least 1, and --rows at least " + FEWEST_ROWS + ".");
        }
        if (published && !Setup.targetIsDurable()) {
            throw new Fault("PostgreSQL runs without fsync or synchronous_commit. Start the servers with --durable.");
        }
    }

    private static Section section(Row row, Results results) {
        Figures figures = results.of(row.id());
        return new Section(row.id(), row.title(), figures, row.goals(figures));
    }
}
