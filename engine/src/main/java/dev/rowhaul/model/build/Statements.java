package dev.rowhaul.model.build;

import dev.rowhaul.connect.Errors;
import dev.rowhaul.model.project.Place;
import dev.rowhaul.model.project.Query;
import dev.rowhaul.run.Failure;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs users' SQL so that the server's refusal names the file and the line. */
final class Statements {
    /** Faults of the text itself: syntax, unknown names, unsupported features. A missing right is the target's. */
    private static final String OF_THE_TEXT = "42(?!501)...|0A...|3F000";

    private Statements() {}

    /** For work that sends the text as it is, so that the server's position is one in it. */
    static <T> T send(Query.Text text, Function<String, T> work) {
        try {
            return work.apply(text.sql());
        } catch (Failure e) {
            throw located(text.placeOf(Errors.position(e)), e);
        }
    }

    static <T> T at(Place place, Supplier<T> work) {
        try {
            return work.get();
        } catch (Failure e) {
            throw located(place, e);
        }
    }

    private static Failure located(Place place, Failure failure) {
        String state = Errors.sqlState(failure);
        return state.isEmpty() || failure.retryable()
                ? failure
                : Failure.of(
                        state.matches(OF_THE_TEXT) ? Failure.Kind.CONFIG : failure.kind(),
                        place + ": " + Errors.words(failure) + ".",
                        failure);
    }
}
