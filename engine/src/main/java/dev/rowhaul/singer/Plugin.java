package dev.rowhaul.singer;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What a tap or a target says of itself, and how its config is read.
 *
 * @param name such as {@code tap-rowhaul}, which gives its environment variables their prefix
 * @param ignored other plugins' keys that have no bearing on the data
 * @param refused other plugins' keys that would change the data, each with what to do instead. One that is empty or
 *     false passes.
 */
public record Plugin(
        String name,
        String description,
        List<String> capabilities,
        List<Setting> settings,
        List<String> ignored,
        Map<String, String> refused) {

    /** As a config's name, it stands for the environment. */
    public static final String ENVIRONMENT = "ENV";

    public enum Type {
        STRING,
        /** A string that is never shown. */
        SECRET,
        INTEGER,
        BOOLEAN,
        ARRAY,
        OBJECT
    }

    public record Setting(String name, Type type, String description) {
        private String jsonType() {
            return (type == Type.SECRET ? Type.STRING : type).name().toLowerCase(Locale.ROOT);
        }
    }

    /** Merges config files by their top-level keys. A later file wins, and the environment wins over all. */
    public JsonValue config(List<String> files, Map<String, String> environment) {
        Map<String, Object> merged = new LinkedHashMap<>();
        for (String file : files) {
            if (!file.equals(ENVIRONMENT)) {
                JsonValue one = JsonValue.read(file);
                ((Map<?, ?>) one.plain()).keySet().forEach(merged::remove);
                one.entries().forEach((key, value) -> merged.put(key, value.plain()));
            }
        }
        if (files.contains(ENVIRONMENT)) {
            settings.forEach(setting -> take(environment, setting.name(), setting.type(), merged));
            refused.keySet().forEach(key -> take(environment, key, Type.STRING, merged));
        }
        JsonValue config = new JsonValue("the config", "", merged);
        config.entries().forEach(this::check);
        return config;
    }

    /** For {@code --about --format json}. */
    public Map<String, Object> about(String version) {
        Map<String, Object> properties = new LinkedHashMap<>();
        for (Setting setting : settings) {
            Map<String, Object> property =
                    Json.object("type", List.of(setting.jsonType(), "null"), "description", setting.description());
            if (setting.type() == Type.SECRET) {
                property.putAll(Json.object("secret", true, "writeOnly", true));
            }
            properties.put(setting.name(), property);
        }
        Map<String, Object> about = Json.object("name", name, "description", description, "version", version);
        about.put("capabilities", capabilities);
        about.put("settings", Json.object("type", "object", "properties", properties));
        return about;
    }

    /** For {@code --about}, in Markdown. */
    public List<String> manual(String version) {
        List<String> lines = new ArrayList<>(List.of("# " + name + " " + version, "", description, ""));
        lines.addAll(List.of("Capabilities: " + String.join(", ", capabilities) + ".", ""));
        lines.addAll(List.of("| Setting | Type | Meaning |", "|---|---|---|"));
        settings.forEach(
                one -> lines.add("| `" + one.name() + "` | " + one.jsonType() + " | " + one.description() + " |"));
        return lines;
    }

    private void take(Map<String, String> environment, String key, Type type, Map<String, Object> config) {
        String variable = (name + "_" + key).replace('-', '_').toUpperCase(Locale.ROOT);
        String text = environment.getOrDefault(variable, "");
        if (!text.isEmpty()) {
            boolean json = type == Type.ARRAY || type == Type.OBJECT;
            config.put(key, json ? JsonValue.parse(variable, text).plain() : text);
        }
    }

    private void check(String key, JsonValue value) {
        if (refused.containsKey(key)) {
            if (!value.plain().toString().matches("(?i)|false|\\{}|\\[]")) {
                throw value.invalid("is not supported, and ignoring it would change the data. " + refused.get(key));
            }
        } else if (!ignored.contains(key)
                && settings.stream().noneMatch(one -> one.name().equals(key))) {
            throw Failure.config(
                    "the config has an unknown key" + (key.matches("[\\w.-]{1,80}") ? " `" + key + "`" : "")
                            + ". Remove it or correct it. The keys are "
                            + settings.stream().map(Setting::name).collect(Collectors.joining(", ")) + ".");
        }
    }
}
