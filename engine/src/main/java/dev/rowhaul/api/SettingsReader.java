package dev.rowhaul.api;

import dev.rowhaul.api.yaml.Fields;
import dev.rowhaul.api.yaml.Value;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.Setting.KeyPart;
import dev.rowhaul.table.Setting.Parent;
import dev.rowhaul.table.Setting.Partitioning;
import dev.rowhaul.table.TableSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** How each {@link Setting} is written in a configuration file. */
final class SettingsReader {
    private record Form<T>(Setting<T> setting, Function<Value, T> reader) {
        TableSettings addTo(TableSettings settings, Fields fields) {
            return fields.get(setting.toString())
                    .map(value -> settings.with(setting, reader.apply(value)))
                    .orElse(settings);
        }
    }

    private static final long MOST_DAYS = 100_000;
    private static final long MOST_IDS = 1_000_000_000_000L;

    private static final List<Form<?>> FORMS = List.of(
            new Form<>(Setting.SKIP, Value::flag),
            new Form<>(Setting.AS, Value::text),
            new Form<>(Setting.STRATEGY, value -> value.choice(Setting.Strategy.class)),
            new Form<>(Setting.LAYOUT, value -> value.choice(Setting.Layout.class)),
            new Form<>(Setting.NAMES, value -> value.choice(Names.class)),
            new Form<>(Setting.KEY, SettingsReader::key),
            new Form<>(Setting.COLUMNS, Value::texts),
            new Form<>(Setting.EXCLUDE, Value::texts),
            new Form<>(Setting.IGNORE_MISSING_COLUMNS, Value::flag),
            new Form<>(Setting.WHERE, Value::text),
            new Form<>(Setting.TYPES, SettingsReader::types),
            new Form<>(Setting.GRANT_SELECT_TO, Value::texts),
            new Form<>(Setting.ADOPT, Value::flag),
            new Form<>(Setting.EVOLVE, Value::flag),
            new Form<>(Setting.TIME_ZONE, Value::zone),
            new Form<>(Setting.STRICT, Value::flag),
            new Form<>(Setting.ALLOW_EMPTY, Value::flag),
            new Form<>(Setting.ALLOW_ROW_SECURITY, Value::flag),
            new Form<>(Setting.ON_REJECT, value -> value.choice(Setting.OnReject.class)),
            new Form<>(Setting.ON_DUPLICATE, value -> value.choice(Setting.OnDuplicate.class)),
            new Form<>(Setting.LABEL, Value::text),
            new Form<>(Setting.LABEL_COLUMN, Value::text),
            new Form<>(Setting.HASH_COLUMN, Value::text),
            new Form<>(Setting.ON_DELETE, value -> value.choice(Setting.OnDelete.class)),
            new Form<>(Setting.PARTITION, SettingsReader::partition),
            new Form<>(Setting.HASH_INCLUDE, Value::texts),
            new Form<>(Setting.HASH_EXCLUDE, Value::texts),
            new Form<>(Setting.CURSOR, Value::text),
            new Form<>(Setting.CURSOR_FALLBACK, Value::text),
            new Form<>(Setting.SERIAL_DATES, Value::flag),
            new Form<>(Setting.OVERLAP, Value::duration),
            new Form<>(Setting.OVERLAP_IDS, value -> value.number(0, MOST_IDS)),
            new Form<>(Setting.DAYS_BACK, value -> value.number(0, MOST_DAYS)),
            new Form<>(Setting.LOOKBACK, Value::duration),
            new Form<>(Setting.RECONCILE, Value::duration),
            new Form<>(Setting.PARENT, SettingsReader::parent),
            new Form<>(
                    Setting.SKIP_EVENTS,
                    value -> value.items().stream()
                            .map(item -> item.choice(Setting.SkippedEvent.class))
                            .collect(Collectors.toUnmodifiableSet())));

    static final List<Setting<?>> SETTINGS =
            FORMS.stream().<Setting<?>>map(Form::setting).toList();
    static final List<String> KEYS = SETTINGS.stream().map(Setting::toString).toList();

    private SettingsReader() {}

    static TableSettings read(Value value) {
        Fields fields = value.fields(KEYS);
        TableSettings settings = TableSettings.NONE;
        for (Form<?> form : FORMS) {
            settings = form.addTo(settings, fields);
        }
        return settings;
    }

    private static List<KeyPart> key(Value value) {
        List<KeyPart> parts = new ArrayList<>();
        for (Value item : value.items()) {
            if (item.isMap()) {
                item.entries().forEach((name, expression) -> parts.add(new KeyPart(name, expression.text())));
            } else {
                parts.add(new KeyPart(item.text(), null));
            }
        }
        return List.copyOf(parts);
    }

    private static Map<String, String> types(Value value) {
        Map<String, String> types = new LinkedHashMap<>();
        value.entries().forEach((name, type) -> types.put(name, type.text()));
        return types;
    }

    private static Partitioning partition(Value value) {
        if (!value.isMap()) {
            return new Partitioning(value.text(), Partitioning.By.LIST);
        }
        Fields fields = value.fields(List.of("column", "by"));
        return new Partitioning(
                fields.require("column").text(), fields.require("by").choice(Partitioning.By.class));
    }

    private static Parent parent(Value value) {
        if (!value.isMap()) {
            return new Parent(value.text(), List.of(), List.of());
        }
        Fields fields = value.fields(List.of("table", "columns", "references"));
        return new Parent(
                fields.require("table").text(),
                fields.get("columns").map(Value::texts).orElse(List.of()),
                fields.get("references").map(Value::texts).orElse(List.of()));
    }
}
