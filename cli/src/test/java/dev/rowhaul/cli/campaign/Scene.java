package dev.rowhaul.cli.campaign;

import dev.rowhaul.cli.Program;
import dev.rowhaul.testing.Proxy;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** What one {@link Trial} has to itself: a bank under writes, a target with its reader, and a link to each. */
final class Scene implements AutoCloseable {
    /** Three ranges of digests, and more rows than {@code --memory 1MB} holds. */
    private static final int ACCOUNTS = 4500;

    final Server server;
    final Path folder;
    final Random random;
    final Program program;
    final TestDatabase source;
    final TestDatabase target;
    final Proxy toSource;
    final Proxy toTarget;
    final Bank bank;
    final Auditor auditor;
    final Judge judge;

    Scene(Campaign.Job job, Server server, Path folder, long seed) {
        this.server = server;
        this.folder = folder;
        random = new Random(seed);
        String launcher = System.getProperty("launcher");
        program = (launcher == null ? Program.in(folder) : new Program(folder, List.of(launcher)))
                .with("ROWHAUL_RETRY_SECONDS", "3");
        source = server.newDatabase();
        target = job == Campaign.Job.MIGRATION ? source : Server.POSTGRES.newDatabase();
        toSource = Proxy.to(job.readsTheLog() ? source.followerUrl() : source.readerUrl());
        toTarget = Proxy.to(target.ownerUrl());
        bank = new Bank(source, ACCOUNTS, Duration.ofMillis(150), job.seesKeysChange(), random.nextLong());
        auditor = Auditor.of(target);
        judge = new Judge(bank, target);
    }

    void write(String file, CharSequence text) {
        try {
            Files.createDirectories(folder.resolve(file).getParent());
            Files.writeString(folder.resolve(file), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws SQLException {
        try (source;
                target;
                toSource;
                toTarget;
                bank;
                judge) {
            auditor.close();
        }
    }
}
