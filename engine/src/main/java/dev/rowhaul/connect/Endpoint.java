package dev.rowhaul.connect;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import java.io.File;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is, and who connects to it.
 *
 * @param host an IPv6 address has no brackets
 * @param database empty if a MySQL URL names none
 * @param parameters the remaining settings, under libpq's keywords
 * @param ssh null if no tunnel is configured
 * @param doubtful whether the host, port and database may be pieces of a misread password
 */
public record Endpoint(
        Protocol protocol,
        String host,
        int port,
        String database,
        String user,
        @Nullable Secret password,
        Map<String, String> parameters,
        @Nullable Ssh ssh,
        boolean doubtful) {

    public enum Protocol {
        MYSQL,
        POSTGRESQL,
        SQLSERVER,
        FIREBIRD,
        /** Any other {@code jdbc:} URL. Its endpoint has no host or port, and holds the URL among its parameters. */
        JDBC
    }

    /** A named instance of SQL Server has none until its server's browser service is asked. */
    static final int NO_PORT = 0;

    private static final String JDBC_URL = "url";
    private static final String JARS = "driver";

    // Allow-lists, so that a URL cannot switch on a driver's other features.
    private static final List<String> COMMON_PARAMETERS =
            List.of("user", "password", "sslmode", "connect_timeout", "silence_timeout");
    private static final List<String> MYSQL_PARAMETERS = commonAnd("sslrootcert", "sslcert", "sslkey", "sslpassword");
    private static final List<String> POSTGRESQL_PARAMETERS = commonAnd(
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
    private static final List<String> SQLSERVER_PARAMETERS =
            commonAnd("sslrootcert", "sslcert", "sslkey", "host", "port", "instance", "dbname", "application_name");
    private static final List<String> FIREBIRD_PARAMETERS = commonAnd("role", "charset");

    private static final int DEFAULT_CONNECT_SECONDS = 10;
    private static final int DEFAULT_SILENT_SECONDS = 180;

    public Endpoint {
        parameters = Map.copyOf(parameters);
    }

    public Endpoint(
            Protocol protocol,
            String host,
            int port,
            String database,
            String user,
            @Nullable Secret password,
            Map<String, String> parameters) {
        this(protocol, host, port, database, user, password, parameters, null, false);
    }

    /** @param password overrides the URL's */
    public static Endpoint parse(String url, @Nullable Secret password) {
        return parse(url, password, System.getenv());
    }

    static Endpoint parse(String text, @Nullable Secret password, Map<String, String> environment) {
        if (JdbcUrl.isForeign(text.strip())) {
            JdbcUrl url = new JdbcUrl(text.strip());
            url.registerSecrets();
            return new Endpoint(Protocol.JDBC, "", NO_PORT, url.database(), "", password, Map.of(JDBC_URL, url.text()));
        }
        Url url = Url.parse(Spellings.standard(text.strip()));
        Protocol protocol = protocol(url.scheme());
        boolean postgres = protocol == Protocol.POSTGRESQL;
        Map<String, String> settings = url.settings(validParameters(protocol));
        boolean namesCertificate = settings.containsKey("sslrootcert") || settings.containsKey("sslcert");
        PgEnvironment defaults = new PgEnvironment(environment);
        if (postgres) {
            defaults.fill(settings);
        }
        if (Tls.SYSTEM_ROOTS.equals(settings.get("sslrootcert"))) {
            settings.putIfAbsent("sslmode", SslMode.VERIFY_FULL.word());
        } else if (namesCertificate) {
            // Under prefer, the certificate that the URL names would protect nothing.
            settings.putIfAbsent("sslmode", SslMode.REQUIRE.word());
        }
        String host = host(take(settings, "host", "localhost"));
        int port = settings.containsKey("port")
                ? number("the port", take(settings, "port", ""), 1, 65_535)
                : defaultPort(protocol, settings);
        String user = take(settings, "user", System.getProperty("user.name"));
        String database = take(settings, "dbname", postgres ? user : "");
        String written = settings.remove("password");
        if (password == null && written != null) {
            password = new Secret(written);
        } else if (password == null && postgres) {
            password = defaults.passwordFor(host, port, database, user);
        }
        Endpoint endpoint =
                new Endpoint(protocol, host, port, database, user, password, settings, null, url.hasAtAfterHost());
        endpoint.checkParameters();
        return endpoint;
    }

    /** With one more parameter. */
    public Endpoint with(String parameter, String value) {
        Map<String, String> more = new HashMap<>(parameters);
        more.put(parameter, value);
        return new Endpoint(protocol, host, port, database, user, password, more, ssh, doubtful);
    }

    /** With jars that hold a JDBC driver or a source of their own. */
    public Endpoint withJars(List<Path> jars) {
        return jars.isEmpty()
                ? this
                : with(JARS, jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
    }

    /** Sees the class path and this endpoint's jars. */
    public ClassLoader classLoader() {
        return DriverJars.loader(parameters.getOrDefault(JARS, ""));
    }

    /** The kind of database, in lower case: the protocol's name, or what follows {@code jdbc:}. */
    public String scheme() {
        return protocol == Protocol.JDBC ? jdbcUrl().scheme() : protocol.name().toLowerCase(Locale.ROOT);
    }

    /** The database's name or, if it is a file, that file's stem. */
    public String shortName() {
        return protocol == Protocol.FIREBIRD || protocol == Protocol.JDBC
                ? database.replaceFirst("(?s).*[/\\\\]", "").replaceFirst("(?<=.)\\.[^.]*$", "")
                : database;
    }

    public Endpoint through(@Nullable Ssh other) {
        if (other != null && other.mode() != Ssh.Mode.DIRECT && destination().isEmpty()) {
            throw Failure.config("`ssh` needs the URL to name the host and the port, as in //host:port.");
        }
        return new Endpoint(protocol, host, port, database, user, password, parameters, other, doubtful);
    }

    /** Whether its port can be reached without a tunnel. */
    public boolean answers() {
        return destination().isPresent() && Route.answersDirectly(this);
    }

    /** Where a tunnel must lead; unresolved, as it may be known only there. */
    Optional<InetSocketAddress> destination() {
        if (protocol == Protocol.JDBC) {
            return jdbcUrl().address();
        }
        return port == NO_PORT ? Optional.empty() : Optional.of(InetSocketAddress.createUnresolved(host, port));
    }

    /** What a driver dials: a tunnel's local end, with the real host's TLS mode. */
    Endpoint forwardedFrom(String localHost, int localPort) {
        return protocol == Protocol.JDBC
                ? with(JDBC_URL, jdbcUrl().at(localHost + ":" + localPort))
                : new Endpoint(protocol, localHost, localPort, database, user, password, parameters)
                        .with("sslmode", sslMode().word());
    }

    /** {@code host:port/database}, which names the database in messages and in the state. */
    public String location() {
        if (protocol == Protocol.JDBC) {
            return jdbcUrl().location();
        }
        if (port == NO_PORT) {
            return host + "\\" + parameters.get("instance") + "/" + database;
        }
        return (host.equals("localhost") ? "127.0.0.1:" + port : address()) + "/" + database;
    }

    /** For a plain {@code jdbc:} URL, what its {@link #location} leaves out of telling one database from another. */
    public String namingSettings() {
        return protocol == Protocol.JDBC ? jdbcUrl().namingSettings() : "";
    }

    /** Leaves out the parameters, which may hold a password. */
    @Override
    public String toString() {
        return doubtful ? "Endpoint" : "Endpoint[" + location() + "]";
    }

    JdbcUrl jdbcUrl() {
        return new JdbcUrl(Objects.requireNonNull(parameters.get(JDBC_URL)));
    }

    String address() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    /** Judged by spelling alone, as a name that resolves to loopback today may not tomorrow. */
    boolean isLoopback() {
        return host.matches("localhost|::1|127(\\.\\d+){3}");
    }

    /** Zero for no limit. */
    int connectSeconds() {
        return seconds("connect_timeout", DEFAULT_CONNECT_SECONDS);
    }

    /** Zero for no limit. */
    public int silentSeconds() {
        return seconds("silence_timeout", DEFAULT_SILENT_SECONDS);
    }

    SslMode sslMode() {
        String word = parameters.get("sslmode");
        if (word == null) {
            // TLS protects nothing on loopback, and setting it up is the dearest part of a short run.
            return isLoopback() ? SslMode.ALLOW : SslMode.PREFER;
        }
        SslMode mode = SslMode.of(word);
        // As in libpq, naming a root certificate makes require check against it.
        return mode == SslMode.REQUIRE && parameters.containsKey("sslrootcert") ? SslMode.VERIFY_CA : mode;
    }

    private int seconds(String parameter, int otherwise) {
        String text = parameters.get(parameter);
        return text == null ? otherwise : number(parameter + ", in seconds,", text, 0, 86_400);
    }

    private static List<String> commonAnd(String... more) {
        return Stream.concat(COMMON_PARAMETERS.stream(), Stream.of(more)).toList();
    }

    private void checkParameters() {
        connectSeconds();
        silentSeconds();
        if (sslMode() != SslMode.VERIFY_FULL && Tls.SYSTEM_ROOTS.equals(parameters.get("sslrootcert"))) {
            throw Failure.config(
                    "sslrootcert=system needs sslmode=verify-full: anyone can get some public certificate.");
        }
        if (parameters.containsKey("sslcert") != parameters.containsKey("sslkey")) {
            throw Failure.config("sslcert and sslkey go together. Give both, even if they are one file.");
        }
        if (protocol == Protocol.FIREBIRD && database.isEmpty()) {
            throw Failure.config(
                    "a Firebird URL must name its database: firebird://host/alias, or firebird://host//absolute/path.fdb.");
        }
        if (!parameters.getOrDefault("channel_binding", "prefer").matches("disable|prefer|require")) {
            throw Failure.config("channel_binding must be disable, prefer or require.");
        }
    }

    private static List<String> validParameters(Protocol protocol) {
        return switch (protocol) {
            case MYSQL -> MYSQL_PARAMETERS;
            case POSTGRESQL -> POSTGRESQL_PARAMETERS;
            case SQLSERVER -> SQLSERVER_PARAMETERS;
            case FIREBIRD -> FIREBIRD_PARAMETERS;
            case JDBC -> List.of();
        };
    }

    private static int defaultPort(Protocol protocol, Map<String, String> settings) {
        return switch (protocol) {
            case MYSQL -> 3306;
            case POSTGRESQL -> 5432;
            case SQLSERVER -> settings.containsKey("instance") ? NO_PORT : 1433;
            case FIREBIRD -> 3050;
            case JDBC -> NO_PORT;
        };
    }

    private static Protocol protocol(String scheme) {
        return switch (scheme) {
            case "mysql", "mariadb" -> Protocol.MYSQL;
            case "postgresql", "postgres" -> Protocol.POSTGRESQL;
            case "sqlserver", "mssql" -> Protocol.SQLSERVER;
            case "firebird", "firebirdsql" -> Protocol.FIREBIRD;
            default ->
                throw Failure.config("unknown URL scheme " + scheme + ". Valid ones are mysql, mariadb, postgresql,"
                        + " postgres, sqlserver, mssql and firebird, also after jdbc: or before +driver. Any other"
                        + " database needs its jdbc: URL and `driver`.");
        };
    }

    private static String host(String host) {
        if (!host.matches("[\\w.:%-]+")) {
            throw Failure.config("the host (or PGHOST) must be one name or address, such as 127.0.0.1: rowhaul"
                    + " connects over TCP, not through a Unix socket.");
        }
        return host.contains("%") ? host : host.toLowerCase(Locale.ROOT);
    }

    private static int number(String what, String text, int least, int most) {
        int number = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (number < least || number > most) {
            throw Failure.config(what + " must be a whole number from " + least + " to " + most + ".");
        }
        return number;
    }

    private static String take(Map<String, String> settings, String name, String otherwise) {
        return Objects.requireNonNullElse(settings.remove(name), otherwise);
    }
}
