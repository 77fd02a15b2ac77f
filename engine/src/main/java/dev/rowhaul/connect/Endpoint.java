package dev.rowhaul.connect;

import dev.rowhaul.connect.driver.DriverJars;
import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.connect.tls.SslMode;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import java.io.File;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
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

    /** A named instance of SQL Server has none until its server's browser service is asked. */
    public static final int NO_PORT = 0;

    /** The parameter that holds a plain {@code jdbc:} URL. */
    static final String JDBC_URL = "url";

    private static final String JARS = "driver";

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
        return EndpointParser.parse(url, password, System.getenv());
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
        return protocol == Protocol.JDBC ? jdbcUrl().scheme() : protocol.scheme();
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
    public Optional<InetSocketAddress> destination() {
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

    public JdbcUrl jdbcUrl() {
        return new JdbcUrl(Objects.requireNonNull(parameters.get(JDBC_URL)));
    }

    public String address() {
        return UrlParts.host(host) + ":" + port;
    }

    /** Judged by spelling alone, as a name that resolves to loopback today may not tomorrow. */
    boolean isLoopback() {
        return host.matches("localhost|::1|127(\\.\\d+){3}");
    }

    /** Zero for no limit. */
    public int connectSeconds() {
        return seconds("connect_timeout", DEFAULT_CONNECT_SECONDS);
    }

    /** Zero for no limit. */
    public int silentSeconds() {
        return seconds("silence_timeout", DEFAULT_SILENT_SECONDS);
    }

    public SslMode sslMode() {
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
        return text == null ? otherwise : EndpointParser.number(parameter + ", in seconds,", text, 0, 86_400);
    }
}
