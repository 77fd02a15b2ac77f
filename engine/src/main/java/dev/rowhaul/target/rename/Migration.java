package dev.rowhaul.target.rename;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.table.TableSettings;
import dev.rowhaul.target.claim.Claim;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.claim.Locks;
import dev.rowhaul.target.promote.Attachments;
import dev.rowhaul.target.promote.Displacement;
import dev.rowhaul.target.promote.Promote;
import dev.rowhaul.target.remote.Submission;
import dev.rowhaul.target.shape.Ownership;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.target.stage.Stage;
import dev.rowhaul.target.state.StoredState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Gives a table's rows to a new name: copies them to a stage, verifies it, and then promotes it, rebinds views and
 * records the move in one transaction. The origin is only read, and a table that had the name is archived.
 */
public final class Migration {
    private final Claim claim;
    private final Session session;
    private final Move move;
    private final Tally tally;

    public Migration(Claim claim, Move move, Tally tally) {
        this.claim = claim;
        this.session = claim.session();
        this.move = move;
        this.tally = tally;
    }

    /**
     * @param plan the destination's. Its key, indexes and partitions are built as far as the origin has their columns
     * @param last runs at the end of the transaction
     */
    public void run(TablePlan plan, Consumer<Claimed> last) {
        tally.phase("migrate");
        Locks.claim(session, move.origin(), null, tally.run());
        Submission.refuseReserved(session, move.origin(), null);
        Relation origin = Relation.find(session, move.origin())
                .filter(Relation::isTable)
                .orElseThrow(() -> Failure.blocked(move.origin() + " has just been dropped or renamed. Run again."));
        Claimed table = claim.add(verbatim(plan, origin), tally);
        Optional<Relation> replaced = Relation.find(session, move.destination());
        boolean replacesUsers = replaced.filter(old -> !isOurs(old)).isPresent();
        Inheritance inheritance = new Inheritance(table);
        inheritance.from(origin, true);
        // A superseded table has passed all that on already, and a grant may have been revoked since.
        replaced.filter(old -> move.decision() != Move.Decision.SUPERSEDED_REPLACE)
                .ifPresent(old -> inheritance.from(old, false));

        Stage stage = Stage.forMigration(table, isUnlogged());
        try {
            stage.fill("TABLE " + Sql.name(move.origin()));
            verify(stage, origin);
            stage.seal();
            if (stage.isReplacement()) {
                session.transact(() -> inheritance.buildIndexes(stage.sql()));
            }
            Displacement old = new Displacement(
                    session, move.destination(), table.target().shape().wanted(), true);
            new Promote(Delivery.whole(stage), old, () -> {
                        if (!stage.isReplacement()) {
                            inheritance.buildIndexes(table.target().sql());
                        }
                        inheritance.attach();
                        if (!move.origin().schema().equals(move.destination().schema())) {
                            Attachments.grantSchemaDefaults(session, move.destination());
                        }
                        move.record(session, old.archive().orElse(null), replacesUsers);
                        last.accept(table);
                    })
                    .commit();
            // The rows are no news, and the wait for the table's own turn is not its time.
            tally.written(-stage.rows(), 0, 0);
            tally.pause();
            tally.note("took over " + stage.rows() + (stage.rows() == 1 ? " row from " : " rows from ") + move.origin()
                    + ", which is left as it was"
                    + old.archive()
                            .map(name -> "; the table that had the name is now " + name)
                            .orElse(""));
        } catch (Failure e) {
            if (!session.isDiscarded()) {
                stage.drop();
            }
            throw e;
        }
    }

    /** The plan of a table that has just the origin's columns, rowhaul's own among them. */
    private TablePlan verbatim(TablePlan plan, Relation origin) {
        Map<String, Column> columns = new LinkedHashMap<>();
        origin.attributes().forEach(one -> columns.put(one.name(), Column.inTarget(one.name(), one.type(), null)));
        TablePlan.Partition partition = plan.partition();
        List<Column> key = among(columns, plan.key());
        return new TablePlan(
                plan.source(),
                plan.origin(),
                plan.from(),
                plan.target(),
                List.copyOf(columns.values()),
                key,
                List.of(),
                plan.indexes().stream()
                        .map(index -> new TablePlan.Index(index.name(), among(columns, index.columns())))
                        .filter(index -> !index.columns().isEmpty())
                        .toList(),
                null,
                partition == null
                        ? null
                        : new TablePlan.Partition(
                                among(columns, List.of(partition.column())).get(0), partition.by()),
                TableSettings.NONE
                        .with(TablePlan.DISPLACE, true)
                        .with(TablePlan.HAS_KEYLESS_ROWS, plan.isTracked() && hasNullIn(key)));
    }

    private boolean hasNullIn(List<Column> key) {
        return !key.isEmpty()
                && session.holds("SELECT EXISTS (SELECT FROM " + Sql.name(move.origin()) + " WHERE num_nulls("
                        + Sql.list(key, column -> Sql.name(column.name())) + ") > 0)");
    }

    /** None, unless all are there. */
    private static List<Column> among(Map<String, Column> columns, List<Column> wanted) {
        List<String> names = wanted.stream().map(Column::name).toList();
        return columns.keySet().containsAll(names)
                ? names.stream().map(columns::get).toList()
                : List.of();
    }

    private boolean isOurs(Relation table) {
        StoredState stored = StoredState.read(session, table.name());
        return !stored.adopted() && Ownership.isKnown(table, stored);
    }

    private boolean isUnlogged() {
        return session.holds(
                "SELECT EXISTS (SELECT FROM pg_class WHERE oid = to_regclass(?) AND relpersistence = 'u')",
                Sql.name(move.destination()));
    }

    /** The lock keeps rowhaul's writers away from the origin, but not users. */
    private void verify(Stage stage, Relation origin) {
        List<Relation.Attribute> now =
                Relation.find(session, move.origin()).map(Relation::attributes).orElse(List.of());
        if (!now.equals(origin.attributes())
                || session.number("SELECT count(*) FROM " + Sql.name(move.origin())) != stage.rows()) {
            throw Failure.target(move.origin() + " changed while it was being copied. Stop what writes to it.");
        }
    }
}
