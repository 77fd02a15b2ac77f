package dev.rowhaul.source.sqlserver;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Finding;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import java.util.ArrayList;
import java.util.List;

/** The checks of {@code doctor} that go beyond the right to read. */
final class Diagnosis {
    private final Session session;

    Diagnosis(Session session) {
        this.session = session;
    }

    List<Finding> of(List<SourceTable> tables) {
        List<Finding> findings = new ArrayList<>(List.of(isolation()));
        if (session.number("SELECT HAS_PERMS_BY_NAME(NULL, 'DATABASE', 'VIEW DEFINITION')") == 0) {
            findings.add(Finding.advice(
                    "rights",
                    "the user cannot see security policies or defaults, so hidden rows would go unnoticed",
                    "GRANT VIEW DEFINITION TO " + name("USER_NAME()") + ";"));
        }
        List<TableName> filtered = Policies.filtered(session);
        for (SourceTable table : tables) {
            String subject = table.name().toString();
            if (filtered.contains(table.name())) {
                findings.add(Finding.advice(subject, "has a security policy, which could hide rows", Policies.FIX));
            }
            for (SourceColumn column : table.columns()) {
                if (column.declaration().endsWith(Columns.MASKED)) {
                    findings.add(Finding.advice(
                            subject,
                            "has the masked column " + column.name() + ", which is refused rather than copied wrong",
                            "`exclude` it, or GRANT UNMASK TO " + name("USER_NAME()") + ";"));
                }
            }
        }
        return findings;
    }

    private Finding isolation() {
        String allow = "ALTER DATABASE " + name("DB_NAME()") + " SET ALLOW_SNAPSHOT_ISOLATION ON;";
        String off = "snapshot isolation is off, so copies are not point-in-time";
        return switch (Isolation.of(session)) {
            case SNAPSHOT -> Finding.ok("isolation", "snapshot isolation is allowed");
            case MEMORY_OPTIMIZED ->
                Finding.advice(
                        "isolation",
                        "a snapshot cannot read memory-optimized tables, so copies are not point-in-time",
                        "Read the other tables as a user who has no right to those.");
            case VERSIONED_STATEMENTS -> Finding.advice("isolation", off, allow);
            case LOCKING -> Finding.advice("isolation", off + ", and reads and writes wait for each other", allow);
        };
    }

    private String name(String function) {
        return Literals.identifier(session.strings("SELECT " + function).get(0));
    }
}
