package dev.rowhaul.singer.tap;

import dev.rowhaul.run.Json;
import dev.rowhaul.singer.JsonValue;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tap's output, and the state that it has reached. One thread uses it at a time. */
final class Messages {
    /** A state of up to this size is always worth sending. */
    private static final int SMALL_STATE = 16 << 10;

    final JsonOut out;

    private final Map<String, JsonValue> handedIn;
    private final Map<String, Object> bookmarks = new LinkedHashMap<>();
    private final Map<String, Object> schemas = new HashMap<>();
    private long stateBytes;
    private long stateEnd = -1;
    private boolean moved;

    Messages(OutputStream stream, @Nullable JsonValue state) {
        if (state != null
                && state.get("bookmarks").isEmpty()
                && !state.entries().isEmpty()) {
            throw state.invalid("has no `bookmarks`. Give the bare value of a STATE message, or {} to start afresh.");
        }
        out = new JsonOut(stream);
        handedIn = Optional.ofNullable(state)
                .flatMap(whole -> whole.get("bookmarks"))
                .map(JsonValue::entries)
                .orElse(Map.of());
        handedIn.forEach((id, bookmark) -> bookmarks.put(id, bookmark.plain()));
    }

    /** A stream's bookmark in the state that the run started from. */
    JsonValue handedIn(String id) {
        return handedIn.getOrDefault(id, new JsonValue("the state", "bookmarks." + id, Map.of()));
    }

    /** Greater than any that the stream has had, whatever the clock says. */
    long nextVersion(String id) {
        return Math.max(System.currentTimeMillis(), handedIn(id).number("version", 0, Long.MAX_VALUE - 1, 0) + 1);
    }

    void send(String type, Stream stream, Map<String, Object> fields) {
        Map<String, Object> message =
                Json.object("type", type, "stream", stream.choice().name());
        message.putAll(fields);
        if (!type.equals("SCHEMA") || !message.equals(schemas.put(stream.id(), message))) {
            out.line(message);
        }
    }

    /** Every record that it speaks for must have been written. */
    void bookmark(String id, Map<String, Object> bookmark) {
        bookmarks.put(id, bookmark);
        moved = true;
    }

    /** Sends the state, unless it is so large that the states of many small streams would outweigh their records. */
    void checkpoint() {
        if (moved && stateBytes <= Math.max(SMALL_STATE, out.written() - stateEnd)) {
            sendState();
        }
    }

    void finish() {
        if (moved || stateEnd < 0) {
            sendState();
        }
        out.flush();
    }

    /** A state after a stream tells a target that it is complete, so one that failed has its schema repeated last. */
    void leaveUnfinished(String id) {
        Object schema = schemas.get(id);
        if (schema != null) {
            out.line(schema);
        }
    }

    /** @param mayEmpty whether it is certain that the version is right even if it has no rows */
    void activate(Stream stream, long version, boolean mayEmpty) {
        send("ACTIVATE_VERSION", stream, Json.object("version", version, "allow_empty", mayEmpty ? true : null));
    }

    private void sendState() {
        // To a target, an empty bookmark says that its stream may end without another state.
        bookmarks.values().removeIf(Map.of()::equals);
        long start = out.written();
        out.line(Json.object("type", "STATE", "value", Json.object("bookmarks", bookmarks)));
        out.flush();
        stateEnd = out.written();
        stateBytes = stateEnd - start;
        moved = false;
    }
}
