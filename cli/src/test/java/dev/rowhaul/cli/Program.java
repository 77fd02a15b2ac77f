package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs rowhaul as a user does, in a process of its own that sees none of the developer's PostgreSQL settings. */
public final class Program {
    /** Maven runs a module's tests in that module's folder. */
    static final Path CHECKOUT = Path.of("").toAbsolutePath().getParent();

    private static final List<String> DRIVERS = List.of("sqlite-jdbc", "h2");

    public record Outcome(int exitCode, String out, String err) {
        /** Fails unless stdout is exactly one JSON object. */
        JsonNode json() throws IOException {
            JsonNode json = new ObjectMapper()
                    .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(out);
            assertThat(json.isObject()).as(out).isTrue();
            return json;
        }

        /** The values of every JSON field of this name. */
        public List<String> values(String field) {
            try {
                return json().findValuesAsText(field);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        public Outcome exited(int expected) {
            assertThat(exitCode).as(out + err).isEqualTo(expected);
            return this;
        }

        /** The one error message. */
        String error() {
            List<String> errors =
                    err.lines().filter(line -> line.startsWith("error: ")).toList();
            assertThat(errors).as(err).hasSize(1);
            return errors.get(0);
        }

        Outcome hides(String secret) {
            assertThat(out + err).doesNotContain(secret);
            return this;
        }
    }

    public record Running(Process process, Path out, Path err) implements AutoCloseable {
        public Outcome await() {
            int exitCode =
                    process.onExit().orTimeout(5, TimeUnit.MINUTES).join().exitValue();
            try {
                return new Outcome(exitCode, Files.readString(out), Files.readString(err));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** As {@code kill -9} does. */
        @Override
        public void close() {
            process.destroyForcibly().onExit().join();
        }
    }

    private final Path folder;
    private final List<String> command;
    private final Map<String, String> environment = new HashMap<>();

    public Program(Path folder, List<String> command) {
        this.folder = folder;
        this.command = command;
        environment.put("PGPASSFILE", folder.resolve("no-pgpass").toString());
    }

    public static Program in(Path folder) {
        return java(folder, Main.class.getName());
    }

    /** @param main a class on the tests' class path, or a source file */
    static Program java(Path folder, String main) {
        return new Program(
                folder,
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Duser.timezone=Pacific/Chatham",
                        "-Duser.language=tr",
                        "-Duser.country=TR",
                        "-cp",
                        classPath()
                                .filter(entry -> DRIVERS.stream().noneMatch(driver -> isJarOf(driver, entry)))
                                .collect(Collectors.joining(File.pathSeparator)),
                        main));
    }

    /** A driver that the tests have and the program does not. */
    static String driverJar(String artifact) {
        return classPath().filter(entry -> isJarOf(artifact, entry)).findFirst().orElseThrow();
    }

    private static Stream<String> classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, 0));
    }

    private static boolean isJarOf(String artifact, String entry) {
        return new File(entry).getName().startsWith(artifact + "-");
    }

    /** Quicker than a process, for what depends on neither the folder nor the environment. */
    public static Outcome inThisJvm(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Main.run(List.of(arguments), new PrintWriter(out), new PrintWriter(err), new Cancellation());
        return new Outcome(exitCode, out.toString(), err.toString());
    }

    /** An empty value unsets the variable. */
    public Program with(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    Outcome run(String... arguments) {
        try (Running running = start(arguments)) {
            return running.await();
        }
    }

    public Running start(String... arguments) {
        List<String> words = new ArrayList<>(command);
        words.addAll(List.of(arguments));
        try {
            Path out = Files.createTempFile(folder, "stdout", null);
            Path err = Files.createTempFile(folder, "stderr", null);
            ProcessBuilder builder = new ProcessBuilder(words)
                    .directory(folder.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
            builder.environment().putAll(environment);
            builder.environment().values().removeIf(String::isEmpty);
            return new Running(builder.start(), out, err);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
