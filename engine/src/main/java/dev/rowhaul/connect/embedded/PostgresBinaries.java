package dev.rowhaul.connect.embedded;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Home;
import java.io.IOException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.file.PathUtils;
import org.tukaani.xz.XZInputStream;

/** The PostgreSQL programs on the class path, unpacked once into a cache that every user can read. */
public final class PostgresBinaries {
    static final String MAJOR_VERSION = "18";

    private PostgresBinaries() {}

    /** Root's home is closed to the user that its server runs as. */
    static Path defaultCache(boolean root) {
        String named = System.getenv("XDG_CACHE_HOME");
        if (root) {
            return Path.of("/var/cache/rowhaul");
        }
        return named != null && named.startsWith("/") ? Path.of(named, "rowhaul") : Home.expand("~/.cache/rowhaul");
    }

    /** Returns the folder of the programs. It appears by one rename, so it is whole if it exists. */
    public static synchronized Path unpackedIn(Path cache) throws IOException {
        URLConnection archive = archive().openConnection();
        // The archive's name has no version; its size tells releases apart without reading it.
        Path home = cache.resolve("postgres-" + MAJOR_VERSION + "-" + archive.getContentLengthLong());
        if (!Files.exists(home)) {
            createReadable(cache);
            try (FileChannel lock = FileChannel.open(cache.resolve("postgres.lock"), CREATE, WRITE)) {
                lock.lock();
                if (!Files.exists(home)) {
                    Path partial = cache.resolve("postgres.partial");
                    unpack(archive, partial);
                    Files.move(partial, home);
                }
            }
        }
        return home.resolve("bin");
    }

    private static URL archive() {
        String system = System.getProperty("os.name");
        String processor = System.getProperty("os.arch");
        String name = "/postgres-" + (system.equals("Linux") ? "linux" : system.startsWith("Mac") ? "darwin" : "other")
                + "-" + processor.replace("amd64", "x86_64").replace("aarch64", "arm_64") + ".txz";
        URL archive = PostgresBinaries.class.getResource(name);
        if (archive == null) {
            throw Failure.config("this build has no embedded PostgreSQL for " + system + " on " + processor
                    + ". Use a postgresql:// target instead.");
        }
        return archive;
    }

    private static void unpack(URLConnection archive, Path into) throws IOException {
        if (Files.exists(into)) {
            PathUtils.deleteDirectory(into);
        }
        try (TarArchiveInputStream tar = new TarArchiveInputStream(new XZInputStream(archive.getInputStream()))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path path = entry.resolveIn(into);
                createReadable(entry.isDirectory() ? path : path.resolve("..").normalize());
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(path, Path.of(entry.getLinkName()));
                } else if (!entry.isDirectory()) {
                    Files.copy(tar, path);
                    permit(path, (entry.getMode() & 0100) != 0 ? "rwxr-xr-x" : "rw-r--r--");
                }
            }
        }
    }

    /** Whatever the umask. */
    private static void createReadable(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            permit(Files.createDirectories(folder), "rwxr-xr-x");
        }
    }

    private static void permit(Path path, String permissions) throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
    }
}
