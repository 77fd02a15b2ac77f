package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rowhaul.cli.Program.Outcome;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SingerTapTest {
    @TempDir
    Path folder;

    @Test
    void tellsOfItselfWithoutAConfig() throws IOException {
        JsonNode about = Program.inThisJvm("singer", "tap", "--about", "--format", "json")
                .exited(0)
                .json();

        assertThat(about.get("capabilities")).map(JsonNode::asText).contains("catalog", "state", "discover");
        assertThat(about.at("/settings/properties/password/secret").asBoolean()).isTrue();
        assertThat(Program.inThisJvm("singer", "tap", "--about").exited(0).out())
                .contains("| `url` | string |");
        assertThat(Program.inThisJvm("singer", "tap", "--version").exited(0).out())
                .startsWith("tap-rowhaul v0.");
    }

    @Test
    void aLaterFileWinsAndTheEnvironmentWinsOverAll() throws IOException {
        try (TestDatabase source = Server.POSTGRES.newDatabase()) {
            source.execute(
                    "CREATE TABLE t (n numeric); INSERT INTO t VALUES (1.50); CREATE SCHEMA s; CREATE TABLE s.u (n int)");
            String first = write("{\"url\": \"postgresql://127.0.0.1:1/none\", \"use_singer_decimal\": false}");
            String second = write("\uFEFF{\"url\": \"" + source.readerUrl() + "\", \"stream_maps\": {}}");
            Program program = Program.in(folder)
                    .with("TAP_ROWHAUL_USE_SINGER_DECIMAL", "yes")
                    .with("TAP_ROWHAUL_FILTER_SCHEMAS", "[\"public\"]");
            String catalog = write(program.run("singer", "tap", "--config", second, "--discover")
                    .exited(0)
                    .out());

            Outcome sent = program.run("singer", "tap", "--config", "ENV", "--config", first, "--config", second)
                    .exited(0);
            assertThat(sent.out()).hasLineCount(3).contains("\"record\":{\"n\":\"1.50\"}");
            assertThat(program.run("singer", "tap", "--config", second, "--properties", catalog, "--state", write(""))
                            .exited(0)
                            .out())
                    .contains("\"record\":{\"n\":1.50}", "\"stream\":\"s-u\"");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"password": hush}                          | is not valid JSON at line 1
            {"password": "hush"} {}                     | is not valid JSON
            ["hush"]                                    | must be an object
            {"password": "hush"}                        | names no database
            {"password": ["hush"]}                      | `password` must be a string
            {"pasword": "hush"}                         | unknown key `pasword`
            {"host": "mysql://me:hush@127.0.0.1"}       | A whole URL goes under `url`
            {"host": "127.0.0.1", "port": "hush"}       | `port` must be a whole number
            {"stream_maps": {"t": {"pin": null}}}       | `stream_maps` is not supported
            """)
    void aBadConfigGetsItsFixAndNoPasswordIsEchoed(String config, String fix) throws IOException {
        Outcome outcome = Program.inThisJvm("singer", "tap", "--config", write(config));

        assertThat(outcome.exited(2).hides("hush").error()).contains(fix);
    }

    private String write(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "tap", ".json"), text)
                .toString();
    }
}
