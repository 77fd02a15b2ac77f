package dev.rowhaul.target.promote;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.claim.Locks;
import dev.rowhaul.target.rename.Archive;
import dev.rowhaul.target.stage.Rejection;
import dev.rowhaul.target.state.Made;
import dev.rowhaul.target.state.StoredState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A relation giving its name to one that is no continuation of it: a view to a table, a table to a view, or a table to
 * migrated history. Both steps run in the caller's transaction, around the creation of the new relation.
 */
public final class Displacement {
    private final Session session;
    private final TableName name;
    private final Map<String, String> columns;
    private final boolean archives;

    private record Aside(
            TableName name, Views views, @Nullable Attachments attachments) {}

    private @Nullable Aside aside;

    /**
     * @param columns those of the new relation, with their types
     * @param archives whether the old one is kept, with all that hangs on it; otherwise the new one gets all that
     */
    public Displacement(Session session, TableName name, Map<String, String> columns, boolean archives) {
        this.session = session;
        this.name = name;
        this.columns = columns;
        this.archives = archives;
    }

    boolean displacesAny() {
        return Relation.find(session, name).isPresent();
    }

    void stepAside() {
        aside = Relation.find(session, name).map(this::moveAside).orElse(null);
    }

    void handOver() {
        if (aside == null) {
            return;
        }
        aside.views().restore();
        Attachments attachments = aside.attachments();
        if (attachments == null) {
            return;
        }
        boolean wasView = !Relation.find(session, aside.name()).orElseThrow().isTable();
        try {
            session.execute("DROP " + (wasView ? "VIEW " : "TABLE ") + Sql.name(aside.name()));
            attachments.restore(session);
        } catch (Failure e) {
            if (e.retryable() || Locks.isNotWon(e)) {
                throw e;
            }
            throw Failure.of(
                    Failure.Kind.BLOCKED,
                    "what was built on " + name + " cannot be carried over to its new form ("
                            + Rejection.wordsWithDetail(e) + "). Drop that, or give the model another name.",
                    e);
        }
    }

    /** Where the old relation went, if it is kept. */
    public Optional<TableName> archive() {
        return Optional.ofNullable(archives ? aside : null).map(Aside::name);
    }

    private Aside moveAside(Relation old) {
        List<String> retyped = old.attributes().stream()
                .filter(column -> !column.type().equals(columns.getOrDefault(column.name(), column.type())))
                .map(column -> old.oid() + "." + column.name())
                .toList();
        List<String> dropped = old.attributes().stream()
                .map(Relation.Attribute::name)
                .filter(column -> !columns.containsKey(column))
                .toList();
        Views views = new Views(session, List.of(old.oid()), retyped, true);
        views.lock();
        views.capture();
        Attachments attachments = archives
                ? null
                : Attachments.capture(
                        session,
                        old.oid(),
                        name,
                        StoredState.read(session, name)
                                .made()
                                .get(Made.Part.INDEX)
                                .values(),
                        dropped);
        views.drop();
        TableName away = Archive.freeName(session, name, "migration_previous__");
        session.execute("ALTER TABLE " + Sql.name(name) + " RENAME TO " + Sql.name(away.name()));
        // The new table's partitions will want their names too.
        session.query(
                        "SELECT oid::regclass::text, relname FROM pg_class JOIN pg_inherits ON inhrelid = oid WHERE inhparent = ?::oid AND relispartition",
                        row -> "ALTER TABLE " + row.getString(1) + " RENAME TO "
                                + Sql.name(Names.withHash(row.getString(2), away.name())),
                        old.oid())
                .forEach(session::execute);
        return new Aside(away, views, attachments);
    }
}
