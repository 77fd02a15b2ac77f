package dev.rowhaul.transfer;

import dev.rowhaul.run.Daemons;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Work that runs side by side and fails as one: the first fault is the one that is thrown. */
public final class Threads {
    private static final AtomicInteger COUNT = new AtomicInteger();
    private static final ExecutorService POOL =
            Executors.newCachedThreadPool(work -> Daemons.create("rowhaul-" + COUNT.incrementAndGet(), work));

    private final List<CompletableFuture<Void>> started = new ArrayList<>();
    private final AtomicReference<@Nullable Throwable> fault = new AtomicReference<>();
    private final Runnable stopOthers;

    /** @param stopOthers runs at the first fault, to wake work that waits on a server */
    public Threads(Runnable stopOthers) {
        this.stopOthers = stopOthers;
    }

    public synchronized void start(Runnable work) {
        started.removeIf(CompletableFuture::isDone);
        started.add(CompletableFuture.runAsync(() -> runHere(work), POOL));
    }

    /** Work that is on its own. */
    static CompletableFuture<Void> inBackground(Runnable work) {
        return CompletableFuture.runAsync(work, POOL);
    }

    void runHere(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            if (fault.compareAndSet(null, e)) {
                stopOthers.run();
            }
        }
    }

    void throwIfFailed() {
        Throwable first = fault.get();
        if (first instanceof RuntimeException e) {
            throw e;
        }
        if (first instanceof Error e) {
            throw e;
        }
    }

    /** Waits for all work, including work that it starts in turn. */
    public void join() {
        for (CompletableFuture<Void> next = next(); next != null; next = next()) {
            next.join();
        }
        throwIfFailed();
    }

    private synchronized @Nullable CompletableFuture<Void> next() {
        started.removeIf(CompletableFuture::isDone);
        return started.isEmpty() ? null : started.get(0);
    }
}
