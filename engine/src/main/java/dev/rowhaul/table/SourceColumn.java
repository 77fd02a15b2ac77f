package dev.rowhaul.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column as the source describes it.
 *
 * @param typeName the source's type without length or options, in lower case, such as {@code tinyint}
 * @param declaration the whole type, such as {@code tinyint(1) unsigned}
 * @param type null if rowhaul cannot read it
 * @param comparable whether the source compares it with a literal exactly, and in the order that it sorts it
 * @param expression the source SQL that computes it, if it is not stored
 * @param labels those of an enumeration that travels as text; otherwise none
 */
public record SourceColumn(
        String name,
        String typeName,
        String declaration,
        @Nullable String collation,
        @Nullable ColumnType type,
        boolean nullable,
        boolean comparable,
        @Nullable String comment,
        @Nullable String expression,
        List<String> labels) {

    public SourceColumn(
            String name,
            String typeName,
            String declaration,
            @Nullable String collation,
            @Nullable ColumnType type,
            boolean nullable,
            boolean comparable,
            @Nullable String comment,
            @Nullable String expression) {
        this(name, typeName, declaration, collation, type, nullable, comparable, comment, expression, List.of());
    }

    /** A value that the source computes in a canonical type. */
    public static SourceColumn computed(String name, Codec codec, String expression) {
        return new SourceColumn(
                name, codec.sql(), codec.sql(), null, ColumnType.of(codec), true, false, null, expression);
    }
}
