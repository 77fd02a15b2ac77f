package dev.rowhaul.target;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.target.state.StateSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Checks the target's rights and settings for {@code doctor}. */
final class Diagnosis {
    private static final String SUBJECT = "target";

    private Diagnosis() {}

    static List<Finding> of(Session session, Endpoint endpoint, Collection<String> targetSchemas) {
        StateSchema.format(session);
        String role = Sql.name(session.strings("SELECT current_user").get(0));
        String database = Sql.name(session.strings("SELECT current_database()").get(0));
        List<Finding> findings = new ArrayList<>();
        findings.add(Finding.ok(
                SUBJECT,
                "connected to PostgreSQL " + setting(session, "server_version") + " at " + endpoint.location()));
        if (session.holds("SELECT current_setting('transaction_read_only')::boolean")) {
            findings.add(fault("the server is read-only", "Connect to the primary, as a role that may write."));
        }
        if (!session.holds("SELECT has_database_privilege(current_database(), 'TEMPORARY')")) {
            findings.add(
                    fault("cannot create temporary tables", "GRANT TEMPORARY ON DATABASE " + database + " TO " + role));
        }
        Set<String> schemas = new TreeSet<>(targetSchemas);
        schemas.add(StateSchema.NAME);
        for (String schema : schemas) {
            boolean exists = session.holds("SELECT to_regnamespace(?) IS NOT NULL", Sql.name(schema));
            boolean allowed = exists
                    ? session.holds(
                            "SELECT has_schema_privilege(?, 'USAGE') AND has_schema_privilege(?, 'CREATE')",
                            schema,
                            schema)
                    : session.holds("SELECT has_database_privilege(current_database(), 'CREATE')");
            findings.add(
                    allowed
                            ? Finding.ok(SUBJECT, "can write the schema " + schema)
                            : fault(
                                    "cannot write the schema " + schema,
                                    exists
                                            ? "GRANT USAGE, CREATE ON SCHEMA " + Sql.name(schema) + " TO " + role
                                            : "GRANT CREATE ON DATABASE " + database + " TO " + role));
        }
        String encoding = setting(session, "server_encoding");
        if (!encoding.equals("UTF8")) {
            findings.add(Finding.advice(
                    SUBJECT,
                    "the database's encoding is " + encoding + ", so rows with other characters may be rejected",
                    "Use a database created with ENCODING 'UTF8'."));
        }
        for (String name : List.of("fsync", "synchronous_commit")) {
            if (setting(session, name).equals("off")) {
                findings.add(Finding.advice(
                        SUBJECT, name + " is off, so a crash can lose committed rows", "Set " + name + " = on."));
            }
        }
        return findings;
    }

    private static String setting(Session session, String name) {
        return session.strings("SELECT current_setting(?)", name).get(0);
    }

    private static Finding fault(String text, String fix) {
        return new Finding(SUBJECT, text, fix, Failure.Kind.TARGET);
    }
}
