package dev.rowhaul.connect.driver;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.KeepAliveSockets;
import dev.rowhaul.run.Secret;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;

/** Calls each JDBC driver directly: DriverManager would load every driver on the class path first. */
public final class Drivers {
    private Drivers() {}

    public static Connection connect(Endpoint endpoint, Map<String, String> required) throws SQLException {
        Secret password = endpoint.password();
        Properties properties = new Properties();
        properties.put("user", endpoint.user());
        properties.put("password", password == null ? "" : password.value());
        properties.put("tcpKeepAlive", "true");
        properties.put("socketFactory", KeepAliveSockets.class.getName());
        properties.putAll(required);
        return switch (endpoint.protocol()) {
            case MYSQL -> MySqlDriver.connect(endpoint, properties);
            case POSTGRESQL -> PostgresDriver.connect(endpoint, properties);
            case SQLSERVER -> SqlServerDriver.connect(endpoint, properties);
            case FIREBIRD -> FirebirdDriver.connect(endpoint, properties);
            // It would not know these properties.
            case JDBC -> DriverJars.connect(endpoint, required);
        };
    }
}
