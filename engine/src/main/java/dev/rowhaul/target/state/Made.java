package dev.rowhaul.target.state;

import dev.rowhaul.target.shape.Evolution;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** What rowhaul itself put on a table. Everything else on it is the user's, and stays. */
public record Made(Map<String, String> entries) {
    public static final Made NOTHING = new Made(Map.of());

    public enum Part {
        /** Name to type. */
        COLUMN("column:"),
        /** What an adopted column was in the source; see {@link Evolution}. */
        SOURCE_COLUMN("source:"),
        /** Definition to name. */
        INDEX("index:"),
        /** Column name, or nothing for the table, to the source's comment. */
        COMMENT("comment:"),
        /** The hash of each {@code where} that a tracked table has had, to nothing. */
        FILTER("filter:"),
        /** Column name to the partitions' unit. */
        PARTITION("partition:");

        private final String prefix;

        Part(String prefix) {
            this.prefix = prefix;
        }
    }

    public Map<String, String> get(Part part) {
        Map<String, String> found = new TreeMap<>();
        entries.forEach((key, value) -> {
            if (key.startsWith(part.prefix)) {
                found.put(key.substring(part.prefix.length()), value);
            }
        });
        return found;
    }

    public Made with(Part part, Map<String, String> values) {
        Map<String, String> changed = new HashMap<>(entries);
        changed.keySet().removeIf(key -> key.startsWith(part.prefix));
        values.forEach((key, value) -> changed.put(part.prefix + key, value));
        return new Made(changed);
    }
}
