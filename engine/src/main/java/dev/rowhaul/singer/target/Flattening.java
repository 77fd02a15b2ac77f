package dev.rowhaul.singer.target;

import dev.rowhaul.singer.target.Schema.JsonType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which nested fields get columns of their own, and under what names. The rules are the Meltano SDK's, so that its
 * tables go on.
 *
 * @param depth 0 for none
 */
record Flattening(int depth, String separator, int longestName) {
    private static final Pattern WORD_START = Pattern.compile("(?:^|_)(.)");

    /** @param level 0 for the record's own fields */
    boolean opens(Schema field, int level) {
        return level < depth
                && field.valueTypes().equals(Set.of(JsonType.OBJECT))
                && !field.properties().isEmpty();
    }

    /** Whether the field stays whole, as JSON in a text column. */
    boolean makesText(Schema field) {
        return depth > 0
                && (field.valueTypes().contains(JsonType.OBJECT)
                        || field.valueTypes().contains(JsonType.ARRAY));
    }

    /** While the name is too long, its parts shrink to their initials from the left. */
    String name(List<String> path) {
        List<String> parts = new ArrayList<>(path);
        for (int i = 0;
                depth > 0 && i < parts.size() && String.join(separator, parts).length() >= longestName;
                i++) {
            String part = parts.get(i);
            String initials = WORD_START
                    .matcher(part)
                    .replaceAll(start -> Matcher.quoteReplacement(start.group(1).toUpperCase(Locale.ROOT)))
                    .replaceAll("[a-z]", "");
            parts.set(
                    i,
                    (initials.length() > 1 ? initials : part.substring(0, Math.min(3, part.length())))
                            .toLowerCase(Locale.ROOT));
        }
        return String.join(separator, parts);
    }
}
