package dev.rowhaul.api.imports.dbextractors;

import dev.rowhaul.api.SourceConfig;
import dev.rowhaul.api.TargetConfig;
import dev.rowhaul.api.imports.Section;
import dev.rowhaul.api.yaml.Value;
import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.table.TableSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One configuration of dbextractors: one table, from one or more databases of one server. */
final class Pipeline {
    final Table table;
    final Server server;
    final SourceKind dialect;
    final Optional<TargetConfig> target;
    final boolean forcesFullLoad;

    private final Section top;
    private final boolean runs;

    /**
     * @param given wins over the configuration's {@code DIALECT}
     * @param runs whether it is about to run, and so cannot do without a target
     */
    Pipeline(Value config, @Nullable SourceKind given, Warehouse warehouse, boolean runs, Section.Remarks remarks) {
        top = new Section("", Optional.of(config), remarks);
        this.runs = runs;
        Section runtime = top.optional("RUNTIME");
        table = new Table(top, runtime);
        server = new Server(top);
        target = warehouse.find(top);
        forcesFullLoad = ConfigKey.of(runtime, "forced_full_load").flag(false);
        ConfigKey named = ConfigKey.of(top, "DIALECT");
        List<String> missing = new ArrayList<>(table.missing());
        missing.addAll(server.missing());
        if (given == null) {
            named.require("DIALECT (or --dialect)", missing);
        }
        if (runs && target.isEmpty() && !server.selectsNothing()) {
            missing.add(Warehouse.WANTED);
        }
        if (!missing.isEmpty()) {
            throw config.failure("the configuration lacks " + String.join(", ", missing) + ". Add what is missing.");
        }
        dialect = given != null ? given : named.value().orElseThrow().choice(SourceKind.class);
    }

    /** Adds the table once for each database, and returns the labels of those that are added. */
    List<Optional<String>> addTo(SourceList sources, Ssh.Mode way) {
        List<String> databases = server.databases();
        List<Optional<String>> labels = new ArrayList<>();
        for (String database : databases) {
            Optional<String> label = table.label(database, databases.size());
            SourceConfig source = server.source(dialect, database, way).withSchema(Names.cut(table.outputSchema()));
            TableSettings settings = table.settings(dialect, label).then(server.settings());
            sources.add(source, table.name(dialect), runs ? settings.with(TablePlan.HAS_SIBLINGS, true) : settings);
            labels.add(label);
        }
        if (!databases.isEmpty()) {
            List.of("FINGERPRINT", "BATCH_SIZE", "DEBUG", "TARGET_DB").forEach(top::get);
            top.warnOfUnknownKeys();
            table.warnOfUnknownKeys();
        }
        return labels;
    }
}
