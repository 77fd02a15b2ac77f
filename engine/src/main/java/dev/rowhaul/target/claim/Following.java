package dev.rowhaul.target.claim;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.rename.Renames;
import dev.rowhaul.target.shape.FieldResolver;
import dev.rowhaul.target.shape.Schemas;
import dev.rowhaul.target.state.Streams;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The session of a follower or a Singer target, which holds its tables' locks from commit to commit for as long as it runs.
 * Unlike a {@link Claim}, it holds a labelled table against other labels only while it commits.
 */
public final class Following implements AutoCloseable {
    private final Connector connector;
    private final FieldResolver resolver;
    private final Schemas schemas;
    private final Session session;
    private final Streams streams;
    private final Run run;
    private final Set<Long> locks = new HashSet<>();
    private final Map<Long, Claimed> tables = new HashMap<>();

    public Following(Connector connector, FieldResolver resolver, Schemas schemas, String source, Run run) {
        this.connector = connector;
        this.resolver = resolver;
        this.schemas = schemas;
        this.session = connector.session();
        this.streams = new Streams(session, source);
        this.run = run;
    }

    public Streams streams() {
        return streams;
    }

    public Renames renames() {
        return new Renames(session, run);
    }

    /** Claims a table, or claims it anew for another plan, which fences off whatever the last claim still has in flight. */
    public Claimed claim(TablePlan plan, Tally tally) {
        long lock = Locks.key(plan.target(), plan.label());
        if (!locks.contains(lock)) {
            Locks.take(session, lock, "writing this table", run);
            locks.add(lock);
        }
        schemas.prepare(session, plan);
        resolver.forgetTypes();
        Claimed table = new Claimed(connector, session, resolver, plan, tally, Claimed.Role.FOLLOWER);
        tables.put(lock, table);
        return table;
    }

    public void release(TableName table, @Nullable String label) {
        long lock = Locks.key(table, label);
        Optional.ofNullable(tables.remove(lock)).ifPresent(claimed -> claimed.release(false));
        if (locks.remove(lock)) {
            session.execute("SELECT pg_advisory_unlock(" + lock + ")");
        }
    }

    /** The type of each column that a table has now, as {@code format_type} spells it. */
    public Map<String, String> columnTypes(TableName table) {
        return Relation.find(session, table).stream()
                .flatMap(relation -> relation.attributes().stream())
                .collect(Collectors.toMap(Relation.Attribute::name, Relation.Attribute::type));
    }

    public void transact(Runnable body) {
        session.transact(body);
    }

    /** Whether the connection is gone, and every lock with it. */
    public boolean isLost() {
        return session.isDiscarded();
    }

    /** Ending the session releases the locks and drops the temporary stages. */
    @Override
    public void close() {
        try {
            tables.values().forEach(table -> table.release(true));
            session.execute("SELECT pg_advisory_unlock_all()");
        } catch (Failure e) {
            // The server releases them when it sees the connection go.
        }
        session.discard();
        session.close();
    }
}
