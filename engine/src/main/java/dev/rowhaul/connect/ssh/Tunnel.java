package dev.rowhaul.connect.ssh;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Errors;
import dev.rowhaul.run.Failure;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.UnresolvedAddressException;
import java.security.KeyPair;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.sshd.client.ClientBuilder;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.channel.exception.SshChannelOpenException;
import org.apache.sshd.common.cipher.BuiltinCiphers;
import org.apache.sshd.common.cipher.Cipher;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.signature.Signature;
import org.apache.sshd.common.util.net.SshdSocketAddress;
import org.apache.sshd.core.CoreModuleProperties;
import org.jspecify.annotations.Nullable;

/** One SSH connection that forwards a loopback port to a database. Once it has broken, its owner opens another. */
public final class Tunnel {
    public static final String LOOPBACK = "127.0.0.1";

    private static final Duration HEARTBEAT = Duration.ofSeconds(15);
    private static final int MISSED_HEARTBEATS = 4;
    private static final Duration NO_LIMIT = Duration.ofDays(365);

    /** The JVM has machine code for AES. ChaCha20, SSHD's first choice, runs as plain Java. */
    private static final List<NamedFactory<Cipher>> CIPHERS = List.of(
            BuiltinCiphers.aes128gcm,
            BuiltinCiphers.aes256gcm,
            BuiltinCiphers.aes128ctr,
            BuiltinCiphers.aes192ctr,
            BuiltinCiphers.aes256ctr,
            BuiltinCiphers.cc20p1305_openssh);

    private final Ssh ssh;
    private final SshdSocketAddress database;
    private final Duration timeout;
    private final Failure.Kind side;
    private final SshClient client;
    private volatile @Nullable ClientSession session;
    private volatile @Nullable Failure distrust;
    private int localPort;

    public Tunnel(Ssh ssh, Endpoint endpoint, Failure.Kind side) {
        InetSocketAddress destination = endpoint.destination().orElseThrow();
        this.ssh = ssh;
        this.database = new SshdSocketAddress(destination.getHostString(), destination.getPort());
        this.timeout = endpoint.connectSeconds() == 0 ? NO_LIMIT : Duration.ofSeconds(endpoint.connectSeconds());
        this.side = side;
        this.client = client(new KnownHosts(ssh));
    }

    /** @param passing whether an absent server may come back */
    public void open(boolean passing) {
        try {
            Collection<KeyPair> keys = SshKeys.of(ssh);
            client.start();
            ClientSession opened = client.connect(ssh.user(), ssh.host(), ssh.port())
                    .verify(timeout)
                    .getSession();
            keys.forEach(opened::addPublicKeyIdentity);
            if (ssh.password() != null) {
                opened.addPasswordIdentity(ssh.password().value());
            }
            opened.auth().verify(timeout);
            localPort = opened.startLocalPortForwarding(new SshdSocketAddress(LOOPBACK, 0), database)
                    .getPort();
            session = opened;
        } catch (IOException | UnresolvedAddressException | IllegalStateException e) {
            throw distrust != null ? distrust : whyNotOpened(e, passing);
        } finally {
            if (session == null) {
                close();
            }
        }
    }

    public int localPort() {
        return localPort;
    }

    public boolean isOpen() {
        ClientSession current = session;
        return current != null && current.isOpen();
    }

    /** All that a driver sees of a failed forward is a closed socket, so this asks the SSH server for the reason. */
    public void requireDatabase(boolean passing) {
        ClientSession current = session;
        String subject = ssh + " cannot reach " + database;
        try {
            if (current == null || !current.isOpen()) {
                throw Failure.passing(side, "lost the connection to " + ssh + ". Check the network.", null);
            }
            var channel = current.createDirectTcpipChannel(new SshdSocketAddress(LOOPBACK, 0), database);
            channel.open().verify(timeout);
            channel.close(false);
        } catch (IOException | IllegalStateException e) {
            SshChannelOpenException refusal =
                    Errors.cause(e, SshChannelOpenException.class).orElse(null);
            if (refusal == null) {
                // The SSH connection itself may be what has gone silent.
                close();
                throw failure(subject + ": no answer. Check the host, the port and any firewall.", e, passing);
            } else if (refusal.getReasonCode() == SshConstants.SSH_OPEN_ADMINISTRATIVELY_PROHIBITED) {
                throw failure(
                        ssh + " does not let " + ssh.user() + " forward to " + database
                                + ". Check AllowTcpForwarding and PermitOpen there, and the options of the authorized key.",
                        e,
                        false);
            }
            throw failure(
                    subject + " (" + refusal.getMessage() + "). The URL must name the database as that server sees it.",
                    e,
                    passing);
        }
    }

    public void close() {
        client.close(true);
    }

    private SshClient client(KnownHosts knownHosts) {
        List<String> knownTypes = knownHosts.keyTypes();
        List<NamedFactory<Signature>> signatures = ClientBuilder.setUpDefaultSignatureFactories(true).stream()
                .filter(signature -> !signature.getName().contains("-cert-"))
                .sorted(Comparator.comparing(
                        signature -> !knownTypes.contains(KeyUtils.getCanonicalKeyType(signature.getName()))))
                .toList();
        SshClient built = ClientBuilder.builder()
                .cipherFactories(CIPHERS)
                .signatureFactories(signatures)
                .hostConfigEntryResolver(HostConfigEntryResolver.EMPTY)
                .serverKeyVerifier((connection, address, key) -> {
                    try {
                        distrust = knownHosts
                                .objection(key)
                                .map(why -> Failure.of(side, why, null))
                                .orElse(null);
                    } catch (Failure e) {
                        distrust = e;
                    }
                    return distrust == null;
                })
                .build();
        built.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
        CoreModuleProperties.HEARTBEAT_INTERVAL.set(built, HEARTBEAT);
        CoreModuleProperties.HEARTBEAT_NO_REPLY_MAX.set(built, MISSED_HEARTBEATS);
        CoreModuleProperties.HEARTBEAT_REQUEST.set(built, "keepalive@openssh.com");
        CoreModuleProperties.TCP_NODELAY.set(built, true);
        CoreModuleProperties.IO_CONNECT_TIMEOUT.set(built, timeout);
        // A reader that is throttled, or that waits for the target, leaves its rows unread for long.
        CoreModuleProperties.NIO2_MIN_WRITE_TIMEOUT.set(built, NO_LIMIT);
        return built;
    }

    private Failure whyNotOpened(Exception error, boolean passing) {
        String subject = "cannot connect to " + ssh + ": ";
        int code = error instanceof SshException exception ? exception.getDisconnectCode() : 0;
        if (code == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE) {
            String login = ssh.key() == null
                    ? "password. Check both, and that the server admits passwords."
                    : "key. Check the user, and that its authorized_keys holds the public key.";
            return failure(subject + "it turned down the user " + ssh.user() + " with this " + login, error, false);
        }
        String cause = Errors.causedBy(error, UnresolvedAddressException.class)
                ? "no host of that name is known. Check its spelling and DNS."
                : Errors.causedBy(error, TimeoutException.class)
                        ? "no answer within " + timeout.toSeconds() + " s. Check the host, the port and any firewall."
                        : Errors.words(Errors.rootCause(error)) + ". Check the host and port, and that it is running.";
        return failure(subject + cause, error, passing);
    }

    private Failure failure(String message, Exception cause, boolean passing) {
        return Errors.failure(side, message, cause, passing);
    }
}
