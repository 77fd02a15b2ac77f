package dev.rowhaul.cli;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;

/** Readers of option values. */
final class Converters {
    /** Says what the option takes, without quoting what it was given. */
    static final class Refusal extends IllegalArgumentException {
        private static final long serialVersionUID = 1L;

        Refusal(String predicate) {
            super(predicate);
        }
    }

    /** A name or a path. Messages quote those, so a URL with its password must not pass for one. */
    static final class Name implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            if (text.contains("://")) {
                throw new Refusal("takes a name, not a URL. The two URLs follow the command, the source's first.");
            } else if (text.isBlank()) {
                throw new Refusal("is empty. Give it a value, or leave it out.");
            }
            return text;
        }
    }

    /** PostgreSQL reads it. Digits alone would pass for an integer cursor's bound, and 01/02/2024 has two readings. */
    static final class Time implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            if (!text.matches("\\d{4}-\\d\\d?-\\d\\d?([ T].*)?")) {
                throw new Refusal("must be a date or a time, such as 2024-01-31 or '2024-01-31 12:00'.");
            }
            return text;
        }
    }

    /** Bytes, in powers of 1024. */
    static final class Size implements ITypeConverter<Long> {
        private static final Pattern FORM = Pattern.compile("(\\d{1,15}(?:\\.\\d+)?) ?(?:([kmg])i?)?b?");

        @Override
        public Long convert(String text) {
            Matcher size = FORM.matcher(text.toLowerCase(Locale.ROOT));
            if (!size.matches()) {
                throw new Refusal("must be a size, such as 64MB or 1GB.");
            }
            int power = size.group(2) == null ? 0 : "kmg".indexOf(size.group(2)) + 1;
            return (long) (Double.parseDouble(size.group(1)) * (1L << (10 * power)));
        }
    }

    private Converters() {}
}
