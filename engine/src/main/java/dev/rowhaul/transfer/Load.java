package dev.rowhaul.transfer;

import dev.rowhaul.source.Filter;
import dev.rowhaul.source.Reader;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.target.stage.Stage;
import java.util.List;
import java.util.function.Consumer;

/** Reads source rows into a stage, as they are. */
public final class Load {
    /** Up to this size, digests cost a load little, and spare the next run from comparing real rows. */
    private static final long SEEDED_BYTES = 64 << 20;

    private Load() {}

    /**
     * Every row. The load takes digests along if that is cheap, or if it is long enough to need resuming.
     *
     * @param diffsNext whether the next run would have a use for them
     */
    public static Delivery whole(Transfer transfer, Stage stage, boolean diffsNext) {
        TablePlan plan = transfer.plan();
        boolean small = !plan.from().view() && plan.from().estimatedBytes() <= SEEDED_BYTES;
        boolean resumable = Diff.canResume(transfer, stage);
        if ((small && diffsNext)
                || (resumable && (transfer.task().isLong() || transfer.table().hasInterrupted()))) {
            return new Diff(transfer).seed(stage, true);
        }
        ranges(transfer, stage, plan.columns(), resumable ? new Pace(plan.from().estimatedRows()) : rows -> {});
        return Delivery.whole(stage);
    }

    /** These columns of every row. */
    public static void all(Transfer transfer, Stage stage, List<Column> columns) {
        ranges(transfer, stage, columns, rows -> {});
    }

    /** The rows that pass a filter. */
    public static void some(Transfer transfer, Stage stage, Filter filter) {
        Pipe pipe = new Pipe(transfer, stage);
        List<Column> columns = transfer.plan().columns();
        pipe.run(List.of(filter), (reader, only) -> copy(reader, transfer.plan(), only, pipe.inlet(columns)));
    }

    /** The keys of the parent rows that pass each filter. */
    public static Stage parents(Transfer transfer, ParentLink parent, List<Filter> filters) {
        Stage stage = Stage.forParents(transfer.table(), parent.references());
        Pipe pipe = new Pipe(transfer, stage);
        pipe.run(filters, (reader, only) -> copy(reader, parent.plan(), only, pipe.uncounted(parent.references())));
        stage.seal();
        return stage;
    }

    private static void ranges(Transfer transfer, Stage stage, List<Column> columns, Consumer<RowBuffer> watch) {
        Pipe pipe = new Pipe(transfer, stage);
        pipe.run(
                transfer.ranges(),
                (reader, range) ->
                        copy(reader, transfer.plan(), new Filter.InRange(range), pipe.inlet(columns, watch)));
    }

    private static void copy(Reader reader, TablePlan plan, Filter filter, Pipe.Inlet inlet) {
        reader.read(plan, inlet.columns(), filter, inlet);
        inlet.finish();
    }
}
