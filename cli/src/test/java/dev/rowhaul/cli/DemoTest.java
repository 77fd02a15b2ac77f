package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
    @Test
    void theDemoShowsAChangeAndCanBeRunAgain(@TempDir Path folder) throws IOException {
        String story = Program.in(folder).run("demo").exited(0).out();

        assertThat(story)
                .containsPattern("demo.orders +full +ok +50,000 +50,000 ")
                .containsPattern("demo.orders +hash_diff +ok +[\\d,]+ +3 +5 +2 ")
                .containsPattern("demo.orders +equal")
                .containsSubsequence(
                        "50,000 paid orders",
                        "49,996 paid orders",
                        "It was in the copy after",
                        "49,997 paid orders",
                        "demo_marts.order_history -> demo_marts.order_versions: migrate",
                        "order 7 was refunded at the last build",
                        "order 7 was paid before that",
                        "psql");
        assertThat(folder.resolve("rowhaul-demo/data/PG_VERSION")).exists();
        assertThat(folder.resolve("rowhaul-demo/data/pg_replslot")).isEmptyDirectory();
        assertThat(folder.resolve("rowhaul-demo/data/postmaster.pid")).doesNotExist();

        JsonNode again = Program.in(folder).run("demo", "--json").exited(0).json();

        assertThat(again.findValuesAsText("result")).containsExactly("equal", "equal");

        String example =
                Path.of("../examples/shop/rowhaul.yaml").toAbsolutePath().toString();
        JsonNode built = Program.in(folder)
                .with("WAREHOUSE_URL", "embedded:" + folder.resolve("rowhaul-demo"))
                .run("build", "--config", example, "--json")
                .exited(0)
                .json();

        assertThat(built.get("tables").findValuesAsText("status")).containsExactly("ok", "ok", "ok", "ok");
        assertThat(built.findValuesAsText("decision")).containsExactly("superseded_replace");
    }
}
