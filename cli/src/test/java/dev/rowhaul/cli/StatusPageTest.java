package dev.rowhaul.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusPageTest {
    private static final String NAME = "<img src=x onerror=\"document.title=1\">&amp;'{}#";
    private static final String ERROR = "</p><script>document.title=2</script><b id=planted>";
    private static final String TOKEN = "0123456789abcdef-token";
    private static final String LISTED = "#tables .name a";

    @AutoClose
    final TestDatabase source = Server.MARIADB.newDatabase();

    @AutoClose
    final TestDatabase target = Server.POSTGRES.newDatabase();

    @TempDir
    Path folder;

    @Test
    void aBrowserShowsNamesAndErrorsAsTextAndFindsWhatIsWrong() throws IOException {
        source.execute("""
                CREATE TABLE `%1$s` (id int PRIMARY KEY); INSERT INTO `%1$s` VALUES (1);
                CREATE TABLE notes (id int PRIMARY KEY, body text); INSERT INTO notes VALUES (1, CONCAT('a', CHAR(0))), (2, 'b');
                CREATE TABLE old (id int PRIMARY KEY)""".formatted(NAME));
        Files.writeString(folder.resolve("rowhaul.yaml"), file(""));
        run("sync").exited(0);
        target.execute("UPDATE shop.notes SET body = 'edited' WHERE id = 2");
        run("verify").exited(1);
        target.execute("""
                CREATE FUNCTION shop.refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE '%s'; END $$;
                CREATE TRIGGER refuse BEFORE INSERT ON shop."%s" FOR EACH ROW EXECUTE FUNCTION shop.refuse()""".formatted(ERROR, NAME.replace("\"", "\"\"")));
        source.execute("INSERT INTO `" + NAME + "` VALUES (2)");

        try (Served served = new Served(folder, file("token: " + TOKEN));
                Chromium browser = new Chromium()) {
            Await.until("the run has ended", () -> served.log().contains("2 ok, 1 failed"));
            target.execute(
                    "UPDATE _rowhaul.runs SET finished_at = finished_at - interval '13 hours' WHERE table_name = 'shop.old'");
            String site = "http://anyone:" + TOKEN + "@" + served.address() + "/";
            browser.open(site);

            assertThat(browser.texts(LISTED)).containsExactly("shop." + NAME, "shop.old", "shop.notes");
            assertThat(browser.texts("#tables .badge")).containsExactly("failed", "stale", "ok");
            assertThat(browser.texts(".why").get(0)).contains(ERROR);
            assertThat(browser.texts(".why").get(1)).contains("every 6h");
            assertThat(browser.run("return getComputedStyle(document.body).margin")
                            .asText())
                    .as("the style sheet applies")
                    .isEqualTo("0px");
            holdsNothingPlanted(browser, "1 failing");

            browser.type("[name=q]", "<B ID=planted>");
            Await.until(
                    "the search narrows the list", () -> browser.texts(LISTED).size() == 1);
            browser.open(site + "?q=" + URLEncoder.encode("\">" + ERROR, UTF_8));
            holdsNothingPlanted(browser, "1 failing");

            browser.open(site + "?show=failing");
            browser.click(LISTED);
            assertThat(browser.texts("h1 .name")).containsExactly("shop." + NAME);
            assertThat(browser.texts("#table .banner").get(0)).contains(ERROR);
            assertThat(browser.texts("circle.failing")).hasSize(1);
            holdsNothingPlanted(browser, "shop." + NAME);

            browser.open(site + "table?source=shop&name=shop.notes");
            assertThat(browser.texts("figure:has(polyline) figcaption")).hasSize(3);
            assertThat(browser.texts("#verify").get(0)).contains("different 0 missing, 0 extra, 1 changed");
            assertThat(browser.texts(".halves tbody tr"))
                    .singleElement()
                    .asString()
                    .startsWith("body")
                    .endsWith("1");

            assertThat(served.get("/metrics").status()).isEqualTo(401);
            assertThat(served.request("GET /", "Authorization: Bearer " + TOKEN + "x")
                            .status())
                    .isEqualTo(401);
            assertThat(served.request("GET /", "Authorization: Basic !").status())
                    .isEqualTo(401);
            assertThat(served.get("/healthz").status()).isEqualTo(200);
            assertThat(served.request("GET /metrics", "Host: any.example", "Authorization: Bearer " + TOKEN)
                            .text())
                    .contains("rowhaul_table_failing{source=\"shop\",table=\"shop." + NAME.replace("\"", "\\\"")
                            + "\"} 1");
            served.stop().hides(TOKEN);
        }
    }

    @Test
    void withoutATokenItAnswersOnlyToLoopbacksNamesAndOnlyReads() throws IOException {
        try (Served served = new Served(folder, file(""))) {
            for (String host : List.of("localhost", "LOCALHOST:9000", "[::1]:80", served.address())) {
                assertThat(served.request("GET /", "Host: " + host).status())
                        .as(host)
                        .isEqualTo(200);
            }
            for (String host : List.of("rebound.example", "127.0.0.1.rebound.example", "localhost.example:80", "")) {
                assertThat(served.request("GET /", "Host: " + host).status())
                        .as(host)
                        .isEqualTo(403);
                assertThat(served.request("GET /metrics", "Host: " + host).status())
                        .as(host)
                        .isEqualTo(403);
            }
            assertThat(served.request("POST /", "Host: localhost").status()).isEqualTo(405);
            assertThat(served.get("/table?source=shop&name=none").status()).isEqualTo(404);
            assertThat(served.get("/?q=%zz").status()).isEqualTo(400);
            assertThat(served.get("/").text()).contains("default-src 'none'");
        }
    }

    private static void holdsNothingPlanted(Chromium browser, String title) {
        assertThat(browser.texts("main img, main script, #planted")).isEmpty();
        assertThat(browser.run("return document.title").asText()).isEqualTo(title + " · rowhaul");
    }

    private String file(String settings) {
        return "target: %s\nserve: {%s}\nsources: {shop: {url: '%s', schema: shop, schedule: 6h}}\n"
                .formatted(target.ownerUrl(), settings, source.readerUrl());
    }

    private Program.Outcome run(String command) {
        return Program.inThisJvm(
                command, "--config", folder.resolve("rowhaul.yaml").toString());
    }
}
