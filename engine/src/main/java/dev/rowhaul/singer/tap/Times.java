package dev.rowhaul.singer.tap;

import java.time.LocalDate;

/** Dates and times as RFC 3339 spells them, from PostgreSQL's days and microseconds since 2000. */
final class Times {
    static final long MICROS_PER_DAY = 86_400_000_000L;
    static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();

    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay() - EPOCH_DAY;
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay() - EPOCH_DAY;

    private Times() {}

    /** Whether RFC 3339 has a spelling for it. */
    static boolean isOrdinary(long day) {
        return day >= FIRST_DAY && day <= LAST_DAY;
    }

    static long dayOf(long micros) {
        return Math.floorDiv(micros, MICROS_PER_DAY);
    }

    /** Counts in years that start in March, so that the leap day comes last; 400 of them are 146,097 days. */
    static void date(JsonOut out, long day) {
        int sinceYearZero = (int) day + 730_425;
        int ofEra = sinceYearZero % 146_097;
        int yearOfEra = (ofEra - ofEra / 1460 + ofEra / 36_524 - ofEra / 146_096) / 365;
        int ofYear = ofEra - (365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100);
        int sinceMarch = (5 * ofYear + 2) / 153;
        out.digits(sinceYearZero / 146_097 * 400 + yearOfEra + sinceMarch / 10, 4);
        out.put('-');
        out.digits((sinceMarch + 2) % 12 + 1, 2);
        out.put('-');
        out.digits(ofYear - (153 * sinceMarch + 2) / 5 + 1, 2);
    }

    /** A time of day, or any longer span. */
    static void clock(JsonOut out, long micros) {
        long hours = micros / 3_600_000_000L;
        int seconds = (int) (micros / 1_000_000 % 3600);
        int fraction = (int) (micros % 1_000_000);
        if (hours < 10) {
            out.put('0');
        }
        out.number(hours);
        out.put(':');
        out.digits(seconds / 60, 2);
        out.put(':');
        out.digits(seconds % 60, 2);
        if (fraction != 0) {
            out.put('.');
            out.digits(fraction, 6);
        }
    }

    static void timestamp(JsonOut out, long micros) {
        date(out, dayOf(micros));
        out.put('T');
        clock(out, Math.floorMod(micros, MICROS_PER_DAY));
        out.ascii("+00:00");
    }
}
