package dev.rowhaul.cli;

import dev.rowhaul.model.plan.BuildOptions;
import dev.rowhaul.model.plan.BuildOptions.Flag;
import dev.rowhaul.run.Failure;
import dev.rowhaul.singer.JsonValue;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code build} and its rehearsal, {@code plan}, share. */
final class ModelFlags {
    @Option(
            names = {"-s", "--select"},
            paramLabel = "SELECTOR",
            arity = "1..*",
            description =
                    "Only these models: NAME, GLOB, tag:TAG, path:FOLDER, source:SCHEMA.TABLE, +NAME, NAME+ or A~B.")
    List<String> select = new ArrayList<>();

    @Option(names = "--exclude", paramLabel = "SELECTOR", arity = "1..*", description = "Not these models.")
    List<String> exclude = new ArrayList<>();

    @Option(names = "--vars", paramLabel = "JSON", description = "Variables, which win over the file's.")
    @Nullable
    String vars;

    @Option(names = "--full-refresh", description = "Build incremental models from nothing, dropping their history.")
    boolean fullRefresh;

    @Option(names = "--allow-snapshot-full-refresh", description = "Confirm that for snapshots whose policy asks.")
    boolean allowRefresh;

    @Option(
            names = "--allow-snapshot-schema-change",
            description = "Confirm new columns for snapshots whose policy asks.")
    boolean allowSchemaChange;

    boolean narrows() {
        return !select.isEmpty() || !exclude.isEmpty();
    }

    BuildOptions options(Map<Flag, Boolean> more, @Nullable String cursorStart, @Nullable String cursorEnd) {
        Map<Flag, Boolean> given = new HashMap<>(more);
        given.put(Flag.FULL_REFRESH, fullRefresh);
        given.put(Flag.ALLOW_SNAPSHOT_FULL_REFRESH, allowRefresh);
        given.put(Flag.ALLOW_SNAPSHOT_SCHEMA_CHANGE, allowSchemaChange);
        Set<Flag> flags = EnumSet.allOf(Flag.class);
        flags.removeIf(flag -> !given.getOrDefault(flag, false));
        return new BuildOptions(select, exclude, variables(), flags, cursorStart, cursorEnd);
    }

    private Map<String, String> variables() {
        Map<String, String> values = new HashMap<>();
        if (vars != null) {
            JsonValue.parse("--vars", vars).entries().forEach((name, value) -> {
                if (value.plain() instanceof Map || value.plain() instanceof List) {
                    throw Failure.config("--vars: " + name + " must be a string, a number, true or false.");
                }
                values.put(name, value.plain().toString());
            });
        }
        return values;
    }
}
