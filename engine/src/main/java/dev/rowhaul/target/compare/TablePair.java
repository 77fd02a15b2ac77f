package dev.rowhaul.target.compare;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Two tables or views of one database, and how to compare them.
 *
 * @param left {@code schema.table}, as the catalogue spells it; either part may be in double quotes
 * @param key the columns that pair rows; empty for the left table's own key
 * @param hashColumn the name of the metadata column that holds a row's hash
 * @param ignored columns that no level looks at
 * @param asText whether columns of differing types are compared as text rather than left out
 * @param rowLevel whether level 5 runs
 * @param samples how many differing rows of each kind are named
 */
public record TablePair(
        String left,
        String right,
        @Nullable String label,
        List<String> key,
        String hashColumn,
        List<String> ignored,
        boolean asText,
        boolean rowLevel,
        int samples) {

    public TablePair {
        key = key.stream().distinct().toList();
        ignored = List.copyOf(ignored);
    }

    @Override
    public String toString() {
        return label == null ? left + " and " + right : label;
    }
}
