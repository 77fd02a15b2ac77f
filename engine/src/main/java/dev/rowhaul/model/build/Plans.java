package dev.rowhaul.model.build;

import dev.rowhaul.model.project.IncrementalSettings;
import dev.rowhaul.model.project.Model;
import dev.rowhaul.model.project.SnapshotSettings;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Origin;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.table.TableSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A model as a table plan, which is what Merge and Promote work from. */
public final class Plans {
    /** What results and the run history give as a model's source. */
    public static final String SOURCE = "models";

    private Plans() {}

    /** @param types by column, in order. They must include the {@link #key} */
    static TablePlan of(Model model, Map<String, String> types, TableSettings settings) {
        Map<String, Column> columns = new LinkedHashMap<>();
        types.forEach((name, type) ->
                columns.put(name, Column.inTarget(name, type, model.comments().get(name))));
        SourceTable from = new SourceTable(
                model.relation(),
                false,
                List.of(),
                List.of(),
                List.of(),
                model.comments().get(""),
                0,
                0,
                true);
        return new TablePlan(
                SOURCE,
                Origin.QUERY,
                from,
                model.relation(),
                List.copyOf(columns.values()),
                key(model).stream().map(columns::get).toList(),
                List.of(),
                List.of(),
                null,
                null,
                settings);
    }

    /** For a migration, which takes its columns from the origin. */
    public static TablePlan keyOnly(Model model) {
        Map<String, String> types = new LinkedHashMap<>();
        key(model).forEach(name -> types.put(name, "text"));
        return of(model, types, TableSettings.NONE);
    }

    /** The table's primary key. That of delete_insert need not be unique, so it has none. */
    static List<String> key(Model model) {
        SnapshotSettings snapshot = model.snapshot();
        IncrementalSettings incremental = model.incremental();
        List<String> key = new ArrayList<>();
        if (snapshot != null || (incremental != null && incremental.strategy() == IncrementalSettings.Strategy.MERGE)) {
            key.addAll(model.key());
        }
        if (snapshot != null) {
            key.add(snapshot.validFrom());
        }
        return key;
    }
}
