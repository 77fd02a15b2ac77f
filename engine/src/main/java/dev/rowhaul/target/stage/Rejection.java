package dev.rowhaul.target.stage;

import dev.rowhaul.connect.Errors;
import dev.rowhaul.run.Failure;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ServerErrorMessage;

/** Finds the rows that the target refuses, and words the refusal. */
public final class Rejection {
    /** Work on the rows numbered from {@code from} up to but without {@code to}, which undoes itself if it fails. */
    @FunctionalInterface
    public interface Attempt {
        void on(long from, long to);
    }

    private Rejection() {}

    /** Whether a row's values are to blame: bad data, a broken constraint, a limit, or a trigger's exception. */
    public static boolean isRejection(Failure failure) {
        return Errors.sqlState(failure).matches("(22|23|P0)...|54000|54001|44000");
    }

    /** Whether the row might be accepted once other rows have been written: a unique or a foreign key refused it. */
    public static boolean dependsOnOtherRows(Failure failure) {
        return Errors.sqlState(failure).matches("23505|23503|23P01");
    }

    /** Applies every row that can be applied, by halving, and hands each other one to {@code rejected}. */
    public static void bisect(long from, long to, Attempt attempt, BiConsumer<Long, Failure> rejected) {
        if (from == to) {
            return;
        }
        try {
            attempt.on(from, to);
            return;
        } catch (Failure e) {
            if (!isRejection(e)) {
                throw e;
            }
            if (to - from == 1) {
                rejected.accept(from, e);
                return;
            }
        }
        long middle = (from + to) / 2;
        bisect(from, middle, attempt, rejected);
        bisect(middle, to, attempt, rejected);
    }

    /** As {@link #bisect}, for rows of which most will fail. */
    public static void oneByOne(long from, long to, Attempt attempt, BiConsumer<Long, Failure> rejected) {
        for (long row = from; row < to; row++) {
            bisect(row, row + 1, attempt, rejected);
        }
    }

    public static Failure ofRow(String key, @Nullable String column, Failure cause) {
        return Failure.of(
                Failure.Kind.TARGET,
                "the target rejects the row " + key + (column == null ? "" : " at the column " + column) + ": "
                        + words(cause) + ". Mend the row or the column, or set `on_reject: set_aside`.",
                cause);
    }

    /** The server's own sentence, without the advice that a failure adds. */
    public static String words(Failure failure) {
        return Errors.details(failure).map(ServerErrorMessage::getMessage).orElse(failure.getMessage());
    }

    /** The detail names the row that is in the way. */
    public static String wordsWithDetail(Failure refusal) {
        return words(refusal)
                + Errors.details(refusal)
                        .map(ServerErrorMessage::getDetail)
                        .map(detail -> ". " + detail)
                        .orElse("");
    }
}
