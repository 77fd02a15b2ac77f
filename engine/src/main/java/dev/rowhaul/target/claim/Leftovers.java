package dev.rowhaul.target.claim;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.stage.Stage;
import dev.rowhaul.target.state.History;
import org.jspecify.annotations.Nullable;

/** Clears what a run that did not finish has left. */
public final class Leftovers {
    private static final String EXPIRED = "claimed_at < now() - interval '7 days'";

    private record Abandoned(
            long slice, TableName table, @Nullable String label) {}

    private Leftovers() {}

    /** Call before making a stage whose name cannot be told from its slice. */
    public static void expect(Session session, long slice, TableName stage) {
        session.execute("UPDATE _rowhaul.slices SET stage_name = ? WHERE id = ?", Sql.name(stage), slice);
    }

    /** The caller must hold the slice's lock. */
    public static void clear(Session session, long slice) {
        session.strings(
                        "SELECT to_regclass(stage_name)::text FROM _rowhaul.slices WHERE id = ? AND to_regclass(stage_name) IS NOT NULL",
                        slice)
                .forEach(stage -> session.execute("DROP TABLE " + stage));
        String mine = " WHERE slice_id = " + slice;
        session.execute(
                Stage.dropAll(slice) + "; DELETE FROM _rowhaul.pending" + mine + "; DELETE FROM _rowhaul.digests" + mine
                        + " AND NOT live; UPDATE _rowhaul.slices SET staged_plan = NULL, stage_name = NULL WHERE id = "
                        + slice);
    }

    /**
     * Clears up after every run that died, also for tables that are no longer synced, and enters it in the history. A
     * load that can be resumed waits a week for that.
     */
    public static void sweep(Session session) {
        for (Abandoned one : session.query(
                "SELECT s.id, schema_name, table_name, nullif(label, '')"
                        + " FROM _rowhaul.slices s JOIN _rowhaul.tables t ON t.id = table_id WHERE busy OR staged_plan IS NOT NULL AND "
                        + EXPIRED,
                row -> new Abandoned(
                        row.getLong(1), new TableName(row.getString(2), row.getString(3)), row.getString(4)))) {
            if (Locks.tryLock(session, Locks.key(one.table(), one.label()))) {
                try {
                    if (session.holds(
                            "SELECT staged_plan IS NULL OR " + EXPIRED + " FROM _rowhaul.slices WHERE id = ?",
                            one.slice())) {
                        clear(session, one.slice());
                    }
                    History.recordInterrupted(session, one.slice(), one.table());
                } finally {
                    session.execute("SELECT pg_advisory_unlock_all()");
                }
            }
        }
    }
}
