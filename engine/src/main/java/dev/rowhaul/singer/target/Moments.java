package dev.rowhaul.singer.target;

import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.TimeCodec;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;

/**
 * Reads ISO 8601 as taps spell it, straight from the bytes: {@code java.time}'s parsers need a string and a map for each
 * value. A time without an offset is in UTC.
 */
final class Moments {
    private static final long SECOND = 1_000_000_000L;
    private static final long DAY = 86_400 * SECOND;
    private static final int COMPACT_DATE_DIGITS = 8;

    private Value value = new Value();
    private byte[] text = {};
    private int at;
    private int end;
    private String expected = "";

    private int year;
    private int month;
    private int day;
    private long nanos;
    private long offsetNanos;

    void writeTimestamp(RowBuffer out, Value from) {
        int infinite = readMoment(from, "date-time such as 2024-01-31T08:30:00Z");
        if (infinite != 0) {
            out.putLong(infinite > 0 ? Long.MAX_VALUE : Long.MIN_VALUE);
        } else if (!isInCalendar()) {
            TimeCodec.writeTimestamp(out, year, month, day, nanos / 1000);
        } else if (year > 0 && year < 10_000 && nanos % 1000 == 0) {
            TimeCodec.writeTimestamp(out, year, month, day, (nanos - offsetNanos) / 1000);
        } else {
            TimeCodec.writeTimestamp(
                    out, LocalDate.of(year, month, day).atStartOfDay().plusNanos(nanos - offsetNanos));
        }
    }

    /** Several taps send a date as its midnight. */
    void writeDate(RowBuffer out, Value from) {
        int infinite = readMoment(from, "date such as 2024-01-31");
        if (infinite != 0) {
            out.putInt(infinite > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE);
        } else if (nanos != 0) {
            throw from.unfit("whose time of day a date cannot hold");
        } else if (isInCalendar()) {
            TimeCodec.writeDate(out, LocalDate.of(year, month, day));
        } else {
            TimeCodec.writeDate(out, year, month, day);
        }
    }

    void writeTime(RowBuffer out, Value from) {
        start(from, "time such as 08:30:00");
        readTime();
        require(at == end);
        if (nanos == DAY && offsetNanos == 0) {
            out.putLong(DAY / 1000);
        } else {
            TimeCodec.writeTime(out, LocalTime.ofNanoOfDay(Math.floorMod(nanos - offsetNanos, DAY)));
        }
    }

    private void start(Value from, String example) {
        value = from;
        text = from.text;
        at = from.start;
        end = from.end;
        expected = example;
        nanos = 0;
        offsetNanos = 0;
        require(from.isString());
    }

    /** Returns the sign of an infinity, and else 0. */
    private int readMoment(Value from, String example) {
        start(from, example);
        boolean negative = skip('-');
        if (!negative) {
            skip('+');
        }
        if (!atDigit() && (skip("infinity") || skip("Infinity"))) {
            require(at == end);
            return negative ? -1 : 1;
        }
        int digits = digitsAhead();
        if (digits == COMPACT_DATE_DIGITS) {
            year = number(4);
            month = number(2);
            day = number(2);
        } else {
            require(digits >= 4 && digits <= 6);
            year = number(digits);
            require(skip('-') || skip('/'));
            month = number(2);
            require(skip('-') || skip('/'));
            day = number(2);
        }
        boolean beforeChrist = skip(" BC");
        if (!beforeChrist && (skip('T') || skip(' ') || skip('t'))) {
            readTime();
            beforeChrist = skip(" BC");
        }
        require(at == end);
        year = beforeChrist ? 1 - year : negative ? -year : year;
        return 0;
    }

    /** A leap second runs over into the next minute, as it does in PostgreSQL. */
    private void readTime() {
        int hour = number(digitsAhead() == 1 ? 1 : 2);
        skip(':');
        int minute = number(2);
        int second = skip(':') || atDigit() ? number(2) : 0;
        nanos = ((hour * 60L + minute) * 60 + second) * SECOND;
        if (skip('.') || skip(',')) {
            require(atDigit());
            for (long unit = SECOND / 10; atDigit(); unit /= 10) {
                nanos += (text[at++] - '0') * unit;
            }
        }
        require(minute < 60 && second <= 60 && (hour < 24 || nanos == DAY));
        readOffset();
    }

    private void readOffset() {
        if (at == end || skip('Z') || skip('z')) {
            return;
        }
        int sign = skip('+') || skip(" +") ? 1 : skip('-') || skip(" -") ? -1 : 0;
        if (sign != 0) {
            int hours = number(2);
            int minutes = skip(':') || atDigit() ? number(2) : 0;
            int seconds = skip(':') ? number(2) : 0;
            require(hours < 24 && minutes < 60 && seconds < 60);
            offsetNanos = sign * ((hours * 60L + minutes) * 60 + seconds) * SECOND;
        }
        if (offsetNanos == 0 && !skip(" UTC")) {
            skip(" GMT");
        }
    }

    private boolean isInCalendar() {
        return month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
    }

    private int number(int digits) {
        int number = 0;
        for (int i = 0; i < digits; i++) {
            require(atDigit());
            number = number * 10 + text[at++] - '0';
        }
        return number;
    }

    private int digitsAhead() {
        int stop = at;
        while (stop < end && text[stop] >= '0' && text[stop] <= '9') {
            stop++;
        }
        return stop - at;
    }

    private boolean atDigit() {
        return at < end && text[at] >= '0' && text[at] <= '9';
    }

    private boolean skip(char one) {
        boolean here = at < end && text[at] == one;
        at += here ? 1 : 0;
        return here;
    }

    private boolean skip(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (at + i == end || text[at + i] != word.charAt(i)) {
                return false;
            }
        }
        at += word.length();
        return true;
    }

    private void require(boolean holds) {
        if (!holds) {
            throw value.unfit("which is not a " + expected);
        }
    }
}
