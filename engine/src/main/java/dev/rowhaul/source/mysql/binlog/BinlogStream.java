package dev.rowhaul.source.mysql.binlog;

import com.github.shyiko.mysql.binlog.event.MySqlGtid;
import com.github.shyiko.mysql.binlog.event.deserialization.GtidTaggedEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.log.LogListener;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.source.mysql.Refusals;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads events from the server, keeps track of where they lie, and hands each transaction's to {@link Transactions}. */
final class BinlogStream implements Log.Stream {
    private static final int MARIADB_SAME_REPLICA_ID = 4052;

    private static final int STANDALONE = 1;
    private static final int HAS_COMMIT_ID = 2;
    private static final int PREPARED_XA = 64;
    private static final int COMPLETED_XA = 128;
    /** Under binlog_alter_two_phase, an ALTER is also logged when it starts and if it is rolled back. */
    private static final int UNDONE_ALTER = 2 | 8;

    private final Binlog log;
    private final InputStream channel;
    private final Place start;
    private final LogEvent event = new LogEvent();
    private final Payload payload = new Payload();
    private volatile boolean closed;
    private boolean checksummed;
    private String file = "";
    private long offset;

    /** Past the last transaction that is complete. */
    private Place at;

    private Place id;
    private boolean skipping;
    private String source = "";
    private @Nullable UUID sourceUuid;

    /** @param start where the server starts, which may lie before {@code from} */
    BinlogStream(Binlog log, InputStream channel, Place start, Place from) {
        this.log = log;
        this.channel = channel;
        this.start = start;
        this.at = from;
        this.id = from;
    }

    static Failure gone(Place place, @Nullable Throwable cause) {
        return Failure.passing(
                Failure.Kind.SOURCE,
                "the source's binary log no longer reaches back to " + place.text()
                        + ". Run again to re-sync the tables.",
                cause);
    }

    @Override
    public void read(LogListener listener) {
        try (Transactions transactions = new Transactions(log, listener)) {
            while (!closed) {
                event.read(channel, checksummed);
                take(transactions, listener);
            }
        } catch (Malformed e) {
            throw Failure.of(
                    Failure.Kind.SOURCE,
                    "cannot read an event of type " + event.type() + " near " + file + ":" + offset
                            + " in the binary log, after " + at.text() + ": " + e.getMessage()
                            + ". Check it with mysqlbinlog. To get past it, purge that file; the tables are then re-synced.",
                    e);
        } catch (Failure e) {
            // Closing the channel is what ends a read that waits on it.
            if (!closed || e.kind() != Failure.Kind.SOURCE || !e.retryable()) {
                throw explain(e);
            }
        }
    }

    @Override
    public void acknowledge(Position position) {}

    @Override
    public void close() {
        closed = true;
        IOUtils.closeQuietly(channel);
    }

    private void take(Transactions transactions, LogListener listener) {
        int type = event.type();
        if (event.endInFile() != 0 && type != LogEvent.HEARTBEAT && type != LogEvent.HEARTBEAT_V2) {
            offset = FilePlace.unwrap(offset, event.endInFile());
        }
        switch (type) {
            case LogEvent.HEARTBEAT, LogEvent.HEARTBEAT_V2 -> {}
            case LogEvent.FORMAT_DESCRIPTION -> {
                Bytes body = event.body();
                checksummed = body.array[body.end - LogEvent.CHECKSUM - 1] == 1;
            }
            case LogEvent.ROTATE -> {
                Bytes body = event.body();
                offset = body.number(8);
                String next = body.text(body.end - body.at);
                Malformed.unless(FilePlace.isNumbered(next), "it names no file of the log");
                file = next;
            }
            case LogEvent.GTID, LogEvent.TAGGED_GTID, LogEvent.ANONYMOUS_GTID ->
                begin(transactions, mySqlId(), Transactions.Kind.ONE_STATEMENT);
            case LogEvent.MARIADB_GTID -> beginMariaDb(transactions, event.body());
            case LogEvent.MARIADB_GTID_LIST -> {
                learn(event.body());
                if (event.isMadeUp()) {
                    // The server has skipped up to the start, but not the events that lie between transactions.
                    transactions.forgetIncident();
                }
            }
            case LogEvent.TRANSACTION_PAYLOAD -> payload.read(event, channel, checksummed, transactions::take);
            default -> transactions.take(event);
        }
        if (transactions.hasEnded()) {
            Place before = skipping ? start : at;
            advance();
            transactions.commit(before, at, event.time());
        } else if (!transactions.isOpen()) {
            advanceInFile();
            listener.idle(transactions.position(at));
        }
    }

    private void begin(Transactions transactions, Place next, Transactions.Kind kind) {
        Malformed.unless(
                at instanceof FilePlace || next.getClass() == at.getClass(), "its GTID is of another kind of server");
        id = next;
        skipping = at.covers(next);
        transactions.begin(skipping ? null : next, kind);
    }

    private Place mySqlId() {
        if (at instanceof FilePlace place) {
            Malformed.unless(!file.isEmpty(), "no event before it names its file");
            return new FilePlace(place.server(), file, offset);
        }
        Bytes body = event.body();
        if (event.type() == LogEvent.ANONYMOUS_GTID) {
            throw new Malformed("the transaction has no GTID");
        } else if (event.type() == LogEvent.TAGGED_GTID) {
            try {
                MySqlGtid gtid = new GtidTaggedEventDataDeserializer()
                        .deserialize(new ByteArrayInputStream(body.rest()))
                        .getMySqlGtid();
                return MySqlGtids.of(gtid.getServerId() + ":" + gtid.getTag(), gtid.getTransactionId());
            } catch (IOException | RuntimeException e) {
                throw new Malformed("its tagged GTID is broken");
            }
        }
        body.skip(1);
        UUID uuid = new UUID(Long.reverseBytes(body.number(8)), Long.reverseBytes(body.number(8)));
        if (!uuid.equals(sourceUuid)) {
            sourceUuid = uuid;
            source = uuid.toString();
        }
        return MySqlGtids.of(source, body.number(8));
    }

    private void beginMariaDb(Transactions transactions, Bytes body) {
        long sequence = body.number(8);
        Place next = new MariaDbGtids(List.of(new MariaDbGtids.Gtid(body.number(4), event.server(), sequence)));
        int flags = body.next();
        body.skip((flags & HAS_COMMIT_ID) == 0 ? 0 : 8);
        Transactions.Kind kind;
        if ((flags & STANDALONE) == 0) {
            kind = (flags & PREPARED_XA) == 0 ? Transactions.Kind.STATEMENTS : Transactions.Kind.XA;
        } else {
            boolean undone = (flags & COMPLETED_XA) == 0 && body.hasMore() && (body.next() & UNDONE_ALTER) != 0;
            kind = undone ? Transactions.Kind.WITHOUT_EFFECT : Transactions.Kind.ONE_STATEMENT;
        }
        begin(transactions, next, kind);
    }

    private void learn(Bytes list) {
        for (long count = list.number(4) & 0x0FFF_FFFF; count > 0 && at instanceof MariaDbGtids gtids; count--) {
            at = gtids.knowing(new MariaDbGtids.Gtid(list.number(4), list.number(4), list.number(8)));
        }
    }

    private void advance() {
        if (at instanceof MySqlGtids gtids) {
            at = gtids.plus((MySqlGtids) id);
        } else if (at instanceof MariaDbGtids gtids) {
            at = gtids.then(((MariaDbGtids) id).latest().get(0));
        }
        advanceInFile();
    }

    private void advanceInFile() {
        if (at instanceof FilePlace place && !file.isEmpty()) {
            FilePlace reached = new FilePlace(place.server(), file, offset);
            at = place.covers(reached) ? place : reached;
        }
    }

    private Failure explain(Failure failure) {
        int code = Refusals.code(failure);
        if (code == MARIADB_SAME_REPLICA_ID
                || (code == Binlog.CANNOT_SEND_LOG && failure.getMessage().contains("same server_uuid/server_id"))) {
            return Failure.of(
                    Failure.Kind.SOURCE,
                    "another reader of the binary log has connected with the server id " + log.replicaId()
                            + ", and the source serves only one. Stop it, or give this source another server_id.",
                    failure.getCause());
        }
        return code == Binlog.CANNOT_SEND_LOG && !log.retains(at) ? gone(at, failure.getCause()) : failure;
    }
}
