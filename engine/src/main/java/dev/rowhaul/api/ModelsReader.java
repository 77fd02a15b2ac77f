package dev.rowhaul.api;

import dev.rowhaul.api.yaml.Fields;
import dev.rowhaul.api.yaml.Value;
import dev.rowhaul.model.project.Entry;
import dev.rowhaul.model.project.ModelConfig;
import dev.rowhaul.model.project.ModelConfig.Retention;
import dev.rowhaul.model.project.Place;
import dev.rowhaul.model.project.SnapshotSettings.Permission;
import dev.rowhaul.model.project.SnapshotSettings.Policy;
import dev.rowhaul.model.project.SnapshotSettings.SchemaChange;
import dev.rowhaul.table.Names;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the {@code models} section of {@code rowhaul.yaml}. */
final class ModelsReader {
    private static final int DEEPEST = 8;
    private static final int MOST_DAYS = 36_500;

    private ModelsReader() {}

    /** @param own the target's entries, whose {@code schema} and {@code vars} win */
    static ModelConfig read(Value section, String target, Map<String, Value> own, Path file) {
        Fields fields =
                section.fields(List.of("path", "schema", "vars", "defaults", "path_defaults", "snapshots", "janitor"));
        Value schema = Optional.ofNullable(own.get("schema")).orElseGet(() -> fields.require("schema"));
        if (!Names.fit(schema.text()).equals(schema.text())) {
            throw schema.invalid("is longer than the 63 bytes that PostgreSQL allows. Shorten it.");
        }
        Map<String, String> vars = new HashMap<>();
        for (Optional<Value> layer : List.of(fields.get("vars"), Optional.ofNullable(own.get("vars")))) {
            layer.ifPresent(map -> map.entries().forEach((name, value) -> vars.put(name, value.secret())));
        }
        Map<String, Entry> defaults = new HashMap<>();
        fields.get("defaults").ifPresent(value -> defaults.put("", entry("`defaults`", value, file, 0)));
        fields.get("path_defaults")
                .map(Value::entries)
                .orElse(Map.of())
                .forEach((folder, value) ->
                        defaults.put(folder(folder, fields, value, file), entry("`path_defaults`", value, file, 0)));
        return new ModelConfig(
                path(fields, file),
                schema.text(),
                target,
                vars,
                defaults,
                fields.get("snapshots").map(ModelsReader::policy).orElse(Policy.DEFAULT),
                fields.get("janitor").map(ModelsReader::retention).orElse(Retention.DEFAULT));
    }

    private static Path path(Fields fields, Path file) {
        try {
            return file.resolveSibling(fields.get("path").map(Value::text).orElse("models"));
        } catch (InvalidPathException e) {
            throw fields.require("path").invalid("is not a path. Name the folder of the model files.");
        }
    }

    /** From the models' folder, which it may start with. */
    private static String folder(String written, Fields fields, Value value, Path file) {
        Path models = path(fields, file);
        String folder = written.replace('\\', '/').replaceAll("^\\./|/+$", "");
        for (String candidate : List.of(folder, folder.replaceFirst("^[^/]*/", ""))) {
            if (!candidate.isEmpty()
                    && new File(models.toFile(), candidate).isDirectory()
                    && (candidate.equals(folder) || folder.startsWith(models.getFileName() + "/"))) {
                return candidate;
            }
        }
        throw value.failure("`path_defaults` names a folder that " + models + " does not have. Correct or remove it.");
    }

    private static Entry entry(String key, Value value, Path file, int depth) {
        Place place = new Place(file.toString(), value.line());
        if (depth > DEEPEST) {
            throw value.invalid("is nested too deeply.");
        }
        if (value.isList() && depth > 0) {
            List<Entry> items = value.items().stream()
                    .map(item -> entry(key, item, file, depth + 1))
                    .toList();
            return new Entry(place, key, null, items, Map.of());
        }
        if (!value.isMap() && depth > 0) {
            return new Entry(place, key, value.text(), null, Map.of());
        }
        Map<String, Entry> pairs = new LinkedHashMap<>();
        value.entries().forEach((name, inner) -> pairs.put(name, entry(name, inner, file, depth + 1)));
        return new Entry(place, key, null, null, pairs);
    }

    private static Policy policy(Value value) {
        Fields fields = value.fields(List.of(
                "current_state_full_refresh",
                "historical_full_refresh",
                "schema_change",
                "wildcard_check_schema_change"));
        Policy usual = Policy.DEFAULT;
        return new Policy(
                fields.get("current_state_full_refresh")
                        .map(one -> one.choice(Permission.class))
                        .orElse(usual.currentRefresh()),
                fields.get("historical_full_refresh")
                        .map(one -> one.choice(Permission.class))
                        .orElse(usual.historicalRefresh()),
                fields.get("schema_change")
                        .map(one -> one.choice(SchemaChange.class))
                        .orElse(usual.schemaChange()),
                fields.get("wildcard_check_schema_change")
                        .map(one -> one.choice(SchemaChange.class))
                        .orElse(usual.wildcardSchemaChange()));
    }

    private static Retention retention(Value value) {
        Fields fields = value.fields(List.of("retention_days", "archive_retention_days", "exclude_patterns"));
        return new Retention(
                fields.get("retention_days").map(ModelsReader::days).orElse(Retention.DEFAULT.relations()),
                fields.get("archive_retention_days").map(ModelsReader::days).orElse(Retention.DEFAULT.archives()),
                fields.get("exclude_patterns").map(Value::texts).orElse(List.of()));
    }

    private static Duration days(Value value) {
        return Duration.ofDays(value.number(0, MOST_DAYS));
    }
}
