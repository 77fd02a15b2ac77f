package dev.rowhaul.target.shape;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compares two types, spelled by {@code format_type}, by the values that they can hold. */
public final class Widening {
    private static final Pattern MODIFIERS = Pattern.compile("\\((\\d+)(?:,(-?\\d+))?\\)");
    private static final int UNLIMITED = Integer.MAX_VALUE;

    /** Within a family, a type holds another's values if it is no smaller in either measure. */
    private record Size(String family, double length, int fraction) {}

    private Widening() {}

    public static boolean isSameFamily(String from, String to) {
        return size(from).family().equals(size(to).family());
    }

    /** Whether {@code to} holds every value of {@code from}. */
    public static boolean widens(String from, String to) {
        if (from.endsWith("[]") && to.endsWith("[]")) {
            return widens(from.substring(0, from.length() - 2), to.substring(0, to.length() - 2));
        }
        Size before = size(from);
        Size after = size(to);
        return to.equals("text")
                || (isSameFamily(from, to)
                        && after.length() >= before.length()
                        && after.fraction() >= before.fraction());
    }

    private static Size size(String type) {
        Matcher modifiers = MODIFIERS.matcher(type);
        boolean sized = modifiers.find();
        int first = sized ? Integer.parseInt(modifiers.group(1)) : UNLIMITED;
        int scale = !sized ? UNLIMITED : modifiers.group(2) == null ? 0 : Integer.parseInt(modifiers.group(2));
        String bare = modifiers.replaceFirst("");
        return switch (bare) {
            // An integer type holds every number of one digit fewer than its largest has.
            case "smallint" -> new Size("number", 4.5, 0);
            case "integer" -> new Size("number", 9.5, 0);
            case "bigint" -> new Size("number", 18.5, 0);
            case "numeric" -> new Size("number", sized ? first - scale : UNLIMITED, scale);
            case "real" -> new Size("float", 4, 0);
            case "double precision" -> new Size("float", 8, 0);
            case "character", "character varying", "text" -> new Size("string", first, 0);
            case "date" -> new Size("timestamp", 0, 0);
            case "timestamp without time zone" -> new Size("timestamp", 1, Math.min(first, 6));
            default -> new Size(bare, first, 0);
        };
    }
}
