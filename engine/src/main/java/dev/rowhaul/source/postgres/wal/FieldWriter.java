package dev.rowhaul.source.postgres.wal;

import dev.rowhaul.source.postgres.RawText;
import dev.rowhaul.source.postgres.wal.Definition.Attribute;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RichType;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.TextCodec;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes one column's logged values as a load would. Most are already in that form. The others, and a generated column
 * that the log leaves out, come from the {@link Evaluator}.
 */
final class FieldWriter {
    private static final Set<String> SENT_AS_TEXT = Set.of("textsend", "enum_send");

    private final Column column;
    private final Evaluator evaluator;
    private final @Nullable RawText rawText;
    private final @Nullable Attribute attribute;
    private final int place;
    private final List<Attribute> inputs;
    private final int[] inputPlaces;
    private final boolean takesBinary;
    private final boolean takesText;
    private final boolean isXml;
    private final @Nullable Set<String> labels;
    private Map<List<ByteBuffer>, ByteBuffer> evaluated = Map.of();

    FieldWriter(Column column, Definition definition, Layout layout, Evaluator evaluator, @Nullable RawText rawText) {
        Attribute stored = column.source().expression() == null
                ? definition.column(column.source().name()).orElse(null)
                : null;
        this.column = column;
        this.evaluator = evaluator;
        this.rawText = rawText;
        attribute = stored;
        place = stored == null ? -1 : layout.place(stored.name());
        inputs = stored == null
                ? List.of()
                : place >= 0
                        ? List.of(stored)
                        : definition.columns().stream().filter(stored::reads).toList();
        inputPlaces =
                inputs.stream().map(Attribute::name).mapToInt(layout::place).toArray();
        String sender = stored == null ? "" : stored.sender();
        isXml = sender.equals("xml_send");
        labels = column.type().rich() instanceof RichType.Enumeration known && rawText == null
                ? Set.copyOf(known.labels())
                : null;
        takesText = RawText.isText(column.codec());
        takesBinary = column.type().wire().equals(Codec.TEXT.sql())
                ? SENT_AS_TEXT.contains(sender)
                : !(column.codec() == Codec.NUMERIC && sender.equals("cash_send"));
    }

    String name() {
        return column.source().name();
    }

    boolean isUnchanged(Tuple row) {
        for (int input : inputPlaces) {
            if (input < 0 || row.kind(input) != Tuple.UNCHANGED) {
                return false;
            }
        }
        return inputPlaces.length > 0;
    }

    /** An old row has NULL for whatever its replica identity lacks. */
    boolean isMissing(Tuple old) {
        return isUnchanged(old)
                || (place >= 0
                        && old.kind(place) == Tuple.NULL
                        && !column.source().nullable());
    }

    /** Whether it is an enum that has gained or renamed a label, which the target would refuse. */
    boolean hasNewLabel(Tuple row) {
        return labels != null
                && place >= 0
                && row.has(place)
                && !labels.contains(Codec.TEXT.text(row.bytes(), row.offset(place), row.length(place)));
    }

    boolean needsServer(@Nullable Tuple row) {
        if (row == null) {
            return false;
        } else if (place < 0) {
            return !isUnchanged(row);
        }
        byte kind = row.kind(place);
        return kind == Tuple.BINARY ? !takesBinary : kind == Tuple.TEXT && (!takesText || isXml);
    }

    /** Makes ready to {@link #put} two rows, and with the same round trip some that follow. */
    void evaluate(@Nullable Tuple old, @Nullable Tuple row, Stream<Tuple> upcoming) throws Untold {
        if (attribute == null) {
            throw new Untold("the log lacks its column " + name());
        } else if (isXml) {
            throw new Untold("the log drops the XML declarations in its column " + name());
        }
        List<Tuple> due = Stream.of(old, row).filter(this::needsServer).toList();
        if (!due.stream().allMatch(this::hasInputs)) {
            throw new Untold("the log lacks a value that its column " + name() + " is generated from");
        } else if (!due.stream().map(this::inputs).allMatch(evaluated::containsKey)) {
            evaluated = evaluator.evaluate(
                    column,
                    attribute,
                    inputs,
                    upcoming.filter(later -> needsServer(later) && hasInputs(later))
                            .map(this::inputs));
        }
    }

    /** Writes NULL if there is no row, or no value in it. */
    void put(RowBuffer out, @Nullable Tuple row) {
        if (row != null && needsServer(row)) {
            ByteBuffer field = Objects.requireNonNull(evaluated.get(inputs(row)));
            int length = field.getInt(0);
            int offset = field.arrayOffset() + Integer.BYTES;
            if (length < 0) {
                out.putNull();
            } else if (rawText != null && takesText) {
                rawText.write(out, column.codec(), field.array(), offset, length);
            } else {
                out.putBytes(field.array(), offset, length);
            }
        } else if (row == null || place < 0 || !row.has(place)) {
            out.putNull();
        } else if (rawText != null) {
            rawText.write(out, column.codec(), row.bytes(), row.offset(place), row.length(place));
        } else if (row.kind(place) == Tuple.TEXT && column.codec() == Codec.JSONB) {
            TextCodec.writeJsonb(out, row.bytes(), row.offset(place), row.length(place));
        } else {
            out.putBytes(row.bytes(), row.offset(place), row.length(place));
        }
    }

    private boolean hasInputs(Tuple row) {
        return Arrays.stream(inputPlaces).allMatch(input -> input >= 0 && row.kind(input) != Tuple.UNCHANGED);
    }

    private List<ByteBuffer> inputs(Tuple row) {
        return Arrays.stream(inputPlaces).mapToObj(row::value).toList();
    }
}
