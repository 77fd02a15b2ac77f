package dev.rowhaul.api;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.rowhaul.api.yaml.Value;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.LibraryLogs;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Locale;

/** When {@code serve} works on a source. */
public sealed interface Schedule {
    String FORMS = "Give an interval such as 30s, 15m, 6h or 1d, five cron fields such as \"0 3 * * *\", or follow.";

    /** @param zone whose wall clock cron fields go by */
    static Schedule parse(String given, ZoneId zone) {
        String text = given.replaceAll("[\\s\\h]+", " ").strip();
        if (text.equalsIgnoreCase("follow")) {
            return new Follow();
        }
        return Value.durationOf(text)
                .<Schedule>map(period -> new Every(period, text))
                .orElseGet(() -> new Cron(text, zone));
    }

    /** All the time, from the source's log. */
    record Follow() implements Schedule {
        @Override
        public String toString() {
            return "follow";
        }
    }

    /** By a sync now and then. */
    sealed interface Timed extends Schedule {
        /** When the run is due that follows one which began at that instant. */
        Instant after(Instant start);
    }

    record Every(Duration period, String text) implements Timed {
        public Every {
            if (period.isZero()) {
                throw Failure.config("a schedule's interval must be at least 1s.");
            }
        }

        @Override
        public Instant after(Instant start) {
            return start.plus(period);
        }

        @Override
        public String toString() {
            return "every " + text;
        }
    }

    /**
     * Five cron fields. The library only ever sees a clock without daylight saving, and the rules for that are Vixie
     * cron's: a set hour that is skipped runs when the clocks change, and one that repeats runs once. With {@code *} for
     * the hour, runs just keep their pace.
     */
    final class Cron implements Timed {
        private final String text;
        private final ZoneId zone;
        private final ExecutionTime times;

        Cron(String text, ZoneId zone) {
            this.text = text;
            this.zone = zone;
            if (text.split(" ").length != 5) {
                throw Failure.config("this is not a schedule. " + FORMS);
            }
            try {
                LibraryLogs.silenceSlf4j();
                CronParser parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
                this.times = ExecutionTime.forCron(
                        parser.parse(text.toUpperCase(Locale.ROOT)).validate());
                after(Instant.now());
            } catch (IllegalArgumentException | IndexOutOfBoundsException | DateTimeException e) {
                throw Failure.config("this is not a cron schedule (" + e.getMessage()
                        + "). Its fields are minute, hour, day of month, month and day of week.");
            }
        }

        @Override
        public Instant after(Instant start) {
            ZoneRules rules = zone.getRules();
            return text.split(" ")[1].equals("*") ? keepingPace(start, rules) : byWallClock(start, rules);
        }

        @Override
        public String toString() {
            return text + " " + zone.getId();
        }

        private Instant keepingPace(Instant start, ZoneRules rules) {
            for (Instant from = start.plusNanos(1); ; ) {
                ZoneOffset offset = rules.getOffset(from);
                Instant next = next(LocalDateTime.ofInstant(from.minusNanos(1), offset))
                        .toInstant(offset);
                ZoneOffsetTransition change = rules.nextTransition(from);
                if (change == null || next.isBefore(change.getInstant())) {
                    return next;
                }
                from = change.getInstant();
            }
        }

        private Instant byWallClock(Instant start, ZoneRules rules) {
            for (LocalDateTime time = next(LocalDateTime.ofInstant(start, zone)); ; time = next(time)) {
                ZoneOffsetTransition change = rules.getTransition(time);
                Instant next = change != null && change.isGap()
                        ? change.getInstant()
                        : time.atZone(zone).toInstant();
                if (next.isAfter(start)) {
                    return next;
                }
            }
        }

        private LocalDateTime next(LocalDateTime time) {
            return times.nextExecution(time.truncatedTo(ChronoUnit.MINUTES).atZone(ZoneOffset.UTC))
                    .orElseThrow(() ->
                            Failure.config("this cron schedule names a day that never comes. Check its day and month."))
                    .toLocalDateTime();
        }
    }
}
