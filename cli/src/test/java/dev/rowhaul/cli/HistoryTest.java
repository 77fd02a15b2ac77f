package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What plain {@code sync} keeps of its runs. */
class HistoryTest {
    @AutoClose
    final TestDatabase source = Server.MARIADB.newDatabase();

    @AutoClose
    final TestDatabase target = Server.POSTGRES.newDatabase();

    @Test
    void aTableThatIsDroppedBeforeItEverLoadsIsForgotten() {
        source.execute(
                "CREATE TABLE kept (id int PRIMARY KEY); CREATE TABLE refused (id int); CREATE TABLE stays (id int)");
        target.execute(
                "CREATE SCHEMA shop; GRANT ALL ON SCHEMA shop TO PUBLIC; CREATE TABLE shop.refused (); CREATE TABLE shop.stays ()");
        run("sync").exited(5);
        assertThat(run("status").values("table")).containsExactly("shop.kept", "shop.refused", "shop.stays");

        source.execute("DROP TABLE refused");
        run("sync", "--table=kept").exited(0);

        assertThat(run("status").values("table")).containsExactly("shop.kept", "shop.stays");
        assertThat(run("status").values("status")).containsExactly("ok", "blocked");
    }

    @Test
    void oldRunsArePrunedButFailuresNeverPushOutTheLastSuccess() {
        source.execute("CREATE TABLE items (id int PRIMARY KEY); INSERT INTO items VALUES (1)");
        run("sync").exited(0);
        List<String> success = run("status").values("last_success");
        source.execute("DELETE FROM items");
        run("sync").exited(5);
        repeatRuns("blocked");

        run("sync").exited(5);
        assertThat(kept()).containsExactly("blocked|200", "ok|1");
        assertThat(run("status").values("last_success")).isEqualTo(success).doesNotContain("null");

        repeatRuns("ok");
        source.execute("INSERT INTO items VALUES (2)");
        run("sync").exited(0);
        assertThat(kept()).containsExactly("blocked|200", "ok|200");
    }

    private void repeatRuns(String status) {
        String columns = "source, table_name, succeeded, seconds, strategy, status, rows_read, inserted, updated,"
                + " deleted, substituted, set_aside";
        target.execute("INSERT INTO _rowhaul.runs (" + columns + ") SELECT " + columns
                + " FROM _rowhaul.runs, generate_series(1, 300) WHERE status = '" + status + "'");
    }

    private List<String> kept() {
        return target.rows("SELECT status, count(*) FROM _rowhaul.runs GROUP BY 1 ORDER BY 1");
    }

    private Program.Outcome run(String command, String... more) {
        return Program.inThisJvm(Stream.concat(
                        Stream.of(command, source.readerUrl(), target.ownerUrl(), "--schema=shop", "--json"),
                        Stream.of(more))
                .toArray(String[]::new));
    }
}
