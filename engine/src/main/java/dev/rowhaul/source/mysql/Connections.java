package dev.rowhaul.source.mysql;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.SessionSql;
import java.util.List;
import java.util.Map;

/** Sets up each connection so that no setting of the server or of {@code session_sql} changes what is read. */
final class Connections {
    private static final Map<String, String> DRIVER = Map.of(
            "useServerPrepStmts", "true",
            "cachePrepStmts", "false",
            "allowMultiQueries", "false",
            "allowLocalInfile", "false",
            "tinyInt1isBit", "false",
            "yearIsDateType", "false",
            "useMysqlMetadata", "false",
            "maxAllowedPacket", String.valueOf(1 << 30));

    // A comment that starts with ! runs on MySQL from that version on, and one with M! on MariaDB.

    /** A copy may wait long for the target, and the optimizer's limits are meant for other queries. */
    private static final String PATIENCE = """
            net_write_timeout = 86400, wait_timeout = 86400, lock_wait_timeout = 60, sql_big_selects = 1
            /*!50708 , max_execution_time = 0 */
            /*M!100101 , max_statement_time = 0 */
            /*M!100300 , idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0 */""";

    /**
     * Without a result character set, strings arrive as stored. A sort must see the whole of any key, and needs room for
     * fifteen. MariaDB would turn a long IN list into a join.
     */
    private static final String EXACTNESS = """
            time_zone = '+00:00', sql_mode = '', character_set_client = utf8mb4, character_set_connection = utf8mb4,
            character_set_results = NULL, sql_select_limit = 18446744073709551615, sql_auto_is_null = 0,
            sql_quote_show_create = 1, autocommit = 1, completion_type = NO_CHAIN,
            max_sort_length = 32768, sort_buffer_size = CAST(GREATEST(@@sort_buffer_size, 2097152) AS UNSIGNED)
            /*!80003 , information_schema_stats_expiry = 0 */
            /*!80030 , show_gipk_in_create_table_and_information_schema = ON */
            /*M!100318 , in_predicate_conversion_threshold = 0 */""";

    private static final String READ_ONLY = "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY";

    private Connections() {}

    static Connector to(Endpoint endpoint, List<String> sessionSql) {
        return new Connector(
                endpoint, Failure.Kind.SOURCE, DRIVER, new MySqlProbe(), session -> setUp(session, sessionSql));
    }

    private static void setUp(Session session, List<String> sessionSql) {
        session.execute("SET " + PATIENCE + ", " + EXACTNESS);
        session.execute(READ_ONLY);
        if (!sessionSql.isEmpty()) {
            SessionSql.run(session, sessionSql);
            session.execute("SET " + EXACTNESS);
            session.execute("ROLLBACK");
            session.execute(READ_ONLY);
        }
    }
}
