package dev.rowhaul.api.imports;

import dev.rowhaul.api.yaml.Value;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One map of another tool's file. It remembers which keys were asked for, so that none goes unmentioned. */
public final class Section {
    /** What all sections of a file have to report. */
    public record Remarks(List<String> missing, Set<String> warnings) {
        public Remarks() {
            this(new ArrayList<>(), new LinkedHashSet<>());
        }
    }

    private final String path;
    private final Optional<Value> value;
    private final Remarks remarks;
    private final Set<String> known = new LinkedHashSet<>();

    /** @param path its keys' prefix, such as {@code sources.shop.} */
    public Section(String path, Optional<Value> value, Remarks remarks) {
        this.path = path;
        this.value = value;
        this.remarks = remarks;
    }

    public Set<String> keys() {
        return entries().keySet();
    }

    /** A key without a value counts as absent. */
    public Optional<Value> get(String key) {
        known.add(key);
        return Optional.ofNullable(entries().get(key)).filter(one -> !one.isNull());
    }

    public Optional<Value> require(String key) {
        Optional<Value> found = get(key);
        if (found.isEmpty() && value.isPresent()) {
            remarks.missing().add(path + key);
        }
        return found;
    }

    /** Empty if it is missing, which ends the import before anything is made of it. */
    public String text(String key) {
        return require(key).map(Value::text).orElse("");
    }

    public List<Value> list(String key) {
        return get(key).map(Value::items).orElse(List.of());
    }

    public Section optional(String key) {
        return new Section(path + key + ".", get(key), remarks);
    }

    public Section required(String key) {
        return new Section(path + key + ".", require(key), remarks);
    }

    public void warn(String key, String predicate) {
        remarks.warnings().add(path + key + " " + predicate);
    }

    /** Names those of the keys that are present, with the reason why they are not translated. */
    public void inert(String why, String... keys) {
        List<String> present = new ArrayList<>(List.of(keys));
        present.removeIf(key -> get(key).isEmpty());
        if (!present.isEmpty()) {
            warn(String.join(", ", present), (present.size() == 1 ? "has" : "have") + " no meaning here: " + why);
        }
    }

    /** Call when every known key has been asked for. */
    public void warnOfUnknownKeys() {
        value.ifPresent(map -> remarks.warnings().addAll(map.unknownKeys(known)));
    }

    private Map<String, Value> entries() {
        return value.map(Value::entries).orElse(Map.of());
    }
}
