package dev.rowhaul.sync;

import dev.rowhaul.run.Failure;
import dev.rowhaul.source.Filter;
import dev.rowhaul.source.Reader;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Planner;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.table.TableSettings;
import dev.rowhaul.transfer.ParentLink;
import dev.rowhaul.transfer.Task;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that grow as rows change, and the window of them that a run reads. The window starts from a stored mark
 * rather than from the clock, so an outage leaves no hole, and some way behind it, so a late commit leaves none either.
 */
final class Cursor {
    /** Stored in place of a mark that no longer holds. No cursor starts from it. */
    static final String NO_MARK = "";

    private static final Duration OVERLAP = Duration.ofHours(1);
    private static final long OVERLAP_IDS = 10_000;
    private static final int STRAYS = 10;
    private static final ZoneOffset LAST_ZONE = ZoneOffset.ofHours(-12);
    private static final LocalDateTime EARLIEST = LocalDateTime.of(1, 1, 1, 0, 0);
    private static final LocalDateTime SERIAL_EPOCH = LocalDateTime.of(1899, 12, 30, 0, 0);
    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    private enum Kind {
        TIME,
        NUMBER,
        /** Text or bytes, which only the source can compare, and which have no overlap. */
        OTHER
    }

    private final TablePlan table;
    private final TableSettings settings;
    private final List<SourceColumn> columns = new ArrayList<>();
    private final Kind kind;

    /** Leads the stored mark, so that one cursor never starts from another's. */
    private final String identity;

    /** @throws Failure if the settings name no column that can be a cursor */
    Cursor(Task task) {
        TablePlan plan = task.plan();
        this.table = task.parent().map(ParentLink::plan).orElse(plan);
        this.settings = plan.settings();
        Setting.Strategy strategy = settings.get(Setting.STRATEGY, Setting.Strategy.AUTO);
        if (settings.get(Setting.CURSOR).isEmpty()) {
            if (strategy != Setting.Strategy.ID_WATERMARK || plan.key().size() != 1) {
                throw Failure.config("`strategy: " + strategy + "` needs `cursor` here. Name a column of "
                        + table.from().name() + " that grows.");
            }
            columns.add(plan.key().get(0).source());
        }
        for (Setting<String> setting : List.of(Setting.CURSOR, Setting.CURSOR_FALLBACK)) {
            settings.get(setting).ifPresent(name -> columns.add(Planner.require(table.from(), name, setting)));
        }
        this.kind = kindOf(columns.get(0));
        // The two share one mark, and two numbers need not be on one scale.
        if (columns.size() > 1 && (kind != Kind.TIME || kindOf(columns.get(1)) != kind)) {
            throw Failure.config("`cursor` and `cursor_fallback` must both be dates or timestamps.");
        }
        if (kind != Kind.TIME && lookback().isPresent()) {
            throw Failure.config("`days_back` and `lookback` need a cursor that is a date or a timestamp.");
        }
        List<String> link = task.parent().stream()
                .flatMap(parent -> Stream.concat(parent.columns().stream(), parent.references().stream()))
                .map(Column::name)
                .toList();
        List<String> declared = columns.stream()
                .map(one -> one.name() + " " + one.declaration())
                .toList();
        this.identity = table.from().name() + " " + declared + (link.isEmpty() ? "" : " by " + link) + " at ";
    }

    /** The rows to read after a run that stored this mark; empty if there is none, or it is another cursor's. */
    Optional<Filter.Since> since(@Nullable String stored) {
        return Optional.ofNullable(stored)
                .filter(text -> text.startsWith(identity))
                .map(text -> text.substring(identity.length()))
                .map(mark -> new Filter.Since(
                        columns,
                        columns.stream().map(column -> start(column, mark)).toList()));
    }

    /** Whether it can start again from below its mark, as a counter does after a TRUNCATE or a restore. */
    boolean isCounter() {
        return kind != Kind.TIME;
    }

    /**
     * The mark for the next run, from the snapshot that the rows are read in and before they are. A time in the future
     * does not count, or one mistyped year would hide every change until then.
     *
     * @param window where the highest value must lie, which spares reading the rest
     */
    @Nullable
    String mark(Reader reader, Filter window) {
        return highest(reader, window).map(value -> identity + value).orElse(null);
    }

    /** As {@link #mark}, over every row. If all times lie ahead, the mark is one that no zone's clock is behind. */
    @Nullable
    String firstMark(Reader reader) {
        String mark = mark(reader, Filter.NONE);
        boolean allAhead = mark == null
                && kind == Kind.TIME
                && columns.stream()
                        .anyMatch(column -> reader.highest(table, column, Filter.NONE, null, 0)
                                .isPresent());
        return allAhead ? identity + TIMESTAMP.format(LocalDateTime.now(LAST_ZONE)) : mark;
    }

    private Optional<String> highest(Reader reader, Filter window) {
        // A time without a zone may be any zone's, so it is surely past only once it is past in the last of them.
        boolean zoned = columns.stream().allMatch(column -> Column.of(column).codec() == Codec.TIMESTAMPTZ);
        LocalDateTime now = LocalDateTime.now(zoned ? ZoneOffset.UTC : LAST_ZONE);
        return switch (kind) {
            case TIME ->
                columns.stream()
                        .flatMap(column -> reader
                                .highest(table, column, window, text(column, now), 0)
                                .map(text -> isSerial(column) ? serialTime(text) : time(text))
                                .stream())
                        .max(Comparator.naturalOrder())
                        .map(TIMESTAMP::format);
            case NUMBER -> belowStrays(reader, window);
            case OTHER -> reader.highest(table, columns.get(0), window, null, 0);
        };
    }

    /** A number has no clock to be ahead of, so a few that lie far above the rest, such as 999999999, do not count. */
    private Optional<String> belowStrays(Reader reader, Filter window) {
        SourceColumn column = columns.get(0);
        Optional<String> top = reader.highest(table, column, window, null, 0).filter(Cursor::isFinite);
        Optional<String> usual = Optional.empty();
        for (int skipped = STRAYS; top.isPresent() && usual.isEmpty() && skipped >= 0; skipped--) {
            usual = reader.highest(table, column, window, null, skipped).filter(Cursor::isFinite);
        }
        if (top.isEmpty() || usual.isEmpty()) {
            return Optional.empty();
        }
        BigDecimal limit = new BigDecimal(usual.get()).add(BigDecimal.valueOf(OVERLAP_IDS));
        return new BigDecimal(top.get()).compareTo(limit) <= 0
                ? top
                : reader.highest(table, column, window, limit.toPlainString(), 0);
    }

    private static boolean isFinite(String number) {
        return Character.isDigit(number.charAt(number.length() - 1));
    }

    private String start(SourceColumn column, String mark) {
        return switch (kind) {
            case TIME -> {
                LocalDateTime start = time(mark).minus(settings.get(Setting.OVERLAP, OVERLAP));
                LocalDateTime earlier = lookback().filter(start::isAfter).orElse(start);
                yield text(column, earlier.isBefore(EARLIEST) ? EARLIEST : earlier);
            }
            case NUMBER -> {
                BigDecimal start = new BigDecimal(mark)
                        .subtract(BigDecimal.valueOf(settings.get(Setting.OVERLAP_IDS, OVERLAP_IDS)));
                yield start.max(BigDecimal.valueOf(lowest(column))).toPlainString();
            }
            case OTHER -> mark;
        };
    }

    /** A fixed window reaches further back than the mark, for sources that change rows without moving their cursor. */
    private Optional<LocalDateTime> lookback() {
        LocalDateTime now = LocalDateTime.now(ZoneOffset.UTC);
        return settings.get(Setting.LOOKBACK)
                .map(now::minus)
                .or(() -> settings.get(Setting.DAYS_BACK)
                        .map(days -> now.truncatedTo(ChronoUnit.DAYS).minusDays(days)));
    }

    private static long lowest(SourceColumn column) {
        Codec codec = Column.of(column).codec();
        return codec == Codec.SMALLINT ? Short.MIN_VALUE : codec == Codec.INTEGER ? Integer.MIN_VALUE : Long.MIN_VALUE;
    }

    /** Its window starts at a whole day, which even a float compares with exactly. */
    private boolean isSerial(SourceColumn column) {
        Codec codec = codec(column);
        return settings.is(Setting.SERIAL_DATES)
                && (codec.isInteger() || codec == Codec.NUMERIC || codec == Codec.DOUBLE);
    }

    private static Codec codec(SourceColumn column) {
        return column.type() == null ? Codec.OPAQUE : column.type().codec();
    }

    private Kind kindOf(SourceColumn column) {
        Codec codec = codec(column);
        if ((column.comparable() && codec.isPointInTime()) || isSerial(column)) {
            return Kind.TIME;
        }
        if (column.comparable() && (codec.isInteger() || codec == Codec.NUMERIC)) {
            return Kind.NUMBER;
        }
        if (column.comparable() && (codec == Codec.TEXT || codec == Codec.BYTEA)) {
            return Kind.OTHER;
        }
        throw Failure.config("the column " + column.name() + " is of the type " + column.declaration()
                + ", which cannot be a cursor. Name a time or a number that grows, or use `strategy: hash_diff`.");
    }

    /** From the canonical text of a date or timestamp. What lies before the year 1 counts as its start. */
    private static LocalDateTime time(String text) {
        if (text.endsWith("BC") || text.endsWith("infinity")) {
            return EARLIEST;
        }
        String plain = text.replace("+00", "").replace(' ', 'T');
        return LocalDateTime.parse(plain.contains("T") ? plain : plain + "T00:00");
    }

    private static LocalDateTime serialTime(String days) {
        return SERIAL_EPOCH.plusDays((long) Math.max(0, Double.parseDouble(days)));
    }

    private String text(SourceColumn column, LocalDateTime time) {
        if (isSerial(column)) {
            return Long.toString(ChronoUnit.DAYS.between(SERIAL_EPOCH, time));
        }
        Codec codec = Column.of(column).codec();
        return codec == Codec.DATE
                ? time.toLocalDate().toString()
                : TIMESTAMP.format(time) + (codec == Codec.TIMESTAMPTZ ? "+00" : "");
    }
}
