package dev.rowhaul.api.imports.dbextractors;

import dev.rowhaul.api.imports.Section;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The date columns of {@code incremental} and {@code parent_incremental}, and how far back they are read. */
final class Window {
    private static final long USUAL_DAYS = 14;
    private static final long MOST_DAYS = 100_000;

    /** The longest that its deep window gets: from 1 January to the end of June of the next year. */
    private static final long DEEP_DAYS = 547;

    private final Section load;
    private final Method method;
    private final ConfigKey cursor;
    private final ConfigKey fallback;
    private final ConfigKey parent;
    private final String parentKey;
    private final String parentId;
    private final boolean datedByDay;
    private final ConfigKey days;
    private final ConfigKey hours;

    Window(Section load, Section runtime, Method method) {
        this.load = load;
        this.method = method;
        boolean byParent = method == Method.PARENT_INCREMENTAL;
        ConfigKey own = ConfigKey.of(load, "incremental_date_column").or(load, "updated_at_column");
        ConfigKey ownFallback =
                ConfigKey.of(load, "incremental_date_column_fallback").or(load, "created_at_column");
        ConfigKey parents = ConfigKey.of(load, "incremental_parent_date_column");
        ConfigKey parentsFallback = ConfigKey.of(load, "incremental_parent_date_column_fallback");
        this.cursor = byParent ? parents : own;
        this.fallback = byParent ? parentsFallback : ownFallback;
        this.parent = ConfigKey.of(load, "incremental_parent_table");
        this.parentKey =
                ConfigKey.of(load, "incremental_parent_key_column").text().orElse("parent_id");
        this.parentId =
                ConfigKey.of(load, "incremental_parent_id_column").text().orElse("id");
        this.datedByDay =
                byParent || ConfigKey.of(load, "incremental_date_column").isSet();
        this.days = ConfigKey.of(load, "days_back");
        // An empty value at run time turns the setting off.
        ConfigKey configured = ConfigKey.of(load, "incremental_lookback_hours");
        this.hours = runtime.get("incremental_lookback_hours").isPresent()
                ? ConfigKey.of(runtime, "incremental_lookback_hours")
                : configured;
    }

    List<String> missing() {
        List<String> missing = new ArrayList<>();
        if (method == Method.PARENT_INCREMENTAL) {
            parent.require("LOAD_SETTINGS.incremental_parent_table", missing);
            cursor.require("LOAD_SETTINGS.incremental_parent_date_column", missing);
        } else if (method == Method.INCREMENTAL) {
            cursor.require("LOAD_SETTINGS.updated_at_column", missing);
        }
        return missing;
    }

    /** The table's columns that are copied whatever is selected. */
    List<String> columns() {
        return method == Method.PARENT_INCREMENTAL
                ? List.of(parentKey)
                : method == Method.INCREMENTAL ? ownColumns() : List.of();
    }

    TableSettings settings(SourceKind dialect, ConfigKey schema) {
        if (method != Method.INCREMENTAL && method != Method.PARENT_INCREMENTAL) {
            return TableSettings.NONE;
        }
        TableSettings settings = TableSettings.NONE
                .with(Setting.CURSOR, cursor.text().orElseThrow())
                .withAny(Setting.CURSOR_FALLBACK, fallback.text());
        if (method == Method.PARENT_INCREMENTAL) {
            String table = dialect.qualify(schema, parent.text().orElseThrow());
            settings = settings.with(Setting.PARENT, new Setting.Parent(table, List.of(parentKey), List.of(parentId)));
        }
        if (datedByDay && dialect == SourceKind.FIREBIRD) {
            settings = settings.with(Setting.SERIAL_DATES, true);
        }
        Optional<Long> lookback = hours.number(0, MOST_DAYS * 24).filter(given -> given > 0);
        return lookback.isPresent()
                ? settings.with(Setting.LOOKBACK, Duration.ofHours(lookback.get()))
                : settings.with(Setting.DAYS_BACK, daysBack());
    }

    /** The second is kept only where it is the creation time. */
    private List<String> ownColumns() {
        return Stream.concat(cursor.text().stream(), fallback.text().stream().filter(any -> !datedByDay))
                .toList();
    }

    private long daysBack() {
        boolean deep = datedByDay || (load.keys().contains("days_back") && !days.isSet());
        return deep
                ? DEEP_DAYS
                : days.number(0, MOST_DAYS).filter(given -> given > 0).orElse(USUAL_DAYS);
    }
}
