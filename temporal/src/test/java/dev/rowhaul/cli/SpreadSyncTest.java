package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import io.temporal.api.history.v1.HistoryEvent;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpreadSyncTest {
    private static final String CONFIG = """
            target: "%s"
            sources:
              shop:
                url: "%s"
                schema: copy
                tables:
                  "*": {}
                  people: {layout: tracked}
                  events: {strategy: id_watermark}
                  recent: {}
                  picky: {strict: true}
                  absent: {}
            """;

    @TempDir
    Path folder;

    @Test
    void workersGiveWhatALocalSyncGivesAndTemporalSeesOnlyIds() throws Exception {
        try (TestDatabase source = Server.MARIADB.newDatabase();
                TestDatabase target = Server.POSTGRES.newDatabase();
                TestDatabase local = Server.POSTGRES.newDatabase();
                Crew crew = new Crew(folder, CONFIG.formatted(target.ownerUrl(), source.readerUrl()))) {
            fill(source);
            Files.writeString(folder.resolve("local.yaml"), CONFIG.formatted(local.ownerUrl(), source.readerUrl()));
            List<Program.Running> workers = List.of(crew.worker(), crew.worker());

            Program.Outcome spread = crew.sync().await().exited(3);
            assertSameAsLocal(spread);
            assertThat(spread.err()).contains("id=private-00020000");
            assertSameRows(source, target);
            assertThat(target.value("SELECT count(*) FROM _rowhaul.substitutions"))
                    .isEqualTo("30");
            assertThat(workers)
                    .allSatisfy(worker -> assertThat(Crew.log(worker)).containsPattern("range \\d+ loaded"));
            assertThat(workers.stream().map(Crew::log).collect(Collectors.joining()))
                    .contains(
                            "copy.orders: range 2 loaded", "copy.people: range 2 loaded", "copy.events: range 2 loaded")
                    .doesNotContain("copy.keyless: range");

            List<HistoryEvent> history = crew.history("Completed");
            assertThat(history).anyMatch(HistoryEvent::hasWorkflowExecutionContinuedAsNewEventAttributes);
            assertThat(history.toString())
                    .contains("RowhaulStep", "SPLIT", "GAVE_UP")
                    .doesNotContain(
                            "private",
                            "orders",
                            "people",
                            source.name(),
                            target.name(),
                            password(source.readerUrl()),
                            password(target.ownerUrl()));

            source.execute("""
                    UPDATE orders SET note = 'changed' WHERE id IN (7, 29001); DELETE FROM orders WHERE id = 8;
                    INSERT INTO people VALUES ('a', 'new'); DELETE FROM picky WHERE id = 'private-00020000';
                    CREATE TABLE absent (id int PRIMARY KEY); INSERT INTO events VALUES (2000000000, 'late')
                    """);
            assertSameAsLocal(crew.sync().await().exited(0));
            assertSameRows(source, target);
            String[] together = {"--atomic", "--full", "--table=orders", "--table=small_1"};
            assertSameAsLocal(crew.sync(together).await().exited(0), together);
            assertThat(target.value("SELECT count(*) FROM _rowhaul.submissions"))
                    .isEqualTo("0");
            assertThat(target.rows("SELECT tablename FROM pg_tables WHERE tablename LIKE '\\_rowhaul%'"))
                    .isEmpty();
            String runs = "SELECT table_name, status, inserted, updated, deleted FROM _rowhaul.runs ORDER BY 1, id";

            assertThat(crew.sync("--strategy=full").await().exited(2).error())
                    .containsPattern("the worker \\d+@.* has other settings")
                    .contains("the source shop");
            assertThat(crew.sync("--config=local.yaml").await().exited(2).error())
                    .contains("has another target");
            assertThat(target.rows(runs)).isEqualTo(local.rows(runs));

            Crew.signal(workers.get(0), "TERM");
            workers.get(0).await().exited(0);
        }
    }

    private static void fill(TestDatabase source) {
        source.execute("""
                CREATE TABLE orders (id int PRIMARY KEY, note varchar(200));
                INSERT INTO orders SELECT seq, concat('private', repeat('x', 100), if(seq % 1000, '', char(0))) FROM seq_1_to_30000;
                CREATE TABLE people (id varchar(30) COLLATE utf8mb4_general_ci PRIMARY KEY, note varchar(200));
                INSERT INTO people SELECT concat(if(seq % 2, 'private', 'PRIVATE'), seq), repeat('y', 100) FROM seq_1_to_25000;
                CREATE TABLE events (id int PRIMARY KEY, note varchar(200)) SELECT seq * seq AS id, repeat('e', 100) AS note FROM seq_1_to_25000;
                CREATE VIEW recent AS SELECT id FROM orders WHERE id > 29990;
                CREATE TABLE keyless AS SELECT * FROM people;
                CREATE TABLE picky (id varchar(30) PRIMARY KEY, note varchar(200));
                INSERT INTO picky SELECT concat('private-', lpad(seq, 8, '0')), if(seq = 20000, char(0), repeat('z', 100)) FROM seq_1_to_25000;
                """
                + IntStream.range(0, 36)
                        .mapToObj(i -> "CREATE TABLE small_" + i + " (id int PRIMARY KEY) SELECT " + i + " AS id;")
                        .collect(Collectors.joining())
                + "ANALYZE TABLE orders, events, people, keyless, picky");
    }

    private void assertSameAsLocal(Program.Outcome spread, String... options) throws IOException {
        Program.Outcome local = Program.inThisJvm(Stream.concat(
                        Stream.of(
                                "sync",
                                "--json",
                                "--config",
                                folder.resolve("local.yaml").toString()),
                        Stream.of(options))
                .toArray(String[]::new));
        assertThat(spread.exitCode()).isEqualTo(local.exitCode());
        assertThat(comparable(spread)).containsExactlyElementsOf(comparable(local));
    }

    /** Without times, and without how far a failed table was read. */
    private static JsonNode comparable(Program.Outcome outcome) throws IOException {
        JsonNode tables = outcome.json().get("tables");
        for (JsonNode table : tables) {
            ((ObjectNode) table)
                    .remove(
                            table.get("error").isNull()
                                    ? List.of("seconds", "phases")
                                    : List.of("seconds", "phases", "read"));
        }
        return tables;
    }

    private static void assertSameRows(TestDatabase source, TestDatabase target) {
        for (String table : List.of("orders", "people", "events", "keyless")) {
            List<String> expected = source.rows("SELECT id, note FROM " + table).stream()
                    .map(row -> row.replace('\0', '\uFFFD'))
                    .sorted()
                    .toList();
            assertThat(target.rows("SELECT id, note FROM copy." + table).stream()
                            .sorted()
                            .toList())
                    .isEqualTo(expected);
        }
    }

    private static String password(String url) {
        return URI.create(url).getUserInfo().split(":")[1];
    }
}
