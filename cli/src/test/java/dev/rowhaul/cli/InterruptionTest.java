package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.cli.Program.Outcome;
import dev.rowhaul.cli.Program.Running;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Proxy;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test starts with a reload that is stuck half way through its 10 MB. */
class InterruptionTest {
    private static final String CONTENT = "SELECT count(*), sum(version) FROM shop.items";
    private static final String OLD = "50000|50000";
    private static final String NEW = "50000|100000";

    @AutoClose
    final TestDatabase source = Server.MARIADB.newDatabase();

    @AutoClose
    final TestDatabase target = Server.POSTGRES.newDatabase();

    @AutoClose
    final Proxy proxy = Proxy.to(source.readerUrl());

    @TempDir
    Path folder;

    private Running stuck;
    private List<String> relationsBefore;

    @BeforeEach
    void stallAReload() {
        source.execute("""
                CREATE TABLE items (id int PRIMARY KEY, version int, filler text);
                INSERT INTO items SELECT seq, 1, REPEAT('x', 200) FROM seq_1_to_50000""");
        reload().await().exited(0);
        relationsBefore = relations();
        source.execute("UPDATE items SET version = 2");
        proxy.stallAfter(5_000_000);
        stuck = reload();
        Await.until("the reload stalls", proxy::isStalled);
        Await.until("it has begun to write", () -> !relations().equals(relationsBefore));
    }

    @AfterEach
    void endTheReload() {
        if (stuck != null) {
            stuck.close();
        }
    }

    @Test
    void afterKill9TheOldTableIsWholeAndTheSameCommandConverges() {
        stuck.close();

        assertThat(target.value(CONTENT)).isEqualTo(OLD);
        convergesWithoutLeftovers();
    }

    @Test
    void sigtermCancelsAndStillReports() throws IOException {
        stuck.process().destroy();

        Outcome outcome = stuck.await().exited(143);
        assertThat(outcome.error()).contains("cancelled");
        assertThat(outcome.json().get("error").asText()).contains("cancelled");
        assertThat(target.value(CONTENT)).isEqualTo(OLD);
        convergesWithoutLeftovers();
    }

    @Test
    void aSecondRunSaysWhoHoldsTheLock() {
        Outcome second =
                Program.in(folder).run("sync", source.readerUrl(), target.ownerUrl(), "--schema=shop", "--full");

        assertThat(second.exited(5).error())
                .contains("shop.items", Long.toString(stuck.process().pid()));
        proxy.resume();
        stuck.await().exited(0);
        assertThat(target.value(CONTENT)).isEqualTo(NEW);
    }

    @Test
    void aKilledRunIsInterruptedEvenIfAnotherWasBlockedMeanwhile() {
        String[] arguments = {"sync", source.readerUrl(), target.ownerUrl(), "--schema=shop", "--json"};
        Program.inThisJvm(arguments).exited(5);
        stuck.close();

        Await.until(
                "status shows the interruption",
                () -> Program.inThisJvm("status", source.readerUrl(), target.ownerUrl(), "--json")
                        .values("status")
                        .equals(List.of("interrupted")));
        Program.inThisJvm(arguments).exited(0);
        assertThat(target.rows("SELECT status FROM _rowhaul.runs ORDER BY id"))
                .containsExactly("ok", "blocked", "interrupted", "ok");
    }

    private void convergesWithoutLeftovers() {
        proxy.resume();
        reload().await().exited(0);
        assertThat(target.value(CONTENT)).isEqualTo(NEW);
        assertThat(relations()).isEqualTo(relationsBefore);
    }

    private Running reload() {
        return Program.in(folder)
                .start("sync", proxy.url(), target.ownerUrl(), "--schema=shop", "--full", "--memory=1MB", "--json");
    }

    private List<String> relations() {
        return target.rows("""
                SELECT nspname, relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
                WHERE nspname NOT LIKE 'pg\\_%' AND nspname <> 'information_schema' ORDER BY 1, 2""");
    }
}
