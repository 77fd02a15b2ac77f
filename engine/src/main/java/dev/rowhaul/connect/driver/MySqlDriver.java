package dev.rowhaul.connect.driver;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Fault;
import dev.rowhaul.connect.tls.MySqlTls;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import javax.net.ssl.SSLException;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;
import org.mariadb.jdbc.util.log.Loggers;

/** Spells an endpoint in MariaDB Connector/J's terms. It has neither libpq's allow nor prefer, so those try twice. */
final class MySqlDriver {
    private static final String PLAIN = "disable";
    private static final String UNVERIFIED_TLS = "trust";
    private static final int ACCESS_DENIED = 1045;
    private static final int SECURE_TRANSPORT_REQUIRED = 3159;

    static {
        // Otherwise the driver prints every server error on stderr.
        System.getProperties().putIfAbsent(Loggers.NO_LOGGER_PROPERTY, "true");
    }

    private MySqlDriver() {}

    static Connection connect(Endpoint endpoint, Properties properties) throws SQLException {
        if (!endpoint.database().isEmpty()) {
            properties.put("database", endpoint.database());
        }
        properties.put("connectTimeout", Integer.toString(endpoint.connectSeconds() * 1000));
        properties.put("tlsSocketType", MySqlTls.TYPE);
        properties.put("deferCertificateValidation", "false");
        // What caching_sha2_password needs when there is no TLS.
        properties.put("allowPublicKeyRetrieval", "true");
        // A server may neither ask for local files nor send the login elsewhere.
        properties.put("allowLocalInfile", "false");
        properties.put("permitRedirect", "false");
        return switch (endpoint.sslMode()) {
            case DISABLE -> open(endpoint, properties, PLAIN);
            case ALLOW -> plainFirst(endpoint, properties);
            case PREFER -> tlsFirst(endpoint, properties);
            case REQUIRE -> open(endpoint, properties, UNVERIFIED_TLS);
            case VERIFY_CA, VERIFY_FULL ->
                open(endpoint, properties, endpoint.sslMode().word());
        };
    }

    private static Connection plainFirst(Endpoint endpoint, Properties properties) throws SQLException {
        try {
            return open(endpoint, properties, PLAIN);
        } catch (SQLException plain) {
            // An account with REQUIRE SSL is refused in the same words as a wrong password.
            if (plain.getErrorCode() != ACCESS_DENIED
                    && plain.getErrorCode() != SECURE_TRANSPORT_REQUIRED
                    && !String.valueOf(plain.getMessage()).contains("if SSL is not enabled")) {
                throw plain;
            }
            try {
                return open(endpoint, properties, UNVERIFIED_TLS);
            } catch (SQLException tls) {
                throw tlsIsUnusable(tls) ? plain : tls;
            }
        }
    }

    private static Connection tlsFirst(Endpoint endpoint, Properties properties) throws SQLException {
        try {
            return open(endpoint, properties, UNVERIFIED_TLS);
        } catch (SQLException tls) {
            if (!tlsIsUnusable(tls)) {
                throw tls;
            }
            return open(endpoint, properties, PLAIN);
        }
    }

    private static boolean tlsIsUnusable(SQLException error) {
        return Fault.of(error) == Fault.NO_TLS || Errors.causedBy(error, SSLException.class);
    }

    private static Connection open(Endpoint endpoint, Properties properties, String sslMode) throws SQLException {
        Properties attempt = new Properties();
        attempt.putAll(properties);
        attempt.put("sslMode", sslMode);
        return Driver.connect(Configuration.parse("jdbc:mariadb://" + endpoint.address() + "/", attempt));
    }
}
