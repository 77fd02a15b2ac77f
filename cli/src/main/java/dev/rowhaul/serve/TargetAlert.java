package dev.rowhaul.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The target's own outage cannot be stored in the target, so what the webhook is owed of it is kept in a local file. */
final class TargetAlert {
    /** Not empty, as a file is whose writing was cut short. */
    private static final String SENT = "sent";

    private final Path file;
    private final Webhook webhook;
    private final Pulse pulse;
    private final Duration patience;
    private final ServiceLog log;

    /** The error until it is {@link #SENT}; null if no outage is open. */
    private @Nullable String owed;

    /**
     * @param identity tells this configuration from others of the same user
     * @param patience how long the target may be away before that counts as a failure
     */
    TargetAlert(String identity, Webhook webhook, Pulse pulse, Duration patience, ServiceLog log) {
        this.file = folder().resolve("outage-" + UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)));
        this.webhook = webhook;
        this.pulse = pulse;
        this.patience = patience;
        this.log = log;
        try {
            owed = Files.exists(file) ? Files.readString(file) : null;
        } catch (IOException e) {
            warn(e);
        }
    }

    void fails(Failure fault) {
        if (owed == null && pulse.sinceAnswer().compareTo(patience) > 0) {
            owe(fault.getMessage());
        }
        sendFailure();
    }

    void works() {
        if (owed != null) {
            sendFailure();
            webhook.recovered(List.of(Webhook.Item.target(null)));
            owe(null);
        }
    }

    private void sendFailure() {
        if (owed != null && !owed.equals(SENT)) {
            webhook.failed(List.of(Webhook.Item.target(owed)));
            owe(SENT);
        }
    }

    private void owe(@Nullable String next) {
        owed = next;
        try {
            if (next == null) {
                Files.deleteIfExists(file);
            } else {
                Files.createDirectories(folder());
                Files.writeString(file, next);
            }
        } catch (IOException e) {
            warn(e);
        }
    }

    private void warn(IOException e) {
        log.notice(new Event.Notice(
                "webhook",
                "cannot use " + file + " (" + e.getClass().getSimpleName() + "), so a restart may lose the news of"
                        + " the target's outage. Set XDG_STATE_HOME to a folder that can be written."));
    }

    private static Path folder() {
        String named = System.getenv().getOrDefault("XDG_STATE_HOME", "");
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return named.startsWith("/") ? Path.of(named, "rowhaul") : Path.of(home, ".local", "state", "rowhaul");
    }
}
