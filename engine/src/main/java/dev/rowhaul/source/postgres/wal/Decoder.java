package dev.rowhaul.source.postgres.wal;

import dev.rowhaul.run.Failure;
import dev.rowhaul.source.log.LogListener;
import dev.rowhaul.source.log.TableChanges;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a listener what pgoutput's messages mean for the tables that it follows. */
final class Decoder {
    /** What decoding needs of the database. */
    interface Source {
        TableName name(Layout table);

        void streamed(int transaction, long commit);

        Map<String, String> renamedColumns(TableName table, String definition);

        RowWriter writer(TablePlan plan, Definition definition, Layout layout);
    }

    private interface Delivery {
        void to(TableChanges changes, RowWriter writer) throws Untold;
    }

    /** What holds for a table until its layout, its plan or its snapshot is another. */
    private static final class Reading {
        final TablePlan plan;
        final String text;
        final Definition definition;
        final Visibility snapshot;

        @Nullable
        RowWriter writer;

        Reading(TableChanges changes) {
            plan = changes.plan();
            text = changes.definition();
            definition = Definition.parse(text);
            snapshot = Visibility.parse(definition.snapshot());
        }

        @SuppressWarnings("ReferenceEquality")
        boolean isFor(TableChanges changes) {
            return plan == changes.plan() && text.equals(changes.definition());
        }
    }

    private final Source source;
    private final LogListener listener;
    private final Charset charset;
    private final Map<Long, Layout> layouts = new HashMap<>();
    private final Map<Long, Reading> readings = new HashMap<>();
    private Lsn position;
    private Message.@Nullable Begin transaction;

    /** The last table described since a row came. A partition is described after the table whose rows it holds. */
    private long described;

    Decoder(Source source, LogListener listener, Lsn from, Charset charset) {
        this.source = source;
        this.listener = listener;
        this.position = from;
        this.charset = charset;
    }

    /** Every transaction before this has been told. */
    Lsn position() {
        return position;
    }

    /** @param reached how far the server has read, if the messages end between transactions */
    void decode(List<ByteBuffer> batch, long reached) {
        List<Message> messages = new ArrayList<>(batch.size());
        for (ByteBuffer bytes : batch) {
            messages.add(Message.read(bytes, charset));
        }
        for (int next = 0; next < messages.size(); next++) {
            tell(messages, next);
        }
        if (transaction == null && (batch.isEmpty() || reached > position.value())) {
            position = new Lsn(Math.max(position.value(), reached));
            listener.idle(position);
        }
    }

    private void tell(List<Message> messages, int next) {
        Message message = messages.get(next);
        Message.Begin open = transaction;
        if (message instanceof Message.Malformed malformed) {
            throw notUnderstood(malformed.why());
        } else if (message instanceof Message.Begin begin && open == null) {
            transaction = begin;
            source.streamed(begin.transaction(), begin.commit());
            listener.begin(new Lsn(begin.commit() + 1));
        } else if (open == null || message instanceof Message.Begin) {
            throw notUnderstood("it is out of order");
        } else if (message instanceof Message.Change change) {
            change(open, change, messages, next);
        } else if (message instanceof Message.Commit commit) {
            transaction = null;
            position = commit.after();
            listener.commit(position, commit.time());
        } else if (message instanceof Message.Relation relation) {
            described = relation.layout().oid();
            // Vacuum and each partition repeat it.
            if (!relation.layout().equals(layouts.put(described, relation.layout()))) {
                readings.remove(described);
            }
        } else if (message instanceof Message.Truncate truncate) {
            described = 0;
            truncate.tables()
                    .forEach(table -> deliver(open, layout(table), 0, (changes, writer) -> changes.truncate()));
        }
    }

    private void change(Message.Begin open, Message.Change change, List<Message> messages, int next) {
        long partition = described == change.table() ? 0 : described;
        described = 0;
        Layout layout = layout(change.table());
        if (!fits(change.old(), layout) || !fits(change.row(), layout)) {
            throw notUnderstood("a row of " + layout.name() + " has the wrong number of columns");
        }
        deliver(
                open,
                layout,
                partition,
                (changes, writer) -> writer.write(change, changes, () -> alike(change, messages, next)));
    }

    /** Does nothing if the table is not wanted or already holds the transaction, and heals it if the rows are not its own. */
    private void deliver(Message.Begin open, Layout layout, long partition, Delivery delivery) {
        TableName name = source.name(layout);
        TableChanges changes = listener.table(name);
        Reading reading = changes == null ? null : reading(open, layout, changes);
        if (changes == null || reading == null) {
            return;
        }
        try {
            if (partition != 0 && !reading.definition.hasPartition(partition)) {
                throw new Untold("a partition was added");
            }
            delivery.to(changes, writer(name, layout, reading));
        } catch (Untold untold) {
            listener.heal(name, untold.why());
        }
    }

    /** Null if the table's snapshot already holds the transaction. */
    private @Nullable Reading reading(Message.Begin open, Layout layout, TableChanges changes) {
        Reading reading = readings.get(layout.oid());
        if (reading == null || !reading.isFor(changes)) {
            reading = new Reading(changes);
            readings.put(layout.oid(), reading);
        }
        return open.commit() < reading.definition.until().value() && reading.snapshot.holds(open.transaction())
                ? null
                : reading;
    }

    private RowWriter writer(TableName name, Layout layout, Reading reading) throws Untold {
        if (reading.writer == null) {
            String why = layout.disagreement(reading.definition).orElse(null);
            if (why != null) {
                source.renamedColumns(name, reading.text).forEach((from, to) -> listener.renamedColumn(name, from, to));
                throw new Untold(why);
            }
            reading.writer = source.writer(reading.plan, reading.definition, layout);
        }
        return reading.writer;
    }

    /** This change and the batch's later ones that are sure to have the same layout. */
    private Stream<Message.Change> alike(Message.Change change, List<Message> messages, int next) {
        Layout layout = layout(change.table());
        return messages.subList(next, messages.size()).stream()
                .takeWhile(later -> !(later instanceof Message.Relation relation
                        && relation.layout().oid() == change.table()))
                .filter(Message.Change.class::isInstance)
                .map(Message.Change.class::cast)
                .filter(later ->
                        later.table() == change.table() && fits(later.old(), layout) && fits(later.row(), layout));
    }

    private static boolean fits(@Nullable Tuple row, Layout layout) {
        return row == null || row.size() == layout.columns().size();
    }

    private Layout layout(long table) {
        Layout layout = layouts.get(table);
        if (layout == null) {
            throw notUnderstood("its table has not been described");
        }
        return layout;
    }

    private Failure notUnderstood(String why) {
        return Failure.source("a message in the source's log after " + position.text() + " is not understood: " + why
                + ". Report it; dropping the slot makes rowhaul heal the tables and go on.");
    }
}
