package dev.rowhaul.target.promote;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Setting;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.merge.Merge;
import dev.rowhaul.target.shape.Evolution;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.shape.Partitions;
import dev.rowhaul.target.shape.Shape;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.target.stage.Notes;
import dev.rowhaul.target.stage.Rejection;
import dev.rowhaul.target.stage.Stage;
import dev.rowhaul.target.state.Checkpoint;
import dev.rowhaul.target.state.Digests;
import dev.rowhaul.target.state.Made;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What follows a table's rows in the same transaction, by swap or by merge: comments, grants, notes and checkpoint. */
final class Receipt {
    private static final String TABLE = "";

    private final Delivery delivery;
    private final Merge.Counts counts;
    private final Claimed table;
    private final TargetTable target;
    private final Session session;

    Receipt(Delivery delivery, Merge.Counts counts) {
        this.delivery = delivery;
        this.counts = counts;
        this.table = delivery.table();
        this.target = table.target();
        this.session = table.session();
    }

    /** @param indexes rowhaul's own, by definition */
    void write(Map<String, String> indexes) {
        Map<String, String> comments = copyComments();
        grantSelect();
        publishNotes();
        // Rows that were set aside must be tried again, so the digests may not call them copied.
        if (delivery.digests() == null || table.tally().setAside() + counts.setAside() > 0) {
            Digests.forget(table);
        } else {
            delivery.digests().publish();
        }

        table.record(
                checkpoint(),
                target.made()
                        .with(Made.Part.COLUMN, ownColumns())
                        .with(Made.Part.SOURCE_COLUMN, Evolution.describe(target))
                        .with(Made.Part.INDEX, indexes)
                        .with(Made.Part.COMMENT, comments)
                        .with(Made.Part.FILTER, filters())
                        .with(Made.Part.PARTITION, Partitions.describe(table.plan())),
                isChange());
    }

    /** After the commit. */
    void report() {
        table.tally().written(counts.inserted(), counts.updated(), counts.deleted());
        table.tally().setAside(counts.setAside());
        if (delivery.isWhole() || target.shape().isChanging()) {
            target.changes().forEach(table.tally()::note);
        }
        table.committed();
    }

    /** After a merge that changed much, so that the first queries are planned well. The rows are safe if this fails. */
    void analyze() {
        // Among a stream of changes, autovacuum does it out of the way.
        if (delivery.stage().kind() != Stage.Kind.CHANGES
                && written() > target.checkpoint().rows() / 10) {
            try {
                session.execute("ANALYZE (SKIP_LOCKED) " + target.sql());
            } catch (Failure e) {
                table.tally().note("could not be analyzed: " + Rejection.words(e));
            }
        }
    }

    private long written() {
        return counts.inserted() + counts.updated() + counts.deleted();
    }

    /** A swap counts no deletes, so one that empties the table shows only in the number of rows. */
    private boolean isChange() {
        return written() > 0
                || !target.exists()
                || target.shape().isChanging()
                || checkpoint().rows() != target.checkpoint().rows();
    }

    private Checkpoint checkpoint() {
        Checkpoint before = target.checkpoint();
        long rows = delivery.isWhole()
                ? delivery.stage().rows() - table.tally().setAside() - counts.setAside()
                : before.rows() + counts.inserted() - counts.deleted();
        String fingerprint = table.plan().fingerprint();
        boolean samePlan = fingerprint.equals(before.plan());
        return new Checkpoint(
                fingerprint,
                Math.max(0, rows),
                delivery.mark() != null || !samePlan ? delivery.mark() : before.mark(),
                delivery.reconciles() ? Instant.now() : before.reconciled());
    }

    private Map<String, String> filters() {
        Map<String, String> filters = new HashMap<>(target.made().get(Made.Part.FILTER));
        if (table.plan().isTracked()) {
            filters.put(table.plan().filterHash(), "");
        }
        return filters;
    }

    private Map<String, String> ownColumns() {
        Map<String, String> own = new HashMap<>(target.made().get(Made.Part.COLUMN));
        Shape shape = target.shape();
        own.keySet().retainAll(shape.kept().keySet());
        if (!target.isAdopted()) {
            own.putAll(shape.wanted());
        }
        return own;
    }

    /** Follows the source's comments, except where the user has written another. */
    private Map<String, String> copyComments() {
        Map<String, String> before = target.made().get(Made.Part.COMMENT);
        Map<String, String> now = new HashMap<>();
        Optional<Relation> relation = target.relation();
        follow(TABLE, table.plan().from().comment(), relation.map(Relation::comment), before, now);
        for (Field field : target.fields()) {
            Optional<String> current =
                    relation.flatMap(one -> one.attribute(field.name())).map(Relation.Attribute::comment);
            follow(field.name(), field.column().source().comment(), current, before, now);
        }
        return now;
    }

    private void follow(
            String column,
            @Nullable String source,
            Optional<String> current,
            Map<String, String> before,
            Map<String, String> now) {
        String wanted = source == null || source.isEmpty() ? null : source.replace('\0', '\uFFFD');
        if (wanted != null) {
            now.put(column, wanted);
        }
        boolean untouched = Objects.equals(current.orElse(null), before.get(column));
        if (untouched && !target.isAdopted() && !Objects.equals(wanted, before.get(column))) {
            session.execute("COMMENT ON "
                    + (column.equals(TABLE)
                            ? "TABLE " + target.sql()
                            : "COLUMN " + target.sql() + "." + Sql.name(column))
                    + " IS " + Sql.literal(wanted));
        }
    }

    private void grantSelect() {
        for (String role : table.plan().settings().get(Setting.GRANT_SELECT_TO, List.of())) {
            if (!session.holds("SELECT has_table_privilege(?::name, ?, 'SELECT')", role, target.sql())) {
                session.execute("GRANT SELECT ON " + target.sql() + " TO " + Sql.name(role));
            }
        }
    }

    private void publishNotes() {
        Notes notes = new Notes(table);
        if (!delivery.stage().isUnused() && notes.exist(session)) {
            notes.publish(session, delivery);
        }
    }
}
