package dev.rowhaul.connect.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowhaul.run.Failure;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs initdb and pg_ctl on a data folder, as that folder's owner.
 *
 * <p>PostgreSQL refuses root, and an unprivileged user cannot walk a path under {@code /root}. So as root a program
 * starts inside the folder, drops its rights, and knows the folder only as {@code /proc/self/cwd}, which the kernel
 * resolves without that walk. No parent folder has to be opened up.
 */
final class PostgresPrograms {
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));
    private static final int NOBODY = 65_534;

    private final Path bin = PostgresBinaries.unpackedIn(PostgresBinaries.defaultCache(ROOT));
    private final Path log;

    PostgresPrograms(Path log) throws IOException {
        this.log = log;
    }

    /** Gives a new file or folder to the user that the programs will run as. */
    static Path handOver(Path path) throws IOException {
        if (ROOT) {
            Files.setAttribute(path, "unix:uid", NOBODY);
            Files.setAttribute(path, "unix:gid", NOBODY);
        }
        return path;
    }

    /** To be run with {@code data} as the working folder. */
    List<String> command(String program, Path data, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            command.addAll(List.of(
                    "setpriv",
                    "--reuid=" + Files.getAttribute(data, "unix:uid"),
                    "--regid=" + Files.getAttribute(data, "unix:gid"),
                    "--clear-groups"));
        }
        command.addAll(List.of(bin.resolve(program).toString(), "-D", ROOT ? "/proc/self/cwd" : "."));
        command.addAll(List.of(arguments));
        return command;
    }

    void run(String program, Path data, String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command(program, data, arguments))
                .directory(data.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile()));
        // The user's PG* variables would steer the server, and others may hold passwords.
        builder.environment().keySet().retainAll(List.of("PATH"));
        long logged = log.toFile().length();
        if (builder.start().onExit().join().exitValue() != 0) {
            throw Failure.target("the embedded PostgreSQL's " + program + " failed: " + complaintAfter(logged)
                    + ". See " + log + ".");
        }
    }

    private String complaintAfter(long position) throws IOException {
        try (var in = Files.newInputStream(log)) {
            in.skipNBytes(position);
            List<String> lines = new String(in.readAllBytes(), UTF_8).lines().toList();
            return lines.stream()
                    .filter(line -> line.matches(".*(FATAL|PANIC|error).*"))
                    .findFirst()
                    .orElse(lines.isEmpty() ? "no reason given" : lines.get(lines.size() - 1));
        }
    }
}
