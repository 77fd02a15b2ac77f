package dev.rowhaul.api;

import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Home;
import dev.rowhaul.run.Secret;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * @param url a PostgreSQL URL, or {@code embedded:DIR}
 * @param password overrides the URL's
 * @param ssh null for no tunnel
 */
public record TargetConfig(
        String url, @Nullable Secret password, @Nullable Ssh ssh) {
    static final String EMBEDDED = "embedded:";

    public TargetConfig {
        if (ssh != null && url.startsWith(EMBEDDED)) {
            throw Failure.config("an embedded target runs on this machine. Remove its `ssh`.");
        }
    }

    public static TargetConfig of(String url) {
        return new TargetConfig(url, null, null);
    }

    public TargetConfig withSsh(Ssh other) {
        return new TargetConfig(url, password, other);
    }

    /** An embedded target's folder. No shell expands the {@code ~} of {@code embedded:~/dir}, so this does. */
    Optional<Path> folder() {
        if (!url.startsWith(EMBEDDED)) {
            return Optional.empty();
        }
        String folder = url.substring(EMBEDDED.length()).strip();
        if (folder.isEmpty() || folder.contains("\0")) {
            throw Failure.config("an embedded target needs a folder, as in embedded:warehouse.");
        }
        return Optional.of(Home.expand(folder));
    }

    /** Leaves out the URL, which may hold a password. */
    @Override
    public String toString() {
        return "TargetConfig";
    }
}
