package dev.rowhaul.connect;

import com.microsoft.sqlserver.jdbc.SQLServerException;
import dev.rowhaul.connect.driver.SqlServerDriver;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.firebirdsql.gds.ISCConstants;
import org.postgresql.util.GT;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** What went wrong, told from codes and causes, since servers and drivers translate their words. */
public enum Fault {
    UNKNOWN_HOST,
    REFUSED,
    SILENT,
    NO_TLS,
    CERTIFICATE,
    HANDSHAKE,
    LOGIN,
    NOT_ADMITTED,
    UNKNOWN_DATABASE,
    DENIED,
    DISK_FULL,
    TOO_MANY_CONNECTIONS,
    NOT_READY,
    CONFLICT,
    LOST,
    OTHER;

    private static final String PGJDBC_NO_TLS = "The server does not support SSL.";
    private static final String PGJDBC_NO_PASSWORD =
            "The server requested SCRAM-based authentication, but the password is an empty string.";

    /** Whether no database server was heard from. */
    boolean isUnreachable() {
        return this == UNKNOWN_HOST || this == REFUSED || this == SILENT || this == LOST;
    }

    public static Fault of(SQLException error) {
        if (Errors.causedBy(error, UnknownHostException.class)) {
            return UNKNOWN_HOST;
        } else if (Errors.causedBy(error, ConnectException.class)) {
            return REFUSED;
        } else if (Errors.causedBy(error, SocketTimeoutException.class)
                || Errors.causedBy(error, NoRouteToHostException.class)) {
            return SILENT;
        } else if (Errors.causedBy(error, CertificateException.class)) {
            return CERTIFICATE;
        } else if (Errors.cause(error, SSLException.class)
                .filter(Fault::isAlert)
                .isPresent()) {
            return HANDSHAKE;
        } else if (error instanceof SQLServerException) {
            return SqlServerDriver.fault(error);
        } else if (isSaid(error, "ssl not enabled in the server") || isSaid(error, GT.tr(PGJDBC_NO_TLS))) {
            return NO_TLS;
        } else if (isSaid(error, "hostnameverifier")) {
            return CERTIFICATE;
        } else if (isSaid(error, GT.tr(PGJDBC_NO_PASSWORD))) {
            return LOGIN;
        }
        // MySQL and MariaDB number their errors, and their SQLSTATEs say little.
        return switch (error.getErrorCode()) {
            case 1045, 1698 -> LOGIN;
            case 1130 -> NOT_ADMITTED;
            case 1049 -> UNKNOWN_DATABASE;
            case 1044, 1142, 1143, 1227, 1370 -> DENIED;
            case 1021, 1114 -> DISK_FULL;
            case 1040, 1203, 1226 -> TOO_MANY_CONNECTIONS;
            case 1205, 1213 -> CONFLICT;
            case 1927, 4031 -> LOST;
            // Firebird's numbers are far above those.
            case ISCConstants.isc_login -> LOGIN;
            case ISCConstants.isc_no_priv -> DENIED;
            case ISCConstants.isc_shutdown, ISCConstants.isc_shutinprog -> NOT_READY;
            case ISCConstants.isc_att_shutdown -> LOST;
            case ISCConstants.isc_io_error ->
                String.valueOf(error.getMessage()).matches("(?s).*(No such file|cannot find).*")
                        ? UNKNOWN_DATABASE
                        : OTHER;
            default -> ofState(error);
        };
    }

    private static Fault ofState(SQLException error) {
        String state = Objects.requireNonNullElse(error.getSQLState(), "");
        return switch (state) {
            case "28P01" -> LOGIN;
            case "28000" -> NOT_ADMITTED;
            case "3D000" -> error instanceof PSQLException ? UNKNOWN_DATABASE : OTHER;
            case "42501" -> DENIED;
            case "53100" -> DISK_FULL;
            case "53300" -> TOO_MANY_CONNECTIONS;
            case "57P03" -> NOT_READY;
            case "40001", "40P01" -> CONFLICT;
            case "57P01", "57P02", "57P05", "25P03", "25P04" -> LOST;
            // PostgreSQL also answers a malformed COPY value with this, and carries on.
            case "08P01" -> survives(error) ? OTHER : LOST;
            // A login that was turned down, not one that broke off.
            case "08004" -> OTHER;
            default -> state.startsWith("08") ? LOST : OTHER;
        };
    }

    /** For the few login faults that the drivers raise themselves and give no code. */
    private static boolean isSaid(SQLException error, String words) {
        return String.valueOf(error.getSQLState()).startsWith("08")
                && String.valueOf(error.getMessage()).contains(words);
    }

    /** The server turned the handshake down, as opposed to breaking it off. */
    private static boolean isAlert(SSLException error) {
        return String.valueOf(error.getMessage()).contains("Received fatal alert");
    }

    private static boolean survives(SQLException error) {
        ServerErrorMessage server = error instanceof PSQLException postgres ? postgres.getServerErrorMessage() : null;
        return server != null && !"FATAL".equals(server.getSeverity());
    }
}
