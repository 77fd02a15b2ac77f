package dev.rowhaul.singer.tap;

import static dev.rowhaul.run.Failure.Kind.CONFIG;
import static dev.rowhaul.run.Failure.Kind.SOURCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.run.Json;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** LOG_BASED: whatever the log can or cannot tell, a target ends up with the source's rows. */
@Timeout(120)
class TapLogTest {
    private TestDatabase source;
    private Pipeline pipeline;

    @AfterEach
    void drop() {
        if (source != null) {
            source.close();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "MYSQL"})
    void aSnapshotIsFollowedByOnlyTheChanges(Server server) {
        start(server, "");
        assertThat(pipeline.types()).containsExactly("SCHEMA", "RECORD", "RECORD", "ACTIVATE_VERSION", "STATE");
        JsonValue first = pipeline.state;
        source.execute("""
                INSERT INTO t VALUES (3, 3, 'three'); UPDATE t SET id = 9 WHERE id = 1; DELETE FROM t WHERE id = 2;
                UPDATE t SET n = NULL WHERE id = 3""");

        assertThat(pipeline.sync().records()).hasSize(5);
        assertThat(pipeline.records().get(3)).startsWith("{\"id\":2,\"_sdc_deleted_at\":\"2");
        assertThat(pipeline.rows("t")).containsExactly("3|NULL|three", "9|1|one");

        // As if the target had died before it printed the state.
        pipeline.state = first;
        assertThat(pipeline.sync().records()).hasSize(5);
        assertThat(pipeline.sync().types()).containsExactly("STATE");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "MYSQL"})
    void aValueThatTheLogLacksIsReadFromTheSource(Server server) {
        boolean postgres = server.isPostgres();
        start(
                server,
                (postgres ? "ALTER TABLE t ALTER v SET STORAGE EXTERNAL; " : "")
                        + "UPDATE t SET v = repeat('x', 9000)");
        source.execute(
                (postgres ? "" : "SET SESSION binlog_row_image = MINIMAL; ")
                        + "UPDATE t SET n = 7 WHERE id = 1; UPDATE t SET id = 5 WHERE id = 2; UPDATE t SET id = 6 WHERE id = 5");

        assertThat(pipeline.sync().rows("t")).containsExactly("1|7|" + "x".repeat(9000), "6|2|" + "x".repeat(9000));
        assertThat(pipeline.types()).doesNotContain("ACTIVATE_VERSION");
        assertThat(pipeline.records()).noneMatch(record -> record.contains("\"v\":null"));
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "MYSQL"})
    void truncatesAndNewColumnsBringANewVersion(Server server) {
        start(server, "");
        source.execute("INSERT INTO t VALUES (3, 3, 'three'); TRUNCATE TABLE t; INSERT INTO t VALUES (4, 4, 'four')");
        assertThat(pipeline.sync().rows("t")).containsExactly("4|4|four");

        source.execute("ALTER TABLE t ADD COLUMN more int DEFAULT 3");
        assertThat(pipeline.sync().rows("t")).containsExactly("4|4|four|3");

        source.execute("INSERT INTO t VALUES (5, 5, 'five', 5)");
        assertThat(pipeline.sync().types()).containsExactly("SCHEMA", "RECORD", "STATE");

        source.execute(
                "ALTER TABLE t ADD COLUMN other int; DELETE FROM t WHERE id = 4; ALTER TABLE t DROP COLUMN other");
        assertThat(pipeline.sync().rows("t")).containsExactly("5|5|five|5");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "MYSQL"})
    void cascadesAndKeylessDeletesReachTheTarget(Server server) {
        start(server, """
                CREATE TABLE child (id int PRIMARY KEY, t int, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE);
                CREATE TABLE leaf (id int PRIMARY KEY, child int, FOREIGN KEY (child) REFERENCES child (id) ON DELETE SET NULL);
                CREATE TABLE bag (n int); INSERT INTO bag VALUES (1), (1), (2);
                INSERT INTO child VALUES (10, 1), (20, 2); INSERT INTO leaf VALUES (100, 10), (200, 20)
                """ + (server.isPostgres() ? "; ALTER TABLE bag REPLICA IDENTITY FULL" : ""));
        source.execute("DELETE FROM t WHERE id = 1; DELETE FROM bag WHERE n = 2");

        assertThat(pipeline.sync().rows("child")).containsExactly("20|2");
        assertThat(pipeline.rows("leaf")).containsExactly("100|NULL", "200|20");
        assertThat(pipeline.rows("bag")).containsExactly("1", "1");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "MYSQL"})
    void writesDuringTheSnapshotAreNotLost(Server server) {
        create(server, "");
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (int i = 10; i < 40; i++) {
                source.execute("INSERT INTO t VALUES (%d, 0, 'v'); UPDATE t SET n = n + 1; DELETE FROM t WHERE id = %d"
                        .formatted(i, i - 5));
            }
        });
        pipeline.sync().sync();
        writer.join();

        assertThat(pipeline.sync().rows("t")).containsExactlyInAnyOrderElementsOf(source.rows("SELECT * FROM t"));
    }

    @Test
    void aSlotAdvancesOnlyToTheStateThatIsHandedIn() {
        start(Server.POSTGRES, "");
        String handedIn = position();
        source.execute("INSERT INTO t VALUES (3, 3, 'three')");
        pipeline.sync();
        String printed = position();

        assertThat(printed).isNotEqualTo(handedIn);
        awaitSlotAt(handedIn);
        pipeline.sync();
        awaitSlotAt(printed);
    }

    @Test
    void aStateThatTheSlotHasPassedOrALostSlotBringsANewVersion() {
        start(Server.POSTGRES, "");
        JsonValue old = pipeline.state;
        source.execute("DELETE FROM t WHERE id = 1");
        pipeline.sync();
        String passed = position();
        pipeline.sync();
        awaitSlotAt(passed);
        pipeline.state = old;
        assertThat(pipeline.sync().types()).contains("ACTIVATE_VERSION");

        String slots = " FROM pg_replication_slots WHERE database = current_database()";
        Await.until(
                "the slot is free", () -> source.value("SELECT active" + slots).equals("f"));
        source.execute("SELECT pg_drop_replication_slot(slot_name)" + slots + "; DELETE FROM t");
        assertThat(pipeline.sync().rows("t")).isEmpty();
        assertThat(pipeline.notices).anyMatch(notice -> notice.contains("no longer has its log"));
    }

    @Test
    void aTableThatCannotBeFollowedFailsAloneAndAnAlteredBookmarkIsRefused() {
        create(Server.POSTGRES, "CREATE TABLE bag (n int)");
        pipeline.fails(SOURCE, "public-bag", "REPLICA IDENTITY FULL");
        assertThat(pipeline.rows("t")).hasSize(2);

        source.execute("DROP TABLE bag");
        pipeline.state = Pipeline.json(Json.text(pipeline.state.plain()).replace(position(), "nowhere"));
        pipeline.fails(CONFIG, "bookmarks.public-t", "has been altered");
    }

    @Test
    void adviceSpeaksOfTheCatalogAndTheConfig() {
        create(Server.POSTGRES, "CREATE UNLOGGED TABLE loose (n int PRIMARY KEY)");
        pipeline.fails(SOURCE, "public-loose", "Copy it with FULL_TABLE or INCREMENTAL.");

        pipeline.config.put("session_sqls", List.of("SET nonsense = 1"));
        assertThatThrownBy(pipeline::discover).hasMessageContaining("`session_sqls`");
    }

    @Test
    void typesWithoutACodecArriveAsASnapshotSendsThem() {
        start(Server.POSTGRES, "CREATE TABLE rich (id int PRIMARY KEY, a int[], i inet, m money, j jsonb)");
        source.execute("INSERT INTO rich VALUES (1, '{1,NULL}', '10.0.0.1', 12.5, '{\"a\": 1}')");

        assertThat(pipeline.sync().records())
                .singleElement()
                .asString()
                .matches("\\Q{\"id\":1,\"a\":[1,null],\"i\":\"10.0.0.1\",\"m\":12.50,\"j\":{\"a\": 1},"
                        + "\"_sdc_deleted_at\":null,\"_sdc_lsn\":\\E\\d+}");
    }

    @Test
    void firebirdHasNoLog() {
        source = Server.FIREBIRD.newDatabase();
        source.execute("CREATE TABLE t (id int NOT NULL PRIMARY KEY)");

        new Pipeline(source.readerUrl(), "default_replication_method", "LOG_BASED")
                .fails(CONFIG, "FULL_TABLE or INCREMENTAL");
    }

    private void create(Server server, String more) {
        source = server.newDatabase();
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int, v text); INSERT INTO t VALUES (1, 1, 'one'), (2, 2, 'two')"
                        + (more.isEmpty() ? "" : "; " + more));
        pipeline = new Pipeline(source.followerUrl(), "default_replication_method", "LOG_BASED");
    }

    private void start(Server server, String more) {
        create(server, more);
        pipeline.sync();
    }

    private String position() {
        return pipeline.state
                .require("bookmarks")
                .require("public-t")
                .require("log_position")
                .text();
    }

    private void awaitSlotAt(String position) {
        String slot = "SELECT confirmed_flush_lsn FROM pg_replication_slots WHERE database = current_database()";
        Await.until("the slot is at " + position, () -> source.rows(slot).equals(List.of(position)));
    }
}
