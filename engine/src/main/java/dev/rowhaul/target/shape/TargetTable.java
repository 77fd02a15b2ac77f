package dev.rowhaul.target.shape;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.state.Checkpoint;
import dev.rowhaul.target.state.Made;
import dev.rowhaul.target.state.StoredState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A plan beside what the target has for it: the table, its checkpoint, and how the two differ. */
public final class TargetTable {
    private final TablePlan plan;
    private final @Nullable Relation relation;
    private final StoredState stored;
    private final boolean adopted;
    private final List<Field> fields;
    private final Map<SourceColumn, Field> bySource = new HashMap<>();
    private final Made made;
    private final Shape shape;

    /** @throws Failure if the plan must not write this table */
    public TargetTable(Session session, TablePlan plan, StoredState stored, FieldResolver resolver) {
        Relation found = plan.settings().is(TablePlan.DISPLACE)
                ? null
                : Relation.find(session, plan.target())
                        .filter(any -> !IndexNames.givesWay(session, any))
                        .orElse(null);
        this.plan = plan;
        this.adopted = found != null && Ownership.check(session, plan, found, stored);
        this.stored = found == null || Ownership.isKnown(found, stored) ? stored : StoredState.NONE;
        this.fields = resolver.of(session, plan, found, adopted, new Evolution(plan, this.stored.made()));
        fields.forEach(field -> bySource.put(field.column().source(), field));
        boolean mayHaveRenamedTypes =
                found != null && plan.columns().stream().anyMatch(c -> c.type().rich() != null);
        this.relation =
                mayHaveRenamedTypes ? Relation.find(session, plan.target()).orElse(null) : found;
        this.made = relation == null ? Made.NOTHING : IndexNames.asOf(relation, this.stored.made());
        this.shape =
                relation == null ? Shape.ofNewTable(plan, fields) : Shape.of(session, plan, fields, relation, made);
        if (relation != null) {
            refuseLosingFlaggedRows(session, relation);
            Partitions.check(this, relation);
        }
    }

    public TablePlan plan() {
        return plan;
    }

    public boolean exists() {
        return relation != null;
    }

    public Checkpoint checkpoint() {
        return stored.slice(plan.label()).map(StoredState.Slice::checkpoint).orElse(Checkpoint.NONE);
    }

    /** How the table's definition would change, in words. */
    public List<String> changes() {
        List<String> changes = new ArrayList<>(shape.describe());
        if (Partitions.areIgnored(this)) {
            changes.add("ignores `partition`, as the adopted table is not partitioned");
        }
        return changes;
    }

    /** Whether the table is adopted, and this source's rows in it are still somebody else's work. */
    public boolean awaitsTakeover() {
        return adopted && stored.slice(plan.label()).isEmpty();
    }

    /** Whether a row that the source lacks is flagged. A tool that read only recent parents may hold its last copy. */
    public boolean flagsDeletes() {
        Setting.Strategy strategy = plan.settings().get(Setting.STRATEGY, Setting.Strategy.AUTO);
        return plan.isTracked()
                && (plan.settings().get(Setting.ON_DELETE, Setting.OnDelete.FLAG) == Setting.OnDelete.FLAG
                        || (awaitsTakeover() && strategy == Setting.Strategy.PARENT_INCREMENTAL));
    }

    /** Why the checkpoint says nothing about the table's rows, if it does not. */
    public Optional<String> whyReload(Session session) {
        if (stored.slice(plan.label()).isEmpty()) {
            return Optional.of("first load");
        }
        if (relation == null) {
            return Optional.of("the target table is missing");
        }
        if (isReplaced() || checkpoint().plan() == null) {
            return Optional.of("the target table was truncated, rewritten or recreated");
        }
        if (!plan.fingerprint().equals(checkpoint().plan()) || shape.isChanging()) {
            return Optional.of("its columns, key or settings changed");
        }
        if (checkpoint().rows() > 0 && !hasRows(session)) {
            return Optional.of("the target table was emptied");
        }
        return Optional.empty();
    }

    /** Stops a run that nobody asked to reload from giving a column another kind of value. */
    public void refuseUnsafeChanges() {
        for (Shape.Retyped column : shape.retyped()) {
            if (!column.isSafe()) {
                throw Failure.blocked(
                        "the column " + column.name() + " would change from " + column.from() + " to " + column.to()
                                + ". Run `sync --full` on this table to follow, or keep the old type with `types`.");
            }
        }
    }

    /** Whether the table has the columns that the plan writes, so that rows can be compared or merged as they are. */
    public boolean isInShape() {
        return relation != null && shape.added().isEmpty() && shape.retyped().isEmpty();
    }

    /** Whether any of this source's rows are in the table, flagged ones aside. */
    public boolean hasRows(Session session) {
        boolean hasOwnColumns =
                !shape.added().contains(plan.labelColumn()) && !shape.added().contains(TablePlan.DELETED);
        return relation != null
                && session.holds("SELECT EXISTS (SELECT FROM " + sql() + " t WHERE "
                        + (hasOwnColumns ? live("t") : "true") + ")");
    }

    /** Whether a table of just the staged rows could take this one's place. */
    public boolean isReplaceable() {
        return !adopted
                && !plan.isTracked()
                && plan.label() == null
                && plan.partition() == null
                && shape.kept().isEmpty()
                && shape.foreign().isEmpty();
    }

    /** Whether somebody else truncated, rewrote or recreated the table since the last run. */
    public boolean isReplaced() {
        return relation == null
                || relation.oid() != stored.relation()
                || !relation.storage().equals(stored.storage());
    }

    /** Whether the table's one unlabelled source is now given a label. */
    public boolean isGainingLabel() {
        return plan.label() != null && relation != null && shape.added().contains(plan.labelColumn());
    }

    public Optional<Relation> relation() {
        return Optional.ofNullable(relation);
    }

    public Made made() {
        return made;
    }

    public boolean isAdopted() {
        return adopted;
    }

    public Shape shape() {
        return shape;
    }

    public String sql() {
        return Sql.name(plan.target());
    }

    public List<Field> fields() {
        return fields;
    }

    public Field field(Column column) {
        Field field = bySource.get(column.source());
        if (field == null || field.column().equals(column)) {
            return field == null ? Field.plain(column) : field;
        }
        return new Field(column.name(), column, field.type(), field.cast());
    }

    public List<Field> fields(List<Column> columns) {
        return columns.stream().map(this::field).toList();
    }

    public List<Field> key() {
        return fields(plan.key());
    }

    /** What tells one row from another: the key or, without one, every column. */
    public List<Field> identity() {
        return plan.hasKey() ? key() : fields;
    }

    /** A condition: the row called {@code alias} is this source's. */
    public String inSlice(String alias) {
        return plan.label() == null
                ? "true"
                : alias + "." + Sql.name(plan.labelColumn()) + " = " + Sql.literal(plan.label());
    }

    /** A condition: the row is this source's and is not flagged. */
    public String live(String alias) {
        return inSlice(alias) + (plan.isTracked() ? " AND NOT " + flagged(alias) : "");
    }

    /**
     * A condition that the planner has no statistics for, and so takes to hold for one row in 200. Statistics may date
     * from when no row was flagged, or every row, and it would then scan the stage once for each row that it did not
     * expect. An adopted table's flag may be NULL.
     */
    public static String flagged(String alias) {
        return "(CASE WHEN " + alias + "._deleted_in_source THEN 1 ELSE 0 END = 1)";
    }

    private void refuseLosingFlaggedRows(Session session, Relation existing) {
        if (!plan.isTracked()
                && !plan.isQuery()
                && plan.columns().stream().noneMatch(column -> column.name().equals(TablePlan.DELETED))
                && existing.attribute(TablePlan.DELETED).isPresent()
                && session.holds("SELECT EXISTS (SELECT FROM " + sql() + " t WHERE t._deleted_in_source AND "
                        + (isGainingLabel() ? "true" : inSlice("t")) + ")")) {
            throw Failure.blocked("the table keeps rows that are flagged as deleted, which `layout: mirror` would"
                    + " remove. Set `layout: tracked`, or delete those rows yourself.");
        }
    }
}
