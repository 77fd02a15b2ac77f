package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Proxy;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServeTest {
    private static final String ITEMS = "CREATE TABLE items (id int PRIMARY KEY); INSERT INTO items VALUES (1)";

    @AutoClose
    final TestDatabase source = Server.MARIADB.newDatabase();

    @AutoClose
    final TestDatabase target = Server.POSTGRES.newDatabase();

    @AutoClose
    final Receiver hook = new Receiver();

    @TempDir
    Path folder;

    @Test
    void sourcesKeepTheirSchedulesWhileAnotherFailsAndSigtermEndsItCleanly() throws IOException {
        source.execute(ITEMS);
        try (Proxy away = Proxy.to(source.readerUrl())) {
            away.goAway();
            String file = file(
                    target.ownerUrl(),
                    entry("broken", away.url(), "1s"),
                    entry("timed", source.readerUrl(), "1s"),
                    entry("live", source.followerUrl(), "follow"),
                    entry("yearly", source.readerUrl(), "0 0 29 2 *"));
            try (Served served = new Served(folder, file, "--log-format=json", "--jobs=9", "--memory=32MB")) {
                assertThat(served.log()).contains("4 sources may run at once, so each gets 2 jobs and 8MB");
                awaitRows("timed", 1);
                awaitRows("live", 1);
                assertThat(hook.await(1)).containsExactly("failure broken *");
                source.execute("INSERT INTO items VALUES (2)");
                awaitRows("timed", 2);
                awaitRows("live", 2);

                assertThat(served.metric("rowhaul_table_rows{source=\"live\",table=\"live.items\"}"))
                        .isEqualTo(2);
                assertThat(served.metric("rowhaul_source_failing{source=\"broken\"}"))
                        .isEqualTo(1);
                assertThat(served.runs("yearly")).isZero();
                assertThat(served.get("/healthz").status()).isEqualTo(200);
                assertThat(Program.in(folder).run("serve", "--port=0").exited(5).error())
                        .contains("another run is serving");

                away.resume();
                assertThat(hook.await(2)).containsExactly("failure broken *", "recovery broken *");
                for (String line :
                        served.stop().hides(Receiver.KEY).err().lines().toList()) {
                    assertThat(new ObjectMapper().readTree(line).has("level"))
                            .as(line)
                            .isTrue();
                }
            }
        }
    }

    @Test
    void aStuckRunIsNotOverlappedAndIsStillDueAfterARestartAndAFinishedOneIsNot() throws IOException {
        source.execute(
                "CREATE TABLE items (id int PRIMARY KEY, filler text); INSERT INTO items SELECT seq, REPEAT('x', 200) FROM seq_1_to_5000");
        try (Proxy proxy = Proxy.to(source.readerUrl())) {
            String file = file(target.ownerUrl(), entry("shop", proxy.url(), "6h"));
            proxy.stallAfter(500_000);
            String hurried =
                    file(target.ownerUrl(), entry("shop", proxy.url(), "1s"), entry("other", source.readerUrl(), "1s"));
            try (Served served = new Served(folder, hurried)) {
                Await.until("the load stalls", proxy::isStalled);
                served.awaitRuns("other", (int) served.runs("other") + 3);
                assertThat(served.runs("shop")).isZero();
                assertThat(target.rows("SELECT epoch FROM _rowhaul.slices WHERE source = 'shop'"))
                        .containsExactly("1");
                served.stop();
            }
            proxy.resume();
            try (Served served = new Served(folder, file)) {
                awaitRows("shop", 5000);
                awaitNextRunInTheFuture(served);
            }
            try (Served served = new Served(folder, file)) {
                awaitNextRunInTheFuture(served);
                assertThat(served.runs("shop")).isZero();
            }
        }
        assertThat(hook.accepted).isEmpty();
    }

    @Test
    void cronHoursThatWereMissedRunOnceAtTheNextStart() throws IOException {
        source.execute(ITEMS);
        String file = file(target.ownerUrl(), entry("shop", source.readerUrl(), "0 0 29 2 *"));
        try (Served served = new Served(folder, file)) {
            awaitNextRunInTheFuture(served);
        }
        target.execute("UPDATE _rowhaul.schedules SET started_at = started_at - interval '20 years'");
        try (Served served = new Served(folder, file)) {
            awaitNextRunInTheFuture(served);
            assertThat(served.runs("shop")).isEqualTo(1);
        }
    }

    @Test
    void aFailureIsAnnouncedOnceThoughRefusedAtFirstAndItsRecoveryAfterARestart() throws IOException {
        source.execute(ITEMS);
        String file = file(target.ownerUrl(), entry("shop", source.readerUrl(), "1s"));
        hook.refusing = true;
        try (Served served = new Served(folder, file)) {
            awaitRows("shop", 1);
            source.execute("DELETE FROM items");
            Await.until("the refusal is logged", () -> served.log().contains("status 500"));
            hook.refusing = false;
            hook.await(1);
            served.awaitRuns("shop", (int) served.runs("shop") + 2);
            served.stop().hides(Receiver.KEY);
        }
        assertThat(hook.accepted.get(0).at("/tables/0/error").asText()).contains("allow_empty");

        source.execute("INSERT INTO items VALUES (7)");
        try (Served served = new Served(folder, file)) {
            assertThat(hook.await(2)).containsExactly("failure shop shop.items", "recovery shop shop.items");
            assertThat(served.metric("rowhaul_table_failing{source=\"shop\",table=\"shop.items\"}"))
                    .isZero();
        }
    }

    @Test
    void whatFailedAndPassedWhileTheWebhookRefusedIsSentAfterAKill() throws IOException {
        source.execute(ITEMS);
        hook.refusing = true;
        try (Proxy to = Proxy.to(target.ownerUrl())) {
            String file = file(to.url(), entry("shop", source.readerUrl(), "1s"));
            try (Served served = new Served(folder, file)) {
                awaitRows("shop", 1);
                source.execute("DELETE FROM items");
                Await.until("the refusal is logged", () -> served.log().contains("status 500"));
                source.execute("INSERT INTO items VALUES (7), (8)");
                awaitRows("shop", 2);
                served.awaitRuns("shop", (int) served.runs("shop") + 1);
                to.goAway();
                Await.until("the outage is stored", () -> {
                    File[] notes = folder.resolve("rowhaul").toFile().listFiles(note -> note.length() > 0);
                    return notes != null && notes.length == 1;
                });
            }
            to.resume();
            hook.refusing = false;
            String respelled = file.replace("postgresql://", "postgres://").replace(hook.url(), hook.url() + "?new");
            try (Served served = new Served(folder, respelled)) {
                assertThat(hook.await(4))
                        .containsExactly(
                                "failure null *",
                                "recovery null *",
                                "failure shop shop.items",
                                "recovery shop shop.items");
                assertThat(hook.accepted.get(2).at("/tables/0/error").asText()).contains("allow_empty");
                served.stop().hides(Receiver.KEY);
            }
        }
        assertThat(folder.resolve("rowhaul")).isEmptyDirectory();
    }

    @Test
    void outagesOfAFollowedSourceAndOfTheTargetAreAnnouncedAndRiddenOut() throws IOException {
        source.execute(ITEMS);
        try (Proxy from = Proxy.to(source.followerUrl());
                Proxy to = Proxy.to(target.ownerUrl());
                Served served = new Served(folder, file(to.url(), entry("shop", from.url(), "follow")))) {
            awaitRows("shop", 1);
            from.goAway();
            hook.await(1);
            from.resume();
            assertThat(hook.await(2)).containsExactly("failure shop *", "recovery shop *");

            Await.until(
                    "the recovery is stored",
                    () -> target.rows("TABLE _rowhaul.alerts").isEmpty());
            to.goAway();
            assertThat(hook.await(3)).endsWith("failure null *");
            assertThat(served.get("/healthz").status()).isEqualTo(503);
            assertThat(served.get("/").text()).contains("The target cannot be read");
            assertThat(served.metric("rowhaul_target_up")).isZero();
            source.execute("INSERT INTO items VALUES (2)");
            to.resume();
            assertThat(hook.await(4).get(3)).isEqualTo("recovery null *");
            awaitRows("shop", 2);
        }
    }

    @Test
    void onlyTheModelsDownstreamOfAChangeAreBuiltAndAFailedBuildOutlastsAKill() throws IOException {
        source.execute(
                ITEMS + "; CREATE TABLE `odd, ~name+` (id int PRIMARY KEY); INSERT INTO `odd, ~name+` VALUES (1)");
        model("factor", "SELECT 10 AS factor");
        model("counted", "SELECT count(*) AS n FROM __source(\"shop.items\")");
        model("scaled", "SELECT n * factor AS n FROM __ref(\"counted\"), __ref(\"factor\")");
        model("odd", "SELECT 12 / (3 - count(*)) AS n FROM __source(\"shop.odd, ~name+\")");
        String models = "models: {path: models, schema: marts}\n";
        try (Served served =
                new Served(folder, models + file(target.ownerUrl(), entry("shop", source.readerUrl(), "1s")))) {
            served.awaitRuns("models", 1);
            assertThat(target.rows("TABLE marts.scaled UNION ALL TABLE marts.odd"))
                    .containsExactly("10", "6");

            source.execute("INSERT INTO items VALUES (2)");
            served.awaitRuns("models", 2);
            served.awaitRuns("shop", (int) served.runs("shop") + 2);
            assertThat(target.value("TABLE marts.scaled")).isEqualTo("20");
            assertThat(
                            target.rows(
                                    "SELECT table_name, count(*) FROM _rowhaul.runs WHERE source = 'models' GROUP BY 1 ORDER BY 1"))
                    .containsExactly("marts.counted|2", "marts.factor|1", "marts.odd|1", "marts.scaled|2");

            source.execute("INSERT INTO `odd, ~name+` VALUES (2), (3)");
            assertThat(hook.await(1)).containsExactly("failure models marts.odd");
            Await.until(
                    "the failure is stored",
                    () -> target.rows("SELECT source FROM _rowhaul.alerts WHERE unsent IS NULL")
                                    .size()
                            == 1);
        }
        model("odd", "SELECT count(*) AS n FROM __source(\"shop.odd, ~name+\")");
        try (Served served =
                new Served(folder, models + file(target.ownerUrl(), entry("shop", source.readerUrl(), "6h")))) {
            assertThat(hook.await(2)).endsWith("recovery models marts.odd");
            assertThat(target.value("TABLE marts.odd")).isEqualTo("3");
            assertThat(served.runs("shop")).isZero();
        }
    }

    @Test
    void modelsFollowAFollowedTableAndABrokenOneRecoversByBeingDeleted() throws IOException {
        source.execute(ITEMS);
        model("items", "SELECT * FROM __source(\"shop.items\")");
        model("broken", "SELECT no_such_column FROM __source(\"shop.items\")");
        String file = "target: " + target.ownerUrl() + "\nserve: {build_every: 1s, webhook: '" + hook.url()
                + "'}\nmodels: {path: models, schema: marts}\nsources:\n"
                + entry("shop", source.followerUrl(), "follow");
        try (Served served = new Served(folder, file)) {
            awaitRows("marts", 1);
            hook.await(1);
            Files.delete(folder.resolve("models/broken.sql"));
            source.execute("INSERT INTO items VALUES (2)");
            awaitRows("marts", 2);
            assertThat(hook.await(2)).containsExactly("failure models marts.broken", "recovery models marts.broken");
            served.stop();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            schedule: 15 minutes   | port: 0                      | line 5: this is not a schedule
            schedule: "61 * * * *" | port: 0                      | line 5: this is not a cron schedule
            schedule: */5 * * * *  | port: 0                      | a schedule or a password in quotes
            schedule: 1h           | timezone: Mars/Olympus       | line 7: `timezone` is not a time zone
            schedule: 1h           | token: hush                  | line 7: the token must be at least 16
            schedule: 1h           | webhook: ftp://localhost/hush | line 7: the webhook must be
            schedule: 1h           | prot: 80                     | Did you mean `port`?
            schedule: 1h           | host: 0.0.0.0                | off loopback it needs a token
            """)
    void aBadSettingFailsAtTheStart(String ofSource, String ofServe, String message) throws IOException {
        Path file = Files.writeString(folder.resolve("rowhaul.yaml"), """
                target: %s
                sources:
                  shop:
                    url: %s
                    %s
                serve:
                  %s
                """.formatted(
                        target.ownerUrl(), source.readerUrl(), ofSource, ofServe));

        assertThat(Program.inThisJvm("serve", "--config", file.toString())
                        .exited(2)
                        .hides("hush")
                        .error())
                .contains(message);
    }

    private String file(String targetUrl, String... sources) {
        return "target: " + targetUrl + "\nserve: {webhook: '" + hook.url() + "'}\nsources:\n"
                + String.join("", sources);
    }

    private void model(String name, String query) throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("models")).resolve(name + ".sql"),
                "MODEL (materialized table);\n" + query);
    }

    private static String entry(String name, String url, String schedule) {
        return "  %s: {url: '%s', schema: %s, schedule: '%s'}\n".formatted(name, url, name, schedule);
    }

    private void awaitRows(String schema, int count) {
        String table = schema + ".items";
        Await.until(
                table + " has " + count + " rows",
                () -> target.value("SELECT count(to_regclass('" + table + "'))").equals("1")
                        && target.value("SELECT count(*) FROM " + table).equals(Integer.toString(count)));
    }

    private static void awaitNextRunInTheFuture(Served served) {
        Await.until(
                "the next run is planned",
                () -> served.metric("rowhaul_source_next_run_timestamp_seconds{source=\"shop\"}")
                        > (double) Instant.now().getEpochSecond());
    }
}
