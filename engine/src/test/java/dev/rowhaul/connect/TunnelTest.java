package dev.rowhaul.connect;

import static dev.rowhaul.connect.ssh.Ssh.HostKeyChecking.ACCEPT_NEW;
import static dev.rowhaul.connect.ssh.Ssh.HostKeyChecking.OFF;
import static dev.rowhaul.connect.ssh.Ssh.HostKeyChecking.STRICT;
import static dev.rowhaul.testing.SshServer.keygen;
import static dev.rowhaul.testing.SshServer.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.connect.ssh.Tunnel;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Proxy;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.SshServer;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.apache.sshd.server.forward.AcceptAllForwardingFilter;
import org.apache.sshd.server.keyprovider.SimpleGeneratorHostKeyProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TunnelTest {
    private final SshServer bastion = new SshServer();

    @AutoClose
    final TestDatabase database = Server.MARIADB.newDatabase();

    private Path folder;
    private Path knownHosts;
    private Path key;
    private Ssh ssh;

    @BeforeEach
    void makeKey(@TempDir Path temporary) throws IOException {
        folder = temporary;
        knownHosts = folder.resolve("known_hosts");
        key = bastion.newKey(folder);
        ssh = at(bastion.port());
    }

    @ParameterizedTest
    @CsvSource({
        "ed25519, RFC4716",
        "rsa, RFC4716",
        "ecdsa, RFC4716",
        "rsa, PEM",
        "ecdsa, PEM",
        "rsa, PKCS8",
        "ecdsa, PKCS8"
    })
    void readsEachKindOfKey(String type, String format) throws IOException {
        Path own = bastion.admit(
                keygen(folder, "-t", type, "-b", type.equals("rsa") ? "2048" : "256", "-m", format, "-N", ""), "");
        assertConnects(ssh.withKey(own.toString(), null));

        run("ssh-keygen", "-p", "-a", "2", "-m", format, "-P", "", "-N", "s\u00e9same 1", "-f", own.toString());
        assertConnects(ssh.withKey(own.toString(), new Secret("s\u00e9same 1")));
        assertThat(refusal(ssh.withKey(own.toString(), null))).contains("there is no `passphrase`");
        assertThat(refusal(ssh.withKey(own.toString(), new Secret("sesame 2"))))
                .contains("`passphrase` does not open it");
    }

    @Test
    void aMangledKeyReadsLikeACleanOneAndIsLeftAlone() throws IOException {
        Path locked = bastion.admit(keygen(folder, "-t", "ecdsa", "-m", "PEM", "-N", "sesame 1"), "");
        Secret passphrase = new Secret("sesame 1");
        Path file = folder.resolve("mangled");
        for (String clean : List.of(Files.readString(key), Files.readString(locked))) {
            for (String lineEnd : List.of("\r\n", "\\n", "\\r\\n", " ")) {
                String mangled = clean.strip().replace("\n", lineEnd);
                Files.setPosixFilePermissions(
                        Files.writeString(file, mangled), PosixFilePermissions.fromString("rw-r--r--"));

                assertConnects(ssh.withKey(mangled, passphrase));
                assertConnects(ssh.withKey(file.toString(), passphrase));
                assertThat(Files.readString(file)).isEqualTo(mangled);
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                        .isEqualTo("rw-r--r--");
            }
        }
    }

    @Test
    void saysWhatIsWrongWithAKey() throws IOException {
        String text = Files.readString(key);
        Map.of(
                        key + ".gone",
                        "cannot read the file that `key` of the SSH server",
                        key + ".pub",
                        "holds no private key",
                        text.replaceFirst("\n.*\n.*\n", "\n"),
                        "is damaged",
                        keygen(folder, "-t", "ed25519", "-N", "").toString(),
                        "turned down the user " + bastion.user())
                .forEach((wrong, cause) ->
                        assertThat(refusal(ssh.withKey(wrong, null))).contains(cause));
    }

    /** OpenSSH checks only the passwords of real accounts, so this is SSHD's own server. */
    @Test
    void logsInByPassword() throws IOException {
        try (var server = org.apache.sshd.server.SshServer.setUpDefaultServer()) {
            server.setHost("127.0.0.1");
            server.setKeyPairProvider(new SimpleGeneratorHostKeyProvider());
            server.setPasswordAuthenticator((user, password, session) -> password.equals("sesame 1"));
            server.setForwardingFilter(AcceptAllForwardingFilter.INSTANCE);
            server.start();
            Ssh keyless = Ssh.of("127.0.0.1", server.getPort(), "ann").withHostKeys(ACCEPT_NEW, knownHosts);

            assertConnects(keyless.withPassword(new Secret("sesame 1")));
            assertThat(refusal(keyless.withPassword(new Secret("sesame 2"))))
                    .contains("turned down the user ann with this password");
        }
    }

    @Test
    void aNewHostKeyIsRecordedOnceAsOpenSshWould() throws IOException {
        assertThat(refusal(ssh.withHostKeys(STRICT, knownHosts))).contains("is not listed in " + knownHosts);
        assertConnects(ssh.withHostKeys(OFF, knownHosts));
        assertThat(knownHosts).doesNotExist();

        Files.writeString(knownHosts, "# no final newline");
        assertConnects(ssh);
        assertConnects(ssh);
        assertConnects(ssh.withHostKeys(STRICT, knownHosts));

        assertThat(Files.readAllLines(knownHosts)).hasSize(2);
        String[] found = run("ssh-keygen", "-q", "-F", name(), "-f", knownHosts.toString())
                .strip()
                .split(" ");
        assertThat(hostKey("ecdsa") + hostKey("ed25519") + hostKey("rsa")).contains(found[1] + " " + found[2]);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ed25519", "ecdsa", "rsa"})
    void asksForTheKindOfHostKeyThatItKnows(String type) throws IOException {
        Files.writeString(knownHosts, name() + " " + hostKey(type));
        run("ssh-keygen", "-H", "-f", knownHosts.toString());

        assertConnects(ssh.withHostKeys(STRICT, knownHosts));
    }

    @Test
    void aChangedOrRevokedHostKeyIsRefusedBeforeTheDatabaseIsReached() throws IOException {
        String former = "not a line of this file\n" + name() + " " + Files.readString(Path.of(key + ".pub"));
        Files.writeString(knownHosts, former);
        String fingerprint = run(
                        "ssh-keygen", "-l", "-f", bastion.hostKey("ed25519").toString())
                .split(" ")[1];
        try (Proxy proxy = Proxy.to(database.readerUrl())) {
            assertThat(refusal(proxy.url(), ssh))
                    .contains("host key of the SSH server 127.0.0.1:" + bastion.port(), fingerprint)
                    .contains("has changed from the one on line 2 of " + knownHosts);
            assertThat(proxy.bytesFromServer()).isZero();
        }
        assertThat(Files.readString(knownHosts)).isEqualTo(former);
        assertConnects(ssh.withHostKeys(OFF, knownHosts));

        Files.writeString(knownHosts, name() + " " + hostKey("rsa") + "@revoked * " + hostKey("rsa"));
        assertThat(refusal(ssh)).contains("is revoked");
    }

    @Test
    void aHostKeyThatCannotBeKeptIsNotTakenOnTrust() {
        assertThat(refusal(ssh.withHostKeys(ACCEPT_NEW, key.resolve("known_hosts"))))
                .contains("Set `known_hosts`");
    }

    @Test
    void saysWhichHopFails() throws IOException {
        try (Socket notListening = new Socket()) {
            notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            int port = notListening.getLocalPort();
            String nowhere = "mysql://ann@127.0.0.1:" + port + "/x";

            assertThat(refusal(at(port))).contains("cannot connect to the SSH server 127.0.0.1:" + port, "refused");
            assertThat(refusal(nowhere, ssh)).contains("cannot reach 127.0.0.1:" + port, "refused");
            assertThat(refusal(nowhere, ssh.withMode(Ssh.Mode.AUTO))).contains("SSH server", "cannot reach");
        }
        Path restricted = bastion.admit(keygen(folder, "-t", "ed25519", "-N", ""), "restrict");
        assertThat(refusal(ssh.withKey(restricted.toString(), null))).contains("does not let", "AllowTcpForwarding");
        assertThat(refusal(database.readerUrl().replaceFirst(":\\w+@", ":wrong-one@"), ssh))
                .contains("wrong password");
        try (Proxy proxy = Proxy.to(bastion.url())) {
            proxy.stall();
            assertThat(refusal(database.readerUrl() + "?connect_timeout=1", behind(proxy)))
                    .contains("no answer within 1 s");
        }
    }

    @Test
    void onlyTheModeSshTunnelsToADatabaseThatAnswers() {
        try (Proxy proxy = Proxy.to(bastion.url())) {
            assertConnects(behind(proxy).withMode(Ssh.Mode.DIRECT));
            assertConnects(behind(proxy).withMode(Ssh.Mode.AUTO));
            assertThat(proxy.bytesFromServer()).isZero();

            Client.ask(Client.to(database.readerUrl(), behind(proxy)), "SELECT repeat('x', 100000)");
            assertThat(proxy.bytesFromServer()).isGreaterThan(100_000);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void reconnectsAfterACutOrASilence(boolean silently) {
        try (Proxy proxy = Proxy.to(bastion.url());
                Connector connector =
                        Client.to(database.readerUrl() + "?silence_timeout=1&connect_timeout=2", behind(proxy))) {
            try (Session session = connector.session()) {
                if (silently) {
                    proxy.silenceAfter(0);
                } else {
                    proxy.cut();
                }
                assertThat(catchThrowableOfType(Failure.class, () -> session.execute("SELECT 1"))
                                .retryable())
                        .isTrue();
            }
            assertThat(Client.ask(connector, "SELECT 7")).isEqualTo("7");
        }
    }

    @Test
    void listensOnLoopbackOnlyAndLeavesNothingBehind() throws IOException {
        Endpoint endpoint = Endpoint.parse(database.readerUrl(), null);
        Tunnel tunnel = new Tunnel(ssh, endpoint, Failure.Kind.SOURCE);
        tunnel.open(false);
        String port = ":%04X".formatted(tunnel.localPort());

        assertThat(listeners(port)).singleElement().asString().endsWith("0100007F" + port);
        tunnel.close();
        Await.until(
                "its threads have ended",
                () -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().contains("SshClient")));
        assertThat(listeners(port)).isEmpty();
    }

    @Test
    void carriesAForeignJdbcUrlThatNamesItsPort() {
        for (String url :
                List.of("jdbc:x://h:12/d;a=//b:3", "jdbc:x://ann:se//c:4@h:12/d", "jdbc:oracle:thin:ann/x@h:12:d")) {
            Endpoint endpoint = Endpoint.parse(url, null).through(ssh);

            assertThat(endpoint.destination()).contains(InetSocketAddress.createUnresolved("h", 12));
            assertThat(endpoint.forwardedFrom("l", 9).jdbcUrl().text()).isEqualTo(url.replace("h:12", "l:9"));
        }
        for (String url : List.of("jdbc:sqlite:/a/b.db", "jdbc:x://h/d?via=//b:3", "sqlserver://ann@h\\sales/d")) {
            assertThat(catchThrowableOfType(
                            Failure.class, () -> Endpoint.parse(url, null).through(ssh)))
                    .hasMessageContaining("name the host and the port");
        }
    }

    /** The addresses, as Linux lists them, that listen on a port. */
    private static List<String> listeners(String port) throws IOException {
        return (Files.readString(Path.of("/proc/net/tcp")) + Files.readString(Path.of("/proc/net/tcp6")))
                .lines()
                .map(line -> line.strip().split(" +"))
                .filter(fields -> fields[1].endsWith(port) && fields[3].equals("0A"))
                .map(fields -> fields[1])
                .toList();
    }

    private Ssh at(int port) {
        return Ssh.of(bastion.host(), port, bastion.user())
                .withKey(key.toString(), null)
                .withHostKeys(ACCEPT_NEW, knownHosts);
    }

    private Ssh behind(Proxy proxy) {
        return at(URI.create(proxy.url()).getPort());
    }

    private String name() {
        return "[127.0.0.1]:" + bastion.port();
    }

    private String hostKey(String type) throws IOException {
        return Files.readString(bastion.hostKey(type));
    }

    private void assertConnects(Ssh through) {
        assertThat(Client.ask(Client.to(database.readerUrl(), through), "SELECT database()"))
                .isEqualTo(database.name());
    }

    private String refusal(Ssh through) {
        return refusal(database.readerUrl(), through);
    }

    private static String refusal(String url, Ssh through) {
        Failure failure = catchThrowableOfType(Failure.class, () -> Client.ask(Client.to(url, through), "SELECT 1"));
        assertThat(failure).isNotNull();
        assertThat(failure.retryable()).as(failure.getMessage()).isFalse();
        return failure.getMessage();
    }
}
