package dev.rowhaul.target.cutover;

import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.shape.Evolution;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.stage.Rejection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One table during a cut-over: tries changes to it, and keeps what the user must be told. */
public final class Alterations {
    /** Refusals that lie in the data or the definition. A missing right or a lost link fails the cut-over instead. */
    private static final String IMPOSSIBLE = "(0A|22|23|2B|P0)...|42(?!501)...|54000|54011|55000";

    private final Claimed table;
    private final List<String> notes = new ArrayList<>();

    Alterations(Claimed table) {
        this.table = table;
    }

    Claimed table() {
        return table;
    }

    TargetTable target() {
        return table.target();
    }

    Session session() {
        return table.session();
    }

    List<String> notes() {
        return notes;
    }

    /** Whether its definition is rowhaul's to complete: it is neither the user's, nor shared with other sources. */
    boolean isOwn() {
        return (!target().isAdopted() || Evolution.isOn(table.plan()))
                && table.plan().label() == null;
    }

    Optional<Field> field(String sourceColumn) {
        return target().fields().stream()
                .filter(field -> field.column().source().name().equals(sourceColumn)
                        && field.column().source().expression() == null)
                .findFirst();
    }

    /** Empty unless all of them are copied. */
    Optional<List<Field>> fields(List<String> sourceColumns) {
        List<Field> found =
                sourceColumns.stream().flatMap(name -> field(name).stream()).toList();
        return found.size() == sourceColumns.size() ? Optional.of(found) : Optional.empty();
    }

    void alter(String clause) {
        session().execute("ALTER TABLE " + target().sql() + " " + clause);
    }

    /** Makes a change whole, or undoes it and returns the refusal. */
    Optional<Failure> refusalOf(Runnable change) {
        try {
            return session().savepoint(() -> {
                change.run();
                return Optional.empty();
            });
        } catch (Failure e) {
            if (!Errors.sqlState(e).matches(IMPOSSIBLE)) {
                throw e;
            }
            return Optional.of(e);
        }
    }

    /** Returns whether the change was made. */
    boolean carry(String what, Runnable change) {
        Optional<Failure> refusal = refusalOf(change);
        refusal.ifPresent(e -> leaveOut(what + ": " + Rejection.wordsWithDetail(e)));
        return refusal.isEmpty();
    }

    void leaveOut(String what) {
        notes.add("not carried over: " + what);
    }
}
