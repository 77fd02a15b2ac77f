package dev.rowhaul.connect.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.connect.Client;
import dev.rowhaul.connect.Connector;
import dev.rowhaul.run.Failure;
import dev.rowhaul.testing.Proxy;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import dev.rowhaul.testing.TlsServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Of these servers only MySQL has TLS, with a certificate of its own making. {@code TlsTest} has others. */
class DriversTest {
    private static final String USES_TLS =
            "SELECT variable_value <> '' FROM performance_schema.session_status WHERE variable_name = 'Ssl_cipher'";

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "POSTGRES15", "MARIADB", "MYSQL"})
    void logsInWithAnAwkwardPassword(Server server) {
        String password = "p@:/#%? &=\u00e9";
        try (TestDatabase database = server.newDatabase()) {
            String user = database.name() + "_reader";
            database.executeAsAdmin(
                    "ALTER USER " + user + (server.isPostgres() ? " PASSWORD '" : " IDENTIFIED BY '") + password + "'");
            String url = database.readerUrl().replaceFirst("_reader:\\w+@", "_reader:" + password + "@");

            assertThat(Client.ask(Client.to(url), "SELECT current_user")).startsWith(user);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB"})
    void aDatabasesNameStaysData(Server server) {
        try (TestDatabase database = server.newDatabase()) {
            String name = database.name() + "?user=a b+%/";
            String quoted = server.isPostgres() ? '"' + name + '"' : '`' + name + '`';
            database.executeAsAdmin("CREATE DATABASE " + quoted);
            try {
                String sql = server.isPostgres() ? "SELECT current_database()" : "SELECT database()";
                assertThat(Client.ask(Client.to(database.url() + "%3Fuser=a%20b+%25%2F"), sql))
                        .isEqualTo(name);
            } finally {
                database.executeAsAdmin("DROP DATABASE " + quoted);
            }
        }
    }

    @Test
    void usesTlsOnLoopbackWhenTheAccountDemandsIt() {
        try (TestDatabase database = Server.MYSQL.newDatabase()) {
            database.execute("ALTER USER " + database.name() + "_reader REQUIRE SSL");

            assertThat(Client.ask(Client.to(database.readerUrl()), USES_TLS)).isEqualTo("1");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB"})
    void onlyPreferDoesWithoutTls(Server server) {
        try (TestDatabase database = server.newDatabase()) {
            assertThat(Client.ask(Client.to(database.url() + "?sslmode=prefer"), "SELECT 1"))
                    .isEqualTo("1");
            assertThatThrownBy(Client.to(database.url() + "?sslmode=require")::session)
                    .hasMessageContaining("does not offer TLS, which sslmode=require demands");
        }
    }

    @Test
    void sendsNoLocalFile(@TempDir Path dir) throws IOException {
        Path file = Files.writeString(dir.resolve("private"), "1\n");
        try (TestDatabase database = Server.MARIADB.newDatabase();
                Connector connector = Client.to(database.url())) {
            database.execute("CREATE TABLE t (a int)");

            assertThatThrownBy(() -> connector.session().execute("LOAD DATA LOCAL INFILE '" + file + "' INTO TABLE t"))
                    .isInstanceOf(Failure.class);
            assertThat(database.rows("SELECT * FROM t")).isEmpty();
        }
    }

    @Test
    void passesPostgresItsOptions() {
        try (TestDatabase database = Server.POSTGRES.newDatabase()) {
            Connector connector = Client.to(database.url() + "?options=-c%20work_mem=7MB&application_name=nightly");

            assertThat(Client.ask(
                            connector, "SELECT current_setting('work_mem') || current_setting('application_name')"))
                    .isEqualTo("7MBnightly");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB"})
    void theConnectTimeoutDoesNotLimitStatements(Server server) {
        try (TestDatabase database = server.newDatabase()) {
            String sql = server.isPostgres() ? "SELECT 1, pg_sleep(2.2)" : "SELECT 1, sleep(2.2)";

            assertThat(Client.ask(Client.to(database.url() + "?connect_timeout=2"), sql))
                    .isEqualTo("1");
        }
    }

    /** Left to itself, pgjdbc waits five seconds for the answer to its first packet. */
    @Test
    void aServerThatIsSlowToWakeHasTheWholeConnectTimeout() {
        try (TestDatabase database = TlsServer.POSTGRES.newDatabase();
                Proxy proxy = Proxy.to(database.url())) {
            proxy.stall();
            CompletableFuture.delayedExecutor(6500, TimeUnit.MILLISECONDS).execute(proxy::resume);

            assertThat(Client.ask(Client.to(proxy.url() + "?sslmode=require&connect_timeout=60"), "SELECT 1"))
                    .isEqualTo("1");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB"})
    void driversPrintNothing(Server server) throws IOException {
        try (TestDatabase database = server.newDatabase()) {
            Process client = Client.spawn("fail", database.readerUrl());

            assertThat(new String(client.getInputStream().readAllBytes(), UTF_8))
                    .isEqualTo("failed");
        }
    }
}
