package dev.rowhaul.target.shape;

import dev.rowhaul.table.Column;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A column as the target holds it.
 *
 * @param type as {@code format_type} spells it
 * @param cast turns SQL of the wire type into SQL for this column; null if COPY can fill it directly
 */
public record Field(
        String name, Column column, String type, @Nullable UnaryOperator<String> cast) implements Named {

    /** A column that keeps its wire type. */
    public static Field plain(Column column) {
        return new Field(column.name(), column, column.type().wire(), null);
    }

    /** Where only the source fixes the scale, an earlier writer's 1.5 is its 1.50. */
    @Override
    public String compared(String alias) {
        return type.equals("numeric") && column.type().wire().startsWith("numeric(")
                ? "trim_scale(" + of(alias) + ")"
                : of(alias);
    }

    Field called(String other) {
        return new Field(other, column, type, cast);
    }

    /** The type that COPY reads its bytes as. */
    public String copiedType() {
        return cast == null ? type : column.type().wire();
    }

    public String converted() {
        return cast == null ? quoted() : cast.apply(quoted());
    }
}
