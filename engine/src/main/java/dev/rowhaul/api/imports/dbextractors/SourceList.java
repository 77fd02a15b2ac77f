package dev.rowhaul.api.imports.dbextractors;

import dev.rowhaul.api.SourceConfig;
import dev.rowhaul.table.TableSettings;
import java.util.ArrayList;
import java.util.List;

/** Gathers tables into as few sources as can hold them, each with a name of its own. */
final class SourceList {
    /** As they were given, without tables. */
    private final List<SourceConfig> bare = new ArrayList<>();

    private final List<SourceConfig> sources = new ArrayList<>();

    void add(SourceConfig source, String table, TableSettings settings) {
        for (int i = 0; i < bare.size(); i++) {
            if (bare.get(i).equals(source) && !sources.get(i).tables().containsKey(table)) {
                sources.set(i, sources.get(i).withTable(table, settings));
                return;
            }
        }
        String name = source.name();
        for (int n = 2; isTaken(name); n++) {
            name = source.name() + "_" + n;
        }
        bare.add(source);
        sources.add(source.withName(name).withTable(table, settings));
    }

    List<SourceConfig> all() {
        return List.copyOf(sources);
    }

    private boolean isTaken(String name) {
        return sources.stream().anyMatch(source -> source.name().equals(name));
    }
}
