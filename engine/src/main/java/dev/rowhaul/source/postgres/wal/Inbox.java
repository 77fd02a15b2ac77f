package dev.rowhaul.source.postgres.wal;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.PostgresProbe;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Daemons;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.postgres.Database;
import dev.rowhaul.source.postgres.RawText;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;
import org.postgresql.replication.fluent.logical.ChainedLogicalStreamBuilder;

/**
 * The messages of a replication connection, in batches. One thread of its own does all the talking, so the server hears
 * from it however long a batch waits to be taken.
 */
public final class Inbox {
    private static final int BATCH_BYTES = 256 << 10;
    private static final long BATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration STATUS = Duration.ofSeconds(1);
    private static final Duration SHORTEST_SERVER_TIMEOUT = Duration.ofSeconds(10);

    /** @param reached if the messages end between transactions, the log has no others before this */
    record Batch(List<ByteBuffer> messages, long reached) {}

    private final Session session;
    private final PGReplicationStream stream;
    private final Duration silence;
    private final SynchronousQueue<Batch> batches = new SynchronousQueue<>();
    private final AtomicLong acknowledged = new AtomicLong();
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile @Nullable Failure failure;
    private long reportedAt = System.nanoTime();

    private Inbox(Session session, PGReplicationStream stream, Duration silence) {
        this.session = session;
        this.stream = stream;
        this.silence = silence;
    }

    /** Text that may be broken is sent unconverted, as the server would otherwise stop at it for good. */
    public static Connector connector(Endpoint endpoint, List<String> sessionSql) {
        Map<String, String> properties = Map.of(
                "ApplicationName", Sql.APPLICATION,
                "replication", "database",
                "preferQueryMode", "simple",
                "allowEncodingChanges", "true");
        return new Connector(endpoint, Failure.Kind.SOURCE, properties, new PostgresProbe(), session -> {
            if (RawText.of(Database.setUp(session, sessionSql).encoding()).isPresent()) {
                session.execute("SET client_encoding = 'SQL_ASCII'");
            }
        });
    }

    /** @param silence how long the server may leave a status message unanswered; zero for ever */
    static Inbox open(Connector connector, Slot slot, String publication, Lsn from, boolean binary, Duration silence) {
        Session session = connector.session();
        try {
            // While it skips a large transaction, the server answers only after half of this.
            session.execute("SET wal_sender_timeout = "
                    + (silence.isZero() ? 0 : Math.max(silence.toMillis(), SHORTEST_SERVER_TIMEOUT.toMillis())));
            List<PGReplicationStream> started = new ArrayList<>();
            if (!Patience.await(Slot.HANDOVER, () -> {
                try {
                    return started.add(session.call(jdbc -> start(jdbc, slot, publication, from, binary)));
                } catch (Failure e) {
                    if (Errors.sqlState(e).equals(Slot.IN_USE)) {
                        return false;
                    }
                    throw e;
                }
            })) {
                throw slot.inUse();
            }
            session.limitWaits(silence);
            Inbox inbox = new Inbox(session, started.get(0), silence);
            Daemons.start("rowhaul-pgoutput", inbox::receive);
            return inbox;
        } catch (RuntimeException e) {
            session.discard();
            session.close();
            throw e;
        }
    }

    /** The next batch, which on a quiet server is an empty one each tick; null once this is closed. */
    @Nullable
    Batch take() {
        try {
            while (!closed.get()) {
                Batch batch = batches.poll(TICK.toNanos(), TimeUnit.NANOSECONDS);
                Failure failed = failure;
                if (batch != null) {
                    return batch;
                } else if (failed != null && !closed.get()) {
                    throw failed;
                }
            }
            return null;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the stream was interrupted");
        }
    }

    void acknowledge(Lsn position) {
        acknowledged.accumulateAndGet(position.value(), Math::max);
    }

    /** The last acknowledgement, if the connection can still deliver it. */
    Optional<Lsn> unconfirmed() {
        return failure != null || closed.get() || session.isDiscarded() || acknowledged.get() == 0
                ? Optional.empty()
                : Optional.of(new Lsn(acknowledged.get()));
    }

    void close() {
        if (!closed.getAndSet(true)) {
            session.discard();
            session.close();
        }
    }

    private static PGReplicationStream start(Connection jdbc, Slot slot, String publication, Lsn from, boolean binary)
            throws SQLException {
        ChainedLogicalStreamBuilder options = jdbc.unwrap(PGConnection.class)
                .getReplicationAPI()
                .replicationStream()
                .logical()
                .withSlotName(slot.name())
                .withStartPosition(LogSequenceNumber.valueOf(from.value()))
                .withAutomaticFlush(false)
                .withStatusInterval((int) STATUS.toMillis(), TimeUnit.MILLISECONDS)
                .withSlotOption("proto_version", 1)
                // The driver puts quotes around an option, but escapes nothing.
                .withSlotOption("publication_names", Sql.name(publication).replace("'", "''"));
        return (binary ? options.withSlotOption("binary", true) : options).start();
    }

    private void receive() {
        try {
            long heardAt = System.nanoTime();
            boolean drained = false;
            while (!closed.get()) {
                report();
                if (!drained || session.awaitInput(TICK)) {
                    List<ByteBuffer> messages = new ArrayList<>();
                    drained = session.call(jdbc -> gather(messages));
                    hand(messages);
                    heardAt = System.nanoTime();
                } else if (!silence.isZero()
                        && System.nanoTime() - heardAt > silence.plus(STATUS).toNanos()) {
                    throw Failure.passing(
                            Failure.Kind.SOURCE,
                            "the source's log was silent for " + silence.toSeconds()
                                    + " s. Check the network and any proxy, then run again.",
                            null);
                } else {
                    hand(List.of());
                }
            }
        } catch (RuntimeException | InterruptedException | Error e) {
            failure = Failure.from(e);
        }
    }

    /** Returns whether the driver has no more. */
    private boolean gather(List<ByteBuffer> messages) throws SQLException {
        long start = System.nanoTime();
        for (long bytes = 0; bytes < BATCH_BYTES && System.nanoTime() - start < BATCH_NANOS; ) {
            ByteBuffer message = stream.readPending();
            if (message == null) {
                return true;
            }
            messages.add(message);
            bytes += message.remaining();
        }
        return false;
    }

    private void hand(List<ByteBuffer> messages) throws InterruptedException {
        Batch batch = new Batch(messages, stream.getLastReceiveLSN().asLong());
        while (!batches.offer(batch, TICK.toNanos(), TimeUnit.NANOSECONDS) && !closed.get()) {
            report();
        }
    }

    /** Each status asks for an answer, which shows that the link is alive and how far the server has read. */
    private void report() {
        LogSequenceNumber safe = LogSequenceNumber.valueOf(acknowledged.get());
        if (!safe.equals(stream.getLastFlushedLSN()) || System.nanoTime() - reportedAt > STATUS.toNanos()) {
            stream.setFlushedLSN(safe);
            stream.setAppliedLSN(safe);
            session.call(jdbc -> {
                stream.forceUpdateStatus();
                return true;
            });
            reportedAt = System.nanoTime();
        }
    }
}
