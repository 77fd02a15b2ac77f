package dev.rowhaul.singer.tap;

import dev.rowhaul.singer.JsonValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A selected stream: what the catalog asks of one table.
 *
 * @param id names its bookmark
 * @param name names its messages
 * @param key null for the table's own
 * @param known the columns that the catalog knows of; null if it has no schema
 */
record Choice(
        String id,
        String name,
        @Nullable String schema,
        @Nullable String table,
        Method method,
        @Nullable String cursor,
        @Nullable List<String> key,
        @Nullable Set<String> known,
        Set<String> unselected) {

    /** All of a table. */
    static Choice whole(String id, Method method) {
        return new Choice(id, id, null, null, method, null, null, null, Set.of());
    }

    static List<Choice> selectedIn(JsonValue catalog, Method usual) {
        List<Choice> choices = new ArrayList<>();
        Set<String> ids = new HashSet<>();
        Set<String> names = new HashSet<>();
        for (JsonValue entry : catalog.require("streams").items()) {
            Choice choice = ifSelected(entry, usual);
            if (choice != null) {
                if (!ids.add(choice.id) || !names.add(choice.name)) {
                    throw entry.invalid("repeats the stream " + choice.name + ". Keep one of the two.");
                }
                choices.add(choice);
            }
        }
        return choices;
    }

    private static @Nullable Choice ifSelected(JsonValue entry, Method usual) {
        List<JsonValue> items = entry.get("metadata").map(JsonValue::items).orElse(List.of());
        Map<List<String>, JsonValue> metadata = new HashMap<>();
        items.forEach(item -> metadata.put(item.require("breadcrumb").texts(), item.require("metadata")));
        JsonValue own = metadata.getOrDefault(List.of(), new JsonValue(entry.document(), entry.path(), Map.of()));
        if (!items.isEmpty() && !isSelected(own, false)) {
            return null;
        }
        Set<String> unselected = new HashSet<>();
        metadata.forEach((breadcrumb, column) -> {
            if (breadcrumb.size() == 2 && !isSelected(column, true)) {
                unselected.add(breadcrumb.get(1));
            }
        });
        String id = entry.text("tap_stream_id")
                .or(() -> entry.text("stream"))
                .orElseGet(() -> entry.require("tap_stream_id").text());
        String cursor = entry.text("replication_key")
                .or(() -> own.text("replication-key"))
                .orElse(null);
        Method method = Stream.of(
                        own.get("forced-replication-method"),
                        entry.get("replication_method"),
                        own.get("replication-method"))
                .flatMap(Optional::stream)
                .filter(value -> !value.text().isEmpty())
                .findFirst()
                .map(Method::of)
                .orElse(cursor == null || usual == Method.LOG_BASED ? usual : Method.INCREMENTAL);
        return new Choice(
                id,
                entry.text("stream_alias").or(() -> entry.text("stream")).orElse(id),
                own.text("schema-name").orElse(null),
                entry.text("table_name").orElse(null),
                method,
                method == Method.INCREMENTAL ? cursor : null,
                key(entry, own),
                entry.get("schema")
                        .flatMap(schema -> schema.get("properties"))
                        .map(properties -> properties.entries().keySet())
                        .filter(columns -> !columns.isEmpty())
                        .orElse(null),
                unselected);
    }

    private static boolean isSelected(JsonValue metadata, boolean otherwise) {
        return switch (metadata.text("inclusion").orElse("")) {
            case "unsupported" -> false;
            case "automatic" -> true;
            default -> metadata.flag("selected", metadata.flag("selected-by-default", otherwise));
        };
    }

    /** Discovery writes the key twice, so the spellings that only a user's override has come first. */
    private static @Nullable List<String> key(JsonValue entry, JsonValue own) {
        return own.get("view-key-properties")
                .or(() -> own.get("key-properties"))
                .or(() -> entry.get("table_key_properties"))
                .or(() -> entry.get("key_properties").filter(key -> !key.items().isEmpty()))
                .or(() -> own.get("table-key-properties"))
                .or(() -> entry.get("key_properties"))
                .map(JsonValue::texts)
                .orElse(null);
    }
}
