package dev.rowhaul.api.yaml;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Prints maps, collections and scalars so that {@link Document} reads the same back. No scalar spans lines. */
public final class Printer {
    /** A value that the environment gives when the file is read. */
    public record Variable(String name) {
        @Override
        public String toString() {
            return "${" + name + "}";
        }
    }

    private static final Pattern PLAIN = Pattern.compile("(?!(?i)null$)[\\p{L}\\d_/]([\\p{L}\\d_./@-]|:(?=[/\\d]))*");

    private Printer() {}

    public static List<String> lines(Map<?, ?> map) {
        List<String> lines = new ArrayList<>();
        map.forEach((key, value) -> {
            if (value instanceof Map<?, ?> inner && !inner.isEmpty()) {
                lines.add(inline(key) + ":");
                lines(inner).forEach(line -> lines.add("  " + line));
            } else {
                lines.add(inline(key) + ": " + (value instanceof Variable ? value : inline(value)));
            }
        });
        return lines;
    }

    private static String inline(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> inline(entry.getKey()) + ": " + inline(entry.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        } else if (value instanceof Collection<?> items) {
            return items.stream().map(Printer::inline).collect(Collectors.joining(", ", "[", "]"));
        }
        String text = value.toString();
        return PLAIN.matcher(text).matches() ? text : quoted(text.replace("${", "$${"));
    }

    private static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') {
                quoted.append('\\').append(c);
            } else if (c == '\n') {
                quoted.append("\\n");
            } else if (Character.isISOControl(c) || c == 0x2028 || c == 0x2029 || c >= 0xFEFF) {
                quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                quoted.append(c);
            }
        }
        return quoted.append('"').toString();
    }
}
