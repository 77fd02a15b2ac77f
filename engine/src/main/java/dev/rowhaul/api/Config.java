package dev.rowhaul.api;

import dev.rowhaul.model.build.Plans;
import dev.rowhaul.model.project.ModelConfig;
import dev.rowhaul.run.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to copy and build, and where.
 *
 * @param models null for none
 */
public record Config(
        TargetConfig target,
        List<SourceConfig> sources,
        @Nullable ModelConfig models) {
    public Config(TargetConfig target, List<SourceConfig> sources) {
        this(target, sources, null);
    }

    public Config {
        sources = List.copyOf(sources);
        if (models != null && sources.stream().anyMatch(source -> source.name().equals(Plans.SOURCE))) {
            throw Failure.config("the models are reported as the source " + Plans.SOURCE
                    + ". Give the source of that name another.");
        }
    }

    /** Every table of one source, on the defaults. */
    public static Config of(String sourceUrl, String targetUrl) {
        return new Config(TargetConfig.of(targetUrl), List.of(SourceConfig.of(sourceUrl)));
    }
}
