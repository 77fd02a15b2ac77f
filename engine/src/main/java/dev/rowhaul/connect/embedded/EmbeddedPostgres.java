package dev.rowhaul.connect.embedded;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.run.Failure;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A real PostgreSQL that keeps its data in a folder. The first user starts the server and the last one stops it.
 *
 * <p>Processes agree through two locks on one file, which the system releases however a process ends: one is held
 * while starting or stopping, and every user shares the other. Such locks belong to a whole process, so the users
 * within this one are counted.
 */
public final class EmbeddedPostgres implements AutoCloseable {
    private static final String LOCK_FILE = "rowhaul.lock";
    private static final long CHANGING = 0;
    private static final long USING = 1;

    private record Use(Path dir, FileChannel locks, FileLock using, Cluster cluster, Endpoint endpoint) {}

    /** Guarded by the class. */
    private static final Map<EmbeddedPostgres, Use> OPEN = new HashMap<>();

    private final Use use;

    private EmbeddedPostgres(Use use) {
        this.use = use;
    }

    /** @param dir missing, empty, or from an earlier start */
    public static synchronized EmbeddedPostgres start(Path dir) {
        try {
            Path real = claim(dir);
            Use shared = OPEN.values().stream()
                    .filter(use -> use.dir().equals(real))
                    .findAny()
                    .orElse(null);
            EmbeddedPostgres postgres = new EmbeddedPostgres(shared != null ? shared : begin(real));
            OPEN.put(postgres, postgres.use);
            return postgres;
        } catch (IOException e) {
            throw failure(dir, e);
        }
    }

    public Endpoint endpoint() {
        return use.endpoint();
    }

    /** A shell command that opens psql on the data, now or after rowhaul has ended. It holds no password. */
    public String connectHint() {
        return use.cluster().connectHint(use.endpoint());
    }

    @Override
    public void close() {
        synchronized (EmbeddedPostgres.class) {
            if (OPEN.remove(this) == null || OPEN.containsValue(use)) {
                return;
            }
            // A cancelled run still stops its server, but an interrupted thread cannot take a file lock.
            boolean interrupted = Thread.interrupted();
            try (FileChannel locks = use.locks()) {
                locks.lock(CHANGING, 1, false);
                use.using().release();
                if (locks.tryLock(USING, 1, false) != null) {
                    use.cluster().stopIfUnused(use.endpoint());
                }
            } catch (IOException e) {
                throw failure(use.dir(), e);
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }
    }

    /** The lock file is the first thing written, so it also marks the folder as ours. */
    private static Path claim(Path dir) throws IOException {
        if (Files.exists(dir) && !Files.isDirectory(dir)) {
            throw Failure.config(dir + " is a file. Name a new or empty folder for the embedded PostgreSQL.");
        }
        try (Stream<Path> entries = Files.list(Files.exists(dir) ? dir : Files.createDirectories(dir))) {
            if (entries.findAny().isPresent() && !Files.exists(dir.resolve(LOCK_FILE))) {
                throw Failure.config(
                        dir + " holds other files. Name a new or empty folder for the embedded PostgreSQL.");
            }
        }
        return dir.toRealPath();
    }

    private static Use begin(Path dir) throws IOException {
        FileChannel locks = FileChannel.open(dir.resolve(LOCK_FILE), CREATE, READ, WRITE);
        try {
            FileLock changing = locks.lock(CHANGING, 1, false);
            Cluster cluster = new Cluster(dir);
            Use use = new Use(dir, locks, locks.lock(USING, 1, true), cluster, cluster.open());
            changing.release();
            return use;
        } catch (IOException | RuntimeException e) {
            locks.close();
            throw e;
        }
    }

    private static Failure failure(Path dir, IOException error) {
        String cause = error.getClass().getSimpleName().replace("Exception", "") + ": " + error.getMessage();
        return Failure.of(
                Failure.Kind.TARGET,
                "cannot run the embedded PostgreSQL in " + dir + " (" + cause
                        + "). Check that path, its permissions and the free space.",
                error);
    }
}
