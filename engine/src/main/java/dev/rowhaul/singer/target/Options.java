package dev.rowhaul.singer.target;

import dev.rowhaul.singer.Connection;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.singer.Plugin;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TableSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The target's config, but for the connection. */
public final class Options {
    public static final Plugin PLUGIN = new Plugin(
            "target-rowhaul",
            "Loads Singer streams into PostgreSQL.",
            List.of(
                    "about",
                    "activate-version",
                    "batch",
                    "hard-delete",
                    "schema-flattening",
                    "target-schema",
                    "validate-records"),
            Connection.settingsAnd(
                    key(
                            "default_target_schema",
                            Plugin.Type.STRING,
                            "Default: melty. If empty, the one in each stream's name"),
                    key("table_names", Plugin.Type.OBJECT, "A table's name for each stream that needs another"),
                    key("load_method", Plugin.Type.STRING, "upsert (the default), append-only or overwrite"),
                    key("add_record_metadata", Plugin.Type.BOOLEAN, "Whether to add the _sdc_ columns. Default: true"),
                    key(
                            "activate_version",
                            Plugin.Type.BOOLEAN,
                            "Whether to obey ACTIVATE_VERSION. Default: with metadata"),
                    key(
                            "process_activate_version_messages",
                            Plugin.Type.BOOLEAN,
                            "If false, it turns activate_version off"),
                    key(
                            "hard_delete",
                            Plugin.Type.BOOLEAN,
                            "Whether to delete rows rather than mark them. Default: false"),
                    key(
                            "allow_empty",
                            Plugin.Type.BOOLEAN,
                            "Whether a stream without rows may empty its table. Default: false"),
                    key(
                            "require_final_state",
                            Plugin.Type.BOOLEAN,
                            "Whether a stream that no STATE follows counts as cut off. Default: true"),
                    key(
                            "validate_records",
                            Plugin.Type.BOOLEAN,
                            "Whether to check records by their schema. Default: true"),
                    key("types", Plugin.Type.OBJECT, "PostgreSQL types, by table.column, by column or by default type"),
                    key(
                            "interpret_content_encoding",
                            Plugin.Type.BOOLEAN,
                            "Whether encoded bytes are bytea. Default: true"),
                    key(
                            "strict",
                            Plugin.Type.BOOLEAN,
                            "Whether to fail rather than substitute a value. Default: false"),
                    key(
                            "on_reject",
                            Plugin.Type.STRING,
                            "For a row that PostgreSQL refuses: fail (the default) or set_aside"),
                    key("flattening_enabled", Plugin.Type.BOOLEAN, "Whether nested fields get columns. Default: false"),
                    key("flattening_max_depth", Plugin.Type.INTEGER, "How many levels; needed for flattening"),
                    key("flattening_separator", Plugin.Type.STRING, "Default: __"),
                    key(
                            "flattening_max_key_length",
                            Plugin.Type.INTEGER,
                            "Names this long are abbreviated. Default: 255"),
                    key(
                            "batch_size_rows",
                            Plugin.Type.INTEGER,
                            "Commit after so many records. Default: by time alone")),
            List.of(
                    "use_copy",
                    "sanitize_null_text_characters",
                    "dialect+driver",
                    "ssl_storage_directory",
                    "stream_map_config",
                    "faker_config"),
            Map.of("stream_maps", "Put a mapper between the tap and the target."));

    enum Method {
        UPSERT,
        APPEND,
        OVERWRITE
    }

    final Method method;
    final boolean stamps;
    final boolean activates;
    final boolean hardDelete;
    final boolean requiresFinalState;
    final boolean validates;
    final boolean decodesBytes;
    final long batchRows;
    final Flattening flattening;
    final TableSettings settings;

    private final String schema;
    private final Map<String, String> tableNames;

    public Options(JsonValue config) {
        method = switch (config.text("load_method").orElse("upsert")) {
            case "upsert" -> Method.UPSERT;
            case "append-only", "append" -> Method.APPEND;
            case "overwrite" -> Method.OVERWRITE;
            default -> throw config.require("load_method").invalid("must be upsert, append-only or overwrite.");
        };
        stamps = config.flag("add_record_metadata", true);
        activates = config.flag("activate_version", stamps) && config.flag("process_activate_version_messages", true);
        if (activates && !stamps) {
            throw config.require("activate_version")
                    .invalid("needs each row's version. Turn it off, or turn `add_record_metadata` on.");
        }
        hardDelete = config.flag("hard_delete", false);
        requiresFinalState = config.flag("require_final_state", true);
        validates = config.flag("validate_records", true);
        decodesBytes = config.flag("interpret_content_encoding", true);
        batchRows = config.number("batch_size_rows", 1, Long.MAX_VALUE, Long.MAX_VALUE);
        flattening = new Flattening(
                config.flag("flattening_enabled", false)
                        ? (int) config.require("flattening_max_depth").number(0, Integer.MAX_VALUE)
                        : 0,
                config.text("flattening_separator").orElse("__"),
                (int) config.number("flattening_max_key_length", 1, Integer.MAX_VALUE, 255));
        schema = config.get("default_target_schema").map(JsonValue::text).orElse("melty");
        tableNames = texts(config, "table_names");
        settings = TableSettings.NONE
                .with(Setting.ADOPT, true)
                .with(Setting.NAMES, Names.KEEP)
                .with(Setting.TYPES, texts(config, "types"))
                .with(Setting.STRICT, config.flag("strict", false))
                .with(Setting.ALLOW_EMPTY, config.flag("allow_empty", false))
                .with(Setting.ON_REJECT, onReject(config));
    }

    /** A stream is called {@code table}, {@code schema-table} or {@code database-schema-table}. */
    TableName table(String stream) {
        String[] parts = stream.split("-", -1);
        String own = parts.length == 2 || parts.length == 3 ? parts[parts.length - 2] : "";
        String table = tableNames.getOrDefault(stream, parts[parts.length - 1]);
        TableName name =
                new TableName(Names.fit(!schema.isEmpty() ? schema : own.isEmpty() ? "public" : own), Names.fit(table));
        if (table.isEmpty() || name.toString().contains("\0")) {
            throw new Violation("has a stream whose name gives no table's. Name one in `table_names`.");
        }
        return name;
    }

    private static Setting.OnReject onReject(JsonValue config) {
        return switch (config.text("on_reject").orElse("fail")) {
            case "fail" -> Setting.OnReject.FAIL;
            case "set_aside" -> Setting.OnReject.SET_ASIDE;
            default -> throw config.require("on_reject").invalid("must be fail or set_aside.");
        };
    }

    private static Map<String, String> texts(JsonValue config, String key) {
        Map<String, String> texts = new LinkedHashMap<>();
        config.get(key).ifPresent(all -> all.entries().forEach((name, value) -> texts.put(name, value.text())));
        return texts;
    }

    private static Plugin.Setting key(String name, Plugin.Type type, String description) {
        return new Plugin.Setting(name, type, description);
    }
}
