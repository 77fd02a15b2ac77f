package dev.rowhaul.cli.output;

import dev.rowhaul.run.Failure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a command has to say when it ends: a summary, its JSON twin, the failures and the exit code. */
public final class Report {
    private record Occurrences(Failure failure, List<String> subjects) {
        String line() {
            return subjects.isEmpty() ? failure.getMessage() : Text.some(subjects) + ": " + failure.getMessage();
        }
    }

    private final JsonObject json = new JsonObject();
    private final List<String> summary = new ArrayList<>();
    /** By message, since one lost connection can fail hundreds of tables. */
    private final Map<String, Occurrences> failures = new LinkedHashMap<>();

    private final List<String> warnings = new ArrayList<>();
    private int exitCode;

    /** For a command that has no tables to tell of. Scripts can count on the key all the same. */
    public static Report withoutTables() {
        return new Report().put("tables", List.of());
    }

    public Report put(String key, @Nullable Object value) {
        json.put(key, value);
        return this;
    }

    public Report say(String line) {
        summary.add(line);
        return this;
    }

    public Report say(List<String> lines) {
        summary.addAll(lines);
        return this;
    }

    /** Adds a failure of the whole command. */
    public Report fail(Failure failure) {
        occurrences(failure);
        return put("error", failure.getMessage());
    }

    /** Adds a failure of one table or source. */
    public void fail(String subject, Failure failure) {
        occurrences(failure).subjects().add(subject);
    }

    /** Adds a line for stderr, after the errors. */
    void warn(String warning) {
        warnings.add(warning);
    }

    List<String> warnings() {
        return warnings;
    }

    /** The highest code wins. */
    public Report exitWith(int code) {
        exitCode = Math.max(exitCode, code);
        return this;
    }

    public int exitCode() {
        return exitCode;
    }

    public List<String> summary() {
        return List.copyOf(summary);
    }

    JsonObject json() {
        return json;
    }

    Map<Failure, String> errors() {
        Map<Failure, String> errors = new LinkedHashMap<>();
        failures.values().forEach(occurrences -> errors.put(occurrences.failure(), occurrences.line()));
        return errors;
    }

    private Occurrences occurrences(Failure failure) {
        exitWith(failure.kind().exitCode());
        return failures.computeIfAbsent(failure.getMessage(), message -> new Occurrences(failure, new ArrayList<>()));
    }
}
