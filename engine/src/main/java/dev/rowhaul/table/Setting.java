package dev.rowhaul.table;

import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table setting, by its name in {@code rowhaul.yaml}. Columns are named as in the source.
 *
 * @param <T> the type of its value
 */
@SuppressWarnings("UnusedTypeParameter") // It types the values in TableSettings.
public final class Setting<T> {
    public static final Setting<Boolean> SKIP = new Setting<>("skip");
    /** The target table's name, taken as it is. */
    public static final Setting<String> AS = new Setting<>("as");

    public static final Setting<Strategy> STRATEGY = new Setting<>("strategy");
    public static final Setting<Layout> LAYOUT = new Setting<>("layout");
    public static final Setting<Names> NAMES = new Setting<>("names");
    /** Replaces the catalogue's key; an empty list makes the table keyless. */
    public static final Setting<List<KeyPart>> KEY = new Setting<>("key");
    /** The only columns to copy. */
    public static final Setting<List<String>> COLUMNS = new Setting<>("columns");

    /** Whether {@link #COLUMNS} and {@link #HASH_INCLUDE} may name columns that the table lacks. */
    public static final Setting<Boolean> IGNORE_MISSING_COLUMNS = new Setting<>("ignore_missing_columns");

    public static final Setting<List<String>> EXCLUDE = new Setting<>("exclude");
    /** A condition in the source's SQL. */
    public static final Setting<String> WHERE = new Setting<>("where");
    /** PostgreSQL types, by column name or by source type. Layers add to each other. */
    public static final Setting<Map<String, String>> TYPES = new Setting<>("types");

    public static final Setting<List<String>> GRANT_SELECT_TO = new Setting<>("grant_select_to");
    public static final Setting<Boolean> ADOPT = new Setting<>("adopt");
    /** Whether an adopted table follows later changes to its source's definition. */
    public static final Setting<Boolean> EVOLVE = new Setting<>("evolve");

    /** The zone whose wall clock an adopted column without a zone shows of the source's instants. */
    public static final Setting<ZoneId> TIME_ZONE = new Setting<>("time_zone");

    public static final Setting<Boolean> STRICT = new Setting<>("strict");
    public static final Setting<Boolean> ALLOW_EMPTY = new Setting<>("allow_empty");
    /** Whether a table of SQL Server is read although a security policy filters it. */
    public static final Setting<Boolean> ALLOW_ROW_SECURITY = new Setting<>("allow_row_security");

    public static final Setting<OnReject> ON_REJECT = new Setting<>("on_reject");
    public static final Setting<OnDuplicate> ON_DUPLICATE = new Setting<>("on_duplicate");
    /** The {@code _source} value that marks this source's rows in a shared table. */
    public static final Setting<String> LABEL = new Setting<>("label");

    public static final Setting<String> LABEL_COLUMN = new Setting<>("label_column");
    /** The name of a tracked table's hash column, or {@link TablePlan#NO_HASH}. */
    public static final Setting<String> HASH_COLUMN = new Setting<>("hash_column");
    /** What a tracked table does with a row that the source has lost. */
    public static final Setting<OnDelete> ON_DELETE = new Setting<>("on_delete");

    public static final Setting<Partitioning> PARTITION = new Setting<>("partition");
    public static final Setting<List<String>> HASH_INCLUDE = new Setting<>("hash_include");
    public static final Setting<List<String>> HASH_EXCLUDE = new Setting<>("hash_exclude");
    public static final Setting<String> CURSOR = new Setting<>("cursor");
    public static final Setting<String> CURSOR_FALLBACK = new Setting<>("cursor_fallback");
    /** Whether a numeric cursor is a date: the days since 30 December 1899. */
    public static final Setting<Boolean> SERIAL_DATES = new Setting<>("serial_dates");
    /** How far behind its mark a date or time cursor starts. */
    public static final Setting<Duration> OVERLAP = new Setting<>("overlap");
    /** How far behind its mark a numeric cursor starts. */
    public static final Setting<Long> OVERLAP_IDS = new Setting<>("overlap_ids");

    public static final Setting<Long> DAYS_BACK = new Setting<>("days_back");
    public static final Setting<Duration> LOOKBACK = new Setting<>("lookback");
    public static final Setting<Duration> RECONCILE = new Setting<>("reconcile");
    public static final Setting<Parent> PARENT = new Setting<>("parent");

    /** Set on a source, not on a table: the {@code host:port/database} at which its tables last knew it. */
    public static final Setting<String> MOVED_FROM = new Setting<>("moved_from");

    /** Logged changes that {@code follow} does not apply. */
    public static final Setting<Set<SkippedEvent>> SKIP_EVENTS = new Setting<>("skip_events");

    /** Set on a source: an existing publication for {@code follow} to use. */
    public static final Setting<String> PUBLICATION = new Setting<>("publication");

    /** Set on a source: the id under which {@code follow} reads its binary log. */
    public static final Setting<Long> SERVER_ID = new Setting<>("server_id");

    public enum SkippedEvent {
        INSERT,
        UPDATE,
        DELETE
    }

    public enum Strategy {
        AUTO,
        FULL,
        HASH_DIFF,
        INCREMENTAL,
        ID_WATERMARK,
        PARENT_INCREMENTAL,
        KEY_SYNC,
        FULL_BY_SOURCE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public enum Layout {
        MIRROR,
        TRACKED
    }

    public enum OnDelete {
        FLAG,
        DELETE
    }

    public enum OnReject {
        FAIL,
        SET_ASIDE
    }

    public enum OnDuplicate {
        FAIL,
        FIRST
    }

    /** A key column: a stored one, or one that {@code expression} computes in the source's SQL. */
    public record KeyPart(String name, @Nullable String expression) {}

    public record Partitioning(String column, By by) {
        public enum By {
            LIST,
            DAY,
            MONTH,
            YEAR
        }
    }

    /**
     * The table whose cursor tells which children to read again.
     *
     * @param columns the child's columns that refer to it; if empty, those of the foreign key between the two
     * @param references the parent's columns; if empty, those of that foreign key, or else its key
     */
    public record Parent(String table, List<String> columns, List<String> references) {}

    private final String name;

    Setting(String name) {
        this.name = name;
    }

    @Override
    public String toString() {
        return name;
    }
}
