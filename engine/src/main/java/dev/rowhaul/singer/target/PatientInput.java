package dev.rowhaul.singer.target;

import dev.rowhaul.run.Daemons;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** An input whose reader can do other work while it waits. A read that may block is left to another thread. */
final class PatientInput extends FilterInputStream {
    /** Called on the reader's thread before each read, and again and again during one that blocks. It may throw. */
    @FunctionalInterface
    interface Meanwhile {
        /** @param waitedNanos since the last call; {@code quietNanos} is since the last byte */
        void run(long waitedNanos, long quietNanos);
    }

    private static final long TICK_MILLIS = 100;

    private final Meanwhile meanwhile;
    private final ExecutorService waiter =
            Executors.newSingleThreadExecutor(work -> Daemons.create("rowhaul-input", work));

    private long waitedNanos;

    PatientInput(InputStream in, Meanwhile meanwhile) {
        super(in);
        this.meanwhile = meanwhile;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        report(0);
        int available = in.available();
        if (available > 0) {
            return in.read(bytes, offset, Math.min(length, available));
        }
        Future<Integer> read = waiter.submit(() -> in.read(bytes, offset, length));
        long start = System.nanoTime();
        while (true) {
            long before = System.nanoTime();
            try {
                return read.get(TICK_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                // Still waiting.
            } catch (ExecutionException e) {
                throw new IOException(String.valueOf(e.getCause()), e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            } finally {
                waitedNanos += System.nanoTime() - before;
            }
            report(System.nanoTime() - start);
        }
    }

    /** Leaves the input itself to its owner. */
    @Override
    public void close() {
        waiter.shutdown();
    }

    private void report(long quietNanos) {
        meanwhile.run(waitedNanos, quietNanos);
        waitedNanos = 0;
    }
}
