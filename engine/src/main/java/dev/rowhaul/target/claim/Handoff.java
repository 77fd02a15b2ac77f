package dev.rowhaul.target.claim;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.shape.FieldResolver;
import dev.rowhaul.target.state.Digests;
import dev.rowhaul.target.state.History;
import dev.rowhaul.target.state.Streams;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** How another run works with a table that a running follower holds: it asks the follower to write, and only reads. */
public final class Handoff {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Connector connector;
    private final FieldResolver resolver;
    private final String source;
    private final TableName table;
    private final long slice;

    public Handoff(Connector connector, FieldResolver resolver, String source, TableName table, long slice) {
        this.connector = connector;
        this.resolver = resolver;
        this.source = source;
        this.table = table;
        this.slice = slice;
    }

    public String streamName() {
        return streams(streams -> streams.find().orElseThrow().name());
    }

    /** @param distrust whether the rows are known to be damaged, so that no digest may vouch for them */
    public void ask(Streams.Request request, boolean distrust) {
        try (Session session = connector.session()) {
            if (distrust) {
                Digests.forgetLive(session, slice);
            }
            new Streams(session, source).ask(slice, request);
        }
    }

    /** Waits until the follower has done what it was asked, and reports its run as the tally's own. */
    public Optional<Failure> awaitAnswer(Tally tally) {
        try (Session session = connector.session()) {
            while (!new Streams(session, source).isAnswered(slice)) {
                tally.run().pause(POLL);
            }
            return History.replayLast(session, source, table, tally);
        } catch (Failure e) {
            return Optional.of(e);
        }
    }

    /** Waits until the table's rows are those of a position that passes the test. */
    public void awaitPosition(Predicate<String> reached, Run run) {
        while (true) {
            try (Session session = connector.session()) {
                Streams streams = new Streams(session, source);
                Streams.Standing standing = streams.members().stream()
                        .filter(member -> member.slice() == slice)
                        .map(Streams.Member::standing)
                        .findFirst()
                        .orElse(Streams.Standing.ASIDE);
                // A table that nothing is bringing up to date is compared as it is.
                if (standing == Streams.Standing.ASIDE
                        || streams.follower().isEmpty()
                        || (standing == Streams.Standing.LIVE
                                && streams.find()
                                        .map(Streams.Stream::position)
                                        .filter(reached)
                                        .isPresent())) {
                    return;
                }
            }
            run.pause(POLL);
        }
    }

    /** Lends the table for staging rows beside it and comparing them, which needs no lock. */
    public <T> T asGuest(TablePlan plan, Tally tally, Function<Claimed, T> work) {
        try (Session session = connector.session()) {
            Claimed guest = new Claimed(connector, session, resolver, plan, tally, Claimed.Role.GUEST);
            try {
                return work.apply(guest);
            } finally {
                if (!session.isDiscarded()) {
                    Leftovers.clear(session, guest.slice());
                }
            }
        }
    }

    private <T> T streams(Function<Streams, T> query) {
        try (Session session = connector.session()) {
            return query.apply(new Streams(session, source));
        }
    }
}
