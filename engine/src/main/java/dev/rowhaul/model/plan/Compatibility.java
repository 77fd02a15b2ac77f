package dev.rowhaul.model.plan;

import dev.rowhaul.model.project.IncrementalSettings;
import dev.rowhaul.model.project.IncrementalSettings.OnSchemaChange;
import dev.rowhaul.model.project.Model;
import dev.rowhaul.model.project.SnapshotSettings;
import dev.rowhaul.model.project.SnapshotSettings.SchemaChange;
import dev.rowhaul.pg.Output;
import dev.rowhaul.target.shape.Widening;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a model's columns differ from those of the table that holds its history, and whether its settings allow that. */
public final class Compatibility {
    private record Retyped(Output from, Output to) {
        /** An unknown kind of type passes, and is then cast value by value. */
        boolean changesFamily() {
            return from.category() != to.category() && from.category() != 'U' && to.category() != 'U';
        }

        @Override
        public String toString() {
            return "the column " + to.name() + " changes from " + from.type() + " to " + to.type();
        }
    }

    private final Model model;
    private final Map<String, Output> existing = new HashMap<>();
    private final Map<String, String> renames = new LinkedHashMap<>();
    private final List<String> added = new ArrayList<>();
    private final List<String> removed = new ArrayList<>();
    private final List<Retyped> retyped = new ArrayList<>();
    private @Nullable String badRename;

    /** @param before null if the table's last columns are not on record, so that all of its columns count */
    public Compatibility(Model model, List<Output> table, List<Output> query, @Nullable Built before) {
        this.model = model;
        table.forEach(column -> existing.put(column.name(), column));
        List<String> names = query.stream().map(Output::name).toList();
        model.renamedColumns().forEach((name, old) -> rename(old, name, names, before));
        for (Output column : query) {
            Output old = existing.get(column.name());
            if (old == null) {
                added.add(column.name());
            } else if (!old.type().equals(column.type())) {
                retyped.add(new Retyped(old, column));
            }
        }
        (before == null ? table.stream().map(Output::name) : before.columns().stream())
                .filter(name -> existing.containsKey(name) && !names.contains(name))
                .forEach(removed::add);
    }

    /** The columns that are yet to be renamed, old name to new, in order. */
    public Map<String, String> renames() {
        return renames;
    }

    public List<String> added() {
        return added;
    }

    /** Those that the last build's query had, and this one's lacks. */
    public List<String> removed() {
        return removed;
    }

    /**
     * @param migrating whether the table is an origin, which is held to more than the model's own
     * @param confirmed whether new columns of a snapshot are allowed on this run
     */
    public Optional<String> problem(boolean migrating, boolean confirmed) {
        IncrementalSettings incremental = model.incremental();
        SnapshotSettings snapshot = model.snapshot();
        if (badRename != null) {
            return Optional.of(badRename);
        }
        boolean follows = incremental != null && incremental.onSchemaChange() == OnSchemaChange.SYNC_ALL_COLUMNS;
        for (Retyped column : retyped) {
            boolean fits = Widening.widens(column.to().type(), column.from().type());
            if ((column.changesFamily() && (migrating || !follows)) || (migrating && snapshot != null && !fits)) {
                return Optional.of(column + ". Cast it back in the query, or alter the table's column.");
            }
        }
        for (String name : added) {
            if (model.isKeyed() && model.key().contains(name)) {
                return Optional.of(
                        "the column " + name + " of `unique_key` is new, so the rows so far would have no key."
                                + " If it was renamed, write columns (" + name
                                + " (migrate_from OLD_NAME)). If not, add it to the"
                                + " table and fill it.");
            }
        }
        if (snapshot != null) {
            return problem(snapshot, confirmed);
        }
        List<String> differences = new ArrayList<>();
        added.forEach(name -> differences.add("the column " + name + " is new"));
        removed.forEach(name -> differences.add("the column " + name + " is gone"));
        retyped.forEach(column -> differences.add(column.toString()));
        return incremental != null && incremental.onSchemaChange() == OnSchemaChange.FAIL && !differences.isEmpty()
                ? Optional.of(String.join(", ", differences)
                        + ", and `on_schema_change` is fail. Restore the columns, or choose another setting.")
                : Optional.empty();
    }

    private Optional<String> problem(SnapshotSettings snapshot, boolean confirmed) {
        for (String name : List.of(snapshot.validFrom(), snapshot.validTo())) {
            if (!existing.containsKey(name)) {
                return Optional.of("the table has no column " + name + ". Name its own with `valid_from_column` and"
                        + " `valid_to_column`, or rename it with columns (" + name + " (migrate_from OLD_NAME)).");
            }
        }
        if (added.isEmpty() || snapshot.schemaChange() == SchemaChange.APPEND_NEW_COLUMNS) {
            return Optional.empty();
        }
        String change = "the snapshot would gain " + String.join(", ", added);
        if (snapshot.schemaChange() == SchemaChange.DENY) {
            return Optional.of(change + ", which its `snapshot_schema_change` or the project denies. Leave that out.");
        }
        return confirmed
                ? Optional.empty()
                : Optional.of(change
                        + ", which may give every row a new version. Confirm with --allow-snapshot-schema-change.");
    }

    private void rename(String old, String name, List<String> wanted, @Nullable Built before) {
        Output column = existing.get(old);
        if (column != null && !existing.containsKey(name)) {
            existing.put(name, existing.remove(old));
            renames.put(old, name);
        } else if (!existing.containsKey(name)) {
            badRename = "the table has neither the column " + name + " nor its `migrate_from` " + old
                    + ". Correct the name.";
        } else if (column != null && !wanted.contains(old)) {
            badRename = "the column " + old + " cannot become " + name + ", as the table has both. Copy the values you"
                    + " want to keep into " + old + " and drop " + name + ", or remove the `migrate_from`.";
        } else if (column != null
                && before != null
                && before.columns().contains(name)
                && !before.definition().renamedColumns().contains(name)) {
            badRename = "the column " + old + " cannot become " + name + ", as the table has both. Rename " + name
                    + " to a third name and build, and then do the rest.";
        }
    }
}
