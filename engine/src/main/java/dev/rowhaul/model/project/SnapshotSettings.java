package dev.rowhaul.model.project;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a snapshot.
 *
 * @param updatedAt the column that tells a new version; null under the check strategy
 * @param checkColumns under that strategy, those that do; empty for all but the key
 * @param firstFrom the column that dates a key's first version; null for the time of the build
 */
public record SnapshotSettings(
        @Nullable String updatedAt,
        List<String> checkColumns,
        boolean hardDeletes,
        Input input,
        @Nullable String observedAt,
        @Nullable String firstFrom,
        String validFrom,
        String validTo,
        Permission fullRefresh,
        SchemaChange schemaChange) {

    static final List<String> KEYS = List.of(
            "snapshot_strategy",
            "updated_at",
            "check_columns",
            "invalidate_hard_deletes",
            "observed_at",
            "historical_input",
            "initial_valid_from",
            "valid_from_column",
            "valid_to_column",
            "snapshot_full_refresh",
            "snapshot_schema_change");

    /** What the query's rows are. */
    public enum Input {
        /** One row per key, as it is now. */
        CURRENT,
        /** Complete pictures, each taken at its {@code observed_at}. */
        PICTURES,
        /** One row per change. */
        CHANGES
    }

    /** From the strictest. */
    public enum Permission {
        DENY,
        REQUIRE_CONFIRMATION,
        ALLOW
    }

    /** From the strictest. */
    public enum SchemaChange {
        DENY,
        REQUIRE_CONFIRMATION,
        APPEND_NEW_COLUMNS
    }

    /** The project's rules, which a model may only tighten. */
    public record Policy(
            Permission currentRefresh,
            Permission historicalRefresh,
            SchemaChange schemaChange,
            SchemaChange wildcardSchemaChange) {
        public static final Policy DEFAULT = new Policy(
                Permission.DENY,
                Permission.REQUIRE_CONFIRMATION,
                SchemaChange.APPEND_NEW_COLUMNS,
                SchemaChange.REQUIRE_CONFIRMATION);
    }

    private enum Strategy {
        TIMESTAMP,
        CHECK
    }

    private enum Historical {
        SNAPSHOT,
        CHANGES
    }

    private enum Initial {
        UPDATED_AT,
        OBSERVED_AT,
        EXECUTION_TIME
    }

    static SnapshotSettings of(Entry header, Policy policy) {
        if (header.texts("unique_key").isEmpty()) {
            throw header.place().failure("a snapshot needs `unique_key`. Add it.");
        }
        boolean timestamp =
                header.require("snapshot_strategy", "a snapshot").choice(Strategy.class) == Strategy.TIMESTAMP;
        String updatedAt = timestamp
                ? header.require("updated_at", "the strategy timestamp").text()
                : null;
        List<String> checked = timestamp ? List.of() : header.texts("check_columns");
        if (!timestamp && checked.isEmpty()) {
            throw header.place().failure("the strategy check needs `check_columns`: a list, or [*] for all.");
        }
        Input input = input(header, timestamp);
        String observedAt = header.text("observed_at");
        boolean wildcard = checked.contains("*");
        return new SnapshotSettings(
                updatedAt,
                wildcard ? List.of() : checked,
                header.flag("invalidate_hard_deletes", false),
                input,
                observedAt,
                firstFrom(header, updatedAt, observedAt, input),
                Objects.requireNonNullElse(header.text("valid_from_column"), "valid_from"),
                Objects.requireNonNullElse(header.text("valid_to_column"), "valid_to"),
                stricter(
                        input == Input.CURRENT ? policy.currentRefresh() : policy.historicalRefresh(),
                        header.choice("snapshot_full_refresh", Permission.ALLOW)),
                stricter(
                        wildcard
                                ? stricter(policy.wildcardSchemaChange(), policy.schemaChange())
                                : policy.schemaChange(),
                        header.choice("snapshot_schema_change", SchemaChange.APPEND_NEW_COLUMNS)));
    }

    private static Input input(Entry header, boolean timestamp) {
        Entry mode = header.get("historical_input").orElse(null);
        if (mode != null && mode.choice(Historical.class) == Historical.CHANGES) {
            if (!timestamp || header.flag("invalidate_hard_deletes", false)) {
                throw mode.invalid("can be changes only under the strategy timestamp, and without hard deletes.");
            }
            return Input.CHANGES;
        }
        if (mode != null) {
            header.require("observed_at", "`historical_input snapshot`");
        } else if (header.get("observed_at").isEmpty()) {
            return Input.CURRENT;
        } else if (timestamp) {
            header.require("historical_input", "`observed_at` under the strategy timestamp");
        }
        return Input.PICTURES;
    }

    private static @Nullable String firstFrom(
            Entry header, @Nullable String updatedAt, @Nullable String observedAt, Input input) {
        Entry chosen = header.get("initial_valid_from").orElse(null);
        if (chosen == null) {
            return updatedAt != null ? updatedAt : observedAt;
        }
        Initial initial = chosen.choice(Initial.class);
        if (initial == Initial.EXECUTION_TIME && input != Input.CURRENT) {
            throw chosen.invalid("cannot be execution_time for historical input, whose versions all lie before it.");
        }
        return initial == Initial.EXECUTION_TIME
                ? null
                : header.require(chosen.word(), "this `initial_valid_from`").text();
    }

    private static <E extends Enum<E>> E stricter(E one, E other) {
        return one.compareTo(other) < 0 ? one : other;
    }
}
