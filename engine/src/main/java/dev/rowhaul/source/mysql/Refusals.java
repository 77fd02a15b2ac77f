package dev.rowhaul.source.mysql;

import dev.rowhaul.run.Failure;
import java.sql.SQLException;
import java.util.Set;

/** What the server's error numbers mean for a read. */
public final class Refusals {
    private static final int NO_SUCH_TABLE = 1146;
    /** No right on a database, a table or a column. */
    private static final Set<Integer> DENIED = Set.of(1044, 1142, 1143);
    /** The table was rebuilt after the snapshot began, it changed while a statement was prepared, or KILL QUERY. */
    private static final Set<Integer> PASSING = Set.of(1412, 1615, 1317);

    private Refusals() {}

    public static boolean isDenied(Failure failure) {
        return DENIED.contains(code(failure));
    }

    public static boolean isMissingTable(Failure failure) {
        return code(failure) == NO_SUCH_TABLE;
    }

    /**
     * Marks what a second try may mend, and adds the next step to the rest.
     *
     * @param suspect what to check if the server refused the statement itself
     */
    static Failure explain(Failure failure, String suspect) {
        if (failure.retryable() || !(failure.getCause() instanceof SQLException) || isDenied(failure)) {
            return failure;
        }
        return PASSING.contains(code(failure))
                ? again(failure)
                : Failure.of(Failure.Kind.SOURCE, failure.getMessage() + " Check " + suspect + ".", failure.getCause());
    }

    static Failure again(Failure failure) {
        return Failure.passing(Failure.Kind.SOURCE, failure.getMessage() + " Run again.", failure.getCause());
    }

    /** The server's number for the error; 0 if it raised none. */
    public static int code(Failure failure) {
        return failure.getCause() instanceof SQLException error ? error.getErrorCode() : 0;
    }
}
