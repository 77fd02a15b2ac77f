package dev.rowhaul.connect;

import dev.rowhaul.connect.tls.SslMode;
import dev.rowhaul.connect.tls.Tls;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a {@link Url} means: fills in what it leaves out, and refuses settings that do not go together. */
final class EndpointParser {
    private EndpointParser() {}

    static Endpoint parse(String text, @Nullable Secret password, Map<String, String> environment) {
        if (JdbcUrl.isForeign(text.strip())) {
            JdbcUrl url = new JdbcUrl(text.strip());
            url.registerSecrets();
            return new Endpoint(
                    Protocol.JDBC,
                    "",
                    Endpoint.NO_PORT,
                    url.database(),
                    "",
                    password,
                    Map.of(Endpoint.JDBC_URL, url.text()));
        }
        Url url = Url.parse(DriverUrls.standard(text.strip()));
        Protocol protocol = Protocol.ofScheme(url.scheme());
        boolean postgres = protocol == Protocol.POSTGRESQL;
        Map<String, String> settings = url.settings(protocol.parameters());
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
                : settings.containsKey("instance") ? Endpoint.NO_PORT : protocol.usualPort();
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
        check(endpoint);
        return endpoint;
    }

    private static void check(Endpoint endpoint) {
        Map<String, String> parameters = endpoint.parameters();
        // These throw on a value that they cannot read.
        endpoint.connectSeconds();
        endpoint.silentSeconds();
        if (endpoint.sslMode() != SslMode.VERIFY_FULL && Tls.SYSTEM_ROOTS.equals(parameters.get("sslrootcert"))) {
            throw Failure.config(
                    "sslrootcert=system needs sslmode=verify-full: anyone can get some public certificate.");
        }
        if (parameters.containsKey("sslcert") != parameters.containsKey("sslkey")) {
            throw Failure.config("sslcert and sslkey go together. Give both, even if they are one file.");
        }
        if (endpoint.protocol() == Protocol.FIREBIRD && endpoint.database().isEmpty()) {
            throw Failure.config(
                    "a Firebird URL must name its database: firebird://host/alias, or firebird://host//absolute/path.fdb.");
        }
        if (!parameters.getOrDefault("channel_binding", "prefer").matches("disable|prefer|require")) {
            throw Failure.config("channel_binding must be disable, prefer or require.");
        }
    }

    private static String host(String host) {
        if (!host.matches("[\\w.:%-]+")) {
            throw Failure.config("the host (or PGHOST) must be one name or address, such as 127.0.0.1: rowhaul"
                    + " connects over TCP, not through a Unix socket.");
        }
        return host.contains("%") ? host : host.toLowerCase(Locale.ROOT);
    }

    static int number(String what, String text, int least, int most) {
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
