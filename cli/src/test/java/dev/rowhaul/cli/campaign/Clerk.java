package dev.rowhaul.cli.campaign;

import dev.rowhaul.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** A thread that repeats a step on its own connection, and connects again after an error. */
final class Clerk implements AutoCloseable {
    private final CompletableFuture<Void> work;
    private volatile boolean open = true;

    Clerk(TestDatabase database, Duration pause, Consumer<Connection> step, Consumer<Exception> onError) {
        Runnable repeat = () -> {
            while (open) {
                try (Connection connection = database.connect()) {
                    while (open) {
                        step.accept(connection);
                        LockSupport.parkNanos(pause.toNanos());
                    }
                } catch (SQLException | IllegalStateException e) {
                    onError.accept(e);
                    LockSupport.parkNanos(pause.toNanos());
                }
            }
        };
        work = CompletableFuture.runAsync(repeat, task -> new Thread(task, "clerk").start());
    }

    @Override
    public void close() {
        open = false;
        work.join();
    }
}
