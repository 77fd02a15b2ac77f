package dev.rowhaul.source.mysql.binlog;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.ReplicaChannel;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.source.log.Handover;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.source.mysql.CharacterSets;
import dev.rowhaul.source.mysql.Refusals;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The binary log of a MySQL or MariaDB server. The server keeps nothing for its readers, so there is nothing to release. */
public final class Binlog implements Log {
    static final int CANNOT_SEND_LOG = 1236;

    /** A reader with this id displaces no other. */
    private static final long NO_REPLICA = 0;
    /** Replicas that people number by hand stay below this. */
    private static final long FIRST_DERIVED_ID = 1L << 31;

    private static final Duration HEARTBEAT = Duration.ofMillis(250);

    private final Connector connector;
    private final CharacterSets characterSets;
    private final long replicaId;
    private volatile @Nullable Place undecidedSince;
    private @Nullable LogServer server;

    public Binlog(Connector connector, CharacterSets characterSets, Settings settings) {
        this.connector = connector;
        this.characterSets = characterSets;
        this.replicaId = Objects.requireNonNullElse(
                settings.serverId(), FIRST_DERIVED_ID + (Hashing.xxh3_64().hashCharsToLong(settings.name()) >>> 34));
    }

    @Override
    public Position parse(String text) {
        return Rewinding.parse(text);
    }

    /** Asks for the log, as only the server knows all its reasons to refuse. After a failover it is another server. */
    @Override
    public boolean retains(Position position) {
        Place place = Place.of(position);
        LogServer known = identify();
        // A server sends its log to a reader that has transactions which it lacks, as after a lossy failover.
        if (!known.understands(place) || !withSession(known::current).covers(place)) {
            return false;
        }
        try (ReplicaChannel channel = dump(place, NO_REPLICA)) {
            // The server may greet a reader before it has looked at the place.
            LogEvent event = new LogEvent();
            do {
                event.read(channel, false);
            } while (event.type() != LogEvent.FORMAT_DESCRIPTION);
            return true;
        } catch (Failure e) {
            if (Refusals.code(e) == CANNOT_SEND_LOG) {
                return false;
            }
            throw e;
        }
    }

    /** MariaDB's ids are unique only among servers that replicate, and those never share a server id. */
    @Override
    public boolean retainsAfterFailover(Position position) {
        if (Place.of(position) instanceof MariaDbGtids gtids) {
            long own = withSession(session -> session.number("SELECT @@GLOBAL.server_id"));
            return !gtids.latest().isEmpty()
                    && gtids.latest().get(gtids.latest().size() - 1).server() != own
                    && retains(position);
        }
        return retains(position);
    }

    @Override
    public Map<TableName, Failure> subscribe(List<TablePlan> tables) {
        return withSession(session -> requirements(session).refusals(tables));
    }

    @Override
    public Position current() {
        LogServer known = server();
        return withSession(known::current);
    }

    @Override
    public Handover snapshot(TablePlan table, int readers) {
        LogServer known = server();
        return withSession(session -> new Handovers(connector, characterSets, known, session).open(table, readers));
    }

    @Override
    public void awaitVisible(Position position) {
        LogServer known = server();
        try (Session session = connector.session()) {
            known.awaitVisible(session, Place.of(position));
        }
    }

    @Override
    public Log.Stream stream(Position from) {
        Place place = Place.of(from);
        if (!identify().understands(place)) {
            throw BinlogStream.gone(place, null);
        }
        Place earliest = from instanceof Rewinding rewinding ? rewinding.earliest() : undecidedSince;
        Place start = earliest != null && place.covers(earliest) && retains(earliest) ? earliest : place;
        return new BinlogStream(this, dump(start, replicaId), start, place);
    }

    @Override
    public void release() {}

    @Override
    public List<Finding> diagnose(List<TablePlan> tables) {
        return withSession(session -> requirements(session).findings(tables));
    }

    long replicaId() {
        return replicaId;
    }

    /** A stream that starts at a snapshot's place must also find the XA transactions that an earlier one held. */
    void undecidedSince(@Nullable Place earliest) {
        undecidedSince = earliest;
    }

    CharacterSets characterSets() {
        return characterSets;
    }

    synchronized LogServer server() {
        return server == null ? identify() : server;
    }

    <T> T withSession(Function<Session, T> work) {
        try (Session session = connector.session()) {
            return work.apply(session);
        }
    }

    private synchronized LogServer identify() {
        server = withSession(LogServer::of);
        return server;
    }

    private Requirements requirements(Session session) {
        return new Requirements(session, LogServer.of(session), this::retains);
    }

    /** MySQL reads the second name of each variable from 8.0.26 on. Until a file says otherwise, no checksum is sent. */
    ReplicaChannel dump(Place from, long id) {
        Session session = connector.session();
        try {
            session.execute(
                    "SET @master_binlog_checksum = 'NONE', @source_binlog_checksum = 'NONE', @master_heartbeat_period = "
                            + HEARTBEAT.toNanos() + ", @source_heartbeat_period = " + HEARTBEAT.toNanos());
            return new ReplicaChannel(session, connector.endpoint(), from.dump(session, id));
        } catch (RuntimeException e) {
            session.discard();
            session.close();
            throw e;
        }
    }
}
