package dev.rowhaul.table;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table or view as the source describes it.
 *
 * @param pointInTime whether a snapshot shows it as of one instant, as it does not for MyISAM
 */
public record SourceTable(
        TableName name,
        boolean view,
        List<SourceColumn> columns,
        List<Index> indexes,
        List<ForeignKey> foreignKeys,
        @Nullable String comment,
        long estimatedRows,
        long estimatedBytes,
        boolean pointInTime) {

    /**
     * An index on plain columns over all rows.
     *
     * @param btree whether it orders whole values, and so can be copied as a B-tree
     * @param clustered whether rows lie in its order, so that reading in that order costs no more than a scan
     * @param ranged whether it orders whole values as the source compares them, and so serves ranges
     */
    public record Index(
            String name,
            List<String> columns,
            boolean primary,
            boolean unique,
            boolean btree,
            boolean clustered,
            boolean ranged) {
        public Index(
                String name, List<String> columns, boolean primary, boolean unique, boolean btree, boolean clustered) {
            this(name, columns, primary, unique, btree, clustered, btree);
        }
    }

    public record ForeignKey(String name, List<String> columns, TableName parent, List<String> parentColumns) {}

    /** The column of that name or, failing that, the only one that differs from it in letter case alone. */
    public Optional<SourceColumn> column(String wanted) {
        return Names.find(columns, SourceColumn::name, wanted);
    }

    public SourceTable withColumns(List<SourceColumn> others) {
        return new SourceTable(
                name, view, others, indexes, foreignKeys, comment, estimatedRows, estimatedBytes, pointInTime);
    }
}
