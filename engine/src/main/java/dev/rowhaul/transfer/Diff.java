package dev.rowhaul.transfer;

import dev.rowhaul.run.Failure;
import dev.rowhaul.source.Reader;
import dev.rowhaul.table.Range;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.merge.Scope;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.target.stage.Interrupted;
import dev.rowhaul.target.stage.Stage;
import dev.rowhaul.target.state.Digests;
import dev.rowhaul.target.state.Part;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that changed by their digests. The source sums the digests of each stored range; only a range whose sum
 * differs is listed row by row, and only a row whose digest differs is fetched.
 */
public final class Diff {
    /** What became of an attempt to find the changes. */
    public sealed interface Outcome {
        record Found(Delivery changes) implements Outcome {}

        /** Digests cannot tell, so real rows must be compared. */
        record Unknown() implements Outcome {}

        /** So much changed that a reload is quicker. */
        record Mostly() implements Outcome {}
    }

    private static final int RANGE_ROWS = 2000;

    /** Larger tables get larger ranges, so that the list of ranges stays small. */
    private static final int MOST_RANGES = 50_000;

    private static final int RANGES_AT_ONCE = 16;

    /** Fetching and merging a row costs about five times as much as reloading it. */
    private static final int RELOAD_ONE_IN = 5;

    private static final int BATCHES_TO_JUDGE = 3;

    private final Transfer transfer;
    private final TablePlan plan;
    private final boolean onServer;
    private final AtomicInteger batchesDone = new AtomicInteger();
    private final AtomicInteger batchesMostlyChanged = new AtomicInteger();
    private volatile boolean scattered;
    private volatile @Nullable Outcome givenUp;

    public Diff(Transfer transfer) {
        this.transfer = transfer;
        this.plan = transfer.plan();
        this.onServer = transfer.task().feed().digestsOnServer(transfer.reader());
    }

    /**
     * Loads every row into the stage, with the digests for the next diff. If an earlier run got part of the way, it loads
     * the rest and then diffs that part, all under this run's snapshot.
     *
     * @param byRow whether that diff should find the changed rows, rather than only whether there are any
     */
    public Delivery seed(Stage stage, boolean byRow) {
        Digests digests = new Digests(transfer.table(), true);
        List<Digests.Stored> done = byRow && canResume(transfer, stage) ? resume(stage) : List.of();
        load(stage, digests, left(digests, done, transfer::ranges, List::of), byRow && isListable(plan));
        boolean regular = givenUp == null && !transfer.task().hasSubstitutedKeys();
        if (!done.isEmpty()
                && !Interrupted.catchUp(
                        stage,
                        digests,
                        changes -> new Diff(transfer).compareAll(changes, digests, done, false) == null)) {
            transfer.table().discardStaged();
            throw Failure.passing(
                    Failure.Kind.SOURCE, "the rows loaded so far can no longer be compared by key.", null);
        }
        return new Delivery(stage, Scope.ALL, regular ? digests : null, null, true);
    }

    /**
     * Prepares a load that other processes {@linkplain #loadPart do in parts}, and that {@link #seed} then finishes as it
     * would an interrupted one.
     *
     * @param count about how many parts the whole table should have
     * @return the parts that are still to be loaded
     */
    public List<Part> split(Stage stage, int count) {
        List<Digests.Stored> done = resume(stage);
        stage.created();
        long rowsEach = Math.max(RANGE_ROWS, plan.from().estimatedRows() / count);
        Reader reader = transfer.reader();
        return left(
                new Digests(transfer.table(), true),
                done,
                () -> reader.split(plan, count),
                gap -> reader.split(plan, gap, rowsEach));
    }

    /** Loads whatever earlier attempts have left of one part. Their rows count as read. */
    public void loadPart(Stage stage, Part part) {
        Digests digests = new Digests(transfer.table(), true);
        List<Digests.Stored> done = Interrupted.join(stage, part);
        transfer.table()
                .tally()
                .read(done.stream().mapToLong(Digests.Stored::rows).sum());
        // Attempts share an epoch, and a later one's ranges must sort first. It is the one that finds more done.
        List<Part> gaps = part.without(done).stream()
                .map(gap -> new Part(gap.range(), digests.placeAfter(gap.place(), -done.size())))
                .toList();
        load(stage, digests, gaps, true);
    }

    /** Stages the changes since the stored digests. After any other outcome, what was staged must be discarded. */
    public Outcome changes() {
        Digests digests = new Digests(transfer.table(), false);
        List<Digests.Stored> stored = digests.stored();
        if (stored.isEmpty() || (stored.size() > 1 && plan.rangeIndex().isEmpty())) {
            return new Outcome.Unknown();
        }
        Stage stage = Stage.forChanges(transfer.table(), transfer.isParallel());
        Outcome outcome = compareAll(stage, digests, stored, true);
        return outcome != null ? outcome : new Outcome.Found(new Delivery(stage, Scope.NONE, digests, null, true));
    }

    /** Whether a load of several buffers into this stage could be resumed, and its rows checked without reading them. */
    static boolean canResume(Transfer transfer, Stage stage) {
        boolean severalBuffers = transfer.plan().from().estimatedBytes()
                > transfer.table().tally().run().budget().bufferBytes();
        return stage.isShared() && (severalBuffers || transfer.task().isSplit()) && canCatchUp(transfer);
    }

    /** Whether digests could bring rows that were loaded under other snapshots up to date. */
    public static boolean canCatchUp(Transfer transfer) {
        TablePlan plan = transfer.plan();
        return plan.rangeIndex().isPresent()
                && isListable(plan)
                && hashesEveryColumn(plan)
                && !Stage.needsOrder(plan)
                && transfer.task().feed().digestsOnServer(transfer.reader());
    }

    /** Otherwise a row that was loaded earlier could change unseen, and a cursor's mark would then pass it for good. */
    private static boolean hashesEveryColumn(TablePlan plan) {
        return plan.columns().stream()
                .allMatch(column -> plan.key().contains(column) || plan.hashed().contains(column));
    }

    /** An override may turn two keys into one, which only real rows would show. */
    private static boolean isListable(TablePlan plan) {
        return plan.hasKey() && plan.key().stream().allMatch(column -> column.override() == null);
    }

    private List<Digests.Stored> resume(Stage stage) {
        List<Digests.Stored> done = Interrupted.resume(stage);
        if (!done.isEmpty()) {
            transfer.task().resumesAfter(stage.rows());
        }
        return done;
    }

    /**
     * What is left to load: the whole table, or whatever lies between the ranges that are done.
     *
     * @param whole the ranges of a table of which nothing is done
     * @param cut those of one gap
     */
    private static List<Part> left(
            Digests digests, List<Digests.Stored> done, Supplier<List<Range>> whole, Function<Range, List<Range>> cut) {
        List<Part> parts = new ArrayList<>();
        for (Part gap : Part.ALL.without(done)) {
            for (Range range : done.isEmpty() ? whole.get() : cut.apply(gap.range())) {
                parts.add(new Part(range, digests.placeAfter(gap.place(), parts.size())));
            }
        }
        return parts;
    }

    private void load(Stage stage, Digests digests, List<Part> parts, boolean listed) {
        Listing.Method method = method(true, listed);
        Pipe pipe = new Pipe(transfer, stage);
        pipe.run(
                parts,
                (reader, part) -> list(new Listing(
                        plan, pipe, digests, method, reader, new Listing.Span(part.range(), List.of(), part.place()))));
    }

    /** @return why it gave up; null if the stage now holds every change to these ranges */
    private @Nullable Outcome compareAll(Stage stage, Digests digests, List<Digests.Stored> stored, boolean mayReload) {
        List<List<Digests.Stored>> batches = new ArrayList<>();
        int atOnce = stored.get(0).listed() ? RANGES_AT_ONCE : 1;
        for (int start = 0, end = 1; end <= stored.size(); end++) {
            if (end == stored.size()
                    || end - start == atOnce
                    || !Objects.equals(
                            stored.get(end - 1).range().upTo(),
                            stored.get(end).range().after())) {
                batches.add(stored.subList(start, end));
                start = end;
            }
        }
        // The first few batches are then a fair sample of the table.
        Collections.shuffle(batches, new Random(stored.size()));
        Pipe pipe = new Pipe(transfer, stage);
        pipe.run(batches, (reader, batch) -> {
            if (givenUp == null) {
                compare(pipe, digests, reader, batch);
            }
            int mostly = batchesMostlyChanged.get();
            if (mayReload && givenUp == null && mostly >= BATCHES_TO_JUDGE && mostly * 4 >= batchesDone.get() * 3) {
                givenUp = new Outcome.Mostly();
            }
        });
        return givenUp;
    }

    private void compare(Pipe pipe, Digests digests, Reader reader, List<Digests.Stored> batch) {
        // Where changes are scattered over every range, summing first would only hash each row twice.
        List<List<Digests.Stored>> spans = onServer && !scattered ? differing(reader, batch) : List.of(batch);
        // Without a snapshot, a row fetched later might not be the row that was hashed.
        Listing.Method method = method(!onServer || !plan.from().pointInTime() || !plan.isKeyComparable(), true);
        long changes = 0;
        for (List<Digests.Stored> span : spans) {
            if (!span.stream().allMatch(Digests.Stored::listed)) {
                givenUp = new Outcome.Unknown();
                return;
            }
            Range range = new Range(
                    span.get(0).range().after(),
                    span.get(span.size() - 1).range().upTo());
            changes += list(new Listing(plan, pipe, digests, method, reader, new Listing.Span(range, span, List.of())));
        }
        long rows = batch.stream().mapToLong(Digests.Stored::rows).sum();
        scattered = changes >= 2L * RANGES_AT_ONCE && spans.equals(List.of(batch));
        batchesDone.incrementAndGet();
        batchesMostlyChanged.addAndGet(changes * RELOAD_ONE_IN > rows ? 1 : 0);
    }

    /** The runs of neighbouring ranges whose sums differ from the stored ones. */
    private List<List<Digests.Stored>> differing(Reader reader, List<Digests.Stored> batch) {
        List<Reader.Sum> sums =
                reader.sums(plan, batch.stream().map(Digests.Stored::range).toList());
        List<List<Digests.Stored>> spans = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= batch.size(); i++) {
            if (i == batch.size()
                    || sums.get(i)
                            .equals(new Reader.Sum(
                                    batch.get(i).rows(), batch.get(i).sum()))) {
                if (start < i) {
                    spans.add(batch.subList(start, i));
                }
                start = i + 1;
            }
        }
        return spans;
    }

    private long list(Listing listing) {
        listing.run();
        if (listing.isIrregular()) {
            givenUp = new Outcome.Unknown();
        }
        return listing.changes();
    }

    private Listing.Method method(boolean withRows, boolean listed) {
        int rangeRows = (int) Math.max(RANGE_ROWS, plan.from().estimatedRows() / MOST_RANGES);
        // A range's entries are in memory as stored, as a table to look them up in, and as listed now.
        long mostBytes = transfer.table().tally().run().budget().memory() / 4;
        return new Listing.Method(onServer, withRows, listed ? rangeRows : 0, mostBytes);
    }
}
