package dev.rowhaul.table;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column of a {@link TablePlan}.
 *
 * @param name its name in the target
 * @param override the target type that {@link Setting#TYPES} asks for
 */
public record Column(
        String name,
        SourceColumn source,
        ColumnType type,
        @Nullable String override) {
    /** A column that is read but is no part of a table's plan. */
    public static Column of(SourceColumn source) {
        return new Column(
                source.name(), source, Objects.requireNonNull(source.type()).readable(), null);
    }

    /** A column whose values never leave the target. */
    public static Column inTarget(String name, String type, @Nullable String comment) {
        ColumnType opaque = ColumnType.of(Codec.OPAQUE, type);
        return new Column(
                name, new SourceColumn(name, type, type, null, opaque, true, false, comment, null), opaque, null);
    }

    public Codec codec() {
        return type.codec();
    }
}
