package dev.rowhaul.source.log;

import java.util.OptionalLong;

/** A point between two transactions of a log. */
public interface Position {
    /** Whether every transaction before {@code other} is also before this. */
    boolean covers(Position other);

    /** As it is stored and shown, and as {@link Log#parse} reads it. */
    String text();

    /** As one number that grows, if the log has such. */
    default OptionalLong ordinal() {
        return OptionalLong.empty();
    }
}
