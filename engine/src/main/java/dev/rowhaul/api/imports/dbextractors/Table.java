package dev.rowhaul.api.imports.dbextractors;

import dev.rowhaul.api.imports.Section;
import dev.rowhaul.api.yaml.Value;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.Setting.KeyPart;
import dev.rowhaul.table.Setting.Partitioning;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.table.TableSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code TABLE} and {@code LOAD_SETTINGS} say, with their legacy keys at the top level. */
final class Table {
    private enum Mode {
        LIST,
        RANGE_DAY,
        RANGE_MONTH,
        RANGE_YEAR
    }

    /** They tune what rowhaul tunes itself, guard against faults that it does not have, or never did anything. */
    private static final List<String> INERT = List.of(
            "batch_size",
            "hash_diff_buffer_size",
            "hash_download_batch_size",
            "checkpoint_rows",
            "skip_size_estimate",
            "read_retry_attempts",
            "read_retry_base_delay",
            "strict_integer_precision",
            "convert_nchar_to_varchar",
            "incremental_parent_output_name",
            "abra_id_suffixes",
            "pagination_mode",
            "keyset_pagination",
            "conflict_columns",
            "num_parallel");

    final Method method;

    private final Section top;
    private final Section table;
    private final Section load;
    private final Window window;
    private final ConfigKey name;
    private final ConfigKey schema;
    private final ConfigKey outputSchema;
    private final ConfigKey outputName;
    private final ConfigKey key;

    Table(Section top, Section runtime) {
        this.top = top;
        this.table = top.optional("TABLE");
        this.load = top.optional("LOAD_SETTINGS");
        this.method = Method.of(load);
        this.window = new Window(load, runtime, method);
        this.name = ConfigKey.of(table, "source_name").or(top, "TABLE_NAME");
        this.schema = ConfigKey.of(table, "source_schema");
        this.outputSchema = ConfigKey.of(table, "output_schema").or(top, "OUTPUT_SCHEMA");
        this.outputName =
                ConfigKey.of(table, "output_name").or(table, "output_table").or(top, "OUTPUT_TABLE");
        this.key = ConfigKey.of(load, "primary_column").or(load, "primary_key_column");
    }

    List<String> missing() {
        List<String> missing = new ArrayList<>();
        name.require("TABLE.source_name", missing);
        outputSchema.require("TABLE.output_schema", missing);
        outputName.require("TABLE.output_name", missing);
        if (surrogate().isPresent()) {
            key.require("LOAD_SETTINGS.primary_column", missing);
        }
        missing.addAll(window.missing());
        return missing;
    }

    String name(SourceKind dialect) {
        return dialect.qualify(schema, name.text().orElseThrow());
    }

    String outputSchema() {
        return outputSchema.text().orElseThrow();
    }

    String output() {
        return outputSchema() + "." + outputName.text().orElseThrow();
    }

    /** The label of a database's rows, if they have one. */
    Optional<String> label(String database, int databases) {
        boolean labelled =
                ConfigKey.of(load, "multi_source").or(table, "multi_source").flag(databases > 1);
        Optional<Value> given =
                ConfigKey.of(load, "source_label").value().filter(any -> method == Method.FULL_BY_SOURCE);
        if (given.isPresent() && databases > 1) {
            throw given.get().invalid("would give every one of DATABASES the same label. Remove it.");
        }
        return given.map(Value::text).or(() -> Optional.of(database).filter(any -> labelled));
    }

    TableSettings settings(SourceKind dialect, Optional<String> label) {
        // Here, full_by_source always labels.
        Method used = method == Method.FULL_BY_SOURCE && label.isEmpty() ? Method.FULL : method;
        Optional<String> labelColumn = ConfigKey.of(load, "source_column").text();
        return TableSettings.NONE
                .with(Setting.AS, Names.cut(outputName.text().orElseThrow()))
                .with(Setting.STRATEGY, used.strategy)
                .withAny(Setting.ON_DELETE, Optional.of(used.onDelete).filter(Setting.OnDelete.DELETE::equals))
                .withAny(
                        Setting.KEY,
                        key.text()
                                .map(column ->
                                        List.of(new KeyPart(column, surrogate().orElse(null)))))
                .withAny(Setting.WHERE, ConfigKey.of(table, "where_clause").text())
                .withAny(
                        Setting.ALLOW_EMPTY,
                        ifTrue(ConfigKey.of(table, "empty_rows_ok")
                                .or(top, "EMPTY_ROWS_OK")
                                .flag(false)))
                .withAny(Setting.LABEL, label)
                .withAny(Setting.LABEL_COLUMN, labelColumn.filter(any -> label.isPresent()))
                .withAny(Setting.PARTITION, partition(label.isPresent(), labelColumn.orElse(TablePlan.LABEL)))
                .then(columns())
                .then(window.settings(dialect, schema));
    }

    /** Call after {@link #settings}, which asks for every key that counts. */
    void warnOfUnknownKeys() {
        INERT.forEach(load::get);
        table.warnOfUnknownKeys();
        load.warnOfUnknownKeys();
    }

    private Optional<String> surrogate() {
        boolean enabled = ConfigKey.of(load, "surrogate_key_enabled").flag(false);
        return ConfigKey.of(load, "surrogate_key_definition").text().filter(any -> enabled);
    }

    private TableSettings columns() {
        // Under any other method a key that is left out is an error, as it may be left out for being a secret.
        boolean keepsKey = ConfigKey.of(load, "load_method").word("").matches("hash|incremental");
        List<String> needed = Stream.concat(key.text().filter(any -> keepsKey).stream(), window.columns().stream())
                .toList();
        List<String> selected = ConfigKey.of(table, "selected_columns").texts();
        boolean selects = ConfigKey.of(table, "only_selected_columns").flag(false) && !selected.isEmpty();
        List<String> hashed = ConfigKey.of(load, "hash_include_columns").texts();
        boolean hashes = ConfigKey.of(load, "compute_row_hash").flag(method != Method.FULL_BY_SOURCE);
        Optional<String> hashColumn = ConfigKey.of(load, "hash_column").text();
        List<String> excluded =
                new ArrayList<>(ConfigKey.of(table, "excluded_columns").texts());
        excluded.removeAll(needed);
        List<String> copied =
                Stream.concat(needed.stream(), selected.stream()).distinct().toList();
        return TableSettings.NONE
                .withAny(Setting.COLUMNS, Optional.of(copied).filter(any -> selects))
                .withAny(Setting.IGNORE_MISSING_COLUMNS, ifTrue(selects || !hashed.isEmpty()))
                .withAny(Setting.EXCLUDE, ifAny(excluded))
                .withAny(
                        Setting.HASH_COLUMN,
                        hashes ? hashColumn.map(Names.MAGE::apply) : Optional.of(TablePlan.NO_HASH))
                .withAny(Setting.HASH_INCLUDE, ifAny(hashed))
                .withAny(
                        Setting.HASH_EXCLUDE,
                        ifAny(ConfigKey.of(load, "hash_exclude_columns").texts()));
    }

    private Optional<Partitioning> partition(boolean labelled, String labelColumn) {
        ConfigKey bySource = ConfigKey.of(load, "partition_by_source").or(table, "partition_by_source");
        Optional<Value> by = ConfigKey.of(load, "partition_by")
                .or(table, "partition_by")
                .value()
                .filter(value -> value.isMap() || !value.text().equalsIgnoreCase("false"));
        if (by.isPresent()) {
            return by.map(Table::partition);
        }
        if (bySource.flag(false) && !labelled) {
            throw bySource.value().orElseThrow().invalid("needs labelled rows. Set `multi_source`, or remove it.");
        }
        return Optional.of(new Partitioning(labelColumn, Partitioning.By.LIST)).filter(any -> bySource.flag(false));
    }

    private static Partitioning partition(Value value) {
        if (!value.isMap()) {
            return new Partitioning(value.text().strip(), Partitioning.By.LIST);
        }
        Value column = value.entries().get("column");
        if (column == null) {
            throw value.invalid("has no `column`. Add it.");
        }
        Value mode = value.entries().get("mode");
        return new Partitioning(
                column.text().strip(),
                switch (mode == null || mode.isBlank() ? Mode.LIST : mode.choice(Mode.class)) {
                    case LIST -> Partitioning.By.LIST;
                    case RANGE_DAY -> Partitioning.By.DAY;
                    case RANGE_MONTH -> Partitioning.By.MONTH;
                    case RANGE_YEAR -> Partitioning.By.YEAR;
                });
    }

    private static Optional<Boolean> ifTrue(boolean flag) {
        return flag ? Optional.of(true) : Optional.empty();
    }

    private static Optional<List<String>> ifAny(List<String> names) {
        return names.isEmpty() ? Optional.empty() : Optional.of(names);
    }
}
