package dev.rowhaul.singer.target;

import dev.rowhaul.run.Failure;
import dev.rowhaul.singer.JsonValue;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a tap's last state tells of whether another must follow. */
final class LastState {
    private final Map<?, ?> bookmarks;

    LastState(String json) {
        bookmarks = parsed(json) instanceof Map<?, ?> state
                        && state.get("currently_syncing") == null
                        && state.get("bookmarks") instanceof Map<?, ?> all
                ? all
                : Map.of();
    }

    /**
     * The Meltano SDK never repeats a state, and gives a full table a bookmark without a position. Once that has been
     * sent, after 10,000 records or a parent's first children, the stream's end changes nothing and brings no state.
     */
    boolean isFinalFor(String stream) {
        return bookmarks.get(stream) instanceof Map<?, ?> bookmark
                && (bookmark.isEmpty()
                        || (bookmark.size() == 1
                                && bookmark.get("partitions") instanceof List<?> partitions
                                && partitions.stream().allMatch(LastState::isOnlyContext)));
    }

    private static boolean isOnlyContext(@Nullable Object partition) {
        return partition instanceof Map<?, ?> map && map.keySet().equals(Set.of("context"));
    }

    private static @Nullable Object parsed(String json) {
        try {
            return JsonValue.parse("the state", json).plain();
        } catch (Failure e) {
            // A message may hold what strict JSON cannot, such as NaN.
            return null;
        }
    }
}
