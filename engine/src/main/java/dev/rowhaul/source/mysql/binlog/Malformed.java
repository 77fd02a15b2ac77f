package dev.rowhaul.source.mysql.binlog;

/** An event that can be neither understood nor healed. The stream adds where it lies. */
final class Malformed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Malformed(String why) {
        super(why);
    }

    static void unless(boolean holds, String why) {
        if (!holds) {
            throw new Malformed(why);
        }
    }
}
