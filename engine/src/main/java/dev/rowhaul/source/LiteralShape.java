package dev.rowhaul.source;

import dev.rowhaul.run.Failure;
import dev.rowhaul.table.SourceColumn;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The forms of canonical text that a {@linkplain Dialect#literal literal} can hold without escaping. */
public enum LiteralShape {
    DECIMAL("(-?\\d+(?:\\.\\d+)?)"),
    FLOATING("(-?\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?)"),
    BITS("([01]+)"),
    BYTES("\\\\x(\\p{XDigit}*)"),
    CALENDAR("(\\d{4}-\\d\\d-\\d\\d(?: [\\d:.]+)?)(?:\\+00)?"),
    ADDRESS("([\\p{XDigit}:.-]+)");

    private final Pattern pattern;

    LiteralShape(String regex) {
        this.pattern = Pattern.compile(regex);
    }

    /** The value without a prefix or a zone. Text of another shape is refused, so that it gets into no statement. */
    public String checked(SourceColumn column, String text) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.matches()) {
            throw notAValue(column, text);
        }
        return matcher.group(1);
    }

    public static Failure notAValue(SourceColumn column, String text) {
        return Failure.source("the column " + column.name() + ", of type " + column.declaration()
                + ", cannot be compared with '" + text + "'. Choose another key or cursor, or sync with --full.");
    }
}
