package dev.rowhaul.singer.target;

import org.jspecify.annotations.Nullable;

/** What is wrong with a message. It gathers its field's path on the way out, and the reader adds line and stream. */
final class Violation extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final @Nullable String field;
    private final String predicate;

    /** @param predicate goes on from "the field x" or "the message", and ends with the next step */
    Violation(String predicate) {
        this(null, predicate);
    }

    private Violation(@Nullable String field, String predicate) {
        // Each branch of an anyOf that does not fit makes one, so it must be cheap.
        super(null, null, false, false);
        this.field = field;
        this.predicate = predicate;
    }

    Violation in(String name) {
        return new Violation(field == null ? name : name + (field.startsWith("[") ? "" : ".") + field, predicate);
    }

    @Override
    public String getMessage() {
        return (field == null ? "the message " : "the field " + field + " ") + predicate;
    }
}
