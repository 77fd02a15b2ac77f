package dev.rowhaul.source.sqlserver;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import java.util.List;

/**
 * Row-level security. No right lifts a filter, and nothing tells whether it hides a row, so the user must vouch for it.
 * Only a user with VIEW DEFINITION on a policy learns that it exists.
 */
final class Policies {
    static final String FIX = "Have its predicate admit this user to every row, then set `allow_row_security: true`.";

    private static final String FILTERED = """
            SELECT s.name, o.name FROM sys.security_predicates p
            JOIN sys.security_policies policy ON policy.object_id = p.object_id
            JOIN sys.objects o ON o.object_id = p.target_object_id
            JOIN sys.schemas s ON s.schema_id = o.schema_id
            WHERE policy.is_enabled = 1 AND p.predicate_type = 0""";

    private Policies() {}

    static List<TableName> filtered(Session session) {
        return exist(session)
                ? session.query(FILTERED, row -> new TableName(row.getString(1), row.getString(2)))
                : List.of();
    }

    /** The filtered tables that nobody has vouched for. */
    static List<TableName> refused(Session session, List<TablePlan> tables) {
        List<TableName> filtered = filtered(session);
        return tables.stream()
                .filter(plan -> !plan.settings().is(Setting.ALLOW_ROW_SECURITY))
                .map(plan -> plan.from().name())
                .filter(filtered::contains)
                .toList();
    }

    static Failure refusal(TableName table) {
        return Failure.source("a security policy could hide rows of " + table + ". " + FIX);
    }

    /** They came with SQL Server 2016. */
    private static boolean exist(Session session) {
        return session.number("SELECT OBJECT_ID('sys.security_predicates')") != 0;
    }
}
