package dev.rowhaul.target.stage;

import dev.rowhaul.connect.Session;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/**
 * Work on a stage, whose commits do not wait for the disk. A crash that loses them ends the claim too, and the commit
 * that makes the rows visible flushes the whole log before it.
 */
public final class Scratch {
    private static final String NO_WAIT = "SELECT set_config('synchronous_commit', 'off', true)";

    private Scratch() {}

    /** Within a transaction, the statements are simply part of it, and it stays as durable as it was. */
    public static void execute(Session session, String sql) {
        boolean commits =
                session.call(jdbc -> jdbc.unwrap(BaseConnection.class).getTransactionState()) == TransactionState.IDLE;
        session.execute(commits ? NO_WAIT + "; " + sql : sql);
    }

    static void transact(Session session, Runnable body) {
        session.transact(NO_WAIT, body);
    }
}
