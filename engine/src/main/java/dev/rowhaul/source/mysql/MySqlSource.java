package dev.rowhaul.source.mysql;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Finding;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.Source;
import dev.rowhaul.source.SourceProvider;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.mysql.binlog.Binlog;
import dev.rowhaul.table.Constraints;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Origin;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A database of MySQL 5.7 to 9 or MariaDB or, if the URL names none, all of a server's databases. */
public final class MySqlSource implements Source {
    public static final class Provider implements SourceProvider {
        @Override
        public String scheme() {
            return "mysql";
        }

        @Override
        public Source open(Endpoint endpoint, List<String> sessionSql) {
            return new MySqlSource(endpoint, sessionSql);
        }
    }

    /** @param database as the server spells it, which may differ in case from the URL */
    private record Server(
            String version, String database, @Nullable String id) {
        boolean isMariaDb() {
            return version.contains("MariaDB");
        }
    }

    private final Connector connector;
    private final CharacterSets characterSets = new CharacterSets();
    private @Nullable Server server;

    /** @param sessionSql statements to run on each new connection */
    public MySqlSource(Endpoint endpoint, List<String> sessionSql) {
        this.connector = Connections.to(endpoint, List.copyOf(sessionSql));
    }

    @Override
    public Origin origin() {
        Endpoint endpoint = connector.endpoint();
        return new Origin(endpoint.host() + ":" + endpoint.port(), server().id, server().database);
    }

    @Override
    public Names defaultNames() {
        return Names.LOWER;
    }

    @Override
    public String defaultSchema() {
        return server().database;
    }

    @Override
    public List<Listed> list() {
        String database = defaultSchema();
        return withSession(session -> new Catalogue(session).list(database));
    }

    @Override
    public List<SourceTable> describe(List<TableName> tables) {
        return withSession(session -> new Catalogue(session).describe(tables));
    }

    @Override
    public SourceColumn describe(TableName table, String name, String expression) {
        return withSession(session -> Expressions.describe(session, table, name, expression));
    }

    @Override
    public Constraints constraints(TableName table) {
        boolean mariaDb = server().isMariaDb();
        return withSession(session -> new ConstraintReader(session, mariaDb, table).read());
    }

    @Override
    public Snapshot snapshot(List<TablePlan> tables, int readers) {
        return Snapshots.open(connector, characterSets, tables, server().isMariaDb() ? readers : 1, started -> {});
    }

    @Override
    public Optional<Log> log(Log.Settings settings) {
        return Optional.of(new Binlog(connector, characterSets, settings));
    }

    @Override
    public Map<String, Object> jsonSchema(SourceColumn column) {
        return Declaration.of(column).unsigned() ? Map.of("minimum", 0) : Map.of();
    }

    @Override
    public List<Finding> diagnose(List<SourceTable> tables) {
        List<Finding> findings = new ArrayList<>();
        findings.add(Finding.ok("server", (server().isMariaDb() ? "" : "MySQL ") + server().version));
        findings.addAll(withSession(session -> new Diagnosis(session).of(tables)));
        return findings;
    }

    @Override
    public void close() {
        connector.close();
    }

    private synchronized Server server() {
        if (server == null) {
            server = withSession(MySqlSource::identify);
        }
        return server;
    }

    /** MariaDB derives its id from a MAC address and port, which containers share, so the host's name is added. */
    private static Server identify(Session session) {
        String id = session.first(
                        "SHOW GLOBAL VARIABLES WHERE variable_name IN ('server_uuid', 'server_uid')",
                        row -> row.getString(2))
                .orElse(null);
        return session.first(
                        "SELECT VERSION(), IFNULL(DATABASE(), ''), @@hostname",
                        row -> new Server(
                                row.getString(1),
                                row.getString(2),
                                id != null && row.getString(1).contains("MariaDB") ? id + "@" + row.getString(3) : id))
                .orElseThrow();
    }

    private <T> T withSession(Function<Session, T> work) {
        try (Session session = connector.session()) {
            return work.apply(session);
        }
    }
}
