package dev.rowhaul.target;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Protocol;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.PostgresProbe;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.Origin;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.claim.Claim;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.claim.Following;
import dev.rowhaul.target.claim.Handoff;
import dev.rowhaul.target.claim.Leftovers;
import dev.rowhaul.target.claim.Locks;
import dev.rowhaul.target.compare.Likeness;
import dev.rowhaul.target.compare.PairLevels;
import dev.rowhaul.target.compare.TablePair;
import dev.rowhaul.target.cutover.Cutover;
import dev.rowhaul.target.merge.References;
import dev.rowhaul.target.remote.Submission;
import dev.rowhaul.target.rename.Predecessor;
import dev.rowhaul.target.shape.FieldResolver;
import dev.rowhaul.target.shape.Schemas;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.shape.Types;
import dev.rowhaul.target.state.Duties;
import dev.rowhaul.target.state.History;
import dev.rowhaul.target.state.Ledger;
import dev.rowhaul.target.state.StateSchema;
import dev.rowhaul.target.state.Statuses;
import dev.rowhaul.target.state.StoredState;
import dev.rowhaul.target.state.Streams;
import dev.rowhaul.target.state.TableStatus;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The PostgreSQL database that rows go to, for the length of one job. */
public final class Target implements AutoCloseable {
    /**
     * With row security off, a policy that would hide rows from a merge is an error instead. At the default page cost,
     * a merge of one row in a hundred would scan the whole table. The last statement lets
     * the server notice that a killed run's client is gone, and free its lock. Version 14 has that setting only on Linux.
     */
    private static final String SESSION = Sql.EXACT_TEXT + "; SET lock_timeout = '" + Locks.USUAL_TIMEOUT + "';" + """
            SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0;
            SET default_transaction_isolation = 'read committed'; SET row_security = off; SET jit = off; SET plan_cache_mode = force_generic_plan; SET random_page_cost = 1.1;
            SET quote_all_identifiers = off; SET client_min_messages = error; SET work_mem = '64MB'; SET temp_buffers = '64MB'; SET maintenance_work_mem = '256MB';
            SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
            SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN ('idle_session_timeout', 'transaction_timeout');
            SELECT set_config(name, '500', false) FROM pg_settings
            WHERE name = 'client_connection_check_interval' AND version() ~* '^PostgreSQL (?!14).*(darwin|bsd)|linux'
            """;

    /** A table that has been loaded, and where from. */
    public record Copy(TableName table, Origin origin, TableName from) {}

    private final Connector connector;
    private final FieldResolver writing = new FieldResolver(new Types(true));
    private final FieldResolver reading = new FieldResolver(new Types(false));
    private final Schemas schemas = new Schemas();

    public Target(Endpoint endpoint) {
        this(endpoint, Sql.APPLICATION, session -> {});
    }

    /** @param admit runs on each new connection, and may refuse it */
    public Target(Endpoint endpoint, String application, Consumer<Session> admit) {
        if (endpoint.protocol() != Protocol.POSTGRESQL) {
            throw Failure.config("the target must be PostgreSQL. Give a postgresql:// URL, or embedded:DIR.");
        }
        // The driver would prepare every statement anew after each stage's DDL. The server replans what it must.
        Map<String, String> properties = Map.of("ApplicationName", application, "flushCacheOnDdl", "false");
        this.connector = new Connector(endpoint, Failure.Kind.TARGET, properties, new PostgresProbe(), session -> {
            session.execute(SESSION);
            admit.accept(session);
        });
    }

    /** Creates or migrates the state schema, and clears up after runs that died. Call it before claiming a table. */
    public void open() {
        try (Session session = connector.session()) {
            StateSchema.migrate(session);
            Submission.sweep(session);
            Leftovers.sweep(session);
        }
    }

    public Claim claim() {
        return new Claim(connector, writing, schemas);
    }

    public Following follow(String source, Run run) {
        return new Following(connector, writing, schemas, source, run);
    }

    /** The tables of a source that a running follower holds. */
    public Map<TableName, Handoff> followed(String source) {
        Map<TableName, Handoff> held = new HashMap<>();
        fromState(session -> {
                    Streams streams = new Streams(session, source);
                    return streams.follower().isPresent() ? streams.held() : List.<Map.Entry<TableName, Long>>of();
                })
                .forEach(one ->
                        held.put(one.getKey(), new Handoff(connector, reading, source, one.getKey(), one.getValue())));
        return held;
    }

    /** The name under which the source's log is read; empty if it is not followed. */
    public Optional<String> streamName(String source) {
        return fromState(session -> new Streams(session, source).find().stream().toList()).stream()
                .map(Streams.Stream::name)
                .findFirst();
    }

    public void forgetStream(String source) {
        try (Session session = connector.session()) {
            new Streams(session, source).forget();
        }
    }

    /** Looks at a table without locking it or writing anything. */
    public <T> T inspect(TablePlan plan, BiFunction<TargetTable, Session, T> look) {
        try (Session session = connector.session()) {
            StoredState stored =
                    StateSchema.format(session) == 0 ? StoredState.NONE : StoredState.read(session, plan.target());
            Schemas.check(session, plan);
            return look.apply(new TargetTable(session, plan, stored, reading), session);
        }
    }

    /** Compares two of its tables without writing anything. */
    public Likeness compare(TablePair pair) {
        try (Session session = connector.session()) {
            return new PairLevels(session, pair).compare();
        }
    }

    /** @param copies of the plan's source table under other names, which nothing writes any more */
    public Optional<Predecessor> predecessor(TablePlan plan, List<TableName> copies, Tally tally) {
        try (Session session = connector.session()) {
            return Predecessor.find(session, plan, copies, tally);
        }
    }

    /** Lets {@code work} stage and compare a table's rows, without a lock, and leaves no trace of it. */
    public <T> T rehearse(TablePlan plan, Tally tally, Function<Claimed, T> work) {
        try (Session session = connector.session()) {
            return session.rehearse(() -> {
                StateSchema.migrate(session);
                return work.apply(new Claimed(connector, session, reading, plan, tally, Claimed.Role.GUEST));
            });
        }
    }

    /** The tables of a source that are still in the target. */
    public List<Copy> copies(String source) {
        return fromState(session -> session.query(
                """
                SELECT schema_name, table_name, address, server, database, source_schema, source_table
                FROM _rowhaul.slices JOIN _rowhaul.tables t ON t.id = table_id JOIN pg_class c ON c.oid = relation
                WHERE source = ? AND address IS NOT NULL
                """,
                row -> new Copy(
                        new TableName(row.getString(1), row.getString(2)),
                        new Origin(row.getString(3), row.getString(4), row.getString(5)),
                        new TableName(row.getString(6), row.getString(7))),
                source));
    }

    /** The detached tables that still exist, each with the notes of its cut-over. */
    public Map<Cutover.Slice, List<String>> detached() {
        return fromState(Cutover::detached).stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The child and parent of each foreign key in the target. */
    public List<List<TableName>> foreignKeys() {
        try (Session session = connector.session()) {
            return References.all(session);
        }
    }

    public void record(TableResult result) {
        record(result, null);
    }

    /** @param from the source table, by which a failure is forgotten if that goes before it has ever loaded */
    public void record(TableResult result, @Nullable TableName from) {
        try (Session session = connector.session()) {
            History.record(session, result, from);
        }
    }

    /** As {@link #record}, for a job whose work is done whether or not the history says so. */
    public void recordIfAble(TableResult result, @Nullable TableName from, Run run) {
        try {
            record(result, from);
        } catch (Failure e) {
            run.emit(new Event.Notice(result.table(), "this run is missing from the history: " + e.getMessage()));
        }
    }

    public void recordRecovery(String source) {
        try (Session session = connector.session()) {
            History.recordRecovery(session, source);
        }
    }

    public void forgetUnloaded(String source, Predicate<TableName> isGone) {
        try (Session session = connector.session()) {
            History.forgetUnloaded(session, source, isGone);
        }
    }

    public void forgetFailing(String source, Predicate<TableName> isGone) {
        try (Session session = connector.session()) {
            History.forgetFailing(session, source, isGone);
        }
    }

    public Ledger ledger() {
        return new Ledger(connector);
    }

    public Duties duties(List<String> sources, Run run) {
        return new Duties(connector, sources, run);
    }

    public List<TableStatus> status() {
        return fromState(Statuses::read);
    }

    public List<Finding> diagnose(Collection<String> targetSchemas) {
        try (Session session = connector.session()) {
            return Diagnosis.of(session, connector.endpoint(), targetSchemas);
        }
    }

    /** Cuts every connection; may be called from another thread to stop the writers. */
    @Override
    public void close() {
        connector.close();
    }

    public Session session() {
        return connector.session();
    }

    /** A table that another process has claimed, for loading a range of it on this session. */
    public Claimed share(Session session, TablePlan plan, Tally tally, Claimed.Share share) {
        return new Claimed(connector, session, writing, plan, tally, Claimed.Role.WRITER, share);
    }

    private <T> List<T> fromState(Function<Session, List<T>> query) {
        try (Session session = connector.session()) {
            return StateSchema.format(session) == 0 ? List.of() : query.apply(session);
        }
    }
}
