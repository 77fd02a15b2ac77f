package dev.rowhaul.singer.tap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.rowhaul.api.SingerTap;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Json;
import dev.rowhaul.singer.JsonValue;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Runs the tap as an orchestrator does, handing each run the last state, and keeps the rows as an upserting target would. */
final class Pipeline {
    private record Row(String values, long version) {}

    final Map<String, Object> config = new LinkedHashMap<>();
    final List<String> notices = new ArrayList<>();
    JsonValue catalog;
    JsonValue state;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final Map<String, Map<String, Row>> tables = new HashMap<>();

    Pipeline(String url, Object... settings) {
        config.putAll(Json.object("url", url));
        config.putAll(Json.object(settings));
    }

    /** Selects one table, with more fields for its entry. */
    Pipeline select(String table, String fields) {
        catalog = json("{\"streams\": [{\"tap_stream_id\": " + Json.text(id(table)) + ", " + fields + "}]}");
        return this;
    }

    static JsonValue json(String text) {
        return JsonValue.parse("the test's JSON", text);
    }

    String id(String table) {
        return entry(table).require("tap_stream_id").text();
    }

    JsonValue entry(String table) {
        return discover().require("streams").items().stream()
                .filter(entry -> entry.require("table_name").text().equalsIgnoreCase(table))
                .findFirst()
                .orElseThrow();
    }

    JsonValue discover() {
        call(tap -> tap.discover(out));
        return json(out.toString(UTF_8));
    }

    Pipeline sync() {
        try {
            call(tap -> tap.sync(catalog, state, out));
        } finally {
            load();
        }
        return this;
    }

    Pipeline test(boolean schemaOnly) {
        call(tap -> tap.test(catalog, schemaOnly, out));
        return this;
    }

    Pipeline fails(Failure.Kind kind, String... fragments) {
        Failure failure = catchThrowableOfType(Failure.class, this::sync);
        assertThat(failure).hasMessageContainingAll(fragments);
        assertThat(failure.kind()).isEqualTo(kind);
        return this;
    }

    List<JsonValue> messages() {
        return out.toString(UTF_8).lines().map(Pipeline::json).toList();
    }

    List<JsonValue> messages(String type) {
        return messages().stream()
                .filter(message -> message.require("type").text().equals(type))
                .toList();
    }

    List<String> types() {
        return messages().stream()
                .map(message -> message.require("type").text())
                .toList();
    }

    /** The last run's records, exactly as they were written. */
    List<String> records() {
        return out.toString(UTF_8)
                .lines()
                .filter(line -> line.startsWith("{\"type\":\"RECORD\""))
                .map(line -> line.replaceFirst("^.*?\"record\":", "")
                        .replaceFirst("(,\"version\":\\d+)?,\"time_extracted\":\"[^\"]*\"}$", ""))
                .toList();
    }

    /** What the target holds, sorted, with {@code |} between columns. */
    List<String> rows(String table) {
        return tables.get(table).values().stream().map(Row::values).sorted().toList();
    }

    private void call(Consumer<SingerTap> work) {
        out.reset();
        notices.clear();
        try (SingerTap tap = new SingerTap(json(Json.text(config)), event -> {
            if (event instanceof Event.Notice notice) {
                notices.add(notice.text());
            }
        })) {
            work.accept(tap);
        }
    }

    private void load() {
        Map<String, List<String>> keys = new HashMap<>();
        for (JsonValue message : messages()) {
            String stream = message.text("stream").orElse("");
            Map<String, Row> rows = tables.computeIfAbsent(
                    stream.replaceFirst(".*-", "").toLowerCase(Locale.ROOT), first -> new HashMap<>());
            long version = message.number("version", 0, Long.MAX_VALUE, 0);
            switch (message.require("type").text()) {
                case "SCHEMA" ->
                    keys.put(stream, message.require("key_properties").texts());
                case "RECORD" -> upsert(rows, keys.get(stream), message.require("record"), version);
                case "ACTIVATE_VERSION" -> rows.values().removeIf(row -> row.version < version);
                case "STATE" -> state = message.require("value");
                default -> {}
            }
        }
    }

    private static void upsert(Map<String, Row> rows, List<String> key, JsonValue record, long version) {
        String id = key.isEmpty()
                ? version + " " + rows.size()
                : key.stream().map(name -> record.require(name).text()).toList().toString();
        String values = ((Map<?, ?>) record.plain())
                .entrySet().stream()
                        .filter(field -> !field.getKey().toString().startsWith("_sdc_"))
                        .map(field -> field.getValue() == null
                                ? "NULL"
                                : field.getValue().toString())
                        .collect(Collectors.joining("|"));
        if (record.get("_sdc_deleted_at").isPresent()) {
            rows.remove(id);
        } else {
            rows.put(id, new Row(values, version));
        }
    }
}
