package dev.rowhaul.singer.tap;

import static dev.rowhaul.singer.Plugin.Type.ARRAY;
import static dev.rowhaul.singer.Plugin.Type.BOOLEAN;
import static dev.rowhaul.singer.Plugin.Type.INTEGER;
import static dev.rowhaul.singer.Plugin.Type.OBJECT;
import static dev.rowhaul.singer.Plugin.Type.STRING;

import dev.rowhaul.singer.Connection;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.singer.Plugin;
import dev.rowhaul.singer.Plugin.Setting;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The tap's config, apart from its connection.
 *
 * @param schemas empty for all
 * @param slot names the reader of the log; null for a name that derives from the database's
 */
record Options(
        List<String> schemas,
        Method method,
        boolean activateVersion,
        boolean singerDecimal,
        boolean datesAsString,
        boolean arraysAsString,
        boolean jsonAsObject,
        boolean strict,
        boolean allowEmpty,
        boolean allowRowSecurity,
        @Nullable JsonValue startDate,
        Map<String, JsonValue> streams,
        @Nullable Batches batches,
        @Nullable String slot,
        @Nullable String publication,
        @Nullable Long serverId) {

    static final String WHERE = "custom_where_clauses";
    static final String OVERLAP = "overlap";

    private static final String IN_THE_TARGET = "Remove it, and select a view that does this, or add a mapper plugin.";
    private static final String TLS = "Give sslmode, sslrootcert, sslcert and sslkey in `url`.";

    static final Plugin PLUGIN = new Plugin(
            "tap-rowhaul",
            "Singer tap for PostgreSQL, MySQL, MariaDB, SQL Server and Firebird.",
            List.of("catalog", "discover", "state", "about", "test", "batch", "activate-version", "log-based"),
            Connection.settingsAnd(
                    new Setting("engine", STRING, "Without a URL: postgres, mysql, mariadb, sqlserver or firebird"),
                    new Setting("driver", ARRAY, "Jars with the driver for a jdbc: URL"),
                    new Setting("session_sqls", ARRAY, "Statements to run on each new connection"),
                    new Setting("filter_schemas", ARRAY, "Only these schemas. Default: all"),
                    new Setting("filter_dbs", STRING, "The same, with commas between them"),
                    new Setting(
                            "default_replication_method", STRING, "Where the catalog gives none. Default: FULL_TABLE"),
                    new Setting("start_date", STRING, "Where a date or time key starts without a bookmark"),
                    new Setting("stream_options", OBJECT, "By stream: custom_where_clauses, overlap"),
                    new Setting("emit_activate_version_messages", BOOLEAN, "For FULL_TABLE. Default: false"),
                    new Setting(
                            "allow_empty",
                            BOOLEAN,
                            "Activate an empty version of a table that had rows. Default: false"),
                    new Setting(
                            "allow_row_security",
                            BOOLEAN,
                            "Read SQL Server tables that a policy filters. Default: false"),
                    new Setting("use_singer_decimal", BOOLEAN, "Decimals and floats as strings. Default: false"),
                    new Setting("dates_as_string", BOOLEAN, "Dates and times without a format. Default: false"),
                    new Setting("arrays_as_string", BOOLEAN, "Arrays as PostgreSQL's text. Default: false"),
                    new Setting("json_as_object", BOOLEAN, "Declare JSON columns as objects. Default: false"),
                    new Setting("strict", BOOLEAN, "Fail a stream rather than substitute a value. Default: false"),
                    new Setting("batch_config", OBJECT, "With encoding, storage and batch_size: send BATCH files"),
                    new Setting(
                            "replication_slot_name", STRING, "Names the slot, after rowhaul_. One for each pipeline"),
                    new Setting("publication", STRING, "An existing publication to read"),
                    new Setting("server_id", INTEGER, "The replica id under which to read a binary log")),
            List.of(
                    "ssl_storage_directory",
                    "stream_map_config",
                    "faker_config",
                    "flattening_max_depth",
                    "flattening_max_key_length",
                    "flattening_separator",
                    "replication_max_run_seconds",
                    "replication_idle_exit_seconds",
                    "log_based_single_connection",
                    "auto_bootstrap_log_based",
                    "is_vitess",
                    "use_gtid"),
            Map.of(
                    "stream_maps", IN_THE_TARGET,
                    "flattening_enabled", "Set it on the target instead.",
                    "max_record_count", "Remove it, and narrow the stream with custom_where_clauses, or use --test.",
                    "sqlalchemy_options", "Give connection parameters in `url`.",
                    "ssl", TLS,
                    "ssl_ca", TLS,
                    "ssl_cert", TLS,
                    "ssl_key", TLS));

    static Options of(JsonValue config) {
        Map<String, JsonValue> streams =
                config.get("stream_options").map(JsonValue::entries).orElse(Map.of());
        streams.values()
                .forEach(stream -> stream.entries().forEach((key, value) -> {
                    if (!key.equals(WHERE) && !key.equals(OVERLAP)) {
                        throw value.invalid("is unknown. The keys here are " + WHERE + " and " + OVERLAP + ".");
                    }
                }));
        String slot = config.text("replication_slot_name").orElse(null);
        if (slot != null && !slot.matches("[a-z\\d_]{1,63}")) {
            throw config.require("replication_slot_name")
                    .invalid("must be at most 63 lower-case letters, digits and underscores.");
        }
        return new Options(
                config.get("filter_schemas")
                        .map(JsonValue::texts)
                        .or(() -> config.text("filter_dbs")
                                .map(names -> Arrays.asList(names.strip().split("\\s*,\\s*"))))
                        .orElse(List.of()),
                config.get("default_replication_method").map(Method::of).orElse(Method.FULL_TABLE),
                config.flag("emit_activate_version_messages", false),
                config.flag("use_singer_decimal", false),
                config.flag("dates_as_string", false),
                config.flag("arrays_as_string", false),
                config.flag("json_as_object", false),
                config.flag("strict", false),
                config.flag("allow_empty", false),
                config.flag("allow_row_security", false),
                config.get("start_date").orElse(null),
                streams,
                config.get("batch_config").map(Batches::of).orElse(null),
                slot,
                config.text("publication").orElse(null),
                config.get("server_id").map(id -> id.number(1, 0xFFFFFFFFL)).orElse(null));
    }

    /** One of a stream's own options. */
    Optional<JsonValue> of(String stream, String key) {
        return Optional.ofNullable(streams.get(stream)).flatMap(options -> options.get(key));
    }
}
