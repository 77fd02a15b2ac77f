package dev.rowhaul.target.merge;

import java.util.List;

/**
 * How a target table differs from its source.
 *
 * @param missing rows that only the source has
 * @param extra rows that only the target has
 * @param samples the first few of each kind
 */
public record Differences(long missing, long extra, long changed, List<Sample> samples) {
    public static final Differences NONE = new Differences(0, 0, 0, List.of());

    /**
     * @param kind missing, extra or changed
     * @param key such as {@code day=2024-01-31, line=7}; the whole row for a keyless table
     * @param columns those that differ in a changed row
     */
    public record Sample(String kind, String key, List<String> columns) {}

    public boolean isEmpty() {
        return missing + extra + changed == 0;
    }
}
