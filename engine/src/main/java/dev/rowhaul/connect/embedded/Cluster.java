package dev.rowhaul.connect.embedded;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Protocol;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;

/** The files and the server of one embedded folder. Callers hold the folder's lock. */
final class Cluster {
    private static final String HOST = "127.0.0.1";
    private static final String USER = "rowhaul";
    private static final String DATABASE = "postgres";
    private static final String PASSWORD_LINE = HOST + ":*:*:" + USER + ":";
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    // Lines of postmaster.pid.
    private static final int PID = 0;
    private static final int PORT = 3;
    private static final int STATUS = 7;

    private final Path dir;
    private final Path data;
    private final Path passwordFile;
    private final Path script;
    private final PostgresPrograms programs;

    Cluster(Path dir) throws IOException {
        this.dir = dir;
        this.data = dir.resolve("data");
        this.passwordFile = dir.resolve("pgpass");
        this.script = dir.resolve("server");
        this.programs = new PostgresPrograms(dir.resolve("postgres.log"));
    }

    /** Creates the cluster and starts its server, as far as either is needed. */
    Endpoint open() throws IOException {
        if (!Files.exists(data)) {
            create();
        }
        Secret password = new Secret(Files.readString(passwordFile).strip().replace(PASSWORD_LINE, ""));
        List<String> server = settledServer();
        int port = server.isEmpty() ? start() : Integer.parseInt(server.get(PORT));
        return new Endpoint(Protocol.POSTGRESQL, HOST, port, DATABASE, USER, password, Map.of("sslmode", "disable"));
    }

    /** Leaves the server running if somebody started it by hand, or a client other than rowhaul is connected. */
    void stopIfUnused(Endpoint endpoint) throws IOException {
        if (settledServer().isEmpty()) {
            return;
        }
        boolean unused;
        try (Connector connector = new Connector(endpoint, Failure.Kind.TARGET, Map.of(), session -> {});
                Session session = connector.session()) {
            unused = session.holds("""
                    SELECT current_setting('cluster_name') = 'rowhaul' AND NOT EXISTS (
                      SELECT FROM pg_stat_activity WHERE client_port > 0 AND application_name NOT LIKE 'rowhaul%')""");
        }
        if (unused) {
            programs.run("pg_ctl", data, "-t", Long.toString(PATIENCE.toSeconds()), "-m", "fast", "stop");
        }
    }

    String connectHint(Endpoint endpoint) {
        return quote(script) + " start && PGPASSFILE=" + quote(passwordFile) + " psql postgresql://" + USER + "@"
                + endpoint.location();
    }

    /** Builds aside and renames, so that a data folder is always a whole one. */
    private void create() throws IOException {
        try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(dir, "partial*")) {
            leftovers.forEach(leftover -> FileUtils.deleteQuietly(leftover.toFile()));
        }
        byte[] random = new byte[16];
        new SecureRandom().nextBytes(random);
        String password = HexFormat.of().formatHex(random);
        replace(passwordFile, PASSWORD_LINE + password + "\n");

        Path partial = PostgresPrograms.handOver(Files.createTempDirectory(dir, "partial"));
        Path forInitdb = Files.writeString(Files.createTempFile("rowhaul", null), password);
        try {
            programs.run(
                    "initdb",
                    partial,
                    "--username=" + USER,
                    "--pwfile=" + PostgresPrograms.handOver(forInitdb),
                    "--auth=scram-sha-256",
                    "--encoding=UTF8",
                    "--locale=C",
                    "--locale-provider=builtin",
                    "--builtin-locale=C.UTF-8",
                    "--set=listen_addresses=" + HOST,
                    "--set=unix_socket_directories=",
                    "--set=timezone=UTC",
                    "--set=fsync=on",
                    "--set=wal_level=logical",
                    "--set=synchronous_commit=on",
                    "--no-instructions");
        } finally {
            Files.delete(forInitdb);
        }
        Files.move(partial, data);
    }

    private int start() throws IOException {
        Path portFile = dir.resolve("port");
        int last = Files.exists(portFile)
                ? Integer.parseInt(Files.readString(portFile).strip())
                : 0;
        int port = freePort(last);
        if (port != last) {
            replace(portFile, port + "\n");
        }
        writeScript(port);
        // The name marks a server that rowhaul started, and so may stop.
        programs.run(
                "pg_ctl",
                data,
                "-t",
                Long.toString(PATIENCE.toSeconds()),
                "-o",
                "-p " + port + " -c cluster_name=rowhaul",
                "start");
        return port;
    }

    private void writeScript(int port) throws IOException {
        String pgCtl = programs.command("pg_ctl", data, "-o", "-p " + port).stream()
                .map(Cluster::quote)
                .collect(Collectors.joining(" "));
        replace(script, """
                #!/bin/sh
                # Runs this folder's PostgreSQL by hand: server start|stop|status
                cd "$(dirname "$0")/data" || exit
                control() { %s "$@"; }
                if [ "$1" = start ]; then
                  control status >/dev/null || control start >>../postgres.log 2>&1 || { tail ../postgres.log; exit 1; }
                else
                  control "$@"
                fi
                """.formatted(pgCtl));
        script.toFile().setExecutable(true);
    }

    /** The lines of postmaster.pid once the server is ready, or none once it is gone. */
    private List<String> settledServer() throws IOException {
        Path pidFile = data.resolve("postmaster.pid");
        for (long start = System.nanoTime(); System.nanoTime() - start < PATIENCE.toNanos(); ) {
            List<String> lines;
            try {
                lines = Files.readAllLines(pidFile, StandardCharsets.ISO_8859_1);
            } catch (NoSuchFileException e) {
                return List.of();
            }
            Optional<ProcessHandle> process = lines.isEmpty() || !lines.get(PID).matches("\\d{1,9}")
                    ? Optional.empty()
                    : ProcessHandle.of(Long.parseLong(lines.get(PID)));
            if (process.isEmpty()) {
                return List.of();
            } else if (!process.get().info().command().orElse("").contains("postgres")) {
                // A zombie, or another program after a reboot. PostgreSQL would take either for a live server.
                Files.deleteIfExists(pidFile);
                return List.of();
            } else if (lines.size() > STATUS && lines.get(STATUS).startsWith("ready")) {
                return lines;
            }
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
        throw Failure.target("the embedded PostgreSQL in " + dir + " neither comes up nor ends. See its postgres.log.");
    }

    /** The same port as last time where possible, so that a saved connection keeps working. */
    private static int freePort(int preferred) throws IOException {
        try (ServerSocket socket = new ServerSocket(preferred, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (BindException e) {
            if (preferred == 0) {
                throw e;
            }
            return freePort(0);
        }
    }

    /** Whole or not at all, and readable by its owner alone, as temporary files are. */
    private void replace(Path file, String text) throws IOException {
        Path partial = Files.createTempFile(dir, "partial", null);
        Files.writeString(partial, text, StandardOpenOption.SYNC);
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static String quote(Object word) {
        String text = word.toString();
        return text.matches("[\\w/.=-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
