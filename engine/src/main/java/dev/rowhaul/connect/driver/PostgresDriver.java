package dev.rowhaul.connect.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.tls.PostgresTls;
import dev.rowhaul.connect.tls.SslMode;
import dev.rowhaul.run.LibraryLogs;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;

/** Spells an endpoint in pgjdbc's terms. */
final class PostgresDriver {
    private static final Map<String, String> PROPERTY_BY_PARAMETER = Map.of(
            "channel_binding", "channelBinding",
            "options", "options",
            "application_name", "ApplicationName");

    static {
        LibraryLogs.silence("org.postgresql");
    }

    private PostgresDriver() {}

    static Connection connect(Endpoint endpoint, Properties properties) throws SQLException {
        PROPERTY_BY_PARAMETER.forEach((parameter, property) -> properties.computeIfAbsent(
                property, absent -> endpoint.parameters().get(parameter)));
        properties.putIfAbsent("ApplicationName", "rowhaul");
        // Lets the name travel in the first packet instead of a round trip of its own.
        properties.putIfAbsent("assumeMinServerVersion", "9.4");
        properties.put("sslfactory", PostgresTls.class.getName());
        properties.put("sslhostnameverifier", PostgresTls.Verifier.class.getName());
        SslMode mode = endpoint.sslMode();
        boolean bindsToTls = "require".equals(properties.get("channelBinding"));
        properties.put("sslmode", (bindsToTls && mode == SslMode.ALLOW ? SslMode.PREFER : mode).word());

        // connectTimeout covers only the TCP handshake, so reads are limited too until the login is over.
        int readSeconds = Integer.parseInt(properties.getProperty("socketTimeout", "0"));
        properties.put("connectTimeout", Integer.toString(endpoint.connectSeconds()));
        properties.put("socketTimeout", Integer.toString(endpoint.connectSeconds()));
        properties.put("sslResponseTimeout", Integer.toString(endpoint.connectSeconds() * 1000));
        String url = "jdbc:postgresql://" + endpoint.address() + "/" + URLEncoder.encode(endpoint.database(), UTF_8);
        Connection connection = new org.postgresql.Driver().connect(url, properties);
        connection.setNetworkTimeout(Runnable::run, readSeconds * 1000);
        return connection;
    }
}
