package dev.rowhaul.source.postgres.wal;

import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The replication slot, which makes the server keep its log until rowhaul acknowledges it. */
record Slot(String name) {
    /** A connection that has just been closed takes a moment to let go of it. */
    static final Duration HANDOVER = Duration.ofSeconds(5);

    static final String IN_USE = "55006";
    static final String STANDBY = "the source is a standby, which cannot be followed. Point rowhaul at its primary.";

    private static final String CONFIRMED = """
            SELECT confirmed_flush_lsn FROM pg_replication_slots s
            WHERE slot_name = ? AND database = current_database() AND plugin = 'pgoutput'
              AND confirmed_flush_lsn IS NOT NULL AND restart_lsn IS NOT NULL
              AND coalesce(to_jsonb(s) ->> 'wal_status', '') <> 'lost'
              AND to_jsonb(s) ->> 'invalidation_reason' IS NULL""";

    /** Amazon RDS grants a role in place of the attribute. */
    private static final String SERVER = """
            SELECT current_setting('wal_level') = 'logical', pg_is_in_recovery(), quote_ident(current_user),
                   (SELECT rolsuper OR rolreplication FROM pg_roles WHERE rolname = current_user) OR EXISTS (
                       SELECT FROM pg_roles WHERE rolname = 'rds_replication' AND pg_has_role(oid, 'USAGE')),
                   (SELECT count(*) FROM pg_replication_slots WHERE slot_name <> ?)
                       < current_setting('max_replication_slots')::int,
                   current_setting('max_wal_senders') <> '0'""";

    private static final String KEPT = """
            SELECT pg_size_pretty(pg_current_wal_lsn() - restart_lsn) FROM pg_replication_slots WHERE slot_name = ?""";

    /** Everything before this has been acknowledged. Empty if the slot is missing or invalidated. */
    Optional<Lsn> confirmed(Session session) {
        return session.first(CONFIRMED, row -> Lsn.parse(row.getString(1)), name);
    }

    /** The server first waits for every transaction that has written something. */
    void create(Session session) {
        try {
            session.transact(() -> {
                session.execute("SET LOCAL lock_timeout = '30s'");
                session.execute("SELECT pg_create_logical_replication_slot(?, 'pgoutput')", name);
            });
        } catch (Failure e) {
            throw Errors.sqlState(e).equals("55P03")
                    ? Failure.passing(
                            Failure.Kind.SOURCE,
                            "the source cannot create a slot until its open transactions have ended. Find the old one by"
                                    + " backend_xid in pg_stat_activity, and run again when it has ended.",
                            e.getCause())
                    : e;
        }
    }

    void drop(Session session) {
        if (!Patience.await(HANDOVER, () -> tryToDrop(session))) {
            throw inUse();
        }
    }

    Failure inUse() {
        return Failure.passing(
                Failure.Kind.SOURCE,
                "another connection is reading the source's slot " + name + ". Stop the other follower; a lost one lets"
                        + " go after wal_sender_timeout.",
                null);
    }

    /** Why the server or the user can have no slot. */
    List<Failure> faults(Session session) {
        List<String> faults = new ArrayList<>();
        session.query(
                SERVER,
                row -> {
                    if (!row.getBoolean(1)) {
                        faults.add("the source's wal_level is not logical. Run ALTER SYSTEM SET wal_level = logical,"
                                + " and restart it.");
                    }
                    if (row.getBoolean(2)) {
                        faults.add(STANDBY);
                    }
                    if (!row.getBoolean(4)) {
                        faults.add("the user may not read the source's log. Run: ALTER ROLE " + row.getString(3)
                                + " REPLICATION;");
                    }
                    if (!row.getBoolean(5)) {
                        faults.add("the source has no replication slot to spare. Drop an unused one with"
                                + " pg_drop_replication_slot, or raise max_replication_slots and restart it.");
                    }
                    if (!row.getBoolean(6)) {
                        faults.add("the source's max_wal_senders is 0. Raise it, and restart the source.");
                    }
                    return faults;
                },
                name);
        return faults.stream().map(Failure::source).toList();
    }

    List<Finding> advice(Session session, String subject) {
        List<Finding> findings = new ArrayList<>();
        for (String kept : session.strings(KEPT, name)) {
            findings.add(
                    confirmed(session).isPresent()
                            ? Finding.ok(subject, "the slot " + name + " keeps " + kept + " of log")
                            : Finding.advice(
                                    subject,
                                    "the slot " + name + " has been invalidated",
                                    "`rowhaul follow` replaces it and compares every table. If that recurs, raise"
                                            + " max_slot_wal_keep_size."));
        }
        if (session.holds("SELECT current_setting('max_slot_wal_keep_size', true) = '-1'")) {
            findings.add(Finding.advice(
                    subject,
                    "while rowhaul is stopped, its slot can fill the source's disk",
                    "Set max_slot_wal_keep_size. Past that size the slot is given up, and rowhaul heals its tables."));
        }
        return findings;
    }

    private boolean tryToDrop(Session session) {
        try {
            session.execute(
                    "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots"
                            + " WHERE slot_name = ? AND database = current_database()",
                    name);
            return true;
        } catch (Failure e) {
            if (Errors.sqlState(e).equals(IN_USE)) {
                return false;
            }
            throw e;
        }
    }
}
