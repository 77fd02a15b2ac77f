package dev.rowhaul.bench.tool;

import dev.rowhaul.bench.data.Database;
import dev.rowhaul.bench.data.Fault;
import dev.rowhaul.bench.data.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One call of a tool. Tables go to the target's public schema; the folder is the tool's own. */
public record Job(Task task, Workload workload, Database target, Path folder) {
    Database source() {
        return workload.source();
    }

    /** Writes a configuration file and returns its path. */
    String file(String name, String text) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            return Files.writeString(folder.resolve(name), text).toString();
        } catch (IOException e) {
            throw new Fault(e);
        }
    }
}
