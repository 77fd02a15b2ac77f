package dev.rowhaul.cli.campaign;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells from a run's JSON log what it is doing. */
final class RunLog {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Path file;
    /** By table, with the latest change last. A follower's stream has the empty name. */
    private final Map<String, String> phases = new LinkedHashMap<>();

    private int linesRead;

    RunLog(Path file) {
        this.file = file;
    }

    /** Empty before any table has begun, and after all have ended. */
    Optional<String> phase() {
        try {
            List<String> lines = lines();
            for (String line : lines.subList(linesRead, lines.size())) {
                note(JSON.readTree(line));
            }
            linesRead = lines.size();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return phases.values().stream().reduce((earlier, later) -> later);
    }

    /** What was under way is being tried again, until the log says more. A follower does not log that it is back. */
    void interrupted() {
        phases.replaceAll((table, phase) -> table.isEmpty() ? phase : "retry");
    }

    String tail() {
        List<String> lines = lines();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - 20), lines.size()));
    }

    private void note(JsonNode entry) {
        String table = entry.path("table").asText();
        switch (entry.path("event").asText()) {
            case "phase" -> {
                phases.remove(table);
                phases.put(table, entry.get("phase").asText());
            }
            case "finished" -> phases.remove(table);
            case "streaming" -> {
                phases.clear();
                phases.put(table, entry.get("streaming").equals(entry.get("tables")) ? "stream" : "load or heal");
            }
            default -> {}
        }
    }

    /** The last may be half written. */
    private List<String> lines() {
        try {
            String text = Files.readString(file);
            return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
