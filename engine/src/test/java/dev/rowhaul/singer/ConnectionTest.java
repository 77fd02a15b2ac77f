package dev.rowhaul.singer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.api.SingerTap;
import dev.rowhaul.run.Json;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.SshServer;
import dev.rowhaul.testing.TestDatabase;
import dev.rowhaul.testing.TlsServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The TLS and SSH keys of MeltanoLabs' plugins. */
class ConnectionTest {
    @Test
    void certificatesAreTakenAsTextAndTheServerIsVerified() throws IOException {
        TlsServer server = TlsServer.POSTGRES;
        try (TestDatabase database = server.newDatabase()) {
            database.execute("CREATE TABLE t AS SELECT 1 AS id");
            Map<String, Object> config = keysOf(server.certifiedUrl(database));
            config.putAll(Map.of(
                    "ssl_enable", true,
                    "ssl_certificate_authority", Files.readString(server.file("ca.pem")),
                    "ssl_client_certificate_enable", true,
                    "ssl_client_certificate", server.file("client.pem").toString(),
                    "ssl_client_private_key", Files.readString(server.file("client.key"))));

            assertThatThrownBy(() -> sync(config))
                    .hasMessageContaining("not for the name 127.0.0.1")
                    .hasMessageNotContaining("BEGIN");
            config.put("host", "localhost");
            assertThat(sync(config)).contains("{\"id\":1}");
            config.put("ssl_client_certificate_enable", false);
            assertThatThrownBy(() -> sync(config)).hasMessageContaining("certificate");
        }
    }

    @Test
    void aTunnelTakesItsKeyAsTextWithAPassphrase(@TempDir Path folder) throws IOException {
        SshServer bastion = new SshServer();
        Path key = bastion.admit(SshServer.keygen(folder, "-t", "ed25519", "-N", "open sesame"), "");
        Map<String, Object> tunnel = Json.object("enable", true, "host", bastion.host(), "port", bastion.port());
        tunnel.putAll(Map.of(
                "username", bastion.user(),
                "private_key", Files.readString(key),
                "private_key_password", "open sesame",
                "known_hosts", folder.resolve("known_hosts").toString()));
        try (TestDatabase database = Server.POSTGRES.newDatabase()) {
            database.execute("CREATE TABLE t AS SELECT 1 AS id");
            Map<String, Object> config = keysOf(database.readerUrl());
            config.put("ssh_tunnel", tunnel);

            assertThat(sync(config)).contains("{\"id\":1}");
            assertThat(folder.resolve("known_hosts")).content().contains(":" + bastion.port());
            tunnel.put("private_key_password", "shut sesame");
            assertThatThrownBy(() -> sync(config))
                    .hasMessageContainingAll("`private_key` of", "`private_key_password` does not open it")
                    .hasMessageNotContainingAny("sesame", "BEGIN");
        }
    }

    private static Map<String, Object> keysOf(String address) {
        URI url = URI.create(address);
        String[] login = url.getUserInfo().split(":", 2);
        Map<String, Object> keys = Json.object("host", url.getHost(), "port", url.getPort(), "engine", "postgres");
        keys.putAll(Map.of(
                "user",
                login[0],
                "password",
                login[1],
                "database",
                url.getPath().substring(1)));
        return keys;
    }

    private static String sync(Map<String, Object> config) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (SingerTap tap = new SingerTap(JsonValue.parse("the config", Json.text(config)), event -> {})) {
            tap.sync(null, null, out);
        }
        return out.toString(UTF_8);
    }
}
