package dev.rowhaul.target.merge;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Column;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.state.Digests;
import org.jspecify.annotations.Nullable;

/** Retires the rows that a newer version of a table has not brought again. It works in the caller's transaction. */
public final class Versions {
    private final Claimed table;
    private final Session session;
    private final TargetTable target;
    private final String older;

    /** @param column holds each row's version; one without counts as older */
    public Versions(Claimed table, Column column, long current) {
        this.table = table;
        this.session = table.session();
        this.target = table.target();
        this.older = "(" + target.field(column).of("t") + " >= " + current + ") IS NOT TRUE";
    }

    /** Whether there is a row to retire. With {@code deletedAt}, one that has it set is retired already. */
    public boolean hasOlder(@Nullable Column deletedAt) {
        return exists(deletedAt == null ? older : unflagged(deletedAt));
    }

    /** Sets {@code deletedAt} to the present where it is not set yet. */
    public void flagOlder(Column deletedAt) {
        retire(
                "UPDATE " + target.sql() + " t SET " + target.field(deletedAt).quoted() + " = now() WHERE "
                        + unflagged(deletedAt),
                () -> {});
    }

    public void deleteOlder(boolean mayEmpty) {
        retire("DELETE FROM " + target.sql() + " t WHERE " + older, () -> {
            if (!mayEmpty && target.hasRows(session) && !exists("NOT " + older)) {
                throw Failure.blocked("the new version has no rows, so the table would be emptied."
                        + " If the source is really empty, set `allow_empty`.");
            }
            References references = new References(session, target);
            references.lock(older);
            references.refuseBreaking(older);
        });
    }

    private String unflagged(Column deletedAt) {
        return older + " AND " + target.field(deletedAt).of("t") + " IS NULL";
    }

    private boolean exists(String condition) {
        return session.holds("SELECT EXISTS (SELECT FROM " + target.sql() + " t WHERE " + condition + ")");
    }

    private void retire(String statement, Runnable check) {
        table.fence(session);
        check.run();
        Digests.forget(table);
        table.tally().written(0, 0, session.execute(statement));
    }
}
