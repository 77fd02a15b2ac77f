package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rowhaul.cli.Program.Outcome;
import dev.rowhaul.cli.Program.Running;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The options for programs that start rowhaul. The tests under python/ also kill the parent. */
class ChildProcessTest {
    @TempDir
    Path folder;

    @Test
    void aFollowerTakesItsUrlsFromStdinAndLogsOnlyJson() throws IOException {
        try (TestDatabase source = Server.MARIADB.newDatabase();
                TestDatabase target = Server.POSTGRES.newDatabase()) {
            source.execute("CREATE TABLE items (id int PRIMARY KEY); INSERT INTO items VALUES (1), (2)");
            String urls = source.followerUrl() + " \r\n" + target.ownerUrl();

            Outcome outcome = withStdin(urls, "follow", "-", "-", "--once", "--schema=shop", "--log-format", "JSON");

            List<JsonNode> events = events(outcome.exited(0));
            assertThat(events)
                    .allSatisfy(
                            event -> assertThat(Instant.parse(event.get("time").asText()))
                                    .isBefore(Instant.now()));
            assertThat(events)
                    .extracting(event -> event.get("event").asText())
                    .contains("planned", "phase", "finished");
            assertThat(target.value("SELECT count(*) FROM shop.items")).isEqualTo("2");
        }
    }

    @Test
    void aUsageErrorIsOneEventWithItsTrace() throws IOException {
        Outcome outcome = Program.inThisJvm("sync", "--jobs=many", "--log-format=json", "--debug");

        assertThat(events(outcome.exited(2))).singleElement().satisfies(event -> {
            assertThat(event.get("level").asText()).isEqualTo("error");
            assertThat(event.get("message").asText()).startsWith("--jobs must be a whole number");
            assertThat(event.get("trace").asText()).contains("at dev.rowhaul.");
        });
    }

    @Test
    void tooLittleOnStdinIsNamed() throws IOException {
        assertThat(withStdin("mysql://127.0.0.1/shop\n", "sync", "-", "-")
                        .exited(2)
                        .error())
                .contains("no line left");
        assertThat(withStdin("", "sync", "--config", "-").exited(2).error()).contains("stdin is empty");
    }

    @Test
    void aProcessThatDidNotStartRowhaulIsRefused() {
        Outcome outcome = Program.inThisJvm(
                "sync", "--exit-with=" + ProcessHandle.current().pid());

        assertThat(outcome.exited(2).error()).contains("did not start rowhaul");
    }

    private Outcome withStdin(String text, String... arguments) throws IOException {
        try (Running running = Program.in(folder).start(arguments)) {
            running.process().getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
            running.process().getOutputStream().close();
            return running.await();
        }
    }

    private static List<JsonNode> events(Outcome outcome) throws IOException {
        List<JsonNode> events = new ArrayList<>();
        for (String line : outcome.err().lines().toList()) {
            events.add(new ObjectMapper().readTree(line));
        }
        return events;
    }
}
