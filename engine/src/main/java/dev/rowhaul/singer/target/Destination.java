package dev.rowhaul.singer.target;

import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.Setting;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.merge.Scope;
import dev.rowhaul.target.merge.Versions;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.target.stage.Stage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stream's table under one schema, and its stage. It belongs to whichever thread has the session. */
final class Destination {
    /** The checkpoint's mark of a table whose tap is known to send states. */
    private static final String SENDS_STATES = "STATE";

    private final Claimed table;
    private final List<Column> form;
    private boolean overwrites;
    private @Nullable Stage stage;

    Destination(Claimed table, List<Column> form, boolean overwrites) {
        this.table = table;
        this.form = form;
        this.overwrites = overwrites;
    }

    /** Whether the stage will be the whole table. A new table's is built aside, which is several times faster. */
    boolean isWhole() {
        return overwrites || !table.target().exists();
    }

    void stage(RowBuffer rows) {
        blaming(() -> {
            table.tally().phase("stage");
            table.tally().read(rows.rows());
            stage().write(table.session(), form, rows, () -> {});
        });
    }

    boolean hasSeenStates() {
        return table.target().exists()
                && SENDS_STATES.equals(table.target().checkpoint().mark());
    }

    Delivery seal(boolean tapSendsStates) {
        Stage full = stage();
        blaming(() -> {
            if (overwrites
                    && full.rows() == 0
                    && !table.plan().settings().is(Setting.ALLOW_EMPTY)
                    && table.target().hasRows(table.session())) {
                throw Failure.blocked("the stream had no records, so overwriting would empty the table."
                        + " If the source is really empty, set `allow_empty`.");
            }
            full.created().seal();
        });
        return (isWhole() ? Delivery.whole(full) : Delivery.partial(full, Scope.NONE))
                .withMark(tapSendsStates ? SENDS_STATES : "");
    }

    void committed() {
        stage = null;
        overwrites = false;
    }

    /** Whether an activation would retire a row. The table must have the metadata's columns. */
    boolean hasOlder(long version, boolean hardDelete) {
        return new Versions(table, column(Stamps.VERSION), version)
                .hasOlder(hardDelete ? null : column(Stamps.DELETED_AT));
    }

    /** Call within a transaction. */
    void activate(long version, boolean hardDelete, boolean mayEmpty) {
        blaming(() -> {
            Versions versions = new Versions(table, column(Stamps.VERSION), version);
            if (hardDelete) {
                versions.deleteOlder(mayEmpty || table.plan().settings().is(Setting.ALLOW_EMPTY));
            } else {
                versions.flagOlder(column(Stamps.DELETED_AT));
            }
        });
    }

    void transact(Runnable work) {
        blaming(() -> table.session().transact(work));
    }

    void dropStage() {
        if (stage != null) {
            stage.drop();
        }
    }

    static Failure about(Object table, Failure failure) {
        String message = failure.getMessage();
        return message.startsWith(table + ": ") ? failure : Failure.of(failure.kind(), table + ": " + message, failure);
    }

    private Stage stage() {
        if (stage == null) {
            if (isWhole()) {
                stage = Stage.forLatest(table, form);
            } else {
                stage = table.plan().hasKey() ? Stage.forChanges(table, false) : Stage.forRows(table, false);
            }
        }
        return stage;
    }

    private Column column(String name) {
        return table.plan().column(name, Setting.COLUMNS);
    }

    private void blaming(Runnable work) {
        try {
            work.run();
        } catch (Failure e) {
            throw about(table.plan().target(), e);
        }
    }
}
