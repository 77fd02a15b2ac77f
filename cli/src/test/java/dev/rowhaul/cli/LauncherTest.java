package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.cli.Program.Outcome;
import dev.rowhaul.cli.Program.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs bin/rowhaul from a copy of the sources, through a relative symlink in another folder. */
class LauncherTest {
    @TempDir
    static Path folder;

    private static Path checkout;
    private static List<Outcome> firstRuns;

    @BeforeAll
    static void startTwiceOnAFreshCheckout() throws IOException {
        checkout = Files.createDirectory(folder.resolve("a checkout"));
        shell(
                        "cd \"$1\" && tar cf - bin scripts examples .mvn pom.xml */pom.xml */src/main | tar xf - -C \"$2\"",
                        Program.CHECKOUT.toString(),
                        checkout.toString())
                .exited(0);
        Files.createSymbolicLink(folder.resolve("link"), Path.of("a checkout/bin/rowhaul"));
        try (Running one = launcher().start("--version");
                Running other = launcher().start("--version")) {
            firstRuns = List.of(one.await(), other.await());
        }
    }

    @Test
    void buildsOnFirstUseAndKeepsStdoutClean() {
        assertThat(firstRuns).allSatisfy(run -> assertThat(run.exited(0).out()).matches("rowhaul \\S+\n"));
        assertThat(firstRuns).anySatisfy(run -> assertThat(run.err()).matches("Building rowhaul.*\n"));
        assertThat(launcher().run("--version").exited(0).err()).isEmpty();
    }

    @Test
    void takesJvmOptionsAndHasAnArchiveWithTheDrivers() {
        Outcome outcome = launcher()
                .with("ROWHAUL_JAVA_OPTS", "-XX:+PrintSharedArchiveAndExit")
                .run();

        assertThat(outcome.exited(0).err())
                .contains(
                        "archive is valid",
                        "org.postgresql.Driver ",
                        "org.mariadb.jdbc.Driver ",
                        "dev.rowhaul.temporal.");
        launcher().with("ROWHAUL_JAVA_OPTS", "-XX:+UseG1GC -Xmx1g").run("-V").exited(0);
    }

    @Test
    void nonAsciiArgumentsSurviveTheCLocale() {
        Outcome outcome = shell("name=$(printf '\\305\\276.yaml'); LC_ALL=C ./link init --config $name && ls $name");

        assertThat(outcome.exited(0).out()).startsWith("Wrote ž.yaml.").endsWith("\nž.yaml\n");
    }

    @Test
    void aWrongJavaHomeIsNamed() {
        Outcome outcome = launcher().with("JAVA_HOME", folder.toString()).run("--version");

        assertThat(outcome.exited(2).error()).contains("no java in " + folder);
    }

    @Test
    void aChangedSourceIsBuiltAndAFailedBuildShowsMavensOutput() throws IOException {
        Path broken = Files.writeString(checkout.resolve("engine/src/main/java/Broken.java"), "class Broken {");
        Outcome outcome = launcher().run("--version");
        Files.delete(broken);

        assertThat(outcome.exited(2).out()).isEmpty();
        assertThat(outcome.err()).contains("Broken.java", "the build failed");
    }

    private static Program launcher() {
        return new Program(folder, List.of(folder.resolve("link").toString()));
    }

    private static Outcome shell(String script, String... arguments) {
        return new Program(folder, List.of("sh", "-c", script, "sh")).run(arguments);
    }
}
