package dev.rowhaul.source.mysql.binlog;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.log.Handover;
import dev.rowhaul.source.mysql.CharacterSets;
import dev.rowhaul.source.mysql.Literals;
import dev.rowhaul.source.mysql.Refusals;
import dev.rowhaul.source.mysql.Snapshots;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens one table's snapshot, and finds where in the log it lies. */
final class Handovers {
    /** Writers queue behind a lock that is waited for. */
    private static final int LOCK_SECONDS = 2;

    private static final int LOCK_WAIT_TIMEOUT = 1205;

    private final Connector connector;
    private final CharacterSets characterSets;
    private final LogServer server;
    private final Session control;
    private @Nullable Session reader;
    private @Nullable Place until;

    /** @param control is discarded if a lock is taken on it */
    Handovers(Connector connector, CharacterSets characterSets, LogServer server, Session control) {
        this.connector = connector;
        this.characterSets = characterSets;
        this.server = server;
        this.control = control;
    }

    Handover open(TablePlan table, int readers) {
        if (server.mariaDb()) {
            LogServer.Status start = server.status(control);
            MariaDbGtids known = (MariaDbGtids) server.visible(control);
            return open(
                    table, readers, null, session -> server.gtidsAt(control, server.ofSnapshot(session), start, known));
        } else if (table.hasKey()) {
            return open(table, 1, server.visible(control), session -> server.current(control));
        }
        try {
            lock(table.from().name());
            Place exact = server.current(control);
            return open(table, 1, null, session -> {
                control.execute("UNLOCK TABLES");
                return exact;
            });
        } finally {
            control.discard();
        }
    }

    /** @param from null if the snapshot's place is exact */
    private Handover open(TablePlan table, int readers, @Nullable Place from, Function<Session, Place> locate) {
        Snapshot snapshot = Snapshots.open(connector, characterSets, List.of(table), readers, session -> {
            reader = session;
            until = locate.apply(session);
        });
        try {
            Place end = Objects.requireNonNull(until);
            Definition definition = new DefinitionReader(Objects.requireNonNull(reader), characterSets)
                    .of(table.from().name(), end);
            return new Handover(snapshot, Objects.requireNonNullElse(from, end), end, definition.text());
        } catch (RuntimeException e) {
            snapshot.close();
            throw e;
        }
    }

    /** Waits until the table's writers have committed, and holds off the next. */
    private void lock(TableName table) {
        control.execute("SET lock_wait_timeout = " + LOCK_SECONDS);
        try {
            control.execute("LOCK TABLES " + Literals.table(table) + " READ");
        } catch (Failure e) {
            if (Refusals.code(e) != LOCK_WAIT_TIMEOUT) {
                throw e;
            }
            throw Failure.passing(
                    Failure.Kind.SOURCE,
                    table + " has no key, so it must be locked for a moment, and a transaction kept it for more than "
                            + LOCK_SECONDS + " s. Give it a primary key, or run again when that transaction has ended.",
                    e.getCause());
        }
    }
}
