package dev.rowhaul.target.state;

import dev.rowhaul.table.Key;
import dev.rowhaul.table.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Keys that a load has yet to read.
 *
 * @param place what the places of its {@linkplain Digests.Stored done ranges} start with
 */
public record Part(Range range, List<Integer> place) {
    public static final Part ALL = new Part(Range.ALL, List.of());

    /** The gaps that these ranges, in the source's order, leave in it. Each has the place of what comes before it. */
    public List<Part> without(List<Digests.Stored> done) {
        List<Part> gaps = new ArrayList<>();
        Key after = range.after();
        List<Integer> before = place;
        for (Digests.Stored next : done) {
            if (!Objects.equals(after, next.range().after())) {
                gaps.add(new Part(new Range(after, next.range().after()), before));
            }
            after = next.range().upTo();
            before = next.place();
        }
        if (done.isEmpty() || !Objects.equals(after, range.upTo())) {
            gaps.add(new Part(new Range(after, range.upTo()), before));
        }
        return gaps;
    }
}
