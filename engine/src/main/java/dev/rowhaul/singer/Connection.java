package dev.rowhaul.singer;

import static dev.rowhaul.singer.Plugin.Type.BOOLEAN;
import static dev.rowhaul.singer.Plugin.Type.INTEGER;
import static dev.rowhaul.singer.Plugin.Type.OBJECT;
import static dev.rowhaul.singer.Plugin.Type.SECRET;
import static dev.rowhaul.singer.Plugin.Type.STRING;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.UrlParts;
import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.run.Home;
import dev.rowhaul.run.Secret;
import dev.rowhaul.singer.Plugin.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The database that a config names, by {@code url} or by the keys of MeltanoLabs' plugins. */
public final class Connection {
    private static final List<Setting> SETTINGS = List.of(
            new Setting("url", SECRET, "The database's URL. It replaces host, port, user, database and the ssl_ keys"),
            new Setting("sqlalchemy_url", SECRET, "Another name for url"),
            new Setting("host", STRING, "The server"),
            new Setting("port", INTEGER, "Default: the usual one"),
            new Setting("user", STRING, "The login"),
            new Setting("password", SECRET, "Its password, unless the URL has one"),
            new Setting("database", STRING, "The database"),
            new Setting("ssl_enable", BOOLEAN, "Whether the other ssl_ keys apply. Default: false"),
            new Setting("ssl_mode", STRING, "As libpq's sslmode. Default: verify-full"),
            new Setting("ssl_certificate_authority", STRING, "A path or PEM text"),
            new Setting("ssl_client_certificate_enable", BOOLEAN, "Whether to show a certificate. Default: false"),
            new Setting("ssl_client_certificate", STRING, "A path or PEM text"),
            new Setting("ssl_client_private_key", SECRET, "A path or PEM text"),
            new Setting(
                    "ssh_tunnel",
                    OBJECT,
                    "With enable, host, port, username, private_key, private_key_password and known_hosts"));

    private Connection() {}

    /** The settings that are read here, and then a plugin's own. */
    public static List<Setting> settingsAnd(Setting... own) {
        return Stream.concat(SETTINGS.stream(), Stream.of(own)).toList();
    }

    /** @param scheme the kind of database, if there is no URL */
    public static Endpoint endpoint(JsonValue config, String scheme) {
        Optional<String> url = config.text("url").or(() -> config.text("sqlalchemy_url"));
        Secret password = config.text("password").map(Secret::new).orElse(null);
        boolean urlHasPassword = url.filter(text -> text.matches("(?is).*(://[^/@]*:.+@|password=).*"))
                .isPresent();
        return Endpoint.parse(url.orElseGet(() -> url(config, scheme)), urlHasPassword ? null : password)
                .through(config.get("ssh_tunnel").map(Connection::tunnel).orElse(null));
    }

    private static String url(JsonValue config, String scheme) {
        String host = config.text("host")
                .orElseThrow(() -> config.invalid("names no database. Give `url`, or `host`, `user` and `database`."))
                .strip();
        if (!host.matches("[\\w.-]+|[\\w.]*:[\\w.]*:[\\w.:%]*")) {
            throw config.require("host").invalid("must be one name or address. A whole URL goes under `url`.");
        }
        return scheme + "://" + UrlParts.encode(config.text("user").orElse("")) + "@"
                + UrlParts.host(host)
                + config.get("port").map(port -> ":" + port.number(1, 65_535)).orElse("")
                + "/" + UrlParts.encode(config.text("database").orElse("")) + "?"
                + tls(config).entrySet().stream()
                        .map(parameter -> parameter.getKey() + "=" + UrlParts.encode(parameter.getValue()))
                        .collect(Collectors.joining("&"));
    }

    private static Map<String, String> tls(JsonValue config) {
        Map<String, String> parameters = new LinkedHashMap<>();
        if (config.flag("ssl_enable", false)) {
            parameters.put("sslmode", config.text("ssl_mode").orElse("verify-full"));
            config.text("ssl_certificate_authority").ifPresent(roots -> parameters.put("sslrootcert", roots));
            if (config.flag("ssl_client_certificate_enable", false)) {
                parameters.put("sslcert", config.text("ssl_client_certificate").orElse("~/.postgresql/postgresql.crt"));
                parameters.put("sslkey", config.text("ssl_client_private_key").orElse("~/.postgresql/postgresql.key"));
            }
        }
        return parameters;
    }

    private static @Nullable Ssh tunnel(JsonValue tunnel) {
        if (!tunnel.flag("enable", false)) {
            return null;
        }
        int port = (int) tunnel.number("port", 1, 65_535, Ssh.DEFAULT_PORT);
        return Ssh.of(
                        tunnel.require("host").text(),
                        port,
                        tunnel.require("username").text())
                .withKey(
                        tunnel.require("private_key").text(),
                        tunnel.text("private_key_password").map(Secret::new).orElse(null))
                .withHostKeys(
                        Ssh.HostKeyChecking.ACCEPT_NEW,
                        tunnel.text("known_hosts").map(Home::expand).orElse(null));
    }
}
