package dev.rowhaul.cli.output;

import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** Numbers, times and names as people read them, the same in every locale. */
public final class Text {
    private static final int MOST_NAMED = 3;

    private Text() {}

    public static String number(long number) {
        StringBuilder digits = new StringBuilder(Long.toString(number));
        for (int at = digits.length() - 3; at > (number < 0 ? 1 : 0); at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** Such as {@code 1 row} or {@code 1,200 rows}. */
    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    /** Such as {@code 0.4s}, {@code 12m05s} or {@code 3d07h}. */
    public static String time(double seconds) {
        long tenths = Math.round(seconds * 10);
        long whole = Math.round(seconds);
        if (tenths < 100) {
            return tenths / 10 + "." + tenths % 10 + "s";
        } else if (whole < 60) {
            return whole + "s";
        } else if (whole < 3600) {
            return String.format(Locale.ROOT, "%dm%02ds", whole / 60, whole % 60);
        } else if (whole < 86_400) {
            return String.format(Locale.ROOT, "%dh%02dm", whole / 3600, whole / 60 % 60);
        }
        return String.format(Locale.ROOT, "%dd%02dh", whole / 86_400, whole / 3600 % 24);
    }

    /** Such as {@code a, b, c and 12 more}. */
    static String some(List<String> names) {
        int named = Math.min(names.size(), MOST_NAMED);
        return String.join(", ", names.subList(0, named))
                + (names.size() > named ? " and " + number(names.size() - named) + " more" : "");
    }

    /**
     * Spells out the characters with which a name or value could move the cursor, forge a line or reorder text. The
     * escapes are JSON's, so JSON stays valid.
     */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069)) {
                safe.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }

    /** The terminal cells that the text fills. */
    static int width(String text) {
        int width = 0;
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            width += width(text.codePointAt(i));
        }
        return width;
    }

    /** The text itself if it fits; otherwise its start and an ellipsis. */
    static String cut(String text, int cells) {
        if (width(text) <= cells) {
            return text;
        }
        int end = 0;
        for (int used = width(text.codePointAt(0)); used < cells; used += width(text.codePointAt(end))) {
            end = text.offsetByCodePoints(end, 1);
        }
        return text.substring(0, end) + "…";
    }

    private static int width(int c) {
        if (Character.getType(c) == Character.NON_SPACING_MARK) {
            return 0;
        }
        boolean eastAsian = (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60) || Character.isIdeographic(c);
        return eastAsian || (c >= 0x1F300 && c <= 0x1FAFF) ? 2 : 1;
    }
}
