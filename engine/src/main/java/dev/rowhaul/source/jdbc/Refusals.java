package dev.rowhaul.source.jdbc;

import dev.rowhaul.run.Failure;
import dev.rowhaul.table.SourceColumn;
import java.sql.SQLException;

/** The failures that every source on JDBC has in common. */
public final class Refusals {
    private static final int LONGEST_VALUE = 60;

    private Refusals() {}

    /** For a value that could only arrive changed. */
    public static Failure misfit(SourceColumn column, Object value) {
        String text = value instanceof byte[] bytes ? "of " + bytes.length + " bytes" : "'" + value + "'";
        return Failure.source("the column " + column.name() + " holds the value "
                + (text.length() > LONGEST_VALUE ? text.substring(0, LONGEST_VALUE) + "...'" : text)
                + ", which its type " + column.declaration()
                + " does not describe. Mend the value, `exclude` the column, or copy a view that converts it.");
    }

    /** Adds the next step to a server's refusal of a statement. */
    static Failure explain(Failure failure, String suspect) {
        return failure.retryable()
                        || failure.kind() != Failure.Kind.SOURCE
                        || !(failure.getCause() instanceof SQLException)
                ? failure
                : Failure.of(Failure.Kind.SOURCE, failure.getMessage() + " Check " + suspect + ".", failure.getCause());
    }
}
