package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rowhaul.cli.Program.Outcome;
import dev.rowhaul.cli.Program.Running;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FollowAndDetachTest {
    private static final String SLOTS = " FROM pg_replication_slots WHERE database = current_database()";

    @AutoClose
    final TestDatabase source = Server.POSTGRES15.newDatabase();

    @AutoClose
    final TestDatabase target = Server.POSTGRES.newDatabase();

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void writeTheSourceAndTheFile() throws IOException {
        source.execute("""
                CREATE TABLE a (id serial PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY REFERENCES a);
                INSERT INTO a DEFAULT VALUES""");
        file = Files.writeString(
                folder.resolve("rowhaul.yaml"),
                "target: %s\nsources: {shop: '%s'}".formatted(target.ownerUrl(), source.followerUrl()));
    }

    @Test
    void aFollowerShowsInStatusHoldsOffDetachAndEndsOnSigterm() throws IOException {
        try (Running follower = Program.in(folder).start("follow", "--json")) {
            Await.until("both tables stream", () -> statuses().equals(List.of("streaming", "streaming")));
            source.execute("INSERT INTO a DEFAULT VALUES");
            Await.until(
                    "the row arrives",
                    () -> target.value("SELECT count(*) FROM a").equals("2"));
            assertThat(run("status").values("lag_seconds")).allMatch(lag -> Double.parseDouble(lag) < 30);
            assertThat(run("detach").exited(5).error())
                    .contains("following", Long.toString(follower.process().pid()));

            follower.process().destroy();
            Outcome ended = follower.await().exited(0);
            JsonNode first = ended.json().get("tables").get(0);
            assertThat(first.get("table").asText() + " +" + first.get("inserted"))
                    .isEqualTo("public.a +2");
            assertThat(ended.err()).contains("2/2 tables streaming");
        }
        Await.until("status sees that it has gone", () -> statuses().equals(List.of("stopped", "stopped")));
    }

    @Test
    void aFollowerThatHadNothingToApplyLeavesNoTableBusy() {
        run("follow", "--once").exited(0);

        run("follow", "--once").exited(0);

        assertThat(target.rows("SELECT busy FROM _rowhaul.slices")).containsExactly("f", "f");
    }

    @Test
    void aFollowerThatIsKilledNoLongerShowsAsStreaming() {
        try (Running killed = Program.in(folder).start("follow")) {
            Await.until("both tables stream", () -> statuses().equals(List.of("streaming", "streaming")));
        }
        Await.until("status sees that it has gone", () -> statuses().equals(List.of("stopped", "stopped")));
    }

    @Test
    void theSlotGoesWithTheLastTableAndNoFollowerBringsItBack() {
        run("follow", "--once").exited(0);
        source.execute("INSERT INTO a DEFAULT VALUES; INSERT INTO b VALUES (2)");

        run("detach", "--table=a").exited(0);
        assertThat(statuses()).containsExactly("detached", "stopped");
        assertThat(source.rows("SELECT 1" + SLOTS)).hasSize(1);

        assertThat(run("detach").exited(0).values("detached")).containsExactly("true");
        assertThat(target.value("TABLE b")).isEqualTo("2");
        assertThat(target.value("INSERT INTO a DEFAULT VALUES RETURNING id")).isEqualTo("3");
        assertThat(run("follow", "--once").exited(5).error()).contains("detached");
        assertThat(source.rows("SELECT 1" + SLOTS + " UNION ALL SELECT 1 FROM pg_publication"))
                .isEmpty();
    }

    @Test
    void aDifferenceExitsWith1AndADetachThatIsKilledAltersNothing() throws SQLException {
        run("follow", "--once").exited(0);
        target.execute("INSERT INTO a VALUES (9)");
        assertThat(run("detach").exited(1).values("detached")).containsExactly("false");
        run("verify", "--repair").exited(0);

        try (Connection reader = target.connect()) {
            target.rows(reader, "BEGIN; LOCK b IN ROW EXCLUSIVE MODE");
            try (Running killed = Program.in(folder).start("detach")) {
                Await.until(
                        "it has altered a, and waits for b",
                        () -> !killed.process().isAlive()
                                || !target.rows(
                                                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE 'ALTER TABLE%'")
                                        .isEmpty());
                assertThat(killed.process().isAlive()).isTrue();
            }
        }
        assertThat(target.value("SELECT pg_get_serial_sequence('a', 'id') FROM a"))
                .isEqualTo("NULL");

        run("detach").exited(0);
        assertThat(target.value("SELECT count(*) FROM pg_constraint WHERE confrelid = 'a'::regclass"))
                .isEqualTo("1");
    }

    private List<String> statuses() {
        return run("status").exited(0).values("status");
    }

    private Outcome run(String... arguments) {
        return Program.inThisJvm(Stream.concat(Stream.of(arguments), Stream.of("--config=" + file, "--json"))
                .toArray(String[]::new));
    }
}
