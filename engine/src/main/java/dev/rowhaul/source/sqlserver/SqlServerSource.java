package dev.rowhaul.source.sqlserver;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.source.Source;
import dev.rowhaul.source.SourceProvider;
import dev.rowhaul.source.jdbc.JdbcCatalogue;
import dev.rowhaul.source.jdbc.JdbcDialect;
import dev.rowhaul.source.jdbc.JdbcSource;
import dev.rowhaul.table.Origin;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TablePlan;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A database of SQL Server 2012 or later. A snapshot has one reader, as no two sessions can share one. */
public final class SqlServerSource extends JdbcSource {
    public static final class Provider implements SourceProvider {
        @Override
        public String scheme() {
            return "sqlserver";
        }

        @Override
        public Source open(Endpoint endpoint, List<String> sessionSql) {
            return new SqlServerSource(endpoint, sessionSql);
        }
    }

    private static final int SQL_SERVER_2012 = 11;
    private static final String DEFAULT_SCHEMA = "dbo";

    /** A restored copy keeps the GUID, and containers share names, so it takes both to tell databases apart. */
    private static final String IDENTITY = """
            SELECT CAST(SERVERPROPERTY('ServerName') AS nvarchar(300)), CAST(service_broker_guid AS nvarchar(36))
            FROM sys.databases WHERE name = DB_NAME()""";

    private final CodePages codePages = new CodePages();

    /** @param sessionSql statements to run on each new connection */
    public SqlServerSource(Endpoint endpoint, List<String> sessionSql) {
        super(endpoint, sessionSql, Map.of(), new SqlServerProbe());
    }

    @Override
    public Origin origin() {
        Origin plain = super.origin();
        String server = withSession(session -> session.first(IDENTITY, row -> row.getString(1) + " " + row.getString(2))
                .orElseThrow());
        return new Origin(plain.address(), server, plain.database());
    }

    @Override
    public String defaultSchema() {
        return DEFAULT_SCHEMA;
    }

    @Override
    public String targetSchema(String schema) {
        return schema.equals(DEFAULT_SCHEMA) ? super.origin().database() : schema;
    }

    @Override
    public List<Finding> diagnose(List<SourceTable> tables) {
        return Stream.concat(
                        super.diagnose(tables).stream(),
                        withSession(session -> new Diagnosis(session).of(tables)).stream())
                .toList();
    }

    @Override
    protected void setUp(Session session, List<String> sessionSql) {
        if (session.call(connection -> connection.getMetaData().getDatabaseMajorVersion()) < SQL_SERVER_2012) {
            throw Failure.source(endpoint().location() + " is older than SQL Server 2012, the first that rowhaul reads."
                    + " Restore a backup of it on a newer server.");
        }
        Transactions.setUp(session, sessionSql);
    }

    @Override
    protected JdbcDialect dialect() {
        return new SqlServerDialect(product(), codePages, 0, List.of());
    }

    /** Asked for after the snapshot began, the lowest active version might be past a row that the snapshot lacks. */
    @Override
    protected JdbcDialect dialect(Session session, List<TablePlan> tables) {
        boolean versioned = tables.stream()
                .flatMap(plan -> plan.from().columns().stream())
                .anyMatch(column -> Family.of(column.typeName()) == Family.ROWVERSION);
        return new SqlServerDialect(
                product(),
                codePages,
                versioned ? session.number("SELECT CAST(MIN_ACTIVE_ROWVERSION() AS bigint)") : 0,
                Policies.refused(session, tables));
    }

    @Override
    protected JdbcCatalogue catalogue(Session session) {
        return new Catalogue(session, dialect(), codePages);
    }

    /** Views are checked first, because the error of describing a broken one may end a transaction. */
    @Override
    protected void begin(List<Session> sessions, List<TablePlan> tables, int readers) {
        super.requireUnaltered(
                sessions.get(0),
                tables.stream().map(TablePlan::from).filter(SourceTable::view).toList());
        Transactions.begin(sessions.get(0), tables);
    }

    @Override
    protected void requireUnaltered(Session session, List<SourceTable> tables) {
        super.requireUnaltered(
                session, tables.stream().filter(table -> !table.view()).toList());
    }
}
