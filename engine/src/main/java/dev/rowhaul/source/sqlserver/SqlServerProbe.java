package dev.rowhaul.source.sqlserver;

import dev.rowhaul.connect.Probe;
import dev.rowhaul.connect.Session;
import java.util.Optional;

/** Without VIEW SERVER STATE a session sees only itself, and so could not tell another's absence from its own blindness. */
final class SqlServerProbe implements Probe {
    private static final String LOGGED_IN = "CONVERT(varchar(23), s.login_time, 126)";

    /** Containers share names, but tempdb is created anew whenever a server starts. */
    private static final String OWN = """
            SELECT CAST(SERVERPROPERTY('ServerName') AS nvarchar(300)), CONVERT(varchar(23), d.create_date, 126),
                s.session_id, %s
            FROM sys.dm_exec_sessions s CROSS JOIN sys.databases d
            WHERE s.session_id = @@SPID AND d.name = N'tempdb'
                AND HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW SERVER STATE') = 1""".formatted(LOGGED_IN);

    /** An idle session has no request. */
    private static final String AT_WORK = """
            SELECT COUNT(*) FROM sys.dm_exec_sessions s JOIN sys.dm_exec_requests r ON r.session_id = s.session_id
            WHERE s.session_id = ? AND %s = ? AND ISNULL(r.wait_type, N'') <> N'ASYNC_NETWORK_IO'""".formatted(LOGGED_IN);

    @Override
    public Optional<Id> identify(Session session) {
        return session.first(
                OWN, row -> new Id(row.getString(1) + " " + row.getString(2), row.getLong(3), row.getString(4)));
    }

    @Override
    public boolean isAtWork(Session asking, Id other) {
        return asking.number(AT_WORK, other.number(), other.mark()) > 0;
    }

    /** KILL takes a bare number, which the server may by then have given to somebody else's session. */
    @Override
    public void end(Session asking, Id other) {}
}
