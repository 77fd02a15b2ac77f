package dev.rowhaul.singer.target;

/** A line that cannot be obeyed. Unlike after a failure of the database, what came before it can still commit. */
final class BadInput extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BadInput(String message) {
        super(message);
    }
}
