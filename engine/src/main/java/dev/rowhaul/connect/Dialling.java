package dev.rowhaul.connect;

import dev.rowhaul.connect.tls.Tls;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The connection that this thread is opening. Drivers create their socket and TLS plug-ins from a class name, so this is
 * how those learn which endpoint they serve.
 */
public final class Dialling implements AutoCloseable {
    private static final ThreadLocal<@Nullable Dialling> CURRENT = new ThreadLocal<>();

    private final Tls tls;
    private @Nullable Wire wire;

    Dialling(Tls tls) {
        this.tls = tls;
        CURRENT.set(this);
    }

    public static Tls tls() {
        return Objects.requireNonNull(CURRENT.get()).tls;
    }

    static void opened(Wire wire) {
        Dialling current = CURRENT.get();
        if (current != null) {
            current.wire = wire;
        }
    }

    /** The driver's last socket; null if it makes its own. */
    @Nullable
    Wire wire() {
        return wire;
    }

    @Override
    public void close() {
        CURRENT.remove();
    }
}
