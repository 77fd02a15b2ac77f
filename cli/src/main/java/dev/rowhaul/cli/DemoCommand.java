package dev.rowhaul.cli;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.api.SourceConfig;
import dev.rowhaul.api.TargetConfig;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Models;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.cli.output.Results;
import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Session;
import dev.rowhaul.connect.embedded.EmbeddedPostgres;
import dev.rowhaul.model.plan.BuildOptions;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.sync.SyncOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "demo",
        description = "Load, change, sync, follow, model and verify a sample on an embedded PostgreSQL.")
final class DemoCommand extends Subcommand {
    private static final String SOURCE_DATABASE = "demo_source";
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Duration POLL = Duration.ofMillis(20);

    @Parameters(
            arity = "0..1",
            paramLabel = "DIR",
            converter = Converters.Name.class,
            description = "The folder that keeps the data. Default: ${DEFAULT-VALUE}.")
    String folder = "rowhaul-demo";

    @Override
    Report run(Console console, Cancellation cancellation) {
        console.narrate(List.of("Starting PostgreSQL in " + folder + ", to be both source and target."));
        try (EmbeddedPostgres postgres = EmbeddedPostgres.start(Path.of(folder));
                DemoModels models = new DemoModels()) {
            Endpoint server = postgres.endpoint();
            String url = "postgresql://" + server.user() + "@" + server.host() + ":" + server.port() + "/"
                    + SOURCE_DATABASE + "?sslmode=disable";
            if (runScript(server, "find-source").isEmpty()) {
                runScript(server, "create-source");
            }
            Endpoint source = Endpoint.parse(url, server.password());
            Config config = new Config(
                    TargetConfig.of("embedded:" + folder),
                    List.of(SourceConfig.of(url).withName("shop").withPassword(server.password())),
                    models.config());
            try (Rowhaul rowhaul = Rowhaul.open(config)) {
                cancellation.watch(rowhaul);
                Report last = tour(rowhaul, models, source, server, console);
                return last.exitCode() != 0
                        ? last
                        : last.put("connect", postgres.connectHint())
                                .say("")
                                .say("The copy is in the schema demo, and its models in demo_marts. To look at them:")
                                .say("  " + postgres.connectHint())
                                .say("Next, try a database of your own:")
                                .say("  rowhaul sync mysql://user:password@127.0.0.1/shop embedded:" + folder);
            }
        }
    }

    /** Returns the report of the last step, or of the one that failed. */
    private static Report tour(Rowhaul rowhaul, DemoModels models, Endpoint source, Endpoint target, Console console) {
        console.narrate(List.of("", "1. Fill a sample shop, and load it."));
        runScript(source, "fill-source");
        Report load = Results.ofSync(rowhaul.sync(Selection.ALL, SyncOption.FULL));
        if (load.exitCode() != 0) {
            return load;
        }
        console.narrate(load.summary());

        console.narrate(List.of("", "2. Build a view and four models on the copy. Syncs and reloads will keep them."));
        runScript(target, "add-view");
        console.narrate(runScript(target, "read-view"));
        Report build = Models.ofBuild(rowhaul.build(BuildOptions.ALL));
        if (build.exitCode() != 0) {
            return build;
        }
        console.narrate(build.summary());

        console.narrate(List.of("", "3. Add 3 orders, change 5 and delete 2 at the source. Only those move."));
        runScript(source, "change-source");
        Report sync = Results.ofSync(rowhaul.sync(Selection.ALL));
        if (sync.exitCode() != 0) {
            return sync;
        }
        console.narrate(sync.summary());
        console.narrate(runScript(target, "read-view"));

        console.narrate(List.of("", "4. Follow the source's log, and add an order."));
        Report follow = Results.ofSync(followOneOrder(rowhaul, source, target, console));
        if (follow.exitCode() != 0) {
            return follow;
        }
        console.narrate(runScript(target, "read-view"));

        console.narrate(
                List.of("", "5. Rename order_history.sql to order_versions.sql, and build. Its history comes along."));
        models.rename("order_history.sql", "order_versions.sql");
        Report renamed = Models.ofBuild(rowhaul.build(BuildOptions.ALL));
        if (renamed.exitCode() != 0) {
            return renamed;
        }
        console.narrate(renamed.summary());
        console.narrate(runScript(target, "read-history"));

        console.narrate(List.of("", "6. Verify the copy against the source, row by row."));
        return Results.ofVerify(rowhaul.verify(Selection.ALL));
    }

    private static List<TableResult> followOneOrder(
            Rowhaul rowhaul, Endpoint source, Endpoint target, Console console) {
        CompletableFuture<List<TableResult>> follower =
                CompletableFuture.supplyAsync(() -> rowhaul.follow(Selection.ALL, false));
        try {
            await(() -> follower.isDone()
                    || rowhaul.status(new Selection(List.of("shop"), List.of())).stream()
                            .allMatch(table -> table.status().equals("streaming")));
            runScript(source, "add-order");
            long start = System.nanoTime();
            await(() -> follower.isDone() || !runScript(target, "find-order").isEmpty());
            if (!follower.isDone()) {
                console.narrate(
                        List.of("It was in the copy after " + (System.nanoTime() - start) / 1_000_000 + " ms."));
            }
        } finally {
            rowhaul.stop();
            follower.exceptionally(reportedBelow -> List.of()).join();
            // A slot that nobody reads would keep the folder's log for ever.
            await(() -> runScript(source, "drop-slots").isEmpty());
        }
        try {
            return follower.join();
        } catch (CompletionException e) {
            throw Failure.from(e.getCause() == null ? e : e.getCause());
        }
    }

    private static void await(BooleanSupplier condition) {
        for (long start = System.nanoTime(); !condition.getAsBoolean(); LockSupport.parkNanos(POLL.toNanos())) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw Failure.target(
                        "the follower did not get on within a minute. See postgres.log in the demo's folder.");
            }
        }
    }

    /** Returns the first column of a script that is a query. */
    private static List<String> runScript(Endpoint database, String name) {
        String sql = Resources.text("demo/" + name + ".sql");
        try (Connector connector = new Connector(database, Failure.Kind.TARGET, Map.of(), session -> {});
                Session session = connector.session()) {
            if (sql.startsWith("SELECT")) {
                return session.strings(sql);
            }
            session.execute(sql);
            return List.of();
        }
    }
}
