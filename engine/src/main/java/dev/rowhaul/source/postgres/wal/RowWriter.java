package dev.rowhaul.source.postgres.wal;

import dev.rowhaul.source.log.TableChanges;
import dev.rowhaul.source.log.TableChanges.Operation;
import dev.rowhaul.source.postgres.RawText;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.TablePlan;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes one table's changes as the rows of its plan. */
final class RowWriter {
    private final FieldWriter[] columns;
    private final FieldWriter[] key;
    private final BitSet inKey = new BitSet();

    RowWriter(TablePlan plan, Definition definition, Layout layout, Evaluator evaluator, Optional<RawText> rawText) {
        columns = plan.columns().stream()
                .map(column -> new FieldWriter(column, definition, layout, evaluator, rawText.orElse(null)))
                .toArray(FieldWriter[]::new);
        int[] places = plan.key().stream().mapToInt(plan.columns()::indexOf).toArray();
        key = Arrays.stream(places).mapToObj(place -> columns[place]).toArray(FieldWriter[]::new);
        Arrays.stream(places).forEach(inKey::set);
    }

    /**
     * Writes all of a change or, if it throws, nothing.
     *
     * @param upcoming this change and later ones, whose values are worth converting in the same round trip
     */
    void write(Message.Change change, TableChanges changes, Supplier<Stream<Message.Change>> upcoming) throws Untold {
        Tuple old = change.old();
        Tuple row = change.row();
        boolean keyless = key.length == 0;
        if (keyless && old == null && change.operation() == Operation.UPDATE) {
            throw new Untold("an update was logged without its old row");
        }
        BitSet absent = null;
        for (int column = 0; column < columns.length; column++) {
            FieldWriter field = columns[column];
            boolean identifies = keyless || inKey.get(column);
            Tuple before = identifies ? old : null;
            boolean unchanged = row != null && field.isUnchanged(row);
            if ((before != null && field.isMissing(before))
                    || (unchanged && (identifies || change.operation() == Operation.INSERT))) {
                throw new Untold("the log lacks a value of its column " + field.name());
            } else if ((before != null && field.hasNewLabel(before)) || (row != null && field.hasNewLabel(row))) {
                throw new Untold("the enum of its column " + field.name() + " has changed");
            } else if (unchanged) {
                absent = absent == null ? new BitSet() : absent;
                absent.set(column);
            }
            if (field.needsServer(before) || field.needsServer(row)) {
                field.evaluate(before, row, upcoming.get().flatMap(later -> tuples(later, identifies)));
            }
        }
        if (row == null) {
            put(changes.start(), Objects.requireNonNull(old), !keyless, null);
        } else {
            if (keyless && old != null) {
                put(changes.start(), old, false, null);
                changes.endBefore();
            }
            put(changes.start(), row, false, old);
        }
        changes.end(change.operation(), absent);
    }

    private void put(RowBuffer out, Tuple row, boolean keyOnly, @Nullable Tuple oldKey) {
        for (int column = 0; column < columns.length; column++) {
            columns[column].put(out, keyOnly && !inKey.get(column) ? null : row);
        }
        for (FieldWriter field : key) {
            field.put(out, oldKey);
        }
    }

    private static Stream<Tuple> tuples(Message.Change change, boolean alsoOld) {
        return Stream.concat(Stream.ofNullable(alsoOld ? change.old() : null), Stream.ofNullable(change.row()));
    }
}
