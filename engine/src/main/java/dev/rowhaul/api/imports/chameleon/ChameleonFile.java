package dev.rowhaul.api.imports.chameleon;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.SourceConfig;
import dev.rowhaul.api.TargetConfig;
import dev.rowhaul.api.imports.Imported;
import dev.rowhaul.api.imports.Section;
import dev.rowhaul.api.yaml.Document;
import dev.rowhaul.run.Failure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads a pg_chameleon 2 configuration. Each key is translated, or else named in a warning. */
public final class ChameleonFile {
    private ChameleonFile() {}

    /** @param wanted the entries of {@code sources} to translate; none for all */
    public static Imported read(Path file, List<String> wanted) {
        Section.Remarks remarks = new Section.Remarks();
        Section top = new Section("", Optional.of(Document.readForeign(file)), remarks);
        Section connection = top.required("pg_conn");
        Login target = Login.read(connection);
        String database = connection.text("database");
        connection.warnOfUnknownKeys();
        List<TypeOverride> overrides = TypeOverride.readAll(top.optional("type_override"));
        Section sources = top.required("sources");
        List<Replica> replicas = chosen(sources.keys(), wanted).stream()
                .map(name -> new Replica(name, sources.required(name), overrides))
                .toList();
        explainTheRest(top);
        if (!remarks.missing().isEmpty()) {
            throw Failure.config(file + " lacks " + String.join(", ", remarks.missing())
                    + ". Add what is missing, and check the indentation"
                    + (replicas.size() > 1 ? "; or name the sources that you use with --source." : "."));
        }
        if (replicas.isEmpty()) {
            throw Failure.config(file + " has no entry under `sources`. Add one.");
        }
        Config config = new Config(
                new TargetConfig(target.url("postgresql", database), target.password(), null), distinct(replicas));
        return new Imported(config, List.copyOf(remarks.warnings()));
    }

    private static List<String> chosen(Set<String> names, List<String> wanted) {
        for (String name : wanted) {
            if (!names.contains(name)) {
                throw Failure.config(
                        "there is no source called " + name + ". The file has: " + String.join(", ", names) + ".");
            }
        }
        return names.stream()
                .filter(name -> wanted.isEmpty() || wanted.contains(name))
                .toList();
    }

    /** A name that is made of an entry's and a schema's may be another entry's too. */
    private static List<SourceConfig> distinct(List<Replica> replicas) {
        List<SourceConfig> sources = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        for (Replica replica : replicas) {
            for (SourceConfig source : replica.sources()) {
                String name = source.name();
                for (int n = 2; !taken.add(name); n++) {
                    name = source.name() + "_" + n;
                }
                sources.add(source.withName(name));
            }
        }
        return sources;
    }

    private static void explainTheRest(Section top) {
        top.inert(
                "rowhaul stays in the foreground and logs to stderr.",
                "pid_dir",
                "log_dir",
                "log_dest",
                "log_level",
                "log_days_keep");
        top.inert("rowhaul sends no alerts. Watch `rowhaul status`.", "rollbar_key", "rollbar_env");
        top.inert("a table that exists keeps its own, and ALTER TABLE gives a new one another.", "fillfactor");
        top.warnOfUnknownKeys();
    }
}
