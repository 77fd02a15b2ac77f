package dev.rowhaul.connect.driver;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.run.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What happens before any server answers. */
@Timeout(20)
class SqlServerDriverTest {
    @Test
    void aClosedPortIsNamed() throws IOException {
        ServerSocket closed = listen();
        closed.close();
        assertThatThrownBy(() -> connect(closed, ""))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("the connection was refused");
    }

    @Test
    void aSilentPortTimesOut() throws IOException {
        try (ServerSocket silent = listen()) {
            assertThatThrownBy(() -> connect(silent, "?connect_timeout=1"))
                    .isInstanceOf(Failure.class)
                    .hasMessageContaining("no answer within 1 s");
        }
    }

    private static ServerSocket listen() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    private static void connect(ServerSocket server, String query) {
        String url = "sqlserver://reader:secret@127.0.0.1:" + server.getLocalPort() + "/shop" + query;
        try (Connector connector =
                new Connector(Endpoint.parse(url, null), Failure.Kind.SOURCE, Map.of(), session -> {})) {
            connector.session();
        }
    }
}
