package dev.rowhaul.target.rename;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Run;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.claim.Locks;
import dev.rowhaul.target.shape.Ownership;
import dev.rowhaul.target.shape.Schemas;
import dev.rowhaul.target.state.StoredState;
import java.time.Duration;
import java.util.Optional;

/** Renames a copy or one of its columns after its source was, so that its rows, history and views stay with it. */
public final class Renames {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    private final Session session;
    private final Run run;

    public Renames(Session session, Run run) {
        this.session = session;
        this.run = run;
    }

    /** @return false if the new name is taken, or the table is not rowhaul's alone */
    public boolean table(TableName from, TableName to) {
        return isOursAlone(from)
                && Relation.find(session, to).isEmpty()
                && alter(() -> {
                    move(from, to);
                    session.execute(
                            "UPDATE _rowhaul.tables SET schema_name = ?, table_name = ? WHERE (schema_name, table_name) = (?, ?)",
                            to.schema(),
                            to.name(),
                            from.schema(),
                            from.name());
                    session.execute(
                            "UPDATE _rowhaul.substitutions SET table_name = ? WHERE table_name = ?",
                            to.toString(),
                            from.toString());
                });
    }

    /** Puts a table whose source was dropped out of the way, with its rows, and returns its new name. */
    public Optional<TableName> archive(TableName table) {
        TableName archive = Archive.freeName(session, table, "");
        return table(table, archive) ? Optional.of(archive) : Optional.empty();
    }

    /** @return false unless the old name exists and the new one is free */
    public boolean column(TableName table, String from, String to) {
        return isOursAlone(table)
                && Relation.find(session, table)
                        .filter(relation -> relation.attribute(from).isPresent()
                                && relation.attribute(to).isEmpty())
                        .isPresent()
                && alter(() -> {
                    session.execute(
                            "ALTER TABLE " + Sql.name(table) + " RENAME " + Sql.name(from) + " TO " + Sql.name(to));
                    session.execute("""
                        UPDATE _rowhaul.tables SET made = (
                          SELECT jsonb_object_agg(CASE WHEN key ^@ 'index:' THEN replace(key, quoted, requoted)
                            WHEN substr(key, strpos(key, ':') + 1) = old THEN split_part(key, ':', 1) || ':' || new
                            ELSE key END, value) FROM jsonb_each(made))
                        FROM (SELECT ?::text, ?::text, ?::text, ?::text) given (old, new, quoted, requoted)
                        WHERE (schema_name, table_name) = (?, ?)
                        """, from, to, Sql.name(from), Sql.name(to), table.schema(), table.name());
                });
    }

    private void move(TableName from, TableName to) {
        // What is known under the new name belongs to a table that no longer exists.
        Archive.forget(session, to);
        TableName moved = new TableName(to.schema(), from.name());
        if (!moved.equals(from)) {
            Schemas.create(session, to.schema());
            session.execute("ALTER TABLE " + Sql.name(from) + " SET SCHEMA " + Sql.name(to.schema()));
        }
        if (!moved.equals(to)) {
            session.execute("ALTER TABLE " + Sql.name(moved) + " RENAME TO " + Sql.name(to.name()));
        }
    }

    private boolean isOursAlone(TableName table) {
        StoredState stored = StoredState.read(session, table);
        return !stored.adopted()
                && stored.slices().size() == 1
                && Relation.find(session, table)
                        .filter(relation -> Ownership.isKnown(relation, stored))
                        .isPresent();
    }

    private boolean alter(Runnable statements) {
        return Locks.briefly(session, PATIENCE, LONGEST_WAIT, run, statements);
    }
}
