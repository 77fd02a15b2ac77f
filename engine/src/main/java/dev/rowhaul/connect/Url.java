package dev.rowhaul.connect;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secrets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The syntax of a database URL. {@link java.net.URI} will not do, since people paste passwords without encoding them:
 * here the login ends at the first {@code @} that leaves a well-formed address behind it. Where libpq accepts a URL,
 * that is its reading too. A failure quotes nothing that could be a piece of a password.
 */
final class Url {
    static final String HOW_TO_ENCODE =
            "in a URL, write a password's % as %25, @ as %40, / as %2F, ? as %3F and & as %26";

    private static final Pattern SCHEME = Pattern.compile("(?i)(?:jdbc:)?([a-z][a-z\\d]*)(?:\\+\\w+)?://");
    private static final Pattern LOGIN = Pattern.compile("(?s)(?<user>[^:/?]*)(?::(?<password>.*))?");
    private static final Pattern ADDRESS = Pattern.compile(
            "(?s)(?:\\[(?<ipv6>[\\w:.%]+)]|(?<host>[\\w.-]*))"
                    + "(?:(?:\\\\|%5[Cc])(?<instance>[\\w$#]+))?(?::(?<port>\\d{1,5}))?(?:/(?<database>[^?]*))?(?:\\?(?<query>.*))?");
    private static final Pattern PARAMETER = Pattern.compile("(?s)([A-Za-z][\\w.-]*)=(.*)");

    /** Each reading copies the text, so a long one that is full of {@code @} would take the square of its length. */
    private static final int MOST_READINGS = 100;

    private final String scheme;
    private final Map<String, String> parts = new LinkedHashMap<>();
    private final Map<String, String> query = new LinkedHashMap<>();
    private boolean queryMayHoldPassword;
    private boolean atAfterHost;

    private Url(String scheme) {
        this.scheme = scheme;
    }

    static Url parse(String text) {
        String url = text.strip();
        Matcher scheme = SCHEME.matcher(url);
        boolean hasScheme = scheme.lookingAt();
        String rest = hasScheme ? url.substring(scheme.end()) : url;
        if (hasScheme) {
            int at = -1;
            int readings = 0;
            do {
                Url reading = new Url(scheme.group(1).toLowerCase(Locale.ROOT));
                if (reading.read(rest.substring(0, Math.max(at, 0)), rest.substring(at + 1))) {
                    return reading;
                }
                at = rest.indexOf('@', at + 1);
            } while (at >= 0 && ++readings < MOST_READINGS);
        }
        int colon = rest.indexOf(':');
        if (colon >= 0 && colon < rest.lastIndexOf('@')) {
            Secrets.register(rest.substring(colon + 1, rest.lastIndexOf('@')));
        }
        throw Failure.config("cannot read the database URL. Its form is scheme://user@host:port/database?name=value,"
                + " with :password after the user and one host, in [brackets] if IPv6; " + HOW_TO_ENCODE + ".");
    }

    String scheme() {
        return scheme;
    }

    /** Whether the host may really be a piece of a password that has an unencoded {@code @}. */
    boolean hasAtAfterHost() {
        return atAfterHost;
    }

    /** Every part under its libpq keyword, without the empty ones. A parameter overrides the part before it. */
    Map<String, String> settings(List<String> validParameters) {
        DriverUrls.rename(scheme, query);
        for (String name : query.keySet()) {
            if (!validParameters.contains(name)) {
                throw Failure.config("the URL has an unknown parameter" + (queryMayHoldPassword ? "" : " " + name)
                        + ". Valid ones are " + String.join(", ", validParameters)
                        + (queryMayHoldPassword ? "; " + HOW_TO_ENCODE : "") + ".");
            }
        }
        Map<String, String> settings = new LinkedHashMap<>(parts);
        settings.putAll(query);
        settings.values().removeIf(String::isEmpty);
        return settings;
    }

    private boolean read(String loginText, String addressText) {
        Matcher login = LOGIN.matcher(loginText);
        Matcher address = ADDRESS.matcher(addressText);
        if (!login.matches() || !address.matches() || !suitsScheme(address) || !readQuery(address.group("query"))) {
            return false;
        }
        atAfterHost = addressText.contains("@");
        put(parts, "user", login.group("user"));
        put(parts, "password", login.group("password"));
        put(parts, "host", address.group("host"));
        put(parts, "host", address.group("ipv6"));
        put(parts, "instance", address.group("instance"));
        put(parts, "port", address.group("port"));
        put(parts, "dbname", address.group("database"));
        return true;
    }

    /** Only SQL Server has instances, and only Firebird paths. Those must encode an @, or any password could be one. */
    private boolean suitsScheme(Matcher address) {
        String database = Objects.requireNonNullElse(address.group("database"), "");
        return (address.group("instance") == null || scheme.matches("sqlserver|mssql"))
                && !database.contains(scheme.startsWith("firebird") ? "@" : "/");
    }

    private boolean readQuery(@Nullable String text) {
        if (text == null || text.isEmpty()) {
            return true;
        }
        queryMayHoldPassword = text.contains("@") || text.matches("(?is).*password=.*&.*");
        for (String pair : text.split("&")) {
            Matcher parameter = PARAMETER.matcher(pair);
            if (!parameter.matches()) {
                return false;
            }
            put(query, parameter.group(1).toLowerCase(Locale.ROOT), parameter.group(2));
        }
        return true;
    }

    private static void put(Map<String, String> settings, String name, @Nullable String raw) {
        if (raw != null) {
            String value = UrlParts.decode(raw);
            if (name.endsWith("password")) {
                Secrets.register(raw);
                Secrets.register(value);
            }
            settings.put(name, value);
        }
    }
}
