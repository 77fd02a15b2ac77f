package dev.rowhaul.singer.tap;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Json;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.source.Filter;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.RowCursor;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.TablePlan;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Sends the rows whose replication key is at least the bookmark, or NULL, in the key's order. */
final class Incremental {
    private static final String VALUE = "replication_key_value";
    private static final int RECORDS_PER_STATE = 10_000;
    private static final int MOST_DIGITS = 1000;
    private static final ZoneOffset FIRST_ZONE = ZoneOffset.ofHours(14);
    private static final LocalDateTime EARLIEST = LocalDateTime.of(1, 1, 1, 0, 0);
    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    private final Job job;
    private final Stream stream;
    private final Column column;
    private final Codec codec;
    private final int field;
    /** A time after this moves no bookmark, or one mistyped year would hide every change until then. */
    private final long now;

    /** One row, of the highest value that has been written. */
    private final RowBuffer mark = new RowBuffer(1 << 10);

    private final ByteArrayOutputStream markText = new ByteArrayOutputStream();
    private final JsonOut markOut = new JsonOut(markText);
    private final Optional<String> start;

    /** Null where `overlap` decides, and without a key, where a row that is sent again is there twice. */
    private final @Nullable LateRows late;

    private long markedAt;

    private Incremental(Job job, Stream stream, Instant began) {
        this.job = job;
        this.stream = stream;
        Optional<SourceColumn> named = Optional.ofNullable(stream.choice().cursor())
                .flatMap(stream.plan().from()::column);
        column = stream.plan().columns().stream()
                .filter(one -> named.equals(Optional.of(one.source())) && isValidKey(one))
                .findFirst()
                .orElseThrow(() -> Failure.config("INCREMENTAL needs a replication key that the source can compare. "
                        + (validKeys(stream).isEmpty()
                                ? "This table has none, so use another method."
                                : "Set replication-key to one of " + String.join(", ", validKeys(stream)) + ".")));
        codec = column.codec();
        field = stream.plan().columns().indexOf(column);
        // A time without a zone is surely ahead only if it is so in every zone.
        now = ChronoUnit.MICROS.between(
                LocalDate.ofEpochDay(Times.EPOCH_DAY).atStartOfDay(),
                LocalDateTime.now(codec == Codec.TIMESTAMPTZ ? ZoneOffset.UTC : FIRST_ZONE));
        start = start();
        late = stream.plan().hasKey()
                        && job.options().of(stream.id(), Options.OVERLAP).isEmpty()
                ? new LateRows(
                        began,
                        job.messages().handedIn(stream.id()),
                        integer(start),
                        integer(handedIn(VALUE).map(value -> canonical(value, 0))))
                : null;
    }

    static List<String> validKeys(Stream stream) {
        return stream.plan().columns().stream()
                .filter(Incremental::isValidKey)
                .map(column -> column.source().name())
                .toList();
    }

    static void send(Job job, Stream planned) {
        Instant began = Instant.now();
        Map.Entry<Stream, Snapshot> opened = FullTable.snapshot(job, planned);
        try (Snapshot snapshot = opened.getValue()) {
            new Incremental(job, opened.getKey(), began).send(snapshot);
        }
    }

    private static boolean isValidKey(Column column) {
        Codec codec = column.codec();
        return column.source().comparable()
                && column.type().rich() == null
                && (codec.isInteger()
                        || codec.isPointInTime()
                        || List.of(Codec.NUMERIC, Codec.TEXT, Codec.UUID).contains(codec));
    }

    private void send(Snapshot snapshot) {
        TablePlan plan = stream.plan();
        Filter filter = start.<Filter>map(from -> new Filter.Since(List.of(column.source()), List.of(from)))
                .orElse(Filter.NONE);
        try (Records records = new Records(job, stream, null, job.options().batches(), OptionalLong.empty())) {
            Relay.run(
                    sink -> snapshot.reader().readInOrderOf(List.of(column), plan, plan.columns(), filter, sink),
                    row -> {
                        records.write(row);
                        if (isMark(row)) {
                            mark.clear();
                            mark.startRow(1);
                            mark.putFields(row, field, field + 1);
                            if (late != null && codec.isInteger()) {
                                late.see(integer(row));
                            }
                        }
                        if (records.count() - markedAt >= RECORDS_PER_STATE && records.isAllSent()) {
                            markedAt = records.count();
                            checkpoint();
                        }
                    });
            records.finish();
        }
        checkpoint();
    }

    private boolean isMark(RowCursor row) {
        if (row.isNull(field)) {
            return false;
        } else if (codec.isPointInTime()) {
            long day = codec == Codec.DATE ? row.getInt(field) : Times.dayOf(row.getLong(field));
            return Times.isOrdinary(day)
                    && (codec == Codec.DATE ? day * Times.MICROS_PER_DAY : row.getLong(field)) <= now;
        }
        return stream.properties().get(field).isFinite(row, field)
                && (row.substitutions().isEmpty()
                        || row.substitutions().stream().noneMatch(made -> made.column() == field));
    }

    private long integer(RowCursor row) {
        return codec == Codec.SMALLINT
                ? row.getShort(field)
                : codec == Codec.INTEGER ? row.getInt(field) : row.getLong(field);
    }

    private @Nullable Long integer(Optional<String> canonical) {
        return codec.isInteger() ? canonical.map(Long::valueOf).orElse(null) : null;
    }

    private void checkpoint() {
        RowCursor highest = mark.cursor();
        if (highest.next()) {
            markText.reset();
            stream.properties().get(field).write(highest, 0, markOut);
            markOut.flush();
            Object value = JsonValue.parse("a bookmark", markText.toString(StandardCharsets.UTF_8))
                    .plain();
            Map<String, Object> bookmark =
                    Json.object("replication_key", column.source().name(), VALUE, value);
            if (late != null) {
                bookmark.putAll(
                        codec.isPointInTime()
                                ? late.belowTime(utc(value.toString()), codec == Codec.TIMESTAMPTZ)
                                : late.belowNumber());
            }
            job.messages().bookmark(stream.id(), bookmark);
        }
        job.messages().checkpoint();
    }

    /** The lowest value to read, as canonical text. */
    private Optional<String> start() {
        Optional<JsonValue> given = job.options().of(stream.id(), Options.OVERLAP);
        if (given.isPresent() && (codec == Codec.TEXT || codec == Codec.UUID)) {
            throw given.get().invalid("needs a replication key that is a number or a time. Remove it.");
        }
        long overlap = given.map(one -> one.number(0, Integer.MAX_VALUE)).orElse(0L);
        return handedIn(VALUE)
                .map(value -> earlier(
                        canonical(value, overlap),
                        handedIn(LateRows.RESUME_FROM).map(from -> canonical(from, 0))))
                .or(() -> Optional.ofNullable(job.options().startDate())
                        .filter(any -> codec.isPointInTime())
                        .map(value -> canonical(value, 0)));
    }

    /** A bookmark of another column counts for nothing. */
    private Optional<JsonValue> handedIn(String part) {
        JsonValue bookmark = job.messages().handedIn(stream.id());
        return bookmark.get(part)
                .filter(any -> bookmark.text("replication_key")
                        .map(column.source().name()::equals)
                        .orElse(true));
    }

    /** The canonical texts of times sort as the times do. */
    private String earlier(String one, Optional<String> other) {
        return other.filter(text ->
                        codec.isInteger() ? Long.parseLong(text) < Long.parseLong(one) : text.compareTo(one) < 0)
                .orElse(one);
    }

    private String canonical(JsonValue value, long overlap) {
        try {
            if (codec.isPointInTime()) {
                LocalDateTime time = utc(value.text().strip()).minusSeconds(overlap);
                LocalDateTime start = time.isBefore(EARLIEST) ? EARLIEST : time;
                return codec == Codec.DATE
                        ? start.toLocalDate().toString()
                        : TIMESTAMP.format(start) + (codec == Codec.TIMESTAMPTZ ? "+00" : "");
            } else if (codec == Codec.TEXT) {
                return value.text();
            } else if (codec == Codec.UUID) {
                return java.util.UUID.fromString(value.text()).toString();
            }
            BigDecimal number = new BigDecimal(value.text().strip());
            if (Math.abs((long) number.scale()) <= MOST_DIGITS) {
                BigDecimal start = number.subtract(BigDecimal.valueOf(overlap));
                return codec.isInteger() ? Long.toString(start.max(lowest()).longValueExact()) : start.toPlainString();
            }
        } catch (DateTimeException | IllegalArgumentException | ArithmeticException e) {
            // The same advice serves.
        }
        throw value.invalid("is no value of the column " + column.source().name() + ", of the type "
                + column.source().declaration() + ". Correct it, or remove it to read every row.");
    }

    private BigDecimal lowest() {
        return BigDecimal.valueOf(
                codec == Codec.SMALLINT
                        ? Short.MIN_VALUE
                        : codec == Codec.INTEGER ? Integer.MIN_VALUE : Long.MIN_VALUE);
    }

    private static LocalDateTime utc(String text) {
        TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                text.length() == 10
                        ? text + "T00:00"
                        : text.replace(' ', 'T')
                                .replaceFirst("(:\\d\\d(?:\\.\\d+)?[+-]\\d\\d)(\\d\\d)?$", "$1:$2")
                                .replaceFirst(":$", ":00"),
                OffsetDateTime::from,
                LocalDateTime::from);
        return time instanceof OffsetDateTime zoned
                ? zoned.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()
                : (LocalDateTime) time;
    }
}
