package dev.rowhaul.source.postgres;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import java.util.function.Function;
import java.util.function.Supplier;
import org.postgresql.util.ServerErrorMessage;

/** Adds the next step to the server's refusals, and tells which of them may pass. */
public final class Refusals {
    static final String ROW_SECURITY_FIX =
            "Give the user BYPASSRLS, or copy a view whose owner sees the rows that you want.";

    private Refusals() {}

    public static <T> T explained(Supplier<T> work) {
        try {
            return work.get();
        } catch (Failure e) {
            // A sink's failure is the target's, and only passes through here.
            throw e.kind() == Failure.Kind.SOURCE ? explain(e) : e;
        }
    }

    public static <T> T ask(Connector connector, Function<Session, T> question) {
        try (Session session = connector.session()) {
            return explained(() -> question.apply(session));
        }
    }

    public static Failure changed(String what) {
        return Failure.passing(Failure.Kind.SOURCE, what + " changed after the run began. Run again.", null);
    }

    /** For SQL that the user wrote. */
    static Failure ofSetting(String what, Failure failure) {
        return failure.retryable()
                ? failure
                : Failure.of(
                        Failure.Kind.CONFIG,
                        what + " was refused: " + said(failure) + ". Correct or remove it.",
                        failure.getCause());
    }

    private static Failure explain(Failure failure) {
        String said = said(failure);
        return switch (Errors.sqlState(failure)) {
            case "55P03", "40P01" ->
                Failure.passing(
                        Failure.Kind.SOURCE,
                        "another session holds or awaits an exclusive lock on the source table, as ALTER TABLE does."
                                + " Run again when it has finished.",
                        failure.getCause());
            case "40001" ->
                Failure.passing(
                        Failure.Kind.SOURCE,
                        said + ". On a standby, turn on hot_standby_feedback or raise max_standby_streaming_delay.",
                        failure.getCause());
            case "42501" ->
                lasting(
                        isRowSecurity(failure)
                                ? "row security could hide rows from this user (" + said + "). " + ROW_SECURITY_FIX
                                : said + ". Grant the user USAGE on the schema and SELECT on the table, or leave out"
                                        + " what it may not read with `skip` or `exclude`.",
                        failure);
            case "22P05" ->
                lasting(said + ". Correct the value at the source, or leave its column out with `exclude`.", failure);
            default -> failure;
        };
    }

    private static Failure lasting(String message, Failure failure) {
        return Failure.of(Failure.Kind.SOURCE, message, failure.getCause());
    }

    /** It shares its SQLSTATE with a missing grant, and its text is translated; the routine's name is not. */
    private static boolean isRowSecurity(Failure failure) {
        return Errors.details(failure)
                .filter(error -> "check_enable_rls".equals(error.getRoutine()))
                .isPresent();
    }

    public static String said(Failure failure) {
        return Errors.details(failure).map(ServerErrorMessage::getMessage).orElse(failure.getMessage());
    }
}
