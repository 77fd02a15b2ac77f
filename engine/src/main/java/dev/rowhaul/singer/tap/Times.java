package dev.rowhaul.singer.tap;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;

/** Dates and times as RFC 3339 spells them, from PostgreSQL's days and microseconds since 2000. Each method that writes one returns where it ends. */
final class Times {
    static final int MOST_CHARACTERS = 32;
    static final long MICROS_PER_DAY = 86_400_000_000L;
    static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();

    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay() - EPOCH_DAY;
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay() - EPOCH_DAY;

    private static final byte[] UTC = "+00:00".getBytes(StandardCharsets.US_ASCII);

    private Times() {}

    /** Whether RFC 3339 has a spelling for it. */
    static boolean isOrdinary(long day) {
        return day >= FIRST_DAY && day <= LAST_DAY;
    }

    static long dayOf(long micros) {
        return Math.floorDiv(micros, MICROS_PER_DAY);
    }

    /** Counts in years that start in March, so that the leap day comes last; 400 of them are 146,097 days. */
    static int date(long day, byte[] out, int at) {
        int sinceYearZero = (int) day + 730_425;
        int ofEra = sinceYearZero % 146_097;
        int yearOfEra = (ofEra - ofEra / 1460 + ofEra / 36_524 - ofEra / 146_096) / 365;
        int ofYear = ofEra - (365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100);
        int sinceMarch = (5 * ofYear + 2) / 153;
        int year = sinceYearZero / 146_097 * 400 + yearOfEra + sinceMarch / 10;
        pair(year / 100, out, at);
        pair(year % 100, out, at + 2);
        out[at + 4] = '-';
        pair((sinceMarch + 2) % 12 + 1, out, at + 5);
        out[at + 7] = '-';
        return pair(ofYear - (153 * sinceMarch + 2) / 5 + 1, out, at + 8);
    }

    /** A time of day, or any longer span. */
    static int clock(long micros, byte[] out, int from) {
        long hours = micros / 3_600_000_000L;
        int seconds = (int) (micros / 1_000_000 % 3600);
        int fraction = (int) (micros % 1_000_000);
        int at = hours < 100 ? pair((int) hours, out, from) : NumberOutput.outputLong(hours, out, from);
        out[at] = ':';
        pair(seconds / 60, out, at + 1);
        out[at + 3] = ':';
        pair(seconds % 60, out, at + 4);
        if (fraction == 0) {
            return at + 6;
        }
        out[at + 6] = '.';
        pair(fraction / 10_000, out, at + 7);
        pair(fraction / 100 % 100, out, at + 9);
        return pair(fraction % 100, out, at + 11);
    }

    static int timestamp(long micros, byte[] out, int from) {
        long day = dayOf(micros);
        int at = date(day, out, from);
        out[at] = 'T';
        at = clock(micros - day * MICROS_PER_DAY, out, at + 1);
        System.arraycopy(UTC, 0, out, at, UTC.length);
        return at + UTC.length;
    }

    private static int pair(int value, byte[] out, int at) {
        out[at] = (byte) ('0' + value / 10);
        out[at + 1] = (byte) ('0' + value % 10);
        return at + 2;
    }
}
