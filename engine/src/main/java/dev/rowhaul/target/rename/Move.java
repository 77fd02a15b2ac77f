package dev.rowhaul.target.rename;

import dev.rowhaul.connect.Session;
import dev.rowhaul.table.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * History going from one name to another: as it is planned, or as {@code _rowhaul.migrations} has it.
 *
 * @param declared whether {@code migrate_from} asked for it, rather than discovery
 */
public record Move(TableName origin, TableName destination, Decision decision, boolean declared) {
    public enum Decision {
        /** A table or view takes another's identity, and is built anew. */
        RENAMED,
        DONE,
        ORIGIN_MISSING,
        MIGRATE,
        /** The destination's own history had moved on, as when a model is renamed back. */
        SUPERSEDED_REPLACE,
        /** rowhaul made the destination, but no build of it is on record. */
        REDO,
        FORCED_REPLACE,
        CONFLICT;

        public boolean movesRows() {
            return this == MIGRATE || this == SUPERSEDED_REPLACE || this == REDO || this == FORCED_REPLACE;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** All that have happened, oldest first. */
    public static List<Move> history(Session session) {
        return session.query(
                "SELECT origin_schema, origin_name, destination_schema, destination_name, decision, discovery"
                        + " FROM _rowhaul.migrations ORDER BY id",
                row -> new Move(
                        new TableName(row.getString(1), row.getString(2)),
                        new TableName(row.getString(3), row.getString(4)),
                        Decision.valueOf(row.getString(5).toUpperCase(Locale.ROOT)),
                        row.getString(6).equals("manual")));
    }

    /** The archives that never expire: users' tables, and those that were forced aside with history of their own. */
    public static Set<TableName> lastingArchives(Session session) {
        return !session.holds("SELECT to_regclass('_rowhaul.migrations') IS NOT NULL")
                ? Set.of()
                : Set.copyOf(session.query(
                        "SELECT destination_schema, archive FROM _rowhaul.migrations WHERE archive IS NOT NULL AND (archive_is_users OR decision = 'forced_replace')",
                        row -> new TableName(row.getString(1), row.getString(2))));
    }

    public String discovery() {
        return declared ? "manual" : "automatic";
    }

    /** Appends it to the history, in the transaction that carries it out. */
    public void record(Session session) {
        record(session, null, false);
    }

    void record(Session session, @Nullable TableName archive, boolean archiveIsUsers) {
        session.execute(
                """
                INSERT INTO _rowhaul.migrations (origin_schema, origin_name, destination_schema, destination_name,
                  discovery, decision, archive, archive_is_users) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
                """,
                origin.schema(),
                origin.name(),
                destination.schema(),
                destination.name(),
                discovery(),
                decision.toString(),
                archive == null ? null : archive.name(),
                archiveIsUsers);
    }
}
