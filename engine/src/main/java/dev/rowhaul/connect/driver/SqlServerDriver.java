package dev.rowhaul.connect.driver;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import com.microsoft.sqlserver.jdbc.SQLServerResource;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Fault;
import dev.rowhaul.connect.tls.SqlServerTls;
import dev.rowhaul.connect.tls.SslMode;
import dev.rowhaul.run.LibraryLogs;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Properties;
import java.util.ResourceBundle;

/** Spells an endpoint in mssql-jdbc's terms. */
public final class SqlServerDriver {
    private static final String URL = "jdbc:sqlserver://";
    private static final int MOST_SECONDS = 65_535;

    static {
        LibraryLogs.silence("com.microsoft.sqlserver.jdbc");
    }

    private SqlServerDriver() {}

    static Connection connect(Endpoint endpoint, Properties properties) throws SQLException {
        properties.put("serverName", endpoint.host());
        if (endpoint.port() == Endpoint.NO_PORT) {
            properties.put("instanceName", endpoint.parameters().get("instance"));
        } else {
            properties.put("portNumber", Integer.toString(endpoint.port()));
        }
        if (!endpoint.database().isEmpty()) {
            properties.put("databaseName", endpoint.database());
        }
        properties.put("applicationName", endpoint.parameters().getOrDefault("application_name", "rowhaul"));
        properties.put("socketFactoryClass", properties.remove("socketFactory"));
        // To the driver, zero means its default.
        int seconds = endpoint.connectSeconds();
        properties.put("loginTimeout", Integer.toString(seconds == 0 ? MOST_SECONDS : Math.min(seconds, MOST_SECONDS)));
        // A connection that the driver reopened by itself would have lost its transaction.
        properties.put("connectRetryCount", "0");
        // It would give the first try half a second, and then dial on threads and sockets of its own.
        properties.put("transparentNetworkIPResolution", "false");
        SqlServerTls.configure(endpoint, properties);
        try {
            return new SQLServerDriver().connect(URL, properties);
        } catch (SQLException e) {
            if (endpoint.sslMode() != SslMode.PREFER || Fault.of(e) != Fault.NO_TLS) {
                throw e;
            }
            properties.put("encrypt", "false");
            return new SQLServerDriver().connect(URL, properties);
        }
    }

    /** By the server's error number, since the driver gives most errors the same SQLSTATE. */
    public static Fault fault(SQLException error) {
        return switch (error.getErrorCode()) {
            case 0 -> ownFault(error);
            case 18456 -> Fault.LOGIN;
            // The server does not say whether a database is absent or closed to the user.
            case 229, 230, 916, 4060, 4064 -> Fault.DENIED;
            case 10928, 10929, 17809 -> Fault.TOO_MANY_CONNECTIONS;
            // Recovering, shutting down or, in Azure, moving, busy or waking.
            case 922, 4221, 6005, 40143, 40197, 40501, 40540, 40613, 42109, 49918, 49919, 49920 -> Fault.NOT_READY;
            // A deadlock, a lock time-out, or a snapshot that an ALTER, a replica or the version store has spoiled.
            case 1205, 1222, 3948, 3950, 3953, 3957, 3958, 3961, 3966 -> Fault.CONFLICT;
            case 596 -> Fault.LOST;
            default -> Fault.OTHER;
        };
    }

    /** Of a failure to dial, the driver keeps only the JDK's words. A loss in mid-value it wraps twice. */
    private static Fault ownFault(SQLException error) {
        String message = String.valueOf(error.getMessage());
        if (message.contains(phrase("R_sslRequiredNoServerSupport"))) {
            return Fault.NO_TLS;
        } else if (message.contains(phrase("R_tcpOpenFailed"))) {
            return message.contains("refused")
                    ? Fault.REFUSED
                    : message.matches("(?s).*(timed out|No route|unreachable).*") ? Fault.SILENT : Fault.UNKNOWN_HOST;
        } else if (message.contains(phrase("R_sqlBrowserFailed"))) {
            return Fault.OTHER;
        }
        return String.valueOf(error.getSQLState()).startsWith("08") || Errors.causedBy(error, IOException.class)
                ? Fault.LOST
                : Fault.OTHER;
    }

    /** The longest fixed part of one of the driver's messages, in the language that it is using. */
    private static String phrase(String key) {
        String pattern =
                ResourceBundle.getBundle(SQLServerResource.class.getName()).getString(key);
        return Arrays.stream(pattern.split("\\{\\d}|'"))
                .max(Comparator.comparingInt(String::length))
                .orElseThrow();
    }
}
