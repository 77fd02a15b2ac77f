package dev.rowhaul.singer.tap;

import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Json;
import dev.rowhaul.run.Run;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.source.Source;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.ColumnType;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Origin;
import dev.rowhaul.table.Planner;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.table.TableSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A source's tables as streams. */
final class Tables {
    private final Source source;
    private final Origin origin;
    private final Options options;
    private final Run run;
    private final Map<String, Source.Listed> byId = new LinkedHashMap<>();
    private final Set<TableName> visible = new HashSet<>();
    private final Map<TableName, SourceTable> described = new HashMap<>();

    Tables(Source source, Origin origin, Options options, Run run) {
        this.source = source;
        this.origin = origin;
        this.options = options;
        this.run = run;
        List<Source.Listed> listed = new ArrayList<>(source.list());
        for (String schema : options.schemas()) {
            if (listed.stream().noneMatch(table -> table.name().schema().equals(schema))) {
                notice(schema, "no table of this schema can be seen. Check its name, the rights on it and `database`.");
            }
        }
        // A target takes what follows the last dash for the table's name, so the names that have one give way.
        listed.sort(Comparator.comparing(
                        (Source.Listed table) -> table.name().toString().contains("-"))
                .thenComparing(table -> table.name().toString()));
        for (Source.Listed table : listed) {
            TableName name = table.name();
            if (options.schemas().isEmpty() || options.schemas().contains(name.schema())) {
                String id = name.schema().replace('-', '_') + "-" + name.name().replace('-', '_');
                visible.add(name);
                byId.put(byId.containsKey(id) ? Names.withHash(id, name.toString()) : id, table);
            }
        }
        if (byId.isEmpty()) {
            throw Failure.source("no table can be seen in " + origin + ". Check the rights and `filter_schemas`.");
        }
    }

    String database() {
        return origin.database();
    }

    boolean has(String id) {
        return byId.containsKey(id);
    }

    /** Every table, but no view, since a partition counts as one. */
    List<Choice> everything() {
        return byId.keySet().stream()
                .filter(id -> !listed(id).view())
                .map(id -> Choice.whole(id, options.method()))
                .toList();
    }

    Map<String, Object> catalog() {
        List<Choice> all = byId.keySet().stream()
                .map(id -> Choice.whole(id, Method.FULL_TABLE))
                .toList();
        describe(all);
        List<Object> entries = new ArrayList<>();
        for (Choice choice : all) {
            try {
                entries.add(entry(stream(choice), listed(choice.id()).view()));
            } catch (Failure e) {
                notice(choice.id(), "is left out: " + e.getMessage());
            }
        }
        return Json.object("streams", entries);
    }

    /** Reads their definitions anew. */
    void describe(List<Choice> choices) {
        List<TableName> names = choices.stream()
                .flatMap(choice -> find(choice).stream())
                .distinct()
                .toList();
        names.forEach(described::remove);
        if (!names.isEmpty()) {
            source.describe(names).forEach(table -> described.put(table.name(), table));
        }
    }

    /** By the definition that was read last. */
    Stream stream(Choice choice) {
        SourceTable table = find(choice)
                .map(described::get)
                .orElseThrow(() -> Failure.source("the source has no such table. Check the rights on it and"
                        + " `filter_schemas`, or discover the catalog again."));
        TablePlan planned = new Planner(table, settings(choice, table)).plan(origin.database(), origin, table.name());
        List<Column> columns = readable(planned.columns());
        TablePlan plan = new TablePlan(
                planned.source(),
                origin,
                table,
                table.name(),
                columns,
                readable(planned.key()),
                columns,
                List.of(),
                null,
                null,
                planned.settings());
        List<Property> properties = new ArrayList<>();
        Map<String, Object> schemas = new LinkedHashMap<>();
        for (Column column : columns) {
            Property property = new Property(column, options);
            Map<String, Object> schema =
                    property.schema(plan.key().contains(column), choice.method() == Method.LOG_BASED);
            schema.putAll(source.jsonSchema(column.source()));
            properties.add(property);
            schemas.put(property.name(), schema);
        }
        return new Stream(choice, plan, properties, schemas);
    }

    private Source.Listed listed(String id) {
        return Optional.ofNullable(byId.get(id)).orElseThrow();
    }

    private Optional<TableName> find(Choice choice) {
        String schema = choice.schema();
        String table = choice.table();
        if (schema == null || table == null) {
            return Optional.ofNullable(byId.get(choice.id())).map(Source.Listed::name);
        }
        return Optional.of(new TableName(schema, table)).filter(visible::contains);
    }

    private TableSettings settings(Choice choice, SourceTable table) {
        TableSettings settings = TableSettings.NONE
                .with(Setting.NAMES, Names.KEEP)
                .with(Setting.ALLOW_ROW_SECURITY, options.allowRowSecurity());
        List<String> needed = new ArrayList<>();
        if (choice.key() == null) {
            table.indexes().stream()
                    .filter(SourceTable.Index::primary)
                    .forEach(index -> needed.addAll(index.columns()));
        } else {
            choice.key().forEach(name -> needed.add(require(table, name, "key property")));
            settings = settings.with(
                    Setting.KEY,
                    needed.stream().map(name -> new Setting.KeyPart(name, null)).toList());
        }
        if (choice.cursor() != null) {
            needed.add(require(table, choice.cursor(), "replication key"));
        }
        List<String> sent = table.columns().stream()
                .filter(column -> needed.contains(column.name()) || isSent(choice, column))
                .map(SourceColumn::name)
                .toList();
        if (sent.isEmpty() && !table.columns().isEmpty()) {
            throw Failure.config("none of its columns is selected. Select one, or deselect the stream.");
        }
        List<String> conditions =
                options.of(choice.id(), Options.WHERE).map(JsonValue::texts).orElse(List.of());
        if (!conditions.isEmpty()) {
            if (choice.method() == Method.LOG_BASED) {
                throw Failure.config(
                        "a log cannot be filtered by `" + Options.WHERE + "`. Remove it, or change the method.");
            }
            settings = settings.with(
                    Setting.WHERE, conditions.stream().collect(Collectors.joining("\n) AND (", "(", "\n)")));
        }
        return settings.with(Setting.COLUMNS, sent);
    }

    private boolean isSent(Choice choice, SourceColumn column) {
        if (choice.unselected().contains(column.name())) {
            return false;
        } else if (column.type() == null) {
            notice(
                    choice.id(),
                    "its column " + column.name() + " is left out: rowhaul cannot read the type " + column.declaration()
                            + ".");
            return false;
        } else if (choice.known() != null && !choice.known().contains(column.name())) {
            notice(
                    choice.id(),
                    "its column " + column.name()
                            + " is left out, as the catalog lacks it. Discover the catalog again.");
            return false;
        }
        return true;
    }

    private static String require(SourceTable table, String name, String role) {
        return table.column(name)
                .map(SourceColumn::name)
                .orElseThrow(() -> Failure.source("the " + role + " " + name + " is not a column of " + table.name()
                        + ". Its columns are "
                        + table.columns().stream().map(SourceColumn::name).collect(Collectors.joining(", ")) + "."));
    }

    /** Money is read as the number that it is, and not as a locale prints it. */
    private static List<Column> readable(List<Column> columns) {
        return columns.stream()
                .map(column -> new Column(
                        column.name(),
                        column.source(),
                        column.source().typeName().equals("money") && column.codec() != Codec.NUMERIC
                                ? ColumnType.of(Codec.NUMERIC)
                                : column.type().readable(),
                        null))
                .toList();
    }

    private Map<String, Object> entry(Stream stream, boolean view) {
        SourceTable table = stream.plan().from();
        Map<String, Object> own = Json.object("inclusion", "available", "selected-by-default", !view);
        own.put("schema-name", table.name().schema());
        own.put("table-key-properties", stream.key());
        own.put("valid-replication-keys", Incremental.validKeys(stream));
        List<Object> metadata = new ArrayList<>(List.of(Json.object("breadcrumb", List.of(), "metadata", own)));
        for (SourceColumn column : table.columns()) {
            String inclusion = column.type() == null
                    ? "unsupported"
                    : stream.key().contains(column.name()) ? "automatic" : "available";
            Map<String, Object> facts = Json.object("inclusion", inclusion, "sql-datatype", column.declaration());
            metadata.add(Json.object("breadcrumb", List.of("properties", column.name()), "metadata", facts));
        }
        Map<String, Object> entry = Json.object("tap_stream_id", stream.id(), "stream", stream.id());
        entry.put("table_name", table.name().name());
        entry.put("is_view", view);
        entry.put("row_count", Math.max(0, table.estimatedRows()));
        entry.put("key_properties", stream.key());
        entry.put("schema", stream.schema(Map.of()));
        entry.put("metadata", metadata);
        return entry;
    }

    private void notice(String subject, String text) {
        run.emit(new Event.Notice(subject, text));
    }
}
