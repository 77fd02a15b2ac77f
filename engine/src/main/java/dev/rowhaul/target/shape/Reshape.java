package dev.rowhaul.target.shape;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.claim.Locks;
import dev.rowhaul.target.stage.Rejection;
import java.util.ArrayList;
import java.util.List;

/** Creates a table, or alters it in place, so that a merge can fill it. It works in the caller's transaction. */
public final class Reshape {
    private final Claimed table;
    private final TargetTable target;
    private final Session session;

    public Reshape(Claimed table) {
        this.table = table;
        this.target = table.target();
        this.session = table.session();
    }

    /** Whether the table exists and must be altered, which shuts its readers out until the commit. */
    public boolean alters() {
        return target.exists()
                && (target.shape().isChanging() || !Indexes.dropObsolete(target).isEmpty());
    }

    public void run() {
        Shape shape = target.shape();
        if (!target.exists()) {
            IndexNames.vacate(session, target.plan().target());
            session.execute("CREATE TABLE " + target.sql() + " ("
                    + Sql.list(shape.wanted().keySet(), shape::definition) + ")" + Partitions.clause(target));
            return;
        }
        String alter = "ALTER TABLE " + target.sql() + " ";
        List<String> statements = new ArrayList<>(Indexes.dropObsolete(target));
        shape.dropped().forEach(column -> statements.add(alter + "DROP " + Sql.name(column)));
        shape.relaxed().forEach(column -> statements.add(alter + "ALTER " + Sql.name(column) + " DROP NOT NULL"));
        for (String column : shape.added()) {
            // The rows so far are this source's. A default gives them their label without writing them.
            statements.add(alter + "ADD " + shape.definition(column)
                    + (column.equals(target.plan().labelColumn()) && target.isGainingLabel()
                            ? " DEFAULT " + Sql.literal(target.plan().label()) + "; " + alter + "ALTER "
                                    + Sql.name(column) + " DROP DEFAULT"
                            : ""));
        }
        if (!shape.retyped().isEmpty()) {
            statements.add(alter + Sql.list(shape.retyped(), this::retype));
        }
        try {
            statements.forEach(session::execute);
        } catch (Failure e) {
            if (e.retryable() || Locks.isNotWon(e)) {
                throw e;
            }
            throw Failure.of(
                    Failure.Kind.BLOCKED,
                    "the table cannot follow its source, which " + String.join(" and ", shape.describe()) + " ("
                            + Rejection.words(e)
                            + "). Change what uses the column or the rows that do not fit, or keep the old type with `types`.",
                    e);
        }
    }

    /** Whether a change of type has written every row anew, which hides them all from snapshots taken before the commit. */
    public boolean rewrote() {
        return !target.shape().retyped().isEmpty()
                && !Relation.storage(session, target.plan().target()).equals(table.storage());
    }

    /** Without USING, PostgreSQL can see that a longer string or numeric needs no rewrite. */
    private String retype(Shape.Retyped column) {
        String name = Sql.name(column.name());
        boolean plain =
                Widening.isSameFamily(column.from(), column.to()) && Widening.widens(column.from(), column.to());
        // Unless it is named again, a collation that the user chose is reset.
        String collation = target.relation()
                .flatMap(relation -> relation.attribute(column.name()))
                .filter(any -> column.isSafe())
                .map(Relation.Attribute::collation)
                .map(chosen -> " COLLATE " + chosen)
                .orElse("");
        return "ALTER " + name + " TYPE " + column.to() + collation
                + (plain
                        ? ""
                        : " USING "
                                + table.casts()
                                        .exactly(session, column.from(), column.to())
                                        .apply(name));
    }
}
