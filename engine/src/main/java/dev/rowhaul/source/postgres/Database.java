package dev.rowhaul.source.postgres;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import java.util.List;

/**
 * What a source database is like, as a new connection finds it.
 *
 * @param moneyInCents whether its {@code lc_monetary} gives money two decimals, as the pinned one does
 */
public record Database(
        String name, String version, int major, String encoding, String defaultSchema, boolean moneyInCents) {
    private static final int OLDEST_VERSION = 12;

    /** Reading takes as long as it takes, whatever limits the role has. Only waiting for a lock is cut short. */
    private static final String PATIENT = """
            SET default_transaction_read_only = on; SET lock_timeout = '3s';
            SELECT pg_catalog.set_config(name, '0', false) FROM pg_catalog.pg_settings
            WHERE name IN ('statement_timeout', 'transaction_timeout', 'idle_session_timeout',
                           'idle_in_transaction_session_timeout', 'tcp_user_timeout')""";

    private static final String FACTS = """
            SELECT current_database(), current_setting('server_version'), current_setting('server_encoding'),
                   coalesce(current_schema(), 'public'), scale(0::money::numeric) = 2,
                   current_setting('server_version_num')::int / 10000, current_setting('lc_monetary')""";

    /** The search path stays for the user's expressions and views, but nothing on it may shadow the catalogue. */
    private static final String PINNED = Sql.EXACT_TEXT + """
            ; SET default_transaction_read_only = on; SET row_security = off; SET quote_all_identifiers = off;
            SET gin_fuzzy_search_limit = 0; SET jit = off;
            SELECT pg_catalog.set_config('search_path',
                pg_catalog.rtrim('pg_catalog, ' || pg_catalog.current_setting('search_path'), ', '), false);
            SET application_name =\s""" + Sql.literal(Sql.READING_APPLICATION);

    private record Found(Database database, String monetaryLocale) {}

    /** Runs the user's statements on a new connection, and after them pins what exact values rely on. */
    public static Database setUp(Session session, List<String> sessionSql) {
        session.execute(PATIENT);
        sessionSql.forEach(statement -> run(session, statement));
        if (!sessionSql.isEmpty()) {
            // A transaction that they left open would take the pins with it when it is rolled back.
            session.execute("COMMIT");
        }
        Found found = session.first(
                        FACTS,
                        row -> new Found(
                                new Database(
                                        row.getString(1),
                                        row.getString(2),
                                        row.getInt(6),
                                        row.getString(3),
                                        row.getString(4),
                                        row.getBoolean(5)),
                                row.getString(7)))
                .orElseThrow();
        Database database = found.database();
        if (database.major() < OLDEST_VERSION) {
            throw Failure.source("the source runs PostgreSQL " + database.version() + ". Upgrade it to 12 or later.");
        }
        // Money is stored as a count of the locale's smallest unit, so only that locale can tell the amount.
        session.execute(
                PINNED + (database.moneyInCents() ? "" : "; SET lc_monetary = " + Sql.literal(found.monetaryLocale())));
        return database;
    }

    private static void run(Session session, String statement) {
        try {
            session.execute(statement);
        } catch (Failure e) {
            throw Refusals.ofSetting("a statement of `session_sql`", e);
        }
    }
}
