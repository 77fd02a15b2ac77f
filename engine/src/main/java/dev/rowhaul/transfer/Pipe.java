package dev.rowhaul.transfer;

import dev.rowhaul.connect.Session;
import dev.rowhaul.source.Reader;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.RowSink;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.stage.Stage;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Carries rows from a transfer's readers to its stage. A reader fills a buffer and hands it to whichever writer is free,
 * so one reader can feed several writers, and there is never more than one buffer for each of them.
 */
final class Pipe {
    private final Transfer transfer;
    private final Claimed table;
    private final Stage stage;
    private final Threads threads;
    private final Semaphore writers;
    private final Deque<Session> idle = new ConcurrentLinkedDeque<>();
    private final Queue<RowBuffer> spare = new ConcurrentLinkedQueue<>();

    Pipe(Transfer transfer, Stage stage) {
        this.transfer = transfer;
        this.table = transfer.table();
        this.stage = stage;
        this.threads = new Threads(transfer.snapshot()::abort);
        this.writers = new Semaphore(stage.isShared() ? transfer.jobs() : 1);
        idle.add(table.session());
        table.dropInterrupted();
    }

    /** Has the readers work through the items, and returns when all that they read is in the stage. */
    <T> void run(List<T> items, BiConsumer<Reader, T> read) {
        Queue<T> waiting = new ConcurrentLinkedQueue<>(items);
        Function<Reader, Runnable> work = reader -> () -> {
            for (T item = waiting.poll(); item != null; item = waiting.poll()) {
                checkRunning();
                read.accept(reader, item);
            }
        };
        List<Reader> readers = transfer.readers();
        for (int i = 1; i < Math.min(readers.size(), items.size()); i++) {
            threads.start(work.apply(readers.get(i)));
        }
        threads.runHere(work.apply(readers.get(0)));
        try {
            threads.join();
        } finally {
            idle.stream().filter(session -> session != table.session()).forEach(Session::close);
        }
    }

    /** For rows of the source, which count as read. */
    Inlet inlet(List<Column> columns) {
        return inlet(columns, rows -> {});
    }

    /** @param watch sees each full buffer before it is written */
    Inlet inlet(List<Column> columns, Consumer<RowBuffer> watch) {
        return new Inlet(columns, watch.andThen(rows -> table.tally().read(rows.rows())));
    }

    /** For rows that only describe others, such as deletions. */
    Inlet uncounted(List<Column> columns) {
        return new Inlet(columns, rows -> {});
    }

    /** Throws if the job was cancelled, or if another reader or a writer has failed. */
    void checkRunning() {
        table.tally().run().checkCancelled();
        threads.throwIfFailed();
    }

    /** Lends a writer's session for other work on the target. */
    <T> T withSession(Function<Session, T> work) {
        writers.acquireUninterruptibly();
        return withPermit(work);
    }

    private <T> T withPermit(Function<Session, T> work) {
        Session session = idle.pollFirst();
        try {
            if (session == null) {
                session = table.anotherSession();
            }
            return work.apply(session);
        } finally {
            if (session != null) {
                idle.addFirst(session);
            }
            writers.release();
        }
    }

    /** Where one reader puts rows. {@link #finish} sends the last of them. */
    final class Inlet implements RowSink {
        private final List<Column> columns;
        private final Consumer<RowBuffer> watch;
        private RowBuffer rows = emptyBuffer();
        private List<Consumer<Session>> alongside = new ArrayList<>();
        private long alongsideBytes;

        private Inlet(List<Column> columns, Consumer<RowBuffer> watch) {
            this.columns = columns;
            this.watch = watch;
        }

        List<Column> columns() {
            return columns;
        }

        /** Whether the next row would start a new buffer, and so a new transaction. */
        boolean isFull() {
            return rows.isFull();
        }

        @Override
        public RowBuffer buffer() {
            if (rows.isFull()) {
                next();
            }
            return rows;
        }

        /** Has some work, which holds that many bytes, commit with the rows so far. */
        void alongside(Consumer<Session> work, int bytes) {
            alongside.add(work);
            alongsideBytes += bytes;
            if (rows.isFull() || alongsideBytes >= bufferBytes()) {
                next();
            }
        }

        void finish() {
            if (rows.rows() > 0 || !alongside.isEmpty()) {
                send(false);
            } else {
                spare.add(rows);
            }
        }

        private void next() {
            // A huge row is written before the next is read, so that only one is in memory.
            send(!rows.isOversized());
            rows = emptyBuffer();
            alongside = new ArrayList<>();
            alongsideBytes = 0;
        }

        private void send(boolean inBackground) {
            checkRunning();
            RowBuffer full = rows;
            List<Consumer<Session>> work = alongside;
            watch.accept(full);
            writers.acquireUninterruptibly();
            Runnable write = () -> withPermit(session -> {
                stage.write(session, columns, full, () -> work.forEach(step -> step.accept(session)));
                full.clear();
                return spare.add(full);
            });
            if (inBackground) {
                threads.start(write);
            } else {
                write.run();
            }
        }

        private RowBuffer emptyBuffer() {
            RowBuffer reused = spare.poll();
            return reused != null ? reused : new RowBuffer(bufferBytes());
        }

        private int bufferBytes() {
            return table.tally().run().budget().bufferBytes();
        }
    }
}
