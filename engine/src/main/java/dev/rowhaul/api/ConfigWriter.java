package dev.rowhaul.api;

import dev.rowhaul.api.yaml.Printer;
import dev.rowhaul.api.yaml.Printer.Variable;
import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.run.Secret;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Prints a configuration as {@code rowhaul.yaml}. A password, a key's text or a URL that holds a password becomes a
 * {@code ${VARIABLE}}, which a comment at the top explains. A URL that is one such reference stays one.
 */
public final class ConfigWriter {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(\\w+)}");
    private static final Pattern HOLDS_PASSWORD = Pattern.compile("(?is)://[^/@]*:.*@|(password|pwd)=");

    /** What each variable stands for. */
    private final Map<String, String> variables = new LinkedHashMap<>();

    private ConfigWriter() {}

    public static List<String> lines(Config config) {
        return new ConfigWriter().write(config);
    }

    /** A source's entry without what says how to reach it, which may differ from machine to machine. */
    static String essence(SourceConfig source) {
        Map<String, Object> entry = new ConfigWriter().source(source);
        entry.keySet().removeAll(List.of("url", "password", "ssh", "driver"));
        return String.join("\n", Printer.lines(entry));
    }

    private List<String> write(Config config) {
        TargetConfig target = config.target();
        Map<String, Object> connection = connection("target", target.url(), target.password(), target.ssh());
        Map<String, Object> sources = new LinkedHashMap<>();
        config.sources().forEach(source -> sources.put(source.name(), source(source)));
        Map<String, Object> file = new LinkedHashMap<>();
        file.put(
                "target",
                connection.size() == 1 ? connection.values().iterator().next() : connection);
        file.put("sources", sources);
        List<String> lines = new ArrayList<>();
        variables.forEach((name, meaning) -> lines.add("# Export " + name + ": " + meaning + "."));
        lines.addAll(Printer.lines(file));
        return lines;
    }

    private Map<String, Object> source(SourceConfig source) {
        Map<String, Object> map = connection(source.name(), source.url(), source.password(), source.ssh());
        put(map, "driver", source.driver(), List.of());
        put(map, "charset", source.charset(), null);
        put(map, "schema", source.schema(), null);
        put(map, "session_sql", source.sessionSql(), List.of());
        put(map, "max_connections", source.maxConnections(), SourceConfig.DEFAULT_MAX_CONNECTIONS);
        put(map, "max_rows_per_second", source.maxRowsPerSecond(), 0L);
        put(map, "moved_from", source.movedFrom(), null);
        put(map, "publication", source.defaults().get(Setting.PUBLICATION).orElse(null), null);
        put(map, "server_id", source.defaults().get(Setting.SERVER_ID).orElse(null), null);
        put(map, "defaults", settings(source.defaults()), Map.of());
        Map<String, Object> tables = new LinkedHashMap<>();
        source.tables().forEach((name, settings) -> tables.put(name, settings(settings)));
        put(map, "tables", tables, Map.of());
        return map;
    }

    private Map<String, Object> connection(String owner, String url, @Nullable Secret password, @Nullable Ssh ssh) {
        Map<String, Object> map = new LinkedHashMap<>();
        Matcher reference = REFERENCE.matcher(url);
        if (reference.matches()) {
            variables.put(reference.group(1), "a database's URL");
            map.put("url", new Variable(reference.group(1)));
        } else {
            map.put("url", HOLDS_PASSWORD.matcher(url).find() ? variable(owner, "URL") : url);
        }
        if (password != null) {
            map.put("password", variable(owner, "password"));
        }
        if (ssh != null) {
            map.put("ssh", ssh(owner, ssh));
        }
        return map;
    }

    private Map<String, Object> ssh(String owner, Ssh ssh) {
        Map<String, Object> map = new LinkedHashMap<>();
        map.put("host", ssh.host());
        put(map, "port", ssh.port(), Ssh.DEFAULT_PORT);
        map.put("user", ssh.user());
        String key = ssh.key();
        put(map, "key", key != null && Ssh.isKeyText(key) ? variable(owner, "SSH key") : key, null);
        put(map, "passphrase", ssh.passphrase() == null ? null : variable(owner, "SSH passphrase"), null);
        put(map, "password", ssh.password() == null ? null : variable(owner, "SSH password"), null);
        put(map, "mode", ssh.mode(), Ssh.Mode.SSH);
        put(map, "host_key_checking", ssh.hostKeyChecking(), Ssh.HostKeyChecking.ACCEPT_NEW);
        put(map, "known_hosts", ssh.knownHosts(), null);
        return map;
    }

    private Variable variable(String owner, String what) {
        String stem = (owner + " " + what)
                .toUpperCase(Locale.ROOT)
                .replaceAll("[^A-Z0-9]+", "_")
                .replaceFirst("^(?=\\d)", "_");
        String name = stem;
        for (int n = 2; variables.containsKey(name); n++) {
            name = stem + "_" + n;
        }
        variables.put(name, "the " + what + " of " + owner.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", " "));
        return new Variable(name);
    }

    private static Map<String, Object> settings(TableSettings settings) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (Setting<?> setting : SettingsReader.SETTINGS) {
            settings.get(setting).ifPresent(value -> put(map, setting.toString(), value, Map.of()));
        }
        return map;
    }

    private static void put(Map<String, Object> map, String key, @Nullable Object value, @Nullable Object usual) {
        if (value != null && !value.equals(usual)) {
            map.put(key, spelled(value));
        }
    }

    /** In the form that {@link SettingsReader} takes. */
    private static Object spelled(Object value) {
        Map<String, Object> map = new LinkedHashMap<>();
        if (value instanceof Enum<?> choice) {
            return choice.name().toLowerCase(Locale.ROOT);
        } else if (value instanceof Duration time) {
            return time.toSeconds() % 3600 == 0 ? time.toHours() + "h" : time.toSeconds() + "s";
        } else if (value instanceof Collection<?> items) {
            return (items instanceof Set ? items.stream().sorted() : items.stream())
                    .map(ConfigWriter::spelled)
                    .toList();
        } else if (value instanceof Setting.KeyPart part) {
            return part.expression() == null ? part.name() : Map.of(part.name(), part.expression());
        } else if (value instanceof Setting.Partitioning partition) {
            map.put("column", partition.column());
            put(map, "by", partition.by(), null);
            return map;
        } else if (value instanceof Setting.Parent parent) {
            map.put("table", parent.table());
            put(map, "columns", parent.columns(), List.of());
            put(map, "references", parent.references(), List.of());
            return map;
        }
        return value;
    }
}
