package dev.rowhaul.connect;

import static dev.rowhaul.testing.SshServer.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.run.Failure;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.SshServer;
import dev.rowhaul.testing.TestDatabase;
import dev.rowhaul.testing.TlsServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TlsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void encryptsAsAsked(TlsServer server) {
        try (TestDatabase database = server.newDatabase()) {
            String url = database.readerUrl();
            String trust = "sslrootcert=" + server.file("ca.pem");

            for (String plain : List.of("", "?sslmode=disable", "?sslmode=allow")) {
                assertThat(isEncrypted(server, Client.to(url + plain)))
                        .as(plain)
                        .isFalse();
            }
            for (String query : List.of("sslmode=prefer", "sslmode=require", trust, "sslmode=verify-ca&" + trust)) {
                assertThat(isEncrypted(server, Client.to(url + "?" + query)))
                        .as(query)
                        .isTrue();
            }
            assertThat(isEncrypted(server, Client.to(byName(url) + "?sslmode=verify-full&" + trust)))
                    .isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesAnUntrustedCertificateOrAnotherName(TlsServer server) {
        try (TestDatabase database = server.newDatabase()) {
            String url = byName(database.readerUrl());
            String stranger = "sslrootcert=" + server.file("stranger.pem");

            for (String query : List.of(
                    stranger,
                    "sslmode=require&" + stranger,
                    "sslmode=verify-ca&" + stranger,
                    "sslmode=verify-full&" + stranger,
                    "sslrootcert=system")) {
                assertThat(refusal(url + "?" + query)).contains("certificate cannot be verified", "the CA that signed");
            }
            assertThat(refusal(database.readerUrl() + "?sslmode=verify-full&sslrootcert=" + server.file("ca.pem")))
                    .contains("certificate cannot be verified: it is not for the name 127.0.0.1");
        }
    }

    @ParameterizedTest
    @EnumSource
    void showsAClientCertificate(TlsServer server) {
        try (TestDatabase database = server.newDatabase()) {
            String url = server.certifiedUrl(database) + "?sslrootcert=" + server.file("ca.pem");

            assertThat(isEncrypted(
                            server, Client.to(url + identity(server.file("client.pem"), server.file("client.key")))))
                    .isTrue();
            assertThat(refusal(url)).containsPattern("sslcert|TLS settings");
            assertThat(refusal(url + identity(server.file("stranger.pem"), server.file("stranger.key"))))
                    .containsPattern("sslcert|TLS settings");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rsa:2048                                 | pkey -traditional
            ec -pkeyopt ec_paramgen_curve:prime256v1 | pkey -traditional
            ec -pkeyopt ec_paramgen_curve:secp384r1  | pkey
            ed25519                                  | pkey
            rsa:2048                                 | pkcs8 -topk8 -passout pass:sesame-1
            """)
    void readsEachFormOfKey(String algorithm, String conversion) throws IOException {
        TlsServer server = TlsServer.POSTGRES;
        Path certificate = folder.resolve("own.pem");
        Path key = folder.resolve("own.key");
        Path converted = folder.resolve("converted.key");
        openssl("req -x509 -nodes -subj /CN=own -newkey %s -keyout %s -out %s -CA %s -CAkey %s"
                .formatted(algorithm, key, certificate, server.file("ca.pem"), server.file("ca.key")));
        openssl(conversion + " -in " + key + " -out " + converted);
        try (TestDatabase database = server.newDatabase()) {
            String url = server.certifiedUrl(database) + "?sslpassword=sesame-1" + identity(certificate, converted);

            assertThat(Client.ask(Client.to(url), "SELECT client_dn FROM pg_stat_ssl WHERE pid = pg_backend_pid()"))
                    .isEqualTo("/CN=own");
        }
    }

    @Test
    void saysWhatIsWrongWithAFile() throws IOException {
        TlsServer server = TlsServer.POSTGRES;
        Path certificate = server.file("client.pem");
        Path locked = folder.resolve("locked.key");
        openssl("pkcs8 -topk8 -passout pass:sesame-1 -in " + server.file("client.key") + " -out " + locked);
        try (TestDatabase database = server.newDatabase()) {
            String url = database.readerUrl() + "?sslmode=require";

            Map.of(
                            "&sslrootcert=" + folder.resolve("absent"),
                            "cannot read the file that sslrootcert names",
                            "&sslrootcert=" + locked,
                            "sslrootcert holds no sound certificate",
                            "&sslrootcert=system",
                            "needs sslmode=verify-full",
                            "&sslcert=" + certificate,
                            "sslcert and sslkey go together",
                            identity(certificate, certificate),
                            "sslkey holds no private key",
                            identity(certificate, server.file("stranger.key")),
                            "is not the key of the certificate",
                            identity(certificate, locked),
                            "there is no sslpassword",
                            identity(certificate, locked) + "&sslpassword=sesame-2",
                            "sslpassword does not open")
                    .forEach((query, cause) -> assertThat(refusal(url + query)).contains(cause));
        }
    }

    /** The local end is 127.0.0.1, for which the certificate is not. */
    @ParameterizedTest
    @EnumSource
    void checksTheRealHostsNameThroughATunnel(TlsServer server) throws IOException {
        SshServer bastion = new SshServer();
        Ssh ssh = Ssh.of(bastion.host(), bastion.port(), bastion.user())
                .withKey(Files.readString(bastion.newKey(folder)), null)
                .withHostKeys(Ssh.HostKeyChecking.ACCEPT_NEW, folder.resolve("known_hosts"));
        try (TestDatabase database = server.newDatabase()) {
            String url = database.readerUrl() + "?sslmode=verify-full&sslrootcert=" + server.file("ca.pem");

            assertThat(isEncrypted(server, Client.to(byName(url), ssh))).isTrue();
            try (Connector byAddress = Client.to(url, ssh)) {
                assertThat(catchThrowableOfType(Failure.class, byAddress::session))
                        .hasMessageContaining("it is not for the name 127.0.0.1");
            }
        }
    }

    /** To stop it, the driver opens another connection of its own. */
    @Test
    void discardsARunningStatement() {
        try (TestDatabase database = TlsServer.MARIADB.newDatabase();
                Connector connector = Client.to(database.readerUrl() + "?sslmode=require")) {
            Session session = connector.session();
            CompletableFuture<Long> running = CompletableFuture.supplyAsync(() -> session.number("SELECT sleep(100)"));
            String sleepers =
                    "SELECT id FROM information_schema.processlist WHERE db = database() AND state = 'User sleep'";
            Await.until("it runs", () -> !database.rows(sleepers).isEmpty());

            session.discard();

            Await.until("it has stopped", running::isDone);
            assertThat(database.rows(sleepers)).isEmpty();
        }
    }

    /** As the server sees it. */
    private static boolean isEncrypted(TlsServer server, Connector connector) {
        String sql = switch (server) {
            case POSTGRES -> "SELECT ssl::int FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
            case MARIADB, MYSQL ->
                "SELECT variable_value <> '' FROM " + (server == TlsServer.MYSQL ? "performance" : "information")
                        + "_schema.session_status WHERE variable_name = 'Ssl_cipher'";
        };
        return Client.ask(connector, sql).equals("1");
    }

    private static String refusal(String url) {
        Failure failure = catchThrowableOfType(Failure.class, () -> Client.ask(Client.to(url), "SELECT 1"));
        assertThat(failure).as(url).isNotNull();
        assertThat(failure.retryable()).as(failure.getMessage()).isFalse();
        return failure.getMessage();
    }

    private static String identity(Path certificate, Path key) {
        return "&sslcert=" + certificate + "&sslkey=" + key;
    }

    private static String byName(String url) {
        return url.replace("@127.0.0.1:", "@localhost:");
    }

    private static void openssl(String arguments) throws IOException {
        run(("openssl " + arguments).split(" "));
    }
}
