package dev.rowhaul.source.postgres;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.PostgresProbe;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.Source;
import dev.rowhaul.source.SourceProvider;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.postgres.wal.Inbox;
import dev.rowhaul.source.postgres.wal.PostgresLog;
import dev.rowhaul.table.Constraints;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Origin;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database, version 12 or later. */
public final class PostgresSource implements Source {
    public static final class Provider implements SourceProvider {
        @Override
        public String scheme() {
            return "postgresql";
        }

        @Override
        public Source open(Endpoint endpoint, List<String> sessionSql) {
            return new PostgresSource(endpoint, sessionSql);
        }
    }

    /** What the first connection found out. */
    private record Known(Database database, Columns columns) {}

    private final Connector connector;
    private final Connector replication;
    private final AtomicReference<@Nullable Known> known = new AtomicReference<>();

    /** @param sessionSql statements for each new connection */
    public PostgresSource(Endpoint endpoint, List<String> sessionSql) {
        replication = Inbox.connector(endpoint, sessionSql);
        connector = new Connector(
                endpoint,
                Failure.Kind.SOURCE,
                Map.of("ApplicationName", Sql.READING_APPLICATION),
                new PostgresProbe(),
                session -> {
                    Database database = Database.setUp(session, sessionSql);
                    known.compareAndSet(null, new Known(database, new Columns(database)));
                });
    }

    @Override
    public Origin origin() {
        Endpoint endpoint = connector.endpoint();
        return new Origin(
                endpoint.host() + ":" + endpoint.port(),
                systemIdentifier(),
                known().database().name());
    }

    @Override
    public Names defaultNames() {
        return Names.KEEP;
    }

    @Override
    public String defaultSchema() {
        return known().database().defaultSchema();
    }

    @Override
    public List<Listed> list() {
        return ask(Catalogue::list);
    }

    @Override
    public List<SourceTable> describe(List<TableName> tables) {
        return ask(session -> Catalogue.describe(session, known().columns(), tables));
    }

    @Override
    public SourceColumn describe(TableName table, String name, String expression) {
        return ask(session -> known().columns().computed(session, table, name, expression));
    }

    @Override
    public Constraints constraints(TableName table) {
        return ask(session -> ConstraintReader.read(session, table));
    }

    @Override
    public Snapshot snapshot(List<TablePlan> tables, int readers) {
        Columns columns = known().columns();
        return new Snapshot(
                new PostgresDialect(known().database(), columns),
                Refusals.explained(() -> new Snapshots(connector, columns, tables).open(readers)));
    }

    @Override
    public Optional<Log> log(Log.Settings settings) {
        return Optional.of(new PostgresLog(connector, replication, known().database(), known().columns(), settings));
    }

    @Override
    public List<Finding> diagnose(List<SourceTable> tables) {
        List<TableName> names = tables.stream().map(SourceTable::name).toList();
        return ask(session -> Rights.check(session, connector.endpoint().location(), known().database(), names));
    }

    @Override
    public void close() {
        replication.close();
        connector.close();
    }

    /** The same on a server and its physical standbys. Some hosts withhold it. */
    private @Nullable String systemIdentifier() {
        try {
            return ask(session -> session.strings("SELECT system_identifier FROM pg_control_system()"))
                    .get(0);
        } catch (Failure e) {
            if (e.retryable() || known.get() == null) {
                throw e;
            }
            return null;
        }
    }

    private Known known() {
        if (known.get() == null) {
            connector.session().close();
        }
        return Objects.requireNonNull(known.get());
    }

    private <T> T ask(Function<Session, T> question) {
        return Refusals.ask(connector, question);
    }
}
