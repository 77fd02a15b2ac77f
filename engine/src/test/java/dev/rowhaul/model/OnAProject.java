package dev.rowhaul.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.TargetConfig;
import dev.rowhaul.model.plan.BuildOptions;
import dev.rowhaul.model.plan.Diagnostic;
import dev.rowhaul.model.plan.Plan;
import dev.rowhaul.model.project.ModelConfig;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A folder of models that are built in the schema marts, and a source table raw.readings. */
abstract class OnAProject {
    static final String MERGE = "materialized incremental, incremental_strategy merge, unique_key [id], cursor at";
    static final String READINGS = "SELECT id, at, kwh FROM __source(\"raw.readings\")";

    @TempDir
    Path folder;

    TestDatabase db;
    ModelConfig config;
    String url;

    @BeforeEach
    void start() throws IOException {
        db = server().newDatabase();
        url = db.ownerUrl();
        config = ModelConfig.of(Files.createDirectory(folder.resolve("models")), "marts");
        db.execute("CREATE SCHEMA raw; CREATE TABLE raw.readings (id int, at timestamp, kwh numeric(6, 1));"
                + " INSERT INTO raw.readings VALUES (1, '2024-01-01', 1.0), (2, '2024-01-02', 2.0)");
    }

    Server server() {
        return Server.POSTGRES;
    }

    @AfterEach
    void stop() {
        db.close();
    }

    void model(String name, String header, String query) {
        write("models/" + name + ".sql", "MODEL (" + header + ");\n" + query);
    }

    void write(String path, String text) {
        try {
            Files.createDirectories(folder.resolve(path).getParent());
            Files.writeString(folder.resolve(path), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void remove(String name) {
        assertThat(folder.resolve("models/" + name + ".sql").toFile().delete()).isTrue();
    }

    void rename(String from, String to) {
        Path models = folder.resolve("models");
        assertThat(models.resolve(from + ".sql")
                        .toFile()
                        .renameTo(models.resolve(to + ".sql").toFile()))
                .isTrue();
    }

    /** Builds a model, and then has the source forget what it was built from. */
    void withHistory(String name) {
        model(name, MERGE, READINGS);
        built();
        purge(3);
    }

    /** Leaves the source with one new row. */
    void purge(int id) {
        db.execute("TRUNCATE raw.readings; INSERT INTO raw.readings VALUES (" + id + ", date '2023-12-31' + " + id
                + ", " + id + ")");
    }

    <T> T with(Function<Rowhaul, T> job) {
        try (Rowhaul rowhaul = Rowhaul.open(new Config(TargetConfig.of(url), List.of(), config))) {
            return job.apply(rowhaul);
        }
    }

    Outcome build(BuildOptions options) {
        return with(rowhaul -> rowhaul.build(options));
    }

    Outcome build() {
        return build(BuildOptions.ALL);
    }

    Plan plan() {
        return with(rowhaul -> rowhaul.plan(BuildOptions.ALL));
    }

    /** A build in which nothing fails. */
    Outcome built(BuildOptions options) {
        Outcome outcome = build(options);
        assertThat(outcome.plan().diagnostics()).noneMatch(Diagnostic::isError);
        assertThat(errors(outcome)).isEmpty();
        return outcome;
    }

    Outcome built() {
        return built(BuildOptions.ALL);
    }

    static BuildOptions only(String... selectors) {
        return BuildOptions.selecting(List.of(selectors));
    }

    static List<String> errors(Outcome outcome) {
        return outcome.tables().stream()
                .filter(one -> one.failure() != null)
                .map(TableResult::error)
                .toList();
    }

    static List<String> moves(Plan plan) {
        return plan.moves().stream()
                .map(move -> move.origin().name() + " " + move.decision() + " "
                        + move.destination().name())
                .toList();
    }

    static List<String> codes(Plan plan) {
        return plan.diagnostics().stream()
                .map(one -> one.code() + " " + one.model())
                .toList();
    }

    String ids(String model) {
        return db.value("SELECT string_agg(id::text, ',' ORDER BY id) FROM marts." + model);
    }

    List<String> relations() {
        return db.rows(
                "SELECT regexp_replace(relname, '\\d{8}t\\d{6}z', 'TIME') FROM pg_class WHERE relkind IN ('r', 'v')"
                        + " AND relnamespace = to_regnamespace('marts') ORDER BY relname COLLATE \"C\"");
    }

    String columns(String model) {
        return db.value("SELECT string_agg(attname || ' ' || format_type(atttypid, atttypmod), ', ' ORDER BY attnum)"
                + " FROM pg_attribute WHERE attrelid = 'marts." + model
                + "'::regclass AND attnum > 0 AND NOT attisdropped");
    }
}
