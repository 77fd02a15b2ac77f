package dev.rowhaul.connect.ssh;

import dev.rowhaul.connect.UrlParts;
import dev.rowhaul.connect.tls.Pem;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The SSH server through which a database is reached. Start from {@link #of} and change what differs.
 *
 * @param key a private key's text, or the path of its file
 * @param knownHosts null for {@code ~/.ssh/known_hosts}
 */
public record Ssh(
        String host,
        int port,
        String user,
        @Nullable String key,
        @Nullable Secret passphrase,
        @Nullable Secret password,
        Mode mode,
        HostKeyChecking hostKeyChecking,
        @Nullable Path knownHosts) {

    public enum Mode {
        SSH,
        DIRECT,
        /** Direct if the database's port answers. */
        AUTO
    }

    public enum HostKeyChecking {
        ACCEPT_NEW,
        STRICT,
        OFF
    }

    public static final int DEFAULT_PORT = 22;

    public Ssh {
        if (!host.matches("[\\w.-]+|[\\w.]*:[\\w.]*:[\\w.:%]*")) {
            throw Failure.config("the SSH host must be one name or address. Give the user and the port separately.");
        }
        if (port < 1 || port > 65_535) {
            throw Failure.config("the SSH port must be from 1 to 65535.");
        }
        if (!user.matches("[^\\s:]{1,256}")) {
            throw Failure.config("the SSH user must be one name.");
        }
        host = host.contains("%") ? host : host.toLowerCase(Locale.ROOT);
    }

    /** Always tunnels, and trusts the key that the server first shows. It still needs a key or a password. */
    public static Ssh of(String host, int port, String user) {
        return new Ssh(host, port, user, null, null, null, Mode.SSH, HostKeyChecking.ACCEPT_NEW, null);
    }

    /** Whether a {@code key} is the key itself. */
    public static boolean isKeyText(String key) {
        return Pem.isText(key);
    }

    public Ssh withKey(String textOrPath, @Nullable Secret itsPassphrase) {
        return new Ssh(host, port, user, textOrPath, itsPassphrase, password, mode, hostKeyChecking, knownHosts);
    }

    public Ssh withPassword(Secret other) {
        return new Ssh(host, port, user, key, passphrase, other, mode, hostKeyChecking, knownHosts);
    }

    public Ssh withMode(Mode other) {
        return new Ssh(host, port, user, key, passphrase, password, other, hostKeyChecking, knownHosts);
    }

    public Ssh withHostKeys(HostKeyChecking checking, @Nullable Path file) {
        return new Ssh(host, port, user, key, passphrase, password, mode, checking, file);
    }

    /** Leaves out the key. */
    @Override
    public String toString() {
        return "the SSH server " + UrlParts.host(host) + ":" + port;
    }
}
