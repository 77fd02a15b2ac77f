package dev.rowhaul.connect;

import dev.rowhaul.connect.driver.Drivers;
import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.connect.ssh.Tunnel;
import dev.rowhaul.connect.tls.Tls;
import dev.rowhaul.run.Daemons;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.LibraryLogs;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The way to one database: direct, or through a tunnel that opens on first use and again whenever it has broken. */
final class Route {
    /** @param wire null if the driver makes its own sockets */
    record Link(Connection connection, @Nullable Wire wire, Tls tls) {
        private static final long ABORT_MILLIS = 1000;

        /** Done within a second, even if the driver is still trying to tell a server that does not answer. */
        CompletableFuture<?> abort() {
            if (wire == null) {
                abortInDriver();
                return CompletableFuture.completedFuture(true);
            }
            return CompletableFuture.runAsync(this::abortInDriver, work -> Daemons.start("rowhaul-abort", work))
                    .orTimeout(ABORT_MILLIS, TimeUnit.MILLISECONDS)
                    .handle((done, late) -> {
                        wire.cut();
                        return true;
                    });
        }

        private void abortInDriver() {
            if (wire != null && wire.isWriting()) {
                // A TLS socket cannot be closed while a write on it is stuck.
                wire.cut();
            }
            // MariaDB's driver connects anew to stop a running statement. Some ignore abort, and must be closed.
            try (Dialling dialling = new Dialling(tls);
                    connection) {
                connection.abort(Runnable::run);
            } catch (SQLException e) {
                // It is gone either way.
            }
        }
    }

    private final Endpoint endpoint;
    private final Failure.Kind side;
    private final Map<String, String> driverProperties;
    private volatile boolean reached;
    private volatile @Nullable Tunnel tunnel;
    private Ssh.@Nullable Mode chosen;

    Route(Endpoint endpoint, Failure.Kind side, Map<String, String> driverProperties) {
        this.endpoint = endpoint;
        this.side = side;
        this.driverProperties = Map.copyOf(driverProperties);
    }

    Link connect() {
        Tls tls = new Tls(endpoint);
        Ssh ssh = endpoint.ssh();
        Tunnel through = ssh == null ? null : tunnel(ssh);
        try (Dialling dialling = new Dialling(tls)) {
            Connection connection = Drivers.connect(
                    through == null ? endpoint : endpoint.forwardedFrom(Tunnel.LOOPBACK, through.localPort()),
                    driverProperties);
            reached = true;
            return new Link(connection, dialling.wire(), tls);
        } catch (SQLException e) {
            boolean unreachable = Fault.of(e).isUnreachable();
            if (unreachable && endpoint.doubtful() && !reached) {
                throw Errors.ofDoubtfulHost(side);
            } else if (unreachable && through != null) {
                through.requireDatabase(reached);
            }
            throw Errors.ofConnecting(side, endpoint, e, reached);
        }
    }

    /** Takes no lock, so that it also stops a tunnel that is still opening. */
    void close() {
        Tunnel current = tunnel;
        if (current != null) {
            current.close();
        }
    }

    private synchronized @Nullable Tunnel tunnel(Ssh ssh) {
        if (chosen == null) {
            chosen = ssh.mode() != Ssh.Mode.AUTO
                    ? ssh.mode()
                    : answersDirectly(endpoint) ? Ssh.Mode.DIRECT : Ssh.Mode.SSH;
        }
        if (chosen == Ssh.Mode.DIRECT) {
            return null;
        }
        Tunnel current = tunnel;
        if (current == null || !current.isOpen()) {
            close();
            LibraryLogs.silenceSlf4j();
            current = new Tunnel(ssh, endpoint, side);
            tunnel = current;
            current.open(reached);
        }
        return current;
    }

    static boolean answersDirectly(Endpoint endpoint) {
        InetSocketAddress destination = endpoint.destination().orElseThrow();
        try (Socket probe = new Socket()) {
            probe.connect(
                    new InetSocketAddress(destination.getHostString(), destination.getPort()),
                    endpoint.connectSeconds() * 1000);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
