package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelsTest {
    private static final String HISTORY = "MODEL (materialized incremental%s);\nSELECT @@n AS n";

    @TempDir
    Path folder;

    private TestDatabase db;

    @BeforeEach
    void start() throws IOException {
        db = Server.POSTGRES.newDatabase();
        Files.createDirectory(folder.resolve("models"));
        Files.writeString(folder.resolve("rowhaul.yaml"), """
                targets:
                  dev: {url: "%1$s", schema: dev}
                  prod: {url: "%1$s", schema: prod}
                models: {vars: {n: 1}}
                """.formatted(db.ownerUrl()));
        Files.writeString(folder.resolve("models/a.sql"), HISTORY.formatted(""));
        run("build", "--target", "prod").exited(0);
    }

    @AfterEach
    void stop() {
        db.close();
    }

    @Test
    void aRenameIsPlannedAsAnotherTargetAndThenBuilt() throws IOException {
        Files.move(folder.resolve("models/a.sql"), folder.resolve("models/b.sql"));

        assertThat(run("plan", "--target", "dev", "--json").exited(0).values("reason"))
                .containsExactly("first run");
        assertThat(run("plan", "--target", "dev", "--as", "prod").exited(0).out())
                .containsPattern("b +prod.b +incremental +continue +renamed from prod.a")
                .contains("prod.a -> prod.b: migrate");
        Program.Outcome built = run("build", "--target", "prod", "--vars", "{\"n\": 2}", "--json")
                .exited(0);

        assertThat(built.json().get("migrations").toString())
                .isEqualTo(
                        "[{\"model\":\"b\",\"origin\":\"prod.a\",\"destination\":\"prod.b\",\"decision\":\"migrate\",\"discovery\":\"automatic\"}]");
        assertThat(db.rows("TABLE prod.b ORDER BY 1")).containsExactly("1", "2");
        assertThat(run("status", "--target", "prod", "--json").values("table")).contains("prod.b");
    }

    @Test
    void aBlockedPlanExitsWithFiveAndPrintsErrorsBeforeWarnings() throws IOException {
        Files.delete(folder.resolve("models/a.sql"));
        Files.writeString(folder.resolve("models/z.sql"), HISTORY.formatted(", migrate_from typo"));

        for (String command : new String[] {"plan", "build"}) {
            assertThat(run(command, "--target", "prod").exited(5).err())
                    .containsSubsequence("error: M102 z: ", "warning: M108 a: ");
            assertThat(run(command, "--target", "prod", "--json").exited(5).values("code"))
                    .containsExactly("M102", "M108");
        }
        assertThat(run("build", "--target", "prod", "-s", "zz").exited(2).error())
                .contains("Did you mean z?");
    }

    @Test
    void aCursorsBoundOfTheWrongTypeIsRefusedRatherThanIgnored() {
        assertThat(run("build", "--target", "prod", "--start-cursor-ts", "20240131")
                        .exited(2)
                        .error())
                .contains("--start-cursor-ts", "2024-01-31");
        assertThat(run("build", "--target", "prod", "--end-cursor-int", "1,000")
                        .exited(2)
                        .error())
                .contains("--end-cursor-int");
        run("build", "--target", "prod", "--start-cursor-ts", "2024-01-31", "--start-cursor-int", "7")
                .exited(2);
        run("build", "--target", "prod", "--start-cursor-ts", "2024-01-31T12:00Z", "--end-cursor-int", "7")
                .exited(0);
    }

    @Test
    void theJanitorShowsWhatItWouldDoAndAsks() throws IOException {
        Files.delete(folder.resolve("models/a.sql"));

        assertThat(run("janitor", "a", "--target", "prod", "--json").exited(0).values("applied"))
                .containsExactly("false");
        assertThat(answer("")).containsPattern("prod.a +archive").contains("Go ahead?", "Nothing was changed");
        assertThat(db.rows("TABLE prod.a")).hasSize(1);
        assertThat(answer("Yes\r\n")).contains("it is now prod._rowhaul_archive__", "Done.");
        assertThat(run("status", "--target", "prod", "--json").values("table")).isEmpty();
    }

    private String answer(String typed) throws IOException {
        try (Program.Running janitor = Program.in(folder).start("janitor", "a", "--target", "prod")) {
            try (OutputStream keyboard = janitor.process().getOutputStream()) {
                keyboard.write(typed.getBytes(StandardCharsets.UTF_8));
            }
            return janitor.await().exited(0).out();
        }
    }

    private Program.Outcome run(String... arguments) {
        String[] all = Arrays.copyOf(arguments, arguments.length + 1);
        all[arguments.length] = "--config=" + folder.resolve("rowhaul.yaml");
        return Program.inThisJvm(all);
    }
}
