package dev.rowhaul.model.project;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The {@code models} section of the configuration, for one target.
 *
 * @param path the folder of the model files. Audits are in {@code audits}, beside it
 * @param schema where models go unless their header says otherwise. It also tells this project's state from others'
 * @param target the target's name; empty if there is only one
 * @param defaults header values by folder below {@code path}, where the empty folder stands for all
 */
public record ModelConfig(
        Path path,
        String schema,
        String target,
        Map<String, String> vars,
        Map<String, Entry> defaults,
        SnapshotSettings.Policy snapshots,
        Retention retention) {

    /**
     * What the janitor leaves alone, and for how long.
     *
     * @param relations how long after its last build a model that left the project is archived
     * @param exclude globs of names
     */
    public record Retention(Duration relations, Duration archives, List<String> exclude) {
        public static final Retention DEFAULT = new Retention(Duration.ofDays(14), Duration.ofDays(14), List.of());
    }

    public static ModelConfig of(Path path, String schema) {
        return new ModelConfig(
                path, schema, "", Map.of(), Map.of(), SnapshotSettings.Policy.DEFAULT, Retention.DEFAULT);
    }

    public ModelConfig withRetention(Duration relations) {
        return new ModelConfig(
                path,
                schema,
                target,
                vars,
                defaults,
                snapshots,
                new Retention(relations, retention.archives(), retention.exclude()));
    }

    /** With further variables, which win. */
    public ModelConfig withVars(Map<String, String> more) {
        Map<String, String> all = new HashMap<>(vars);
        all.putAll(more);
        return new ModelConfig(path, schema, target, all, defaults, snapshots, retention);
    }
}
