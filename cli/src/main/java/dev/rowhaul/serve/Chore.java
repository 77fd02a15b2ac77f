package dev.rowhaul.serve;

import dev.rowhaul.run.Daemons;
import dev.rowhaul.run.Failure;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Work that is repeated on a thread of its own until it is stopped. No fault ends it. */
abstract class Chore {
    private static final Duration AFTER_FAULT = Duration.ofSeconds(5);

    private final String name;
    private final ServiceLog log;
    private final Thread thread;
    private final Semaphore bell = new Semaphore(0);
    private volatile boolean stopping;

    Chore(String name, ServiceLog log) {
        this.name = name;
        this.log = log;
        this.thread = Daemons.create("serve " + name, this::repeat);
    }

    /** Does what is due, and returns how long to wait before the next step. */
    abstract Duration step();

    final void start() {
        thread.start();
    }

    /** Cuts the present wait short, or the next one. */
    final void wake() {
        bell.release();
    }

    final void stop() {
        stopping = true;
        wake();
    }

    final boolean isAlive() {
        return thread.isAlive();
    }

    private void repeat() {
        String lastFault = "";
        while (!stopping) {
            Duration wait = AFTER_FAULT;
            try {
                wait = step();
                lastFault = "";
            } catch (RuntimeException | Error e) {
                Failure failure = Failure.from(e);
                if (!stopping && !failure.getMessage().equals(lastFault)) {
                    log.error(name, failure);
                }
                lastFault = failure.getMessage();
            }
            try {
                if (bell.tryAcquire(wait.toMillis() + 1, TimeUnit.MILLISECONDS)) {
                    bell.drainPermits();
                }
            } catch (InterruptedException e) {
                return;
            }
        }
    }
}
