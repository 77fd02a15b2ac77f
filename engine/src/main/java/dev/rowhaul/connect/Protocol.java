package dev.rowhaul.connect;

import dev.rowhaul.run.Failure;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The kinds of server that have a URL scheme and a driver of their own. */
public enum Protocol {
    MYSQL(3306),
    POSTGRESQL(5432),
    SQLSERVER(1433),
    FIREBIRD(3050),
    /** Any other {@code jdbc:} URL. Its endpoint has no host or port, and holds the URL among its parameters. */
    JDBC(Endpoint.NO_PORT);

    private final int usualPort;

    Protocol(int usualPort) {
        this.usualPort = usualPort;
    }

    static Protocol ofScheme(String scheme) {
        return switch (scheme) {
            case "mysql", "mariadb" -> MYSQL;
            case "postgresql", "postgres" -> POSTGRESQL;
            case "sqlserver", "mssql" -> SQLSERVER;
            case "firebird", "firebirdsql" -> FIREBIRD;
            default ->
                throw Failure.config("unknown URL scheme " + scheme + ". Valid ones are mysql, mariadb, postgresql,"
                        + " postgres, sqlserver, mssql and firebird, also after jdbc: or before +driver. Any other"
                        + " database needs its jdbc: URL and `driver`.");
        };
    }

    public String scheme() {
        return name().toLowerCase(Locale.ROOT);
    }

    public int usualPort() {
        return usualPort;
    }

    /** All that a URL may set, so that it cannot switch on a driver's other features. */
    List<String> parameters() {
        return switch (this) {
            case MYSQL -> commonAnd("sslrootcert", "sslcert", "sslkey", "sslpassword");
            case POSTGRESQL ->
                commonAnd(
                        "sslrootcert",
                        "sslcert",
                        "sslkey",
                        "sslpassword",
                        "host",
                        "port",
                        "dbname",
                        "channel_binding",
                        "options",
                        "application_name");
            case SQLSERVER ->
                commonAnd("sslrootcert", "sslcert", "sslkey", "host", "port", "instance", "dbname", "application_name");
            case FIREBIRD -> commonAnd("role", "charset");
            case JDBC -> List.of();
        };
    }

    private static List<String> commonAnd(String... own) {
        return Stream.concat(
                        Stream.of("user", "password", "sslmode", "connect_timeout", "silence_timeout"), Stream.of(own))
                .toList();
    }
}
