package dev.rowhaul.connect.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.connect.Client;
import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.testing.Await;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedPostgresTest {
    /** Closed to other users, like root's home. */
    @TempDir
    Path parent;

    private Path dir;

    @BeforeEach
    void chooseAnAwkwardFolder() {
        dir = parent.resolve("it's a $folder");
    }

    @AfterEach
    void leaveNoServerBehind() throws IOException {
        if (isRunning()) {
            byHand("stop");
        }
    }

    @Test
    void isPrivateDurableAndKeepsItsData() throws IOException {
        Endpoint first;
        try (EmbeddedPostgres postgres = EmbeddedPostgres.start(dir)) {
            first = postgres.endpoint();
            assertThat(ask(postgres, """
                    SELECT string_agg(setting, ' ' ORDER BY name) FROM pg_settings
                    WHERE name IN ('fsync', 'listen_addresses', 'server_encoding', 'synchronous_commit', 'unix_socket_directories')""")).isEqualTo("on 127.0.0.1 UTF8 on ");
            assertThat(ask(postgres, "SELECT version()")).startsWith("PostgreSQL 18.");
            assertThat(ask(postgres, "SELECT upper('\u00e9')")).isEqualTo("\u00c9");
            assertThat(ask(postgres, "SELECT string_agg(DISTINCT auth_method, ' ') FROM pg_hba_file_rules"))
                    .isEqualTo("scram-sha-256");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(dir.resolve("pgpass"))))
                    .isEqualTo("rw-------");
            assertThat(postgres.connectHint())
                    .contains(first.location())
                    .doesNotContain(first.password().value());
            try (Connector connector = Client.to(first)) {
                connector.session().execute("CREATE TABLE kept AS SELECT 7 AS a");
            }
        }
        assertThat(isRunning()).isFalse();

        try (EmbeddedPostgres postgres = EmbeddedPostgres.start(dir)) {
            assertThat(postgres.endpoint()).isEqualTo(first);
        }
        try (ServerSocket taken = new ServerSocket(first.port(), 1, InetAddress.getLoopbackAddress());
                EmbeddedPostgres postgres = EmbeddedPostgres.start(dir)) {
            assertThat(postgres.endpoint().port()).isNotEqualTo(taken.getLocalPort());
            assertThat(ask(postgres, "SELECT a FROM kept")).isEqualTo("7");
        }
    }

    @Test
    void theLastUserStopsIt() throws IOException {
        Process other = Client.spawn("embed", dir.toString());
        try (EmbeddedPostgres mine = EmbeddedPostgres.start(dir)) {
            assertThat(other.inputReader(UTF_8).readLine())
                    .isEqualTo(Integer.toString(mine.endpoint().port()));
            EmbeddedPostgres.start(dir).close();
            assertThat(ask(mine, "SELECT 1")).isEqualTo("1");
        }
        assertThat(isRunning()).isTrue();

        other.getOutputStream().close();
        assertThat(other.onExit().join().exitValue()).isZero();
        assertThat(isRunning()).isFalse();
    }

    @Test
    void takesOverTheServerOfAKilledRun() throws IOException {
        Process other = Client.spawn("embed", dir.toString());
        assertThat(other.inputReader(UTF_8).readLine()).containsOnlyDigits();
        long pid = serverPid();
        other.destroyForcibly().onExit().join();

        try (EmbeddedPostgres postgres = EmbeddedPostgres.start(dir)) {
            assertThat(ask(postgres, "SELECT 1")).isEqualTo("1");
            assertThat(serverPid()).isEqualTo(pid);
        }
        assertThat(isRunning()).isFalse();
    }

    @Test
    void recoversAKilledServer() throws IOException {
        try (EmbeddedPostgres postgres = EmbeddedPostgres.start(dir);
                Connector connector = Client.to(postgres.endpoint())) {
            connector.session().execute("CREATE TABLE kept AS SELECT 7 AS a");
            ProcessHandle server = ProcessHandle.of(serverPid()).orElseThrow();
            var children = server.children().toList();
            server.destroyForcibly();
            Await.until(
                    "the server is gone",
                    () -> children.stream().allMatch(p -> p.info().command().isEmpty()));
        }

        try (EmbeddedPostgres postgres = EmbeddedPostgres.start(dir)) {
            assertThat(ask(postgres, "SELECT a FROM kept")).isEqualTo("7");
        }
    }

    @Test
    void leavesItRunningForAClientOrWhoeverStartedItByHand() throws IOException {
        EmbeddedPostgres postgres = EmbeddedPostgres.start(dir);
        try (Connector connector = Client.to(postgres.endpoint())) {
            Session client = connector.session();
            client.execute("SET application_name = psql");
            postgres.close();
            assertThat(client.number("SELECT 1")).isEqualTo(1);
        }
        byHand("stop");
        assertThat(isRunning()).isFalse();

        byHand("start");
        EmbeddedPostgres.start(dir).close();
        assertThat(ask(postgres, "SELECT 1")).isEqualTo("1");
    }

    @Test
    void refusesAFolderThatIsNotItsOwn() throws IOException {
        Path file = Files.createFile(parent.resolve("notes"));

        assertThatThrownBy(() -> EmbeddedPostgres.start(parent))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("holds other files");
        assertThatThrownBy(() -> EmbeddedPostgres.start(file))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("is a file");
        assertThat(parent.toFile().list()).containsExactly("notes");
    }

    @Test
    void twoProcessesUnpackOnce() throws IOException {
        Files.createDirectories(parent.resolve("postgres.partial/bin/postgres"));
        Process other = Client.spawn("unpack", parent.toString());

        Path bin = PostgresBinaries.unpackedIn(parent);

        assertThat(other.inputReader(UTF_8).readLine()).isEqualTo(bin.toString());
        assertThat(bin.resolve("postgres")).isRegularFile().isExecutable();
        assertThat(parent.resolve("postgres.partial")).doesNotExist();
    }

    private static String ask(EmbeddedPostgres postgres, String sql) {
        return Client.ask(Client.to(postgres.endpoint()), sql);
    }

    private void byHand(String action) throws IOException {
        assertThat(new ProcessBuilder(dir.resolve("server").toString(), action)
                        .start()
                        .onExit()
                        .join()
                        .exitValue())
                .isZero();
    }

    private boolean isRunning() {
        return Files.exists(dir.resolve("data/postmaster.pid"));
    }

    private long serverPid() throws IOException {
        return Long.parseLong(
                Files.readAllLines(dir.resolve("data/postmaster.pid")).get(0));
    }
}
