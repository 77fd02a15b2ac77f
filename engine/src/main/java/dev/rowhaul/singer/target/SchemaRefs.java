package dev.rowhaul.singer.target;

import dev.rowhaul.connect.UrlParts;
import dev.rowhaul.run.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts what a schema's {@code $ref} points at in its place, if that is a part of the same schema. */
final class SchemaRefs {
    /** References that share others can multiply a small schema beyond any memory. */
    private static final int MOST_COPIED = 200_000;

    private final @Nullable Object root;
    private final Deque<String> open = new ArrayDeque<>(List.of("#"));
    private int copied;

    private SchemaRefs(@Nullable Object root) {
        this.root = root;
    }

    static @Nullable Object follow(@Nullable Object schema) {
        return new SchemaRefs(schema).inline(schema, 0);
    }

    private @Nullable Object inline(@Nullable Object part, int depth) {
        if (open.size() > 1 && (++copied > MOST_COPIED || depth > Tokens.DEEPEST)) {
            throw new Violation("has a schema that is too large once each `$ref` is followed. Select fewer fields.");
        } else if (part instanceof List<?> list) {
            List<@Nullable Object> copy = new ArrayList<>();
            list.forEach(item -> copy.add(inline(item, depth + 1)));
            return copy;
        } else if (part instanceof Map<?, ?> map) {
            Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
            if (map.get("$ref") instanceof String pointer) {
                copy.putAll(referred(pointer, depth + 1));
            }
            map.forEach((key, value) -> copy.put(key, isDefinitions(key, depth) ? value : inline(value, depth + 1)));
            return copy;
        }
        return part;
    }

    /** They are copied only where something points at them. */
    private static boolean isDefinitions(Object key, int depth) {
        return depth == 0 && (key.equals("definitions") || key.equals("$defs"));
    }

    /** Within itself, a schema stands only for its type. */
    private Map<?, ?> referred(String pointer, int depth) {
        Map<?, ?> found = find(pointer);
        if (open.contains(pointer)) {
            return Json.object("type", found.get("type"));
        }
        open.push(pointer);
        Map<?, ?> whole = Schema.of(inline(found, depth)).keywords();
        open.pop();
        return whole;
    }

    /** A pointer is a URL's fragment, and so may be percent-encoded. */
    private Map<?, ?> find(String pointer) {
        String[] steps = UrlParts.decode(pointer).split("/", -1);
        Object found = steps[0].equals("#") ? root : null;
        for (int i = 1; i < steps.length; i++) {
            found = step(found, steps[i].replace("~1", "/").replace("~0", "~"));
        }
        return Schema.of(found).keywords();
    }

    private static @Nullable Object step(@Nullable Object from, String name) {
        if (from instanceof List<?> list && name.matches("\\d{1,9}")) {
            int index = Integer.parseInt(name);
            return index < list.size() ? list.get(index) : null;
        }
        return Schema.of(from).keywords().get(name);
    }
}
