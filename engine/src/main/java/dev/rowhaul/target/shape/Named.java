package dev.rowhaul.target.shape;

import dev.rowhaul.pg.Sql;

/** A column, as far as SQL needs to know it. */
public interface Named {
    String name();

    default String quoted() {
        return Sql.name(name());
    }

    /** The column of the table or subquery called {@code alias}. */
    default String of(String alias) {
        return alias + "." + quoted();
    }

    /** As {@link #of}, in the form in which equal values have equal bytes. */
    default String compared(String alias) {
        return of(alias);
    }
}
