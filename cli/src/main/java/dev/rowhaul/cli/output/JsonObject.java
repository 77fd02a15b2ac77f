package dev.rowhaul.cli.output;

import dev.rowhaul.run.Json;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object, with its keys in order. Fractions are seconds, to the millisecond; unknown types become strings. */
public final class JsonObject {
    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    public JsonObject put(String key, @Nullable Object value) {
        fields.put(key, value);
        return this;
    }

    @Override
    public String toString() {
        return Json.text(plain(fields));
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof JsonObject json) {
            return plain(json.fields);
        } else if (value instanceof Map<?, ?> map) {
            Map<Object, @Nullable Object> object = new LinkedHashMap<>();
            map.forEach((key, member) -> object.put(key, plain(member)));
            return object;
        } else if (value instanceof List<?> list) {
            return list.stream().map(JsonObject::plain).toList();
        } else if (value instanceof Double seconds) {
            return BigDecimal.valueOf(Math.round(seconds * 1000), 3);
        }
        return value == null || value instanceof Number || value instanceof Boolean ? value : value.toString();
    }
}
