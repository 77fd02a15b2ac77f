package dev.rowhaul.target.stage;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Names;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.claim.Leftovers;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.state.Digests;
import dev.rowhaul.target.state.Part;
import java.util.List;
import java.util.function.Predicate;

/**
 * Lets a load outlive its run. Each range commits to the stage together with its digests, which mark it as done and
 * later tell whether the source has changed it since.
 */
public final class Interrupted {
    private Interrupted() {}

    /**
     * Takes over the rows of an earlier load into the same kind of stage, or else starts one that can be taken over.
     *
     * @return the ranges that are done, in the source's order
     */
    public static List<Digests.Stored> resume(Stage stage) {
        Claimed table = stage.table();
        Session session = table.session();
        String identity = identity(stage);
        if (identity.equals(table.takeInterrupted())) {
            List<Digests.Stored> done = Digests.done(table);
            long rows = done.stream().mapToLong(Digests.Stored::rows).sum();
            // The counts differ if rows were set aside, or if a crash of the server has emptied an unlogged stage.
            if (session.holds("SELECT to_regclass(?) IS NOT NULL", stage.sql())
                    && session.number("SELECT count(*) FROM " + stage.sql()) == rows) {
                dropIndexes(session, stage);
                session.execute(Stage.dropChanges(table.slice()));
                stage.takeOver(rows);
                return done;
            }
        }
        Leftovers.clear(session, table.slice());
        session.execute("UPDATE _rowhaul.slices SET staged_plan = ? WHERE id = ?", identity, table.slice());
        return List.of();
    }

    /**
     * Joins the load that another process has started or taken over, to add one part's rows.
     *
     * @return the part's ranges that are done, in the source's order
     */
    public static List<Digests.Stored> join(Stage stage, Part part) {
        Claimed table = stage.table();
        if (!table.session()
                .holds("SELECT staged_plan = ? FROM _rowhaul.slices WHERE id = ?", identity(stage), table.slice())) {
            throw Failure.source("the table was altered after its load began. Run again.");
        }
        stage.takeOver(0);
        return Digests.done(table, part);
    }

    /**
     * Brings the rows of earlier runs up to date.
     *
     * @param diff stages their changes, under the snapshot that the rest was read in, and says whether it could
     */
    public static boolean catchUp(Stage stage, Digests digests, Predicate<Stage> diff) {
        Claimed table = stage.table();
        Session session = table.session();
        Notes notes = new Notes(table);
        long lastNote = notes.lastPending(session);
        Stage changes = Stage.forChanges(table, true);
        if (!diff.test(changes)) {
            return false;
        }
        changes.seal();
        session.transact(() -> {
            if (!changes.isUnused()) {
                new Changes(changes).fold();
                String columns = Sql.list(stage.fields(), Field::quoted);
                long removed = session.execute("DELETE FROM " + stage.sql() + " t USING " + changes.sql() + " s WHERE "
                        + Sql.all(table.target().key(), field -> field.of("t") + " = " + field.of("s")));
                long added = session.execute("INSERT INTO " + stage.sql() + " (" + columns + ") SELECT " + columns
                        + " FROM " + changes.sql() + " WHERE NOT _rowhaul_delete");
                notes.forgetPending(session, changes.sql(), lastNote);
                session.execute(Stage.dropChanges(table.slice()));
                stage.takeOver(stage.rows() - removed + added);
            }
            digests.dropReplaced();
            table.fence(session);
        });
        return true;
    }

    private static String identity(Stage stage) {
        return Names.withHash(stage.table().plan().fingerprint(), stage.kind() + Sql.list(stage.fields(), Field::type));
    }

    /** The run may have died while it built them, or while it waited to promote. */
    private static void dropIndexes(Session session, Stage stage) {
        session.strings("""
                        SELECT CASE WHEN indisprimary THEN format('ALTER TABLE %s DROP CONSTRAINT %I', indrelid::regclass, relname)
                          ELSE 'DROP INDEX ' || indexrelid::regclass END
                        FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indrelid = to_regclass(?)
                        """, stage.sql()).forEach(session::execute);
    }
}
