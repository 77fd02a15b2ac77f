package dev.rowhaul.source.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.testing.Proxy;
import dev.rowhaul.testing.SshServer;
import dev.rowhaul.testing.TestDatabase;
import dev.rowhaul.testing.TlsServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BinlogRouteTest {
    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void theLogComesThroughATunnelUnderTlsWithAClientCertificate(TlsServer server, @TempDir Path folder)
            throws IOException {
        SshServer bastion = new SshServer();
        try (TestDatabase database = server.newDatabase();
                Proxy toBastion = Proxy.to(bastion.url())) {
            String url = server.certifiedUrl(database).replace("@127.0.0.1", "@localhost")
                    + "?sslmode=verify-full&sslrootcert=" + server.file("ca.pem") + "&sslcert="
                    + server.file("client.pem") + "&sslkey=" + server.file("client.key");
            database.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, v longtext); GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO "
                            + database.name() + "_certified");
            Ssh ssh = Ssh.of(bastion.host(), URI.create(toBastion.url()).getPort(), bastion.user())
                    .withKey(bastion.newKey(folder).toString(), null)
                    .withHostKeys(Ssh.HostKeyChecking.ACCEPT_NEW, folder.resolve("known_hosts"));
            try (BinlogTranscript transcript =
                    new BinlogTranscript(Endpoint.parse(url, null).through(ssh), "t")) {
                database.execute("INSERT INTO t VALUES (1, REPEAT('x', 1000000))");
                assertThat(transcript.catchUp()).singleElement().asString().endsWith("x".repeat(1_000_000));
                assertThat(toBastion.bytesFromServer()).isGreaterThan(1_000_000);
            }
        }
    }
}
