package dev.rowhaul.target;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Setting;

/** Retires the rows that a newer version of a table has not brought again. Each call is one transaction. */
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

    /** Sets {@code deletedAt} to the present where it is not set yet. */
    public void flagOlder(Column deletedAt) {
        Field flag = target.field(deletedAt);
        retire(
                "UPDATE " + target.sql() + " t SET " + flag.quoted() + " = now() WHERE " + older + " AND "
                        + flag.of("t") + " IS NULL",
                () -> {});
    }

    public void deleteOlder() {
        retire("DELETE FROM " + target.sql() + " t WHERE " + older, () -> {
            if (!table.plan().settings().is(Setting.ALLOW_EMPTY)
                    && target.hasRows(session)
                    && !session.holds("SELECT EXISTS (SELECT FROM " + target.sql() + " t WHERE NOT " + older + ")")) {
                throw Failure.blocked("the new version has no rows, so the table would be emptied."
                        + " If the source is really empty, set `allow_empty`.");
            }
            References references = new References(session, target);
            references.lock(older);
            references.refuseBreaking(older);
        });
    }

    private void retire(String statement, Runnable check) {
        long rows = session.transaction(() -> {
            table.fence(session);
            check.run();
            Digests.forget(table);
            return session.execute(statement);
        });
        table.tally().written(0, 0, rows);
    }
}
