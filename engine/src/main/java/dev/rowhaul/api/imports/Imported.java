package dev.rowhaul.api.imports;

import dev.rowhaul.api.Config;
import java.util.List;

/**
 * Another tool's configuration, translated.
 *
 * @param warnings what was unknown, has no meaning here, or works differently; a sentence each
 */
public record Imported(Config config, List<String> warnings) {
    public Imported {
        warnings = List.copyOf(warnings);
    }
}
