package dev.rowhaul.table;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys above {@code after} and up to {@code upTo}, where null is no bound. Only the source ever compares a key with
 * these, so its collations decide, and neighbouring ranges neither overlap nor leave a gap.
 */
public record Range(@Nullable Key after, @Nullable Key upTo) {
    public static final Range ALL = new Range(null, null);

    /** The ranges that ascending {@code bounds} cut a table into. */
    public static List<Range> between(List<Key> bounds) {
        return ALL.cutAt(bounds);
    }

    /** The ranges that ascending {@code bounds} within this one cut it into. */
    public List<Range> cutAt(List<Key> bounds) {
        List<Range> ranges = new ArrayList<>();
        Key start = after;
        for (Key bound : bounds) {
            ranges.add(new Range(start, bound));
            start = bound;
        }
        ranges.add(new Range(start, upTo));
        return ranges;
    }
}
