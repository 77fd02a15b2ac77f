package dev.rowhaul.singer.tap;

import dev.rowhaul.run.Json;
import dev.rowhaul.singer.JsonValue;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A transaction that is still open may commit a row below the bookmark. Where that can be, the bookmark also says from
 * which lower value the next run reads: a time that is too recent, or a gap among the last numbers.
 */
final class LateRows {
    static final String RESUME_FROM = "resume_from";

    private static final String GAP_SEEN_AT = "gap_seen_at";
    private static final Duration LONGEST_TRANSACTION = Duration.ofHours(1);
    private static final long MOST_NUMBERS = 10_000;
    private static final ZoneOffset LAST_ZONE = ZoneOffset.ofHours(-12);

    private final Instant start;
    private final long knownUpTo;
    private final long earlierGapAt;
    private long gapAt;
    private long previous;
    private @Nullable Long beforeGap;

    /**
     * @param start before the snapshot was taken
     * @param from the number at which reading starts, and {@code upTo} the bookmark's; null if there is none
     */
    LateRows(Instant start, JsonValue bookmark, @Nullable Long from, @Nullable Long upTo) {
        this.start = start;
        this.earlierGapAt = bookmark.number(GAP_SEEN_AT, 0, Long.MAX_VALUE, 0);
        this.knownUpTo = upTo == null ? Long.MIN_VALUE : upTo;
        // Numbering starts at 1, so in a first run the numbers below the lowest row are a gap too.
        this.previous = from == null ? 0 : from;
    }

    /** In ascending order. A gap counts until it has been there for longer than a transaction lasts. */
    void see(long number) {
        if (number > previous && number - 1 > previous) {
            long seenAt = number > knownUpTo ? start.getEpochSecond() : earlierGapAt;
            if (start.getEpochSecond() - seenAt < LONGEST_TRANSACTION.toSeconds()) {
                beforeGap = beforeGap == null ? previous : beforeGap;
                gapAt = Math.max(gapAt, seenAt);
            }
        }
        previous = number;
    }

    /** What to add to the bookmark of the last number. */
    Map<String, Object> belowNumber() {
        return beforeGap == null
                ? Map.of()
                : Json.object(
                        RESUME_FROM,
                        Math.max(beforeGap, Math.max(previous, Long.MIN_VALUE + MOST_NUMBERS) - MOST_NUMBERS),
                        GAP_SEEN_AT,
                        gapAt);
    }

    /** What to add to the bookmark of a time. One without a zone may be any zone's. */
    Map<String, Object> belowTime(LocalDateTime mark, boolean zoned) {
        LocalDateTime settled = LocalDateTime.ofInstant(
                        start.minus(LONGEST_TRANSACTION), zoned ? ZoneOffset.UTC : LAST_ZONE)
                .truncatedTo(ChronoUnit.SECONDS);
        return mark.isAfter(settled)
                ? Map.of(RESUME_FROM, settled.toInstant(ZoneOffset.UTC).toString())
                : Map.of();
    }
}
