package dev.rowhaul.source.jdbc;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Probe;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.source.SessionSql;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.Source;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Constraints;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Origin;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A database that is read through JDBC alone. A subclass overrides the protected methods where its database differs or
 * can do better. Connections are out of auto-commit mode, and every use of one ends in a rollback.
 */
public class JdbcSource implements Source {
    private final Connector connector;
    private @Nullable Product product;

    public JdbcSource(Endpoint endpoint, List<String> sessionSql) {
        this(endpoint, sessionSql, Map.of());
    }

    protected JdbcSource(Endpoint endpoint, List<String> sessionSql, Map<String, String> driverProperties) {
        this(endpoint, sessionSql, driverProperties, Probe.NONE);
    }

    protected JdbcSource(
            Endpoint endpoint, List<String> sessionSql, Map<String, String> driverProperties, Probe probe) {
        List<String> statements = List.copyOf(sessionSql);
        this.connector = new Connector(
                endpoint, Failure.Kind.SOURCE, driverProperties, probe, session -> setUp(session, statements));
    }

    /** Runs once on each new connection. */
    protected void setUp(Session session, List<String> sessionSql) {
        session.call(JdbcSource::setReadOnly);
        SessionSql.run(session, sessionSql);
        session.call(connection -> {
            connection.setAutoCommit(false);
            return true;
        });
    }

    protected JdbcDialect dialect() {
        return new JdbcDialect(product());
    }

    /** The dialect of one snapshot, which has not begun yet. */
    protected JdbcDialect dialect(Session session, List<TablePlan> tables) {
        return dialect();
    }

    protected JdbcCatalogue catalogue(Session session) {
        return new JdbcCatalogue(session, dialect());
    }

    /**
     * Starts a snapshot. By default that is whatever the driver's transactions are, since in many databases a higher
     * isolation level would make writers wait.
     *
     * @param sessions holds one; add {@linkplain #session others} up to {@code readers} if they provably see the same
     */
    protected void begin(List<Session> sessions, List<TablePlan> tables, int readers) {}

    protected final Endpoint endpoint() {
        return connector.endpoint();
    }

    protected final Session session() {
        return connector.session();
    }

    protected final <T> T withSession(Function<Session, T> work) {
        Session session = session();
        try {
            return work.apply(session);
        } finally {
            Snapshot.end(session);
        }
    }

    protected final synchronized Product product() {
        if (product == null) {
            product = withSession(session ->
                    session.call(connection -> Product.of(connection, endpoint().shortName())));
        }
        return product;
    }

    @Override
    public Origin origin() {
        String location = endpoint().location();
        int last = location.lastIndexOf(endpoint().database());
        String catalog = product().catalog();
        return new Origin(
                location.substring(0, last).replaceFirst("/$", "") + endpoint().namingSettings(),
                null,
                catalog == null || catalog.isEmpty() ? endpoint().database() : catalog);
    }

    @Override
    public Names defaultNames() {
        return Names.LOWER;
    }

    @Override
    public String defaultSchema() {
        return product().schema();
    }

    @Override
    public List<Listed> list() {
        return withCatalogue(JdbcCatalogue::list);
    }

    @Override
    public List<SourceTable> describe(List<TableName> tables) {
        return withCatalogue(catalogue -> catalogue.describe(tables));
    }

    @Override
    public SourceColumn describe(TableName table, String name, String expression) {
        try {
            return withCatalogue(catalogue -> catalogue.describe(table, name, expression));
        } catch (Failure e) {
            throw Refusals.explain(e, "the expression of the key " + name + ", " + expression);
        }
    }

    @Override
    public Constraints constraints(TableName table) {
        return withCatalogue(catalogue -> catalogue.constraints(table));
    }

    @Override
    public Snapshot snapshot(List<TablePlan> tables, int readers) {
        // First, or it would open a second connection.
        product();
        List<Session> sessions = new ArrayList<>(List.of(session()));
        try {
            JdbcDialect dialect = dialect(sessions.get(0), tables);
            begin(sessions, tables, readers);
            requireUnaltered(
                    sessions.get(0), tables.stream().map(TablePlan::from).toList());
            return new Snapshot(dialect, sessions);
        } catch (RuntimeException e) {
            sessions.forEach(Snapshot::end);
            throw e;
        }
    }

    @Override
    public List<Finding> diagnose(List<SourceTable> tables) {
        List<Finding> findings =
                new ArrayList<>(List.of(Finding.ok("server", product().title())));
        for (SourceTable table : tables) {
            // With a column, since Firebird checks no right for a constant.
            String column = table.columns().stream()
                    .filter(one -> one.type() != null && one.expression() == null)
                    .findFirst()
                    .map(one -> dialect().select(Column.of(one)))
                    .orElse("1");
            String query = "SELECT " + column + " FROM " + dialect().table(table) + " WHERE 1 = 0";
            try {
                withSession(session -> session.strings(query));
            } catch (Failure e) {
                if (e.retryable()) {
                    throw e;
                }
                findings.add(
                        Finding.failed(table.name().toString(), Refusals.explain(e, "the rights on " + table.name())));
            }
        }
        if (findings.size() == 1) {
            findings.add(Finding.ok("rights", "every selected table can be read"));
        }
        return findings;
    }

    @Override
    public void close() {
        connector.close();
    }

    private <T> T withCatalogue(Function<JdbcCatalogue, T> work) {
        // First, or it would open a second connection.
        product();
        return withSession(session -> work.apply(catalogue(session)));
    }

    /** Runs once a snapshot has begun. */
    protected void requireUnaltered(Session session, List<SourceTable> tables) {
        Map<TableName, List<SourceColumn>> current = catalogue(session)
                .columns(tables.stream().map(SourceTable::name).toList());
        for (SourceTable table : tables) {
            List<SourceColumn> now = current.getOrDefault(table.name(), List.of());
            for (SourceColumn planned : table.columns()) {
                if (planned.expression() == null
                        && now.stream()
                                .noneMatch(column -> column.name().equals(planned.name())
                                        && column.declaration().equals(planned.declaration())
                                        && (planned.nullable() || !column.nullable())
                                        && Objects.equals(column.collation(), planned.collation()))) {
                    throw Failure.altered(table.name().toString());
                }
            }
        }
    }

    private static boolean setReadOnly(Connection connection) throws SQLException {
        try {
            connection.setReadOnly(true);
            return true;
        } catch (SQLFeatureNotSupportedException e) {
            return false;
        }
    }
}
