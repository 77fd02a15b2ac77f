package dev.rowhaul.run;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Keeps libraries from writing to stderr, unless the program around rowhaul has set up their logging. */
public final class LibraryLogs {
    /** A logger that nobody holds forgets its level. */
    private static final List<Logger> SILENCED = new ArrayList<>();

    private LibraryLogs() {}

    /** For a library that uses {@code java.util.logging}. */
    public static synchronized void silence(String name) {
        Logger logger = Logger.getLogger(name);
        if (logger.getLevel() == null) {
            logger.setLevel(Level.OFF);
            SILENCED.add(logger);
        }
    }

    /** Otherwise SLF4J announces, on its first use, that it has no back end. */
    public static void silenceSlf4j() {
        System.getProperties().putIfAbsent("slf4j.internal.verbosity", "ERROR");
    }
}
