package dev.rowhaul.api;

import dev.rowhaul.api.yaml.Document;
import dev.rowhaul.api.yaml.Fields;
import dev.rowhaul.api.yaml.Value;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.model.project.ModelConfig;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableSettings;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads {@code rowhaul.yaml}. Whatever is wrong with it is one {@link Failure} with the file, the line and the fix. */
public final class ConfigFile {
    private static final int MOST_CONNECTIONS = 1024;
    private static final long MOST_ROWS_PER_SECOND = 1_000_000_000;

    private static final long HIGHEST_SERVER_ID = 0xFFFF_FFFFL;
    private static final List<String> FILE_KEYS = List.of("target", "targets", "sources", "models", "serve");
    private static final List<String> TARGET_KEYS = List.of("url", "password", "ssh", "schema", "vars");
    private static final List<String> SOURCE_KEYS = List.of(
            "url",
            "password",
            "ssh",
            "driver",
            "charset",
            "schema",
            "session_sql",
            "max_connections",
            "max_rows_per_second",
            "moved_from",
            "publication",
            "server_id",
            "schedule",
            "defaults",
            "tables");

    private ConfigFile() {}

    public static Config read(Path file) {
        return read(file, null);
    }

    /** @param targetName an entry of {@code targets}; null if the file has only one target */
    public static Config read(Path file, @Nullable String targetName) {
        return read(file, targetName, System.getenv());
    }

    static Config read(Path file, @Nullable String targetName, Map<String, String> environment) {
        return read(Document.read(file, environment).fields(FILE_KEYS), file, targetName);
    }

    /** With the connection of one target, and the models' schema and variables of another. */
    public static Config readAs(Path file, @Nullable String targetName, String as) {
        Fields top = Document.read(file, System.getenv()).fields(FILE_KEYS);
        Config config = read(top, file, targetName == null && top.get("targets").isPresent() ? as : targetName);
        return new Config(config.target(), config.sources(), models(top, file, as));
    }

    /** As {@link #read}, and hands on the settings that only {@code serve} needs. */
    public static Config readToServe(Path file, @Nullable String targetName, Consumer<ServeConfig> settings) {
        Fields top = Document.read(file, System.getenv()).fields(FILE_KEYS);
        Config config = read(top, file, targetName);
        settings.accept(ServeConfig.read(top));
        return config;
    }

    private static Config read(Fields top, Path file, @Nullable String targetName) {
        TargetConfig target = target(chosenTarget(top, targetName), file);
        ModelConfig models = models(top, file, targetName);
        if (models != null && top.get("sources").isEmpty()) {
            return new Config(target, List.of(), models);
        }
        Value listed = top.require("sources");
        List<SourceConfig> sources = new ArrayList<>();
        listed.entries().forEach((name, source) -> sources.add(source(name, source, file)));
        if (sources.isEmpty()) {
            throw listed.invalid("is empty. Add a source: a name, and under it a `url`.");
        }
        return new Config(target, sources, models);
    }

    private static @Nullable ModelConfig models(Fields top, Path file, @Nullable String targetName) {
        Value chosen = chosenTarget(top, targetName);
        String name = top.get("targets")
                .map(all -> targetName != null
                        ? targetName
                        : all.entries().keySet().iterator().next())
                .orElse("");
        return top.get("models")
                .map(section -> ModelsReader.read(section, name, chosen.isMap() ? chosen.entries() : Map.of(), file))
                .orElse(null);
    }

    /** The others' values are not read, so only the chosen target's variables need be set. */
    private static Value chosenTarget(Fields top, @Nullable String name) {
        Value several = top.get("targets").orElse(null);
        if (several == null) {
            Value only = top.require("target");
            if (name != null) {
                throw only.failure("there is only one target. Leave out --target, or name several under `targets`.");
            }
            return only;
        }
        if (top.get("target").isPresent()) {
            throw several.failure("the file has both `target` and `targets`. Keep one of the two.");
        }
        Map<String, Value> targets = several.entries();
        if (targets.isEmpty()) {
            throw several.invalid("is empty. Add a target: a name, and under it a `url`.");
        }
        targets.values().stream().filter(Value::isMap).forEach(target -> target.fields(TARGET_KEYS));
        Value chosen = name == null && targets.size() == 1
                ? targets.values().iterator().next()
                : targets.get(name);
        if (chosen == null) {
            throw several.invalid((name == null ? "has several entries" : "has no entry of that name")
                    + ". Pick one with --target: " + String.join(", ", targets.keySet()) + ".");
        }
        return chosen;
    }

    private static TargetConfig target(Value value, Path file) {
        Optional<Fields> fields = value.isMap() ? Optional.of(value.fields(TARGET_KEYS)) : Optional.empty();
        Secret password = fields.map(ConfigFile::password).orElse(null);
        Value url = fields.map(map -> map.require("url")).orElse(value);
        Ssh ssh = fields.map(map -> ssh(map, file)).orElse(null);
        String text = url.text().strip();
        TargetConfig written = atLineOf(url, () -> new TargetConfig(text, password, ssh));
        return new TargetConfig(
                atLineOf(url, written::folder)
                        .map(folder ->
                                TargetConfig.EMBEDDED + file.toAbsolutePath().resolveSibling(folder))
                        .orElseGet(() -> url(url, password)),
                password,
                ssh);
    }

    private static SourceConfig source(String name, Value value, Path file) {
        if (!value.isMap()) {
            return SourceConfig.of(url(value, null)).withName(name);
        }
        Fields fields = value.fields(SOURCE_KEYS);
        Secret password = password(fields);
        return new SourceConfig(
                name,
                url(fields.require("url"), password),
                password,
                ssh(fields, file),
                fields.get("schema").map(Value::text).orElse(null),
                fields.get("session_sql").map(Value::texts).orElse(List.of()),
                fields.get("max_connections")
                        .map(most -> (int) most.number(1, MOST_CONNECTIONS))
                        .orElse(SourceConfig.DEFAULT_MAX_CONNECTIONS),
                fields.get("max_rows_per_second")
                        .map(most -> most.number(1, MOST_ROWS_PER_SECOND))
                        .orElse(0L),
                fields.get("moved_from").map(Value::text).orElse(null),
                defaults(fields),
                fields.get("tables").map(ConfigFile::tables).orElse(Map.of()),
                fields.get("driver").map(jars -> jars(jars, file)).orElse(List.of()),
                fields.get("charset").map(Value::text).orElse(null));
    }

    /** With the settings that belong to the source's log rather than to a table. */
    private static TableSettings defaults(Fields fields) {
        TableSettings given = fields.get("defaults").map(SettingsReader::read).orElse(TableSettings.NONE);
        TableSettings published = fields.get("publication")
                .map(name -> given.with(Setting.PUBLICATION, name.text()))
                .orElse(given);
        return fields.get("server_id")
                .map(id -> published.with(Setting.SERVER_ID, id.number(1, HIGHEST_SERVER_ID)))
                .orElse(published);
    }

    private static List<Path> jars(Value value, Path file) {
        try {
            return value.texts().stream()
                    .map(file.toAbsolutePath()::resolveSibling)
                    .toList();
        } catch (InvalidPathException e) {
            throw value.invalid("is not a path. Name the driver's jar file, or list several.");
        }
    }

    private static Map<String, TableSettings> tables(Value value) {
        Map<String, TableSettings> tables = new LinkedHashMap<>();
        for (Value item : value.items()) {
            if (item.isMap()) {
                item.entries().forEach((name, entry) -> addTable(tables, name, SettingsReader.read(entry), entry));
            } else {
                addTable(tables, item.text(), TableSettings.NONE, item);
            }
        }
        if (tables.isEmpty()) {
            // To the engine no entries mean every table, which is not what an empty list says.
            throw value.invalid("is empty. List a table, or remove the key to sync every table.");
        }
        return tables;
    }

    private static void addTable(Map<String, TableSettings> tables, String name, TableSettings settings, Value place) {
        if (tables.put(name, settings) != null) {
            throw place.failure("this table is listed twice. Keep one of the two.");
        }
    }

    private static @Nullable Secret password(Fields fields) {
        return fields.get("password").map(Value::secret).map(Secret::new).orElse(null);
    }

    private static @Nullable Ssh ssh(Fields fields, Path file) {
        return fields.get("ssh").map(value -> SshReader.read(value, file)).orElse(null);
    }

    /** Parses the URL now, so that a wrong one is reported with its line. */
    private static String url(Value value, @Nullable Secret password) {
        String url = value.text().strip();
        atLineOf(value, () -> Endpoint.parse(url, password));
        return url;
    }

    static <T> T atLineOf(Value value, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (Failure e) {
            throw value.failure(e.getMessage());
        }
    }
}
