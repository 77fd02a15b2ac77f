package dev.rowhaul.target.shape;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.claim.Locks;
import dev.rowhaul.target.state.StateSchema;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Creates target schemas and opens them to the roles of {@code grant_select_to}. */
public final class Schemas {
    private final Set<List<Object>> ready = ConcurrentHashMap.newKeySet();

    /** Until the transaction ends, keeps other runs from defining what all tables share: schemas, types, state. */
    static void lockDefinitions(Session session) {
        session.execute("SELECT pg_advisory_xact_lock(" + Locks.key(StateSchema.NAME) + ")");
    }

    /** Within a transaction. IF NOT EXISTS would demand the right to create schemas even when there is no need. */
    public static void create(Session session, String schema) {
        lockDefinitions(session);
        if (!session.holds("SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = ?::name)", schema)) {
            session.execute("CREATE SCHEMA " + Sql.name(schema));
        }
    }

    public void prepare(Session session, TablePlan plan) {
        String schema = plan.target().schema();
        List<String> roles = plan.settings().get(Setting.GRANT_SELECT_TO, List.of());
        if (ready.contains(List.of(schema, roles))) {
            return;
        }
        session.transact(() -> {
            check(session, plan);
            create(session, schema);
            for (String role : roles) {
                if (!session.holds("SELECT has_schema_privilege(?::name, ?, 'USAGE')", role, schema)) {
                    session.execute("GRANT USAGE ON SCHEMA " + Sql.name(schema) + " TO " + Sql.name(role));
                }
            }
        });
        ready.add(List.of(schema, roles));
    }

    public static void checkName(String schema) {
        if (schema.equals(StateSchema.NAME) || schema.startsWith("pg_")) {
            throw Failure.config("the schema name " + schema
                    + " is reserved in the target. Choose another with `schema` or --schema.");
        }
    }

    public static void check(Session session, TablePlan plan) {
        checkName(plan.target().schema());
        for (String role : plan.settings().get(Setting.GRANT_SELECT_TO, List.of())) {
            if (!role.equals("public")
                    && !session.holds("SELECT EXISTS (SELECT FROM pg_roles WHERE rolname = ?)", role)) {
                throw Failure.config("`grant_select_to` names the role " + role
                        + ", which the target does not have. Create it, or correct the name.");
            }
        }
    }
}
