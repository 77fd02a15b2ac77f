package dev.rowhaul.source.mysql.binlog;

import dev.rowhaul.source.log.LogListener;
import dev.rowhaul.source.log.Position;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds where each transaction ends, and holds back whatever a rollback that is logged later could undo. */
final class Transactions implements AutoCloseable {
    enum Kind {
        /** Unless that statement begins a transaction. */
        ONE_STATEMENT,
        WITHOUT_EFFECT,
        STATEMENTS,
        XA
    }

    private record Prepared(Spool events, Place before) {}

    private final Binlog log;
    private final Tables followed;
    private final Rows rows;
    private final Statements statements;
    private final LogEvent replayed = new LogEvent();
    private final Map<String, Prepared> prepared = new LinkedHashMap<>();
    private @Nullable Kind kind;
    private @Nullable Spool held;
    private boolean told;
    private boolean ended;
    private boolean incident;
    private String xid = "";

    Transactions(Binlog log, LogListener listener) {
        this.log = log;
        this.followed = new Tables(listener, log.server().nameCase());
        this.rows = new Rows(followed, new Values(log), log.server().mariaDb());
        this.statements = new Statements(followed);
    }

    /** @param id null if the listener has had this transaction, which is then read only to find prepared rows */
    void begin(@Nullable Place id, Kind first) {
        if (kind != null) {
            throw new Malformed("the transaction before it has no end");
        }
        kind = first;
        held = first == Kind.XA ? new Spool() : null;
        told = id != null;
        if (id != null) {
            followed.begin(id);
        }
    }

    boolean isOpen() {
        return kind != null;
    }

    boolean hasEnded() {
        return ended;
    }

    void forgetIncident() {
        incident = false;
    }

    void take(LogEvent event) {
        int type = event.type();
        if (type == LogEvent.INCIDENT) {
            incident = true;
            ended = kind == Kind.ONE_STATEMENT;
        } else if (event.isInert()) {
            return;
        } else if (kind == null) {
            throw new Malformed("it is part of no transaction");
        } else if (type == LogEvent.XID) {
            release();
        } else if (type == LogEvent.XA_PREPARE) {
            ended = true;
            if (event.body().next() != 0) {
                // XA COMMIT ... ONE PHASE.
                release();
            }
        } else if (type != LogEvent.QUERY && type != LogEvent.COMPRESSED_QUERY) {
            pass(event);
        } else if (!control(Query.of(event))) {
            ended = kind == Kind.ONE_STATEMENT || kind == Kind.WITHOUT_EFFECT;
            if (kind != Kind.WITHOUT_EFFECT) {
                pass(event);
            }
        }
    }

    /** @param before a place from which the log would give this transaction again */
    void commit(Place before, Place after, Instant time) {
        if (held != null) {
            prepared.put(xid, new Prepared(held, before));
        }
        if (told && incident) {
            followed.healAll("the source noted that its log misses some changes");
        }
        incident = false;
        held = null;
        kind = null;
        ended = false;
        if (told) {
            followed.listener().commit(position(after), time);
        }
    }

    Position position(Place place) {
        Place earliest =
                prepared.isEmpty() ? null : prepared.values().iterator().next().before;
        log.undecidedSince(earliest);
        return earliest == null ? place : new Rewinding(place, earliest);
    }

    @Override
    public void close() {
        prepared.values().forEach(one -> one.events.close());
        discard();
    }

    /** The server writes these statements itself, always in this spelling. Returns false for any other. */
    private boolean control(Query query) {
        if (query.is("BEGIN")) {
            kind = Kind.STATEMENTS;
        } else if (query.is("COMMIT")) {
            release();
        } else if (query.is("ROLLBACK")) {
            // What survives it, in a table without transactions, cannot be told from what does not.
            release();
            followed.healTouched("a transaction that changed it was logged and then rolled back");
        } else if (query.startsWith("SAVEPOINT ")) {
            held = held == null ? new Spool() : held;
            held.savepoint(savepoint(query.after("SAVEPOINT ")));
        } else if (query.startsWith("ROLLBACK TO ")) {
            if ((held == null || !held.rollBackTo(savepoint(query.after("ROLLBACK TO ")))) && told) {
                followed.healAll("a transaction was rolled back to a savepoint that the log lacks");
            }
        } else if (query.startsWith("XA START ")) {
            kind = Kind.XA;
            held = new Spool();
        } else if (query.startsWith("XA END ")) {
            xid = query.after("XA END ");
        } else if (query.startsWith("XA COMMIT ")) {
            decide(query.after("XA COMMIT "), true);
        } else if (query.startsWith("XA ROLLBACK ")) {
            decide(query.after("XA ROLLBACK "), false);
        } else {
            return false;
        }
        return true;
    }

    private void decide(String decided, boolean commits) {
        Prepared found = prepared.remove(decided);
        discard();
        held = found == null ? null : found.events;
        if (!commits) {
            discard();
        } else if (found == null && told) {
            followed.healAll("an XA transaction committed that was prepared before the log was followed");
        }
        release();
    }

    private void pass(LogEvent event) {
        if (held != null) {
            held.add(event);
        } else {
            apply(event);
        }
    }

    private void release() {
        if (held != null) {
            held.replay(replayed, this::apply);
        }
        discard();
        ended = true;
    }

    private void discard() {
        if (held != null) {
            held.close();
            held = null;
        }
    }

    private void apply(LogEvent event) {
        if (!told) {
            return;
        }
        switch (event.type()) {
            case LogEvent.TABLE_MAP -> rows.map(event.body());
            case LogEvent.QUERY, LogEvent.COMPRESSED_QUERY, LogEvent.EXECUTE_LOAD_QUERY -> {
                Query query = Query.of(event);
                statements.take(query, query.text(log));
            }
            default -> rows.take(event.type(), event.body());
        }
    }

    /** Names of savepoints know no case, and are quoted as the session likes. */
    private static String savepoint(String written) {
        return written.replaceAll("[`\"]", "").toLowerCase(Locale.ROOT);
    }
}
