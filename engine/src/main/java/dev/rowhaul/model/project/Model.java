package dev.rowhaul.model.project;

import dev.rowhaul.table.Names;
import dev.rowhaul.table.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One model file, with the project's defaults applied.
 *
 * @param path its file, from the models' folder
 * @param fullRefresh overrides the build's own option; null to follow it
 * @param comments descriptions by column, where the empty name stands for the model
 * @param renamedColumns new names to old
 * @param grain the settings that give its rows their meaning, and so belong to its fingerprint
 */
public record Model(
        String name,
        String path,
        Place place,
        TableName relation,
        Materialization materialized,
        boolean enabled,
        List<String> tags,
        List<String> key,
        @Nullable IncrementalSettings incremental,
        @Nullable SnapshotSettings snapshot,
        @Nullable Boolean fullRefresh,
        @Nullable String migrateFrom,
        boolean migrateForce,
        Map<String, String> comments,
        Map<String, String> renamedColumns,
        String grain,
        Query query,
        List<Audit> audits,
        List<Query> preHooks,
        List<Query> postHooks) {

    private static final List<String> COMMON_KEYS = List.of(
            "materialized",
            "tags",
            "description",
            "schema",
            "alias",
            "enabled",
            "columns",
            "audits",
            "pre_hooks",
            "post_hooks",
            "unique_key",
            "full_refresh",
            "migrate_from",
            "migrate_force");

    private static final List<String> KEYS = Stream.of(COMMON_KEYS, IncrementalSettings.KEYS, SnapshotSettings.KEYS)
            .flatMap(List::stream)
            .toList();

    private static final List<String> COLUMN_KEYS = List.of("description", "audits", "migrate_from");

    private static final List<String> GRAIN_KEYS = List.of(
            "unique_key",
            "cursor",
            "snapshot_strategy",
            "updated_at",
            "check_columns",
            "observed_at",
            "valid_from_column",
            "valid_to_column");

    static Model of(SqlFile file, String path, ModelConfig config, Variables variables, Audits templates) {
        Entry own = file.header().only(KEYS);
        List<Entry> layers = layers(own, path, config);
        Entry header =
                layers.stream().reduce((lower, upper) -> upper.over(lower)).orElseThrow();
        Materialization materialized = header.choice("materialized", Materialization.VIEW);
        refuseMisplaced(own, IncrementalSettings.KEYS, Materialization.INCREMENTAL, materialized);
        refuseMisplaced(own, SnapshotSettings.KEYS, Materialization.SNAPSHOT, materialized);
        Query query = new Query(file.body(), own.place(), variables);
        IncrementalSettings incremental =
                materialized == Materialization.INCREMENTAL ? IncrementalSettings.of(header, query) : null;
        if (query.usesCursor() && (incremental == null || incremental.cursor() == null)) {
            throw query.place()
                    .failure("__cursor_start() and __cursor_end() need an incremental model with a `cursor`.");
        }

        Map<String, String> comments = new LinkedHashMap<>();
        Map<String, String> renamed = new LinkedHashMap<>();
        List<Audit> audits = new ArrayList<>();
        header.get("description").ifPresent(text -> comments.put("", text.text()));
        uses(header).forEach(use -> audits.add(templates.of(use, file.name(), null)));
        header.get("columns").map(Entry::nested).orElse(Map.of()).forEach((column, entry) -> {
            entry.only(COLUMN_KEYS).nested();
            entry.get("description").ifPresent(text -> comments.put(column, text.text()));
            entry.get("migrate_from").ifPresent(old -> {
                if (old.text().equals(column) || renamed.containsValue(old.text())) {
                    throw old.invalid("must name the column's old name, and no other column may name it too.");
                }
                renamed.put(column, old.text());
            });
            uses(entry).forEach(use -> audits.add(templates.of(use, file.name(), column)));
        });

        TableName relation = new TableName(
                identifier(header, "schema").orElse(config.schema()),
                identifier(header, "alias").orElse(file.name()));
        checkMigration(header, file.name(), relation, materialized);
        return new Model(
                file.name(),
                path,
                own.place(),
                relation,
                materialized,
                header.flag("enabled", true),
                layers.stream()
                        .flatMap(layer -> layer.texts("tags").stream())
                        .distinct()
                        .toList(),
                header.texts("unique_key"),
                incremental,
                materialized == Materialization.SNAPSHOT ? SnapshotSettings.of(header, config.snapshots()) : null,
                header.get("full_refresh").map(Entry::flag).orElse(null),
                header.text("migrate_from"),
                header.flag("migrate_force", false),
                comments,
                renamed,
                materialized.hasHistory()
                        ? GRAIN_KEYS.stream().map(header::texts).toList().toString()
                        : "",
                query,
                audits,
                hooks(header, "pre_hooks", variables),
                hooks(header, "post_hooks", variables));
    }

    public IncrementalSettings.@Nullable Cursor cursor() {
        return incremental == null ? null : incremental.cursor();
    }

    /** Whether new rows are matched with its history by {@link #key}. */
    public boolean isKeyed() {
        return !key.isEmpty()
                && (snapshot != null
                        || (incremental != null && incremental.strategy() != IncrementalSettings.Strategy.APPEND));
    }

    /** What must be built before it: all that its query, audits and hooks read, each with a line that does. */
    public Map<Reference, Place> reads() {
        Map<Reference, Place> all = new LinkedHashMap<>();
        Stream.of(audits.stream().map(Audit::query), preHooks.stream(), postHooks.stream())
                .flatMap(queries -> queries)
                .forEach(other -> all.putAll(other.references()));
        all.remove(Reference.model(name));
        all.putAll(query.references());
        return all;
    }

    /** The project's defaults, those of the nearest folder that has any, and the header. */
    private static List<Entry> layers(Entry own, String path, ModelConfig config) {
        String nearest = config.defaults().keySet().stream()
                .filter(folder -> path.startsWith(folder + "/"))
                .reduce("", (one, other) -> other.length() > one.length() ? other : one);
        List<Entry> layers = new ArrayList<>();
        Stream.of("", nearest)
                .distinct()
                .map(config.defaults()::get)
                .filter(Objects::nonNull)
                .forEach(defaults -> layers.add(defaults.only(KEYS)));
        layers.add(own);
        return layers;
    }

    /** A forgotten `materialized` would otherwise make a view of what was meant to keep history. */
    private static void refuseMisplaced(Entry own, List<String> keys, Materialization needed, Materialization found) {
        for (String key : keys) {
            if (found != needed && own.get(key).isPresent()) {
                throw own.require(key, "")
                        .invalid("is for `materialized " + needed + "`, but this model is materialized as " + found
                                + ".");
            }
        }
    }

    private static void checkMigration(Entry header, String name, TableName relation, Materialization materialized) {
        Entry from = header.get("migrate_from").orElse(null);
        if (from != null && (from.text().equals(name) || from.text().equals(relation.toString()))) {
            throw from.invalid("names the model itself. Give the name that it had before.");
        }
        if (from != null && !from.text().matches("[^.]+(\\.[^.]+)?")) {
            throw from.invalid("must be a name, or a schema and a name. History cannot come from another database.");
        }
        if (header.flag("migrate_force", false) && (from == null || !materialized.hasHistory())) {
            throw header.require("migrate_force", "")
                    .invalid("needs `migrate_from`, on an incremental model or a snapshot.");
        }
    }

    private static Optional<String> identifier(Entry header, String key) {
        return header.get(key).map(entry -> {
            String text = entry.text();
            if (text.isEmpty() || !Names.fit(text).equals(text) || text.startsWith("_rowhaul")) {
                throw entry.invalid("must be from 1 to 63 bytes long, and not start with _rowhaul.");
            }
            return text;
        });
    }

    private static List<Entry> uses(Entry owner) {
        return owner.get("audits").map(Entry::items).orElse(List.of());
    }

    private static List<Query> hooks(Entry header, String key, Variables variables) {
        return header.get(key).map(Entry::items).orElse(List.of()).stream()
                .map(hook -> new Query(Lexer.onOneLine(hook.text(), hook.place()), hook.place(), variables))
                .toList();
    }
}
