package dev.rowhaul.cli;

import dev.rowhaul.model.project.ModelConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/** The project in {@code examples/shop}, unpacked into a folder that the demo may edit. */
final class DemoModels implements AutoCloseable {
    private static final List<String> FILES =
            List.of("staging/stg_orders", "marts/city_revenue", "marts/daily_revenue", "marts/order_history");

    private final Path folder;

    DemoModels() {
        try {
            folder = Files.createTempDirectory("rowhaul-demo");
            for (String name : FILES) {
                Path file = folder.resolve("models/" + name + ".sql");
                Files.createDirectories(file.getParent());
                Files.writeString(file, Resources.text("demo/shop/models/" + name + ".sql"));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ModelConfig config() {
        return ModelConfig.of(folder.resolve("models"), "demo_marts").withVars(Map.of("counted_status", "paid"));
    }

    void rename(String from, String to) {
        try {
            Files.move(folder.resolve("models/marts/" + from), folder.resolve("models/marts/" + to));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            PathUtils.deleteDirectory(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
