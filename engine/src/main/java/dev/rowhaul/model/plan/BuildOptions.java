package dev.rowhaul.model.plan;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which models to build or plan, and how.
 *
 * @param select selectors; none for every model
 * @param vars win over the configuration's
 * @param cursorStart replaces the start of every window whose cursor is of its type: a timestamp or an integer
 * @param cursorEnd likewise the end, which is included
 */
public record BuildOptions(
        List<String> select,
        List<String> exclude,
        Map<String, String> vars,
        Set<Flag> flags,
        @Nullable String cursorStart,
        @Nullable String cursorEnd) {

    public static final BuildOptions ALL = selecting(List.of());

    public enum Flag {
        /** First sync the tables that the selected models read. */
        SYNC,
        FULL_REFRESH,
        /** Start no further model after a failure. */
        FAIL_FAST,
        NO_AUDITS,
        ALLOW_SNAPSHOT_FULL_REFRESH,
        ALLOW_SNAPSHOT_SCHEMA_CHANGE
    }

    public static BuildOptions selecting(List<String> selectors) {
        return new BuildOptions(selectors, List.of(), Map.of(), Set.of(), null, null);
    }

    /** With these flags and no others. */
    public BuildOptions with(Flag... others) {
        return new BuildOptions(select, exclude, vars, Set.of(others), cursorStart, cursorEnd);
    }

    public boolean has(Flag flag) {
        return flags.contains(flag);
    }
}
