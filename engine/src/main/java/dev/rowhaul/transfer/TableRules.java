package dev.rowhaul.transfer;

import dev.rowhaul.source.Source;
import dev.rowhaul.table.Glob;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TableSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Which of a source's tables are synced, and with which settings: the defaults, then each matching glob in order, then
 * the table's own entry. Globs match only tables; a view must be named.
 */
public record TableRules(TableSettings defaults, Map<String, TableSettings> tables) {
    /** The tables that a name or glob means. A name prefers its exact spelling, and then the default schema. */
    static List<TableName> matching(String pattern, List<Source.Listed> listed, String defaultSchema) {
        Glob glob = new Glob(pattern);
        List<TableName> found = listed.stream()
                .filter(one -> (glob.isName() || !one.view()) && glob.matches(one.name()))
                .map(Source.Listed::name)
                .toList();
        if (!glob.isName()) {
            return found;
        }
        return preferring(
                preferring(
                        found,
                        name -> name.name().equals(pattern) || name.toString().equals(pattern)),
                name -> name.schema().equals(defaultSchema));
    }

    /**
     * @param alsoNamed tables that the command line names, which adds views where the rules cover every table
     * @return those that are not skipped. One that is named but not listed is among them, so that it fails.
     */
    Map<TableName, TableSettings> choose(List<Source.Listed> listed, String defaultSchema, List<String> alsoNamed) {
        Map<String, TableSettings> entries = tables.isEmpty() ? Map.of("*", TableSettings.NONE) : tables;
        List<String> patterns = new ArrayList<>(entries.keySet());
        patterns.sort(Comparator.comparing(pattern -> new Glob(pattern).isName()));

        Map<TableName, TableSettings> chosen = new LinkedHashMap<>();
        Map<String, List<TableName>> meant = new LinkedHashMap<>();
        for (String pattern : patterns) {
            List<TableName> found = matching(pattern, listed, defaultSchema);
            if (found.isEmpty() && new Glob(pattern).isName()) {
                found = List.of(qualified(pattern, defaultSchema));
            }
            meant.put(pattern, found);
            found.forEach(name -> chosen.put(name, defaults));
        }
        if (tables.isEmpty()) {
            alsoNamed.forEach(
                    pattern -> matching(pattern, listed, defaultSchema).forEach(name -> chosen.put(name, defaults)));
        }

        for (String pattern : patterns) {
            Glob glob = new Glob(pattern);
            TableSettings layer = entries.getOrDefault(pattern, TableSettings.NONE);
            // A glob's settings also reach the views that are named elsewhere.
            chosen.replaceAll((name, settings) ->
                    (glob.isName() ? meant.getOrDefault(pattern, List.of()).contains(name) : glob.matches(name))
                            ? settings.then(layer)
                            : settings);
        }
        chosen.values().removeIf(settings -> settings.is(Setting.SKIP));
        return chosen;
    }

    /** Whether a table of this name would be synced, if it existed. */
    boolean wouldChoose(TableName table) {
        return choose(List.of(new Source.Listed(table, false)), table.schema(), List.of())
                .containsKey(table);
    }

    static TableName qualified(String name, String defaultSchema) {
        int dot = name.indexOf('.');
        return dot < 0
                ? new TableName(defaultSchema, name)
                : new TableName(name.substring(0, dot), name.substring(dot + 1));
    }

    private static List<TableName> preferring(List<TableName> names, Predicate<TableName> better) {
        return names.stream().anyMatch(better) ? names.stream().filter(better).toList() : names;
    }
}
