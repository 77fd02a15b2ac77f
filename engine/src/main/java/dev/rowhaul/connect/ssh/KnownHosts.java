package dev.rowhaul.connect.ssh;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;

/**
 * What an OpenSSH known_hosts file says of one server. SSHD's own verifier takes a file with one bad line for an empty
 * one, which would let a changed key pass as new.
 */
final class KnownHosts {
    private record Line(int number, PublicKeyEntry key) {}

    private final Ssh ssh;
    private final Path file;

    KnownHosts(Ssh ssh) {
        this.ssh = ssh;
        this.file = Objects.requireNonNullElseGet(ssh.knownHosts(), () -> Home.expand("~/.ssh/known_hosts"));
    }

    /** A server has several keys, and must be asked for one of these. */
    List<String> keyTypes() {
        return ssh.hostKeyChecking() == Ssh.HostKeyChecking.OFF
                ? List.of()
                : marked("", read()).stream()
                        .map(line -> line.key().getKeyType())
                        .toList();
    }

    /** Why the key must not be trusted, if so. A new one is recorded. */
    Optional<String> objection(PublicKey key) {
        if (ssh.hostKeyChecking() == Ssh.HostKeyChecking.OFF) {
            return Optional.empty();
        }
        String encoded = PublicKeyEntry.toString(key);
        PublicKeyEntry offered = PublicKeyEntry.parsePublicKeyEntry(encoded);
        String subject =
                "the host key of " + ssh + ", " + offered.getKeyType() + " " + KeyUtils.getFingerPrint(key) + ",";
        // Two tunnels to a new server would otherwise both record it.
        synchronized (KnownHosts.class) {
            String text = read();
            List<Line> known = marked("", text);
            if (holds(marked("revoked", text), offered)) {
                return Optional.of(subject + " is revoked in " + file + ". Ask the server's administrator.");
            } else if (holds(known, offered)) {
                return Optional.empty();
            } else if (!known.isEmpty()) {
                return Optional.of(subject + " has changed from the one on line "
                        + known.get(0).number() + " of " + file
                        + ". Someone may be intercepting the connection. If the server's administrator confirms the"
                        + " new key, run: ssh-keygen -R '" + name() + "' -f '" + file + "'");
            } else if (ssh.hostKeyChecking() == Ssh.HostKeyChecking.STRICT
                    || !marked("cert-authority", text).isEmpty()) {
                return Optional.of(subject + " is not listed in " + file + ". Have the server's administrator confirm"
                        + " it, then add the line: " + name() + " " + encoded);
            }
            append((text.isEmpty() || text.endsWith("\n") ? "" : "\n") + name() + " " + encoded + "\n");
            return Optional.empty();
        }
    }

    private String name() {
        return ssh.port() == Ssh.DEFAULT_PORT ? ssh.host() : "[" + ssh.host() + "]:" + ssh.port();
    }

    /** OpenSSH holds a pattern against the whole name, so that {@code *} covers every port. */
    private boolean matches(KnownHostEntry entry) {
        return entry.isHostMatch(ssh.host(), ssh.port()) || entry.isHostMatch(name(), Ssh.DEFAULT_PORT);
    }

    private static boolean holds(List<Line> lines, PublicKeyEntry key) {
        return lines.stream().anyMatch(line -> Arrays.equals(line.key().getKeyData(), key.getKeyData()));
    }

    private List<Line> marked(String marker, String text) {
        List<Line> found = new ArrayList<>();
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            try {
                KnownHostEntry entry = KnownHostEntry.parseKnownHostEntry(lines.get(i));
                if (entry != null
                        && marker.equals(Objects.requireNonNullElse(entry.getMarker(), ""))
                        && matches(entry)) {
                    found.add(new Line(i + 1, entry.getKeyEntry()));
                }
            } catch (RuntimeException e) {
                // OpenSSH skips a malformed line too.
            }
        }
        return found;
    }

    private String read() {
        try {
            return Files.readString(file, ISO_8859_1);
        } catch (NoSuchFileException e) {
            return "";
        } catch (IOException e) {
            throw unusable("read");
        }
    }

    private void append(String line) {
        try {
            Path folder = file.toAbsolutePath().getParent();
            if (folder != null && !Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            Files.writeString(file, line, ISO_8859_1, CREATE, APPEND);
        } catch (IOException e) {
            throw unusable("write");
        }
    }

    private Failure unusable(String verb) {
        return Failure.config(
                "cannot " + verb + (ssh.knownHosts() == null ? " " + file : " the file that `known_hosts` names")
                        + ", which keeps the host key of " + ssh + ". Set `known_hosts` to a file that this user can "
                        + verb + ".");
    }
}
