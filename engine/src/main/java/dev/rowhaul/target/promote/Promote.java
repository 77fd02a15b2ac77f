package dev.rowhaul.target.promote;

import static java.util.Objects.requireNonNull;

import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.claim.Locks;
import dev.rowhaul.target.merge.Merge;
import dev.rowhaul.target.merge.References;
import dev.rowhaul.target.merge.Takeover;
import dev.rowhaul.target.shape.Indexes;
import dev.rowhaul.target.shape.Partitions;
import dev.rowhaul.target.shape.Reshape;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.target.stage.Rejection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes deliveries visible, with their checkpoints, in one transaction. Replacements are swapped in; where that cannot
 * be done soon and safely they are merged, as all other stages are. It is all swaps or all merges, because a reader in
 * an older snapshot would see a swapped table's new rows beside a merged table's old ones.
 */
public final class Promote {
    /** The longest that a swap makes readers queue while it waits for its locks. */
    private static final Duration READERS_WAIT = Duration.ofMillis(50);

    /** For changes that no merge can stand in for. */
    static final Duration PATIENCE = Duration.ofSeconds(30);

    static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

    /** About what a merge gets through, and so how long it pays to wait for a swap instead. */
    private static final long MERGED_ROWS_PER_MILLISECOND = 300;

    private final List<Delivery> deliveries;
    private final List<Delivery> first;
    private final Runnable between;
    private final List<Delivery> then;
    private final Runnable last;
    private final Session session;
    private final Run run;
    private final List<Receipt> receipts = new ArrayList<>();
    private final Map<Delivery, Optional<String>> takeovers = new HashMap<>();
    private @Nullable Delivery current;
    private @Nullable Displacement displacement;

    /** @param deliveries of tables that one session holds */
    public Promote(List<Delivery> deliveries) {
        this(deliveries, () -> {});
    }

    /** @param last runs at the end of the transaction */
    public Promote(List<Delivery> deliveries, Runnable last) {
        this(deliveries, () -> {}, List.of(), last);
    }

    /** @param displacement clears the name of a table whose plan has it {@linkplain TablePlan#DISPLACE count as new} */
    public Promote(Delivery delivery, @Nullable Displacement displacement, Runnable last) {
        this(List.of(delivery), last);
        this.displacement = displacement;
    }

    /**
     * @param between runs after the {@code first} deliveries are merged
     * @param then changes that build on them
     * @param last runs at the end of the transaction
     */
    public Promote(List<Delivery> first, Runnable between, List<Delivery> then, Runnable last) {
        Claimed any = (first.isEmpty() ? then : first).get(0).table();
        this.session = any.session();
        this.run = any.tally().run();
        this.first = References.parentsFirst(session, first);
        this.between = between;
        this.then = References.parentsFirst(session, then);
        this.last = last;
        this.deliveries = Stream.concat(this.first.stream(), this.then.stream()).toList();
    }

    public void commit() {
        // In one order for everybody, so that two followers that share tables cannot wait for each other.
        List<Claimed> shared = deliveries.stream()
                .map(Delivery::table)
                .filter(Claimed::sharesTable)
                .toList();
        List<Long> locks = shared.stream()
                .map(table -> Locks.key(table.plan().target(), null))
                .distinct()
                .sorted()
                .toList();
        try {
            locks.forEach(lock -> Locks.queue(session, lock, run));
            shared.forEach(Claimed::reinspect);
            if (!deliveries.stream().allMatch(one -> one.stage().isReplacement()) || !swap()) {
                merge();
            }
        } finally {
            if (!session.isDiscarded()) {
                locks.forEach(lock -> session.execute("SELECT pg_advisory_unlock(" + lock + ")"));
            }
        }
        receipts.forEach(Receipt::report);
        takeovers.forEach((one, text) -> text.ifPresent(one.table().tally()::note));
    }

    /** After a failed commit, the delivery that was to blame, if it was only one. */
    public Optional<Delivery> culprit() {
        return Optional.ofNullable(current);
    }

    private boolean swap() {
        phase("promote");
        Optional<String> obstacle;
        try {
            obstacle = trySwap();
        } catch (Failure e) {
            // A merge needs fewer rights, and names the row that a user's index or constraint refuses.
            if (e.retryable() || session.isDiscarded() || displacement != null) {
                throw e;
            }
            obstacle = Optional.of(Rejection.words(e));
        }
        if (displacement != null && obstacle.isPresent()) {
            throw Failure.passing(
                    Failure.Kind.BLOCKED,
                    "the new table cannot take its name now: " + obstacle.get()
                            + ". Run again when the database is quiet.",
                    null);
        }
        obstacle.ifPresent(why ->
                deliveries.forEach(one -> one.table().tally().note("merged in place rather than swapped: " + why)));
        return obstacle.isEmpty();
    }

    private Optional<String> trySwap() {
        boolean needed = displacement != null
                || deliveries.stream()
                        .anyMatch(one -> !one.table().target().shape().retyped().isEmpty());
        long rows = deliveries.stream().mapToLong(one -> one.stage().rows()).sum();
        Duration patience = needed
                ? PATIENCE
                : Duration.ofMillis(Math.min(PATIENCE.toMillis(), 250 + rows / MERGED_ROWS_PER_MILLISECOND));
        Swap swap = new Swap(session, deliveries);
        swap.prepare();
        // An older snapshot would see a new table that was filled in one step as empty, just as it would after a merge.
        if (displaces()
                || deliveries.stream()
                        .anyMatch(one ->
                                one.table().target().exists() || one.stage().grewInSteps())) {
            List<Integer> readers = OldSnapshots.await(session, patience, run);
            if (!readers.isEmpty()) {
                return Optional.of("server process " + readers.get(0) + " holds an older snapshot");
            }
        }
        boolean locked = Locks.briefly(session, patience, needed ? LONGEST_WAIT : READERS_WAIT, run, () -> {
            receipts.clear();
            displaced(Displacement::stepAside);
            swap.run()
                    .ifPresent(indexes -> indexes.forEach((delivery, own) -> {
                        long inserted = delivery.stage().rows()
                                - delivery.table().tally().setAside();
                        receive(delivery, new Merge.Counts(inserted, 0, 0, 0), own);
                    }));
            if (!receipts.isEmpty()) {
                displaced(Displacement::handOver);
                last.run();
            }
        });
        return !locked
                ? Optional.of("other sessions kept the table locked")
                : receipts.isEmpty() ? Optional.of("the table was altered during the load") : Optional.empty();
    }

    private void merge() {
        phase("merge");
        each(deliveries, delivery -> {
            if (delivery.table().target().exists() && delivery.table().plan().partition() != null) {
                addPartitions(delivery);
            }
        });
        try {
            if (!displaces() && deliveries.stream().noneMatch(one -> new Reshape(one.table()).alters())) {
                session.transact(this::mergeAll);
            } else if (!Locks.briefly(session, PATIENCE, LONGEST_WAIT, run, this::mergeAll)) {
                throw locked();
            }
        } catch (Failure e) {
            if (!first.isEmpty() && !session.isDiscarded()) {
                // They have seen the table as the first deliveries left it, which is now undone.
                then.forEach(one -> one.table().reinspect());
            }
            // A deferred foreign key speaks up only at the commit.
            throw Errors.sqlState(e).equals("23503") ? References.breaking(Rejection.words(e), e) : e;
        }
        receipts.forEach(Receipt::analyze);
    }

    /** In a transaction of its own, so that readers are shut out only for that long. Empty partitions change no result. */
    private void addPartitions(Delivery delivery) {
        Claimed table = delivery.table();
        if (!Locks.briefly(session, PATIENCE, LONGEST_WAIT, run, () -> {
            requireSameStorage(delivery);
            Partitions.create(delivery.stage());
            table.acceptStorage();
        })) {
            throw locked();
        }
    }

    private void mergeAll() {
        receipts.clear();
        boolean hidesRows = displaces();
        displaced(Displacement::stepAside);
        mergeInTurns(first);
        if (!first.isEmpty()) {
            each(then, one -> one.table().reinspect());
        }
        between.run();
        mergeInTurns(then);
        displaced(Displacement::handOver);
        last.run();
        if (hidesRows) {
            refuseOlderSnapshots();
        }
    }

    private boolean displaces() {
        return displacement != null && displacement.displacesAny();
    }

    private void displaced(Consumer<Displacement> step) {
        if (displacement != null) {
            step.accept(displacement);
        }
    }

    private void mergeInTurns(List<Delivery> some) {
        List<Delivery> waiting = some;
        while (!waiting.isEmpty()) {
            // Labels of one table take turns, as each must see what the last has made of it.
            List<Delivery> turn = new ArrayList<>();
            List<Delivery> later = new ArrayList<>();
            waiting.forEach(one ->
                    (turn.stream().anyMatch(other -> other.name().equals(one.name())) ? later : turn).add(one));
            mergeTogether(turn);
            each(later, one -> one.table().reinspect());
            waiting = later;
        }
    }

    private void mergeTogether(List<Delivery> turn) {
        List<Delivery> altered =
                turn.stream().filter(one -> new Reshape(one.table()).alters()).toList();
        Views views = new Views(
                session, altered.stream().map(one -> one.table().target()).toList(), false);
        if (!altered.isEmpty()) {
            List<String> tables =
                    altered.stream().map(one -> one.table().target().sql()).toList();
            Locks.displaceAutovacuum(session, tables);
            views.lock();
            session.execute(
                    "LOCK " + String.join(", ", tables) + "; SET LOCAL lock_timeout = '" + Locks.USUAL_TIMEOUT + "'");
        }
        views.capture();
        views.drop();
        each(turn, one -> {
            requireSameStorage(one);
            new Reshape(one.table()).run();
            if (!one.table().target().exists()) {
                Partitions.create(one.stage());
            }
        });
        boolean rewritten = altered.stream().anyMatch(one -> new Reshape(one.table()).rewrote());

        Map<Delivery, Merge> merges = new HashMap<>();
        each(
                turn.stream().filter(Delivery::mayTakeOver).toList(),
                one -> takeovers.put(one, Takeover.begin(one.stage())));
        turn.forEach(one -> merges.put(one, new Merge(one.stage(), one.scope())));
        List<Delivery> childrenFirst = new ArrayList<>(turn);
        Collections.reverse(childrenFirst);
        if (turn.size() > 1) {
            session.execute("SET CONSTRAINTS ALL DEFERRED");
        }
        each(childrenFirst, one -> requireNonNull(merges.get(one)).makeRoom());
        each(turn, one -> requireNonNull(merges.get(one)).write());
        each(childrenFirst, one -> {
            Merge.Counts counts = requireNonNull(merges.get(one)).finish();
            receive(one, counts, Indexes.complete(one.table()));
            one.stage().drop();
            one.scope().drop();
        });
        views.restore();
        if (rewritten) {
            refuseOlderSnapshots();
        }
    }

    /** A stage of changes is worthless if the rows that it builds on were truncated after they were compared. */
    private void requireSameStorage(Delivery delivery) {
        TargetTable target = delivery.table().target();
        if (delivery.isWhole() || !target.exists()) {
            return;
        }
        session.execute("LOCK " + target.sql() + " IN ACCESS SHARE MODE");
        if (!Relation.storage(session, delivery.name()).equals(delivery.table().storage())) {
            throw Failure.passing(
                    Failure.Kind.TARGET, "the table was truncated or rewritten during the run. Run it again.", null);
        }
    }

    /** Only now is it known that no snapshot exists to which the rewritten table would look empty. */
    private void refuseOlderSnapshots() {
        OldSnapshots.await(session, LONGEST_WAIT, run);
        for (int reader : OldSnapshots.await(session, Duration.ZERO, run)) {
            throw Failure.passing(
                    Failure.Kind.BLOCKED,
                    "the table must be written anew, and server process " + reader
                            + " holds a snapshot that could then see it empty. Run again when the database is quiet.",
                    null);
        }
    }

    private void receive(Delivery delivery, Merge.Counts counts, Map<String, String> indexes) {
        Receipt receipt = new Receipt(delivery, counts);
        receipt.write(indexes);
        receipts.add(receipt);
    }

    private void each(List<Delivery> some, Consumer<Delivery> step) {
        for (Delivery delivery : some) {
            current = delivery;
            step.accept(delivery);
        }
        current = null;
    }

    private void phase(String name) {
        deliveries.forEach(one -> one.table().tally().phase(name));
    }

    static Failure locked() {
        return Failure.blocked("other sessions kept the table locked for too long. Look for long transactions in"
                + " pg_stat_activity, and run again.");
    }
}
