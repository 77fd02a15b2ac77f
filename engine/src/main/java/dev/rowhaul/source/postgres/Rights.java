package dev.rowhaul.source.postgres;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.table.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks that the user can read every row of some tables, and that the server lets long reads finish. */
final class Rights {
    private static final String TABLES = """
            SELECT w.nspname, w.relname, quote_ident(current_user), has_schema_privilege(w.relnamespace, 'USAGE'),
                   has_table_privilege(w.oid, 'SELECT'), has_any_column_privilege(w.oid, 'SELECT'),
                   row_security_active(w.oid)
            FROM wanted w""";

    private static final String CANCELS_LONG_READS = """
            SELECT pg_is_in_recovery() AND current_setting('hot_standby_feedback') = 'off'
                   AND current_setting('max_standby_streaming_delay') <> '-1'""";

    private Rights() {}

    static List<Finding> check(Session session, String subject, Database database, List<TableName> tables) {
        List<Finding> findings = new ArrayList<>();
        findings.add(Finding.ok(subject, "PostgreSQL " + database.version() + ", encoding " + database.encoding()));
        if (database.encoding().equals("SQL_ASCII")) {
            findings.add(Finding.advice(
                    subject,
                    "the database declares no encoding, so its text is read as UTF-8 and other bytes are substituted",
                    "If it holds another encoding, copy views that decode it; `strict: true` stops at such a byte."));
        }
        if (session.holds(CANCELS_LONG_READS)) {
            findings.add(Finding.advice(
                    subject,
                    "this standby cancels long reads that hold up its replay",
                    "Turn on hot_standby_feedback, or raise max_standby_streaming_delay."));
        }
        Map<TableName, List<Optional<Finding>>> byTable = CatalogueQuery.byTable(session, tables, TABLES, Rights::lack);
        List<Finding> lacks = tables.stream()
                .flatMap(table -> byTable.getOrDefault(table, List.of()).stream())
                .flatMap(Optional::stream)
                .toList();
        findings.addAll(
                lacks.isEmpty() ? List.of(Finding.ok(subject, "the user may read every selected table")) : lacks);
        return findings;
    }

    private static Optional<Finding> lack(ResultSet row) throws SQLException {
        TableName table = CatalogueQuery.name(row, 1);
        String user = row.getString(3);
        String grant = "GRANT SELECT ON " + Sql.name(table) + " TO " + user + ";";
        if (!row.getBoolean(4)) {
            String usage = "GRANT USAGE ON SCHEMA " + Sql.name(table.schema()) + " TO " + user + ";";
            return fault(table, "the user may not use its schema", usage + (row.getBoolean(6) ? "" : " " + grant));
        }
        if (!row.getBoolean(6)) {
            return fault(table, "the user may not read it", grant);
        }
        if (row.getBoolean(7)) {
            return fault(table, "row security could hide rows from the user", Refusals.ROW_SECURITY_FIX);
        }
        return row.getBoolean(5)
                ? Optional.empty()
                : Optional.of(Finding.advice(
                        table.toString(),
                        "the user holds SELECT on single columns only",
                        "Leave the others out with `exclude`, or: " + grant));
    }

    private static Optional<Finding> fault(TableName table, String text, String fix) {
        return Optional.of(new Finding(table.toString(), text, fix, Failure.Kind.SOURCE));
    }
}
