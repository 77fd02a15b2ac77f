package dev.rowhaul.model.project;

import dev.rowhaul.model.project.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts text into tokens as PostgreSQL does, so that nothing inside a comment or a string is taken for code. */
public final class Lexer {
    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?:[A-Za-z_\\P{ASCII}][\\w\\P{ASCII}]*+)?\\$");

    private final String text;
    private final Place file;
    private final List<Token> tokens = new ArrayList<>();
    private int at;
    private int line;
    private boolean spaced;

    private Lexer(String text, Place file) {
        this.text = text;
        this.file = file;
        this.line = file.line();
    }

    public static List<Token> tokens(String text, Place file) {
        Lexer lexer = new Lexer(text, file);
        while (lexer.at < text.length()) {
            lexer.next();
        }
        return lexer.tokens;
    }

    /** For SQL that comes from a header, whose tokens all count as standing on that header's line. */
    static List<Token> onOneLine(String text, Place place) {
        return tokens(text, place).stream()
                .map(token -> new Token(token.kind(), token.text(), place.line(), token.spaced()))
                .toList();
    }

    private void next() {
        char c = text.charAt(at);
        if (c == '\0') {
            throw file.onLine(line).failure("the file holds a NUL character. Save it as UTF-8.");
        } else if (Character.isWhitespace(c) || Character.isSpaceChar(c)) {
            skipTo(at + 1);
        } else if (text.startsWith("--", at)) {
            int end = text.indexOf('\n', at);
            skipTo(end < 0 ? text.length() : end);
        } else if (text.startsWith("/*", at)) {
            skipTo(endOfComment());
        } else if (c == '\'' || c == '"') {
            add(c == '"' ? Kind.QUOTED_NAME : Kind.STRING, endOfQuoted(at, false));
        } else if ((c == 'e' || c == 'E') && text.startsWith("'", at + 1)) {
            add(Kind.STRING, endOfQuoted(at + 1, true));
        } else if (c == '$' && match(DOLLAR_TAG) > 0) {
            add(Kind.STRING, endOfDollarString());
        } else if (c == '@' && match(Variables.USE) > 0 && !text.startsWith("(", match(Variables.USE))) {
            add(Kind.VARIABLE, match(Variables.USE));
        } else if (isWordPart(c)) {
            int end = at;
            while (end < text.length() && isWordPart(text.charAt(end))) {
                end++;
            }
            add(Kind.WORD, end);
        } else {
            add(Kind.SYMBOL, at + 1);
        }
    }

    private static boolean isWordPart(char c) {
        return c == '_' || c == '$' || (c < 128 ? Character.isLetterOrDigit(c) : !Character.isSpaceChar(c));
    }

    /** Where a match that starts here ends; 0 for none. */
    private int match(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        return matcher.lookingAt() ? matcher.end() : 0;
    }

    private int endOfComment() {
        int depth = 0;
        for (int i = at; i < text.length(); i++) {
            if (text.startsWith("/*", i) || text.startsWith("*/", i)) {
                depth += text.charAt(i) == '/' ? 1 : -1;
                i++;
                if (depth == 0) {
                    return i + 1;
                }
            }
        }
        throw unclosed("comment", "*/");
    }

    private int endOfQuoted(int opening, boolean backslashes) {
        char quote = text.charAt(opening);
        for (int i = opening + 1; i < text.length(); i++) {
            char c = text.charAt(i);
            if ((backslashes && c == '\\') || (c == quote && text.startsWith(String.valueOf(quote), i + 1))) {
                i++;
            } else if (c == quote) {
                return i + 1;
            }
        }
        throw unclosed(quote == '"' ? "quoted name" : "string", String.valueOf(quote));
    }

    private int endOfDollarString() {
        String tag = text.substring(at, match(DOLLAR_TAG));
        int closing = text.indexOf(tag, at + tag.length());
        if (closing < 0) {
            throw unclosed("string", tag);
        }
        return closing + tag.length();
    }

    private RuntimeException unclosed(String what, String closer) {
        return file.onLine(line).failure("the " + what + " that starts here never ends. Close it with " + closer + ".");
    }

    private void add(Kind kind, int end) {
        tokens.add(new Token(kind, text.substring(at, end), line, spaced));
        skipTo(end);
        spaced = false;
    }

    private void skipTo(int end) {
        for (; at < end; at++) {
            if (text.charAt(at) == '\n') {
                line++;
            }
        }
        spaced = true;
    }
}
