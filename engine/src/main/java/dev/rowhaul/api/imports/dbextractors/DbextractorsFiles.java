package dev.rowhaul.api.imports.dbextractors;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.TargetConfig;
import dev.rowhaul.api.imports.Imported;
import dev.rowhaul.api.imports.Section;
import dev.rowhaul.api.yaml.Document;
import dev.rowhaul.api.yaml.Value;
import dev.rowhaul.run.Failure;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates files of JSON or YAML, each with one configuration or a list of them, into one of rowhaul's. */
public final class DbextractorsFiles {
    private static final TargetConfig UNKNOWN = TargetConfig.of("${TARGET_URL}");

    private DbextractorsFiles() {}

    /** @param dialect wins over each {@code DIALECT} */
    public static Imported read(List<Path> files, @Nullable SourceKind dialect, Warehouse warehouse) {
        Section.Remarks remarks = new Section.Remarks();
        SourceList sources = new SourceList();
        TargetConfig target = null;
        for (Path file : files) {
            for (Value config : Document.readForeign(file).items()) {
                Pipeline pipeline = new Pipeline(config, dialect, warehouse, false, remarks);
                pipeline.addTo(sources, pipeline.server.mode());
                TargetConfig own = pipeline.target.orElse(UNKNOWN);
                if (target != null && !target.equals(own)) {
                    throw config.failure("this table has another target than those before. Import it by itself.");
                }
                target = own;
            }
        }
        if (target == null || sources.all().isEmpty()) {
            throw Failure.config("there is no table to import. Check the file, and its DATABASES.");
        }
        return new Imported(new Config(target, sources.all()), List.copyOf(remarks.warnings()));
    }
}
