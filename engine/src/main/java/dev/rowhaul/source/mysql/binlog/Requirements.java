package dev.rowhaul.source.mysql.binlog;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.source.mysql.CharacterSets;
import dev.rowhaul.source.mysql.Diagnosis;
import dev.rowhaul.source.mysql.Literals;
import dev.rowhaul.source.mysql.Refusals;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The settings and rights that following needs, each with its fix. */
final class Requirements {
    static final String TURN_LOG_ON = "Start the server with log_bin, a server_id and binlog_format = ROW.";

    private static final String SUBJECT = "binary log";
    private static final Set<Integer> NO_GLOBAL_RIGHT = Set.of(1045, 1227);

    private final Session session;
    private final LogServer server;
    private final Consumer<Position> askForLog;

    Requirements(Session session, LogServer server, Consumer<Position> askForLog) {
        this.session = session;
        this.server = server;
        this.askForLog = askForLog;
    }

    Map<TableName, Failure> refusals(List<TablePlan> tables) {
        for (Finding finding : ofServer()) {
            if (finding.fault() != null) {
                throw Failure.source(finding.text() + ". " + finding.fix());
            }
        }
        Map<TableName, Failure> refusals = new LinkedHashMap<>();
        ofTables(tables)
                .forEach((name, finding) ->
                        refusals.put(name, Failure.source(name + " " + finding.text() + ". " + finding.fix())));
        return refusals;
    }

    List<Finding> findings(List<TablePlan> tables) {
        List<Finding> findings = ofServer();
        if (findings.stream().allMatch(finding -> finding.fault() == null)) {
            findings.add(
                    0,
                    Finding.ok(
                            SUBJECT,
                            "can be read, and stands at "
                                    + server.current(session).text()));
            findings.addAll(ofTables(tables).values());
        }
        return findings;
    }

    private List<Finding> ofServer() {
        Map<String, String> settings = LogServer.settings(
                session,
                "log_bin",
                "binlog_format",
                "binlog_row_image",
                "log_slave_updates",
                "log_replica_updates",
                "read_only",
                "binlog_expire_logs_seconds");
        List<Finding> findings = new ArrayList<>();
        if (!"ON".equals(settings.get("log_bin"))) {
            findings.add(fault(SUBJECT, "the source keeps no binary log", TURN_LOG_ON));
            return findings;
        }
        if (!"ROW".equals(settings.get("binlog_format"))) {
            findings.add(
                    fault(
                            SUBJECT,
                            "the source's binlog_format is " + settings.get("binlog_format")
                                    + ", which logs statements instead of rows",
                            "Put binlog_format = ROW in the server's configuration, and run SET GLOBAL binlog_format = 'ROW';"));
        }
        if (!mayRead()) {
            findings.add(fault(
                    SUBJECT,
                    "the user may not read the binary log",
                    grant("REPLICATION SLAVE, REPLICATION CLIENT ON *.*")));
        }
        if (!"FULL".equals(settings.get("binlog_row_image"))) {
            findings.add(Finding.advice(
                    SUBJECT,
                    "binlog_row_image is " + settings.get("binlog_row_image")
                            + ", so a table is re-synced whenever a row lacks a value that is needed",
                    "SET GLOBAL binlog_row_image = 'FULL';"));
        }
        if ("ON".equals(settings.get("read_only"))
                && "OFF".equals(settings.getOrDefault("log_replica_updates", settings.get("log_slave_updates")))) {
            findings.add(Finding.advice(
                    SUBJECT,
                    "the source is read-only, and would not log what it replicates",
                    "If it is a replica, start it with log_slave_updates, or follow its primary."));
        }
        if (!server.mariaDb() && !server.gtids()) {
            findings.add(Finding.advice(
                    SUBJECT,
                    "gtid_mode is not ON, so a failover means re-syncing every table",
                    "Start the server with gtid_mode = ON and enforce_gtid_consistency = ON."));
        }
        long retention = Long.parseLong(settings.getOrDefault("binlog_expire_logs_seconds", "0"));
        if (retention > 0 && retention < Duration.ofDays(1).toSeconds()) {
            findings.add(Finding.advice(
                    SUBJECT,
                    "is purged after " + retention + " s, so a longer pause means re-syncing every table",
                    "SET GLOBAL binlog_expire_logs_seconds = 604800;"));
        }
        return findings;
    }

    private boolean mayRead() {
        try {
            server.status(session);
            askForLog.accept(server.current(session));
            return true;
        } catch (Failure e) {
            if (NO_GLOBAL_RIGHT.contains(Refusals.code(e))) {
                return false;
            }
            throw e;
        }
    }

    private Map<TableName, Finding> ofTables(List<TablePlan> tables) {
        LogServer.Status status = server.status(session);
        Map<TableName, Finding> findings = new LinkedHashMap<>();
        for (TablePlan table : tables) {
            Finding finding = ofTable(table, status);
            if (finding != null) {
                findings.put(table.from().name(), finding);
            }
        }
        return findings;
    }

    private @Nullable Finding ofTable(TablePlan plan, LogServer.Status status) {
        SourceTable table = plan.from();
        String name = Literals.table(table.name());
        String schema = table.name().schema();
        String subject = table.name().toString();
        if (table.view()) {
            return fault(subject, "is a view, which the binary log knows nothing of", "Follow its tables, or sync it.");
        } else if (status.only().isEmpty()
                ? status.ignored().contains(schema)
                : !status.only().contains(schema)) {
            return fault(
                    subject, "is kept out of the binary log", "Change the server's binlog_do_db and binlog_ignore_db.");
        } else if (!plan.hasKey() && !table.pointInTime()) {
            return fault(
                    subject,
                    "has neither a key nor transactions, so its copy has no place in the log",
                    "Give it a key, or run ALTER TABLE " + name + " ENGINE = InnoDB;");
        } else if (table.columns().stream()
                .anyMatch(column -> column.declaration().contains(") /* mariadb-5.3"))) {
            return fault(
                    subject,
                    "has fractions of seconds in the format of MariaDB 5.3",
                    "Rebuild it: ALTER TABLE " + name + " FORCE;");
        } else if (!plan.hasKey() && !server.mariaDb() && !mayLockIn(schema)) {
            return fault(
                    subject,
                    "has no key, so it must be locked for a moment",
                    "Give it a primary key. Or: " + grant("LOCK TABLES ON " + Literals.identifier(schema) + ".*"));
        }
        return new DefinitionReader(session, new CharacterSets())
                .unreadable(table.name())
                .map(hidden -> fault(
                        subject,
                        hidden.equals(table.name())
                                ? "is logged whole, and the user may not read all of it"
                                : "is changed by cascades from " + hidden + ", which the user may not read",
                        grant("SELECT ON " + Literals.table(hidden))))
                .orElse(null);
    }

    /** The right is checked before the table is looked for, so nothing is locked. */
    private boolean mayLockIn(String schema) {
        try {
            session.execute("LOCK TABLES "
                    + Literals.table(new TableName(schema, UUID.randomUUID().toString())) + " READ");
            return true;
        } catch (Failure e) {
            if (e.retryable()) {
                throw e;
            }
            // 1044 speaks of the database, and 1142 only of SELECT on a table.
            return Refusals.code(e) != 1044;
        }
    }

    private String grant(String right) {
        return "GRANT " + right + " TO " + Diagnosis.account(session) + ";";
    }

    private static Finding fault(String subject, String text, String fix) {
        return new Finding(subject, text, fix, Failure.Kind.SOURCE);
    }
}
