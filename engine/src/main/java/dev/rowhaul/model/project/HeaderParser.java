package dev.rowhaul.model.project;

import dev.rowhaul.model.project.Token.Kind;
import dev.rowhaul.run.Failure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads the {@code MODEL (key value, ...);} that a file starts with, and leaves the tokens after it. */
final class HeaderParser {
    private static final int DEEPEST = 16;
    private static final Set<String> PUNCTUATION = Set.of("(", ")", "[", "]", ",", ";");

    private final List<Token> tokens;
    private final Place file;
    private final Variables variables;
    private int at;

    HeaderParser(List<Token> tokens, Place file, Variables variables) {
        this.tokens = tokens;
        this.file = file;
        this.variables = variables;
    }

    /** @param keyword {@code MODEL} or {@code AUDIT} */
    Entry header(String keyword) {
        Place place = here();
        if (!take(keyword.toLowerCase(Locale.ROOT)) || !take("(")) {
            throw place.failure("the file must start with its header. The shortest is " + keyword + " ();");
        }
        Entry header = new Entry(place, "the header", null, null, pairs(0));
        take(";");
        return header;
    }

    List<Token> rest() {
        return tokens.subList(at, tokens.size());
    }

    /** After the opening parenthesis. */
    private Map<String, Entry> pairs(int depth) {
        Map<String, Entry> pairs = new LinkedHashMap<>();
        while (!take(")")) {
            Place place = here();
            String key = scalar("a key or )");
            if (key.matches(".*[=:].*") || sees("=") || sees(":")) {
                throw place.failure("a key and its value are separated by a space alone, as in materialized table.");
            }
            if (pairs.put(key, value(key, place, depth)) != null) {
                throw place.failure("`" + key + "` is set twice. Keep one of the two.");
            }
            if (!take(",") && !sees(")")) {
                throw expected("a comma or ) after the value of `" + key + "`");
            }
        }
        return pairs;
    }

    private Entry value(String key, Place place, int depth) {
        if (depth > DEEPEST) {
            throw place.failure("the header is nested more than " + DEEPEST + " deep.");
        }
        if (take("[")) {
            List<Entry> items = new ArrayList<>();
            while (!take("]")) {
                items.add(value(key, here(), depth + 1));
                if (!take(",") && !sees("]")) {
                    throw expected("a comma or ] in the list of `" + key + "`");
                }
            }
            return new Entry(place, key, null, items, Map.of());
        }
        String text = sees("(") ? null : scalar("a value for `" + key + "`");
        if (("__ref".equals(text) || "__source".equals(text)) && take("(")) {
            text = scalar("a name");
            if (!take(")")) {
                throw expected(")");
            }
        }
        return new Entry(place, key, text, null, take("(") ? pairs(depth + 1) : Map.of());
    }

    /** A quoted string, or all that stands together, as {@code bounded-14d} does. */
    private String scalar(String wanted) {
        Place place = here();
        if (at == tokens.size() || isPunctuation(tokens.get(at))) {
            throw expected(wanted);
        }
        Token first = tokens.get(at++);
        if (first.kind() == Kind.QUOTED_NAME || first.text().startsWith("'")) {
            return variables.expand(first.unquoted(), place);
        }
        StringBuilder text = new StringBuilder(first.text());
        while (at < tokens.size() && !tokens.get(at).spaced() && !isPunctuation(tokens.get(at))) {
            text.append(tokens.get(at++).text());
        }
        return variables.expand(text.toString(), place);
    }

    private static boolean isPunctuation(Token token) {
        return PUNCTUATION.contains(token.text());
    }

    private boolean sees(String text) {
        return at < tokens.size() && tokens.get(at).is(text);
    }

    private boolean take(String text) {
        boolean found = sees(text);
        at += found ? 1 : 0;
        return found;
    }

    private Place here() {
        return tokens.isEmpty()
                ? file
                : file.onLine(tokens.get(Math.min(at, tokens.size() - 1)).line());
    }

    private Failure expected(String wanted) {
        String found =
                at == tokens.size() ? "the end of the file" : tokens.get(at).text();
        return here().failure("the header needs " + wanted + ", but has "
                + (found.length() > 40 ? found.substring(0, 40) + "..." : found) + ".");
    }
}
