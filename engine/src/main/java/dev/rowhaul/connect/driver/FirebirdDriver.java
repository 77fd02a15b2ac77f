package dev.rowhaul.connect.driver;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.tls.SslMode;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.LibraryLogs;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.firebirdsql.jdbc.FBDriver;

/** Spells an endpoint in Jaybird's terms. Firebird has no TLS, so {@code sslmode} governs its own wire encryption. */
final class FirebirdDriver {
    static {
        LibraryLogs.silence("org.firebirdsql");
    }

    private FirebirdDriver() {}

    static Connection connect(Endpoint endpoint, Properties properties) throws SQLException {
        SslMode mode = endpoint.sslMode();
        if (mode.verifies()) {
            throw Failure.config("Firebird has no certificates for sslmode=" + mode.word()
                    + " to check. Set sslmode=require for its own encryption, or connect through `ssh`.");
        }
        properties.put("serverName", endpoint.host());
        properties.put("portNumber", Integer.toString(endpoint.port()));
        properties.put("databaseName", endpoint.database());
        properties.computeIfAbsent("roleName", absent -> endpoint.parameters().get("role"));
        properties.put("processName", "rowhaul");
        properties.put("connectTimeout", Integer.toString(endpoint.connectSeconds()));
        if (mode == SslMode.REQUIRE) {
            properties.put("wireCrypt", "REQUIRED");
        } else {
            properties.put("wireCrypt", mode == SslMode.DISABLE ? "DISABLED" : "ENABLED");
            // Firebird 2.5 speaks protocol 12, and neither it nor the legacy login can encrypt.
            properties.put("enableProtocol", "12");
            properties.put("authPlugins", "Srp256,Srp,Legacy_Auth");
        }
        return new FBDriver().connect("jdbc:firebird://", properties);
    }
}
