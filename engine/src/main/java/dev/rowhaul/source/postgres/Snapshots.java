package dev.rowhaul.source.postgres;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Opens transactions that share one snapshot. To a snapshot that is older than a TRUNCATE or a rewriting ALTER, the
 * table looks empty, so tables are locked against those first; LOCK TABLE is the one statement that takes no snapshot.
 */
public final class Snapshots {
    private static final String BEGIN = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";

    /** A table or schema is gone, or is no longer a table. */
    private static final Set<String> VANISHED = Set.of("42P01", "3F000", "42809");

    /** For locks that came after the snapshot: pg_class is read as of then, pg_relation_filenode as of now. */
    private static final String REWRITTEN = """
            SELECT l.relation::regclass FROM pg_locks l LEFT JOIN pg_class c ON c.oid = l.relation
            WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation'
              AND (c.oid IS NULL OR c.relfilenode NOT IN (0, pg_relation_filenode(c.oid::regclass)))""";

    private final Connector connector;
    private final Columns columns;
    private final List<TablePlan> plans;
    private final List<TableName> tables;
    private final List<TableName> lockable;

    public Snapshots(Connector connector, Columns columns, List<TablePlan> plans) {
        this.connector = connector;
        this.columns = columns;
        this.plans = plans;
        this.tables = plans.stream().map(plan -> plan.from().name()).distinct().toList();
        this.lockable = tables.stream().filter(columns::isLockable).toList();
    }

    /** As many sessions as can join the snapshot, from one to {@code readers}. */
    public List<Session> open(int readers) {
        Session leader = lead();
        List<Session> sessions = new ArrayList<>(List.of(leader));
        if (readers > 1) {
            String exported;
            try {
                exported = leader.strings("SELECT pg_export_snapshot()").get(0);
            } catch (Failure refused) {
                // The error has ended the transaction, and a savepoint cannot export.
                Snapshot.end(leader);
                return open(1);
            }
            for (int joined = 1; joined < readers && sessions.size() == joined; joined++) {
                follow(exported).ifPresent(sessions::add);
            }
        }
        return sessions;
    }

    private Session lead() {
        Session session = connector.session();
        try {
            session.execute(BEGIN + locks());
            if (lockable.size() < tables.size()) {
                session.first(REWRITTEN, row -> row.getString(1)).ifPresent(table -> {
                    throw Refusals.changed("the source table " + table);
                });
            }
            checkDefinitions(session);
            return session;
        } catch (RuntimeException e) {
            Snapshot.end(session);
            if (e instanceof Failure failure && VANISHED.contains(Errors.sqlState(failure))) {
                throw Refusals.changed(tables.size() == 1 ? "the source table " + tables.get(0) : "a source table");
            }
            throw e;
        }
    }

    /**
     * Empty if the server has no connection to spare, or an ALTER has queued for a table. That ALTER waits for the
     * leader, so a reader that waited behind it would never start.
     */
    private Optional<Session> follow(String exported) {
        Session session = null;
        try {
            session = connector.session();
            session.execute(BEGIN + "; SET TRANSACTION SNAPSHOT " + Sql.literal(exported)
                    + "; SET LOCAL lock_timeout = '50ms'" + locks() + "; SET LOCAL lock_timeout = '3s'");
            return Optional.of(session);
        } catch (Failure e) {
            if (session != null) {
                Snapshot.end(session);
            }
            return Optional.empty();
        }
    }

    /** What LOCK TABLE refuses is locked by a query, along with whatever it reads. */
    private String locks() {
        StringBuilder sql = new StringBuilder();
        if (!lockable.isEmpty()) {
            sql.append("; LOCK TABLE ").append(Sql.list(lockable, Sql::name)).append(" IN ACCESS SHARE MODE");
        }
        for (TableName table : tables) {
            if (!lockable.contains(table)) {
                sql.append("; SELECT FROM ").append(Sql.name(table)).append(" LIMIT 0");
            }
        }
        return sql.toString();
    }

    /** A column that was added meanwhile does no harm, and waits for the next run. */
    private void checkDefinitions(Session session) {
        Map<TableName, List<SourceColumn>> now = columns.of(session, tables);
        for (TablePlan plan : plans) {
            List<SourceColumn> present = now.getOrDefault(plan.from().name(), List.of());
            for (Column column : plan.columns()) {
                SourceColumn planned = column.source();
                if (planned.expression() == null && present.stream().noneMatch(one -> readsAs(one, planned))) {
                    throw Refusals.changed("the column " + planned.name() + " of "
                            + plan.from().name());
                }
            }
        }
    }

    private static boolean readsAs(SourceColumn present, SourceColumn planned) {
        return present.name().equals(planned.name())
                && present.declaration().equals(planned.declaration())
                && Objects.equals(present.type(), planned.type())
                && Objects.equals(present.collation(), planned.collation())
                && (planned.nullable() || !present.nullable());
    }
}
