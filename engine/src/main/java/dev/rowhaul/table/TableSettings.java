package dev.rowhaul.table;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** An immutable set of {@link Setting}s. Defaults, globs and a table's own entry are layers of these. */
public final class TableSettings {
    public static final TableSettings NONE = new TableSettings(Map.of());

    private final Map<Setting<?>, Object> values;

    private TableSettings(Map<Setting<?>, Object> values) {
        this.values = values;
    }

    public <T> TableSettings with(Setting<T> setting, T value) {
        Map<Setting<?>, Object> changed = new HashMap<>(values);
        changed.put(setting, value);
        return new TableSettings(changed);
    }

    public <T> TableSettings withAny(Setting<T> setting, Optional<T> value) {
        return value.map(given -> with(setting, given)).orElse(this);
    }

    /** These settings, overridden by those that {@code layer} has. */
    public TableSettings then(TableSettings layer) {
        Map<Setting<?>, Object> merged = new HashMap<>(values);
        merged.putAll(layer.values);
        Map<String, String> types = new LinkedHashMap<>(get(Setting.TYPES, Map.of()));
        types.putAll(layer.get(Setting.TYPES, Map.of()));
        merged.put(Setting.TYPES, types);
        return new TableSettings(merged);
    }

    @SuppressWarnings("unchecked") // with() ties each value to its setting's type.
    public <T> Optional<T> get(Setting<T> setting) {
        return Optional.ofNullable((T) values.get(setting));
    }

    public <T> T get(Setting<T> setting, T otherwise) {
        return get(setting).orElse(otherwise);
    }

    public boolean is(Setting<Boolean> flag) {
        return get(flag, false);
    }
}
