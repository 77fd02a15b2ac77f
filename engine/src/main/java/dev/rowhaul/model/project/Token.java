package dev.rowhaul.model.project;

import java.util.Locale;

/** @param spaced whether white space or a comment comes before it */
public record Token(Kind kind, String text, int line, boolean spaced) {
    public enum Kind {
        /** A keyword, a bare name or digits. */
        WORD,
        QUOTED_NAME,
        STRING,
        /** {@code @@name} or {@code @@ENV:NAME}. */
        VARIABLE,
        SYMBOL
    }

    public boolean is(String wordOrSymbol) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && name().equals(wordOrSymbol);
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** What it names. Like PostgreSQL, this folds only ASCII letters. */
    public String name() {
        if (kind == Kind.QUOTED_NAME) {
            return unquoted();
        }
        if (kind != Kind.WORD) {
            return text;
        }
        StringBuilder folded = new StringBuilder(text.length());
        text.chars().forEach(c -> folded.append((char) (c < 128 ? Character.toLowerCase(c) : c)));
        return folded.toString();
    }

    /** The text between plain quotes. */
    String unquoted() {
        String quote = text.substring(0, 1);
        return text.substring(1, text.length() - 1).replace(quote + quote, quote);
    }

    /** Whether it is a string in which a backslash escapes. */
    boolean isEscapeString() {
        return kind == Kind.STRING && text.toLowerCase(Locale.ROOT).startsWith("e");
    }
}
