package dev.rowhaul.source.mysql;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.table.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The checks of {@code doctor}. */
public final class Diagnosis {
    private final Session session;

    Diagnosis(Session session) {
        this.session = session;
    }

    List<Finding> of(List<SourceTable> tables) {
        List<Finding> findings = new ArrayList<>();
        for (SourceTable table : tables) {
            readability(table).ifPresent(findings::add);
        }
        if (findings.isEmpty()) {
            findings.add(Finding.ok("rights", "every selected table can be read"));
        }
        if (session.number("SELECT @@max_prepared_stmt_count") == 0) {
            findings.add(new Finding(
                    "server",
                    "prepared statements are switched off, and only they give exact values",
                    "SET GLOBAL max_prepared_stmt_count = 16382;",
                    Failure.Kind.SOURCE));
        }
        for (SourceTable table : tables) {
            if (!table.pointInTime()) {
                findings.add(Finding.advice(
                        table.name().toString(),
                        "is not an InnoDB table, so its copy is not point-in-time and its writers wait for the read",
                        "ALTER TABLE " + Literals.table(table.name()) + " ENGINE = InnoDB;"));
            }
        }
        return findings;
    }

    private Optional<Finding> readability(SourceTable table) {
        String subject = table.name().toString();
        return refusal(table, true).map(failure -> {
            if (!Refusals.isDenied(failure)) {
                return Finding.failed(subject, Refusals.explain(failure, "its definition at the source"));
            }
            String grant = "GRANT SELECT ON " + Literals.table(table.name()) + " TO " + account(session) + ";";
            return refusal(table, false).isPresent()
                    ? new Finding(subject, "may not be read", grant, Failure.Kind.SOURCE)
                    : Finding.advice(
                            subject, "only some of its columns may be read", "List them under `columns`, or " + grant);
        });
    }

    private Optional<Failure> refusal(SourceTable table, boolean whole) {
        try {
            session.execute(Snapshots.touch(table.name(), whole));
            return Optional.empty();
        } catch (Failure e) {
            if (e.retryable()) {
                throw e;
            }
            return Optional.of(e);
        }
    }

    /** The session's account, as GRANT spells it. */
    public static String account(Session session) {
        String account = session.strings("SELECT CURRENT_USER()").get(0);
        int at = account.lastIndexOf('@');
        return Literals.identifier(account.substring(0, at)) + "@" + Literals.identifier(account.substring(at + 1));
    }
}
