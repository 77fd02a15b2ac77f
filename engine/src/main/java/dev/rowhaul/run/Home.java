package dev.rowhaul.run;

import java.nio.file.Path;

/** The user's home folder as a shell has it. The JVM's own ignores HOME, and is "?" for a user without an account. */
public final class Home {
    private Home() {}

    static Path folder() {
        return Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
    }

    /** A path that may start with {@code ~/}. */
    public static Path expand(String path) {
        return path.startsWith("~/") ? Path.of(folder().toString(), path.substring(2)) : Path.of(path);
    }
}
