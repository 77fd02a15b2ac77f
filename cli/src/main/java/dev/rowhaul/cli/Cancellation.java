package dev.rowhaul.cli;

import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.run.Failure;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Passes Ctrl-C and SIGTERM on to the running job, and holds the JVM until the command has cleaned up and reported. */
final class Cancellation {
    /** Stopping dead after that is safe too: the next run clears what is left. */
    private static final int PATIENCE_SECONDS = 20;

    /** How long a follower may take over its batch before it is cancelled like any other job. */
    private static final int BATCH_SECONDS = 60;

    private static final String MESSAGE =
            "cancelled. Finished tables are kept and the others are unchanged; run the command again to go on.";

    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile boolean requested;
    private volatile @Nullable Runnable onCancel;
    private volatile @Nullable Runnable onStop;

    static Cancellation bySignals() {
        Cancellation cancellation = new Cancellation();
        Runtime.getRuntime().addShutdownHook(new Thread(cancellation::cancelAndWait, "cancel"));
        return cancellation;
    }

    /** Makes this the job to cancel, and throws if the signal has already come. */
    void watch(Rowhaul rowhaul) {
        watch(rowhaul::cancel);
    }

    void watch(Runnable cancel) {
        onCancel = cancel;
        if (requested) {
            throw new CancellationException();
        }
    }

    /** As {@link #watch}, for a job whose normal end a signal is. */
    void watchEndless(Rowhaul rowhaul) {
        watchEndless(rowhaul::stop, rowhaul::cancel);
    }

    void watchEndless(Runnable stop, Runnable cancel) {
        onStop = stop;
        onCancel = cancel;
        if (requested) {
            stop.run();
        }
    }

    /** Whether a signal has asked for the job's normal end. */
    boolean isStop() {
        return requested && onStop != null;
    }

    boolean isRequested() {
        return requested;
    }

    void commandEnded() {
        ended.complete(true);
    }

    /** Whatever breaks after a signal is put down to the signal. */
    Failure explain(Throwable thrown) {
        return requested ? Failure.of(Failure.Kind.BLOCKED, MESSAGE, thrown) : Failure.from(thrown);
    }

    private void cancelAndWait() {
        if (ended.isDone()) {
            return;
        }
        requested = true;
        Runnable stop = onStop;
        Runnable cancel = onCancel;
        if (stop != null) {
            stop.run();
            if (ended.copy()
                    .completeOnTimeout(false, BATCH_SECONDS, TimeUnit.SECONDS)
                    .join()) {
                return;
            }
        }
        if (cancel != null) {
            // On a thread of its own, so that the deadline holds even if a connection will not be cut.
            new Thread(cancel, "disconnect").start();
        }
        ended.completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    }
}
