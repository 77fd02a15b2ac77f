package dev.rowhaul.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SingerTargetTest {
    private static final String SCHEMA = """
            {"type":"SCHEMA","stream":"t","key_properties":["id"],\
            "schema":{"properties":{"id":{"type":"integer"},"n":{"type":"integer"},"pad":{"type":"string"}}}}
            """;
    private static final int KEYS = 7000;
    private static final int RECORDS = 30_000;

    @TempDir
    Path folder;

    /** What a tap sends after the state {@code from}. The n-th record goes to the key n modulo {@link #KEYS}. */
    private static byte[] messages(int from, int to) {
        StringBuilder lines = new StringBuilder(SCHEMA);
        for (int n = from + 1; n <= to; n++) {
            lines.append("{\"type\":\"RECORD\",\"stream\":\"t\",\"record\":{\"id\":" + n % KEYS + ",\"n\":" + n
                    + ",\"pad\":\"" + "x".repeat(50) + "\"}}\n");
            if (n % 500 == 0) {
                lines.append("{\"type\":\"STATE\",\"value\":" + n + "}\n");
            }
        }
        return lines.toString().getBytes(UTF_8);
    }

    private Program.Running start(TestDatabase target, String settings, String... more) throws IOException {
        Files.writeString(folder.resolve("config.json"), "{\"url\": \"" + target.ownerUrl() + "\"" + settings + "}");
        return Program.in(folder)
                .start(Stream.concat(
                                Stream.of("singer", "target", "--config", "config.json", "--memory", "1MB"),
                                Stream.of(more))
                        .toArray(String[]::new));
    }

    private static void send(Program.Running running, byte[] messages) throws IOException {
        OutputStream in = running.process().getOutputStream();
        in.write(messages);
        in.flush();
    }

    private static boolean hasStage(TestDatabase target) {
        return !target.rows("SELECT 1 FROM pg_class WHERE relname ~ '^_rowhaul_stage'")
                .isEmpty();
    }

    @Test
    void afterEachKillThePrintedStateIsCommittedAndReplayingFromItConverges() throws IOException {
        try (TestDatabase target = Server.POSTGRES.newDatabase()) {
            try (Program.Running unfinished = start(target, ", \"load_method\": \"overwrite\"")) {
                send(unfinished, messages(0, 6000));
                Await.until("a first load is under way", () -> hasStage(target));
                unfinished.close();
                assertThat(unfinished.await().out()).isEmpty();
            }
            int state = 0;
            for (int kill = 0; kill < 3; kill++) {
                Program.Running running = start(target, ", \"batch_size_rows\": 700");
                try (running) {
                    // The write returns with the last of it unread, so the kill falls among commits.
                    send(running, messages(state, state + 8000));
                    Await.until(
                            "a state is printed", () -> running.out().toFile().length() > 0);
                }
                List<String> printed = running.await().out().lines().toList();
                state = Integer.parseInt(printed.get(printed.size() - 1));
                assertThat(target.value("SELECT count(*) FROM generate_series(1, " + state + ") sent WHERE NOT EXISTS"
                                + " (SELECT FROM melty.t WHERE id = sent % " + KEYS + " AND n >= sent)"))
                        .isEqualTo("0");
            }
            Files.write(folder.resolve("rest.jsonl"), messages(state, RECORDS));

            assertThat(start(target, "", "--input", "rest.jsonl")
                            .await()
                            .exited(0)
                            .out())
                    .endsWith(RECORDS + "\n");
            assertThat(target.value("SELECT count(*), min(n), max(n), bool_and(id = n % " + KEYS + ") FROM melty.t"))
                    .isEqualTo("7000|23001|30000|t");
            assertThat(hasStage(target)).isFalse();
        }
    }

    @Test
    void aSignalCommitsWhatWasReadAndIsNoSuccess() throws IOException {
        try (TestDatabase target = Server.POSTGRES.newDatabase();
                Program.Running running = start(target, "")) {
            send(running, messages(0, 6000));

            running.process().toHandle().destroy();

            String state = running.await().exited(143).out().lines().reduce("none", (earlier, later) -> later);
            assertThat(target.value("SELECT max(n) - max(n) % 500 FROM melty.t"))
                    .isEqualTo(state);
        }
    }

    @Test
    void streamMapsAreRefusedAndTargetPostgresOtherKeysPass() throws IOException {
        try (TestDatabase target = Server.POSTGRES.newDatabase()) {
            Files.write(folder.resolve("in.jsonl"), messages(0, 500));
            String harmless = ", \"use_copy\": true, \"dialect+driver\": \"postgresql+psycopg\", \"stream_maps\": {}";

            assertThat(start(target, ", \"stream_maps\": {\"t\": null}", "--input", "in.jsonl")
                            .await()
                            .exited(2)
                            .error())
                    .contains("`stream_maps` is not supported");
            assertThat(start(target, harmless, "--input", "in.jsonl")
                            .await()
                            .exited(0)
                            .out())
                    .isEqualTo("500\n");
        }
    }
}
