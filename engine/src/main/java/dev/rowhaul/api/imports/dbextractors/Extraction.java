package dev.rowhaul.api.imports.dbextractors;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.SourceConfig;
import dev.rowhaul.api.imports.Section;
import dev.rowhaul.api.yaml.Document;
import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.sync.SyncOption;
import dev.rowhaul.table.Setting.Strategy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One call of dbextractors' {@code run}: the sync that does its work, and that sync's results in its terms. */
public final class Extraction {
    /** A row of its status frame. */
    public record Status(
            String table,
            @Nullable String source,
            long rowsWritten,
            String loadMethod,
            boolean isIncremental,
            boolean dataPresent,
            @Nullable String fallbackReason,
            @Nullable String connectionMode,
            @Nullable String error) {}

    private final Section.Remarks remarks = new Section.Remarks();
    private final SourceList sources = new SourceList();
    private final Pipeline pipeline;
    private final Ssh.Mode way;
    private final List<Optional<String>> labels;

    /** Under {@code connection_mode: auto} with a tunnel, it tries whether the database's port answers. */
    public Extraction(Path file, @Nullable SourceKind dialect, Warehouse warehouse) {
        pipeline = new Pipeline(Document.readForeign(file), dialect, warehouse, true, remarks);
        way = pipeline.server.selectsNothing() ? Ssh.Mode.DIRECT : pipeline.server.probedMode(pipeline.dialect);
        labels = pipeline.addTo(sources, way);
    }

    public List<String> warnings() {
        return List.copyOf(remarks.warnings());
    }

    /** Empty if {@code DATABASES} is. */
    public Optional<Config> config() {
        return pipeline.target.filter(any -> !labels.isEmpty()).map(target -> new Config(target, sources.all()));
    }

    public SyncOption[] options() {
        return pipeline.forcesFullLoad ? new SyncOption[] {SyncOption.FULL} : new SyncOption[0];
    }

    /** One for each database that the sync got to, in the order of {@code DATABASES}. */
    public List<Status> status(List<TableResult> results) {
        if (labels.isEmpty()) {
            return List.of(
                    new Status(pipeline.table.output(), null, 0, "nothing_selected", false, true, null, null, null));
        }
        List<SourceConfig> all = sources.all();
        List<Status> rows = new ArrayList<>();
        for (TableResult result : results) {
            int place = all.stream().map(SourceConfig::name).toList().indexOf(result.source());
            rows.add(status(result, labels.get(place).orElse(null)));
        }
        rows.sort(Comparator.comparing(row -> labels.indexOf(Optional.ofNullable(row.source()))));
        return rows;
    }

    private Status status(TableResult result, @Nullable String label) {
        String table = pipeline.table.output();
        String mode = way.name().toLowerCase(Locale.ROOT);
        if (result.failure() != null) {
            return new Status(table, label, 0, "error", false, false, null, mode, result.error());
        }
        Method asked = pipeline.table.method;
        if (asked == Method.FULL_BY_SOURCE && "unchanged".equals(result.reason())) {
            return new Status(table, label, 0, "unchanged", false, true, null, mode, null);
        }
        boolean fellBack = asked.isIncremental() && result.strategy().equals(Strategy.FULL.toString());
        Method ran = fellBack ? Method.FULL : asked;
        // A full load leaves the rows that are right alone, but its callers take no rows for an empty source.
        long rows = ran.isIncremental() ? result.inserted() + result.updated() : result.read();
        String reason = fellBack && !pipeline.forcesFullLoad ? result.reason() : null;
        return new Status(table, label, rows, ran.toString(), ran.isIncremental(), rows > 0, reason, mode, null);
    }
}
