package dev.rowhaul.source.postgres.wal;

/** The log does not tell what became of a table's rows, so the table must be healed. */
final class Untold extends Exception {
    private static final long serialVersionUID = 1L;

    Untold(String why) {
        super(why, null, false, false);
    }

    String why() {
        return String.valueOf(getMessage());
    }
}
