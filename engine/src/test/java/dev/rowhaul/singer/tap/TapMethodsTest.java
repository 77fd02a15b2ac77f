package dev.rowhaul.singer.tap;

import static dev.rowhaul.run.Failure.Kind.BLOCKED;
import static dev.rowhaul.run.Failure.Kind.CONFIG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.run.Json;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.net.URI;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** FULL_TABLE and INCREMENTAL, on every kind of source. */
@ParameterizedClass
@EnumSource(names = {"POSTGRES", "MARIADB", "MYSQL", "FIREBIRD"})
class TapMethodsTest {
    @Parameter
    Server server;

    private TestDatabase source;
    private Pipeline pipeline;

    @BeforeEach
    void createTable() {
        source = server.newDatabase();
        String time = server == Server.MARIADB || server == Server.MYSQL ? "datetime(6)" : "timestamp";
        source.execute("CREATE TABLE t (id int NOT NULL PRIMARY KEY, v varchar(20), seen " + time + ")");
        source.execute("""
                INSERT INTO t VALUES (1, 'one', '2024-03-01 10:00:00.25');
                INSERT INTO t VALUES (2, 'two', '2024-02-29 10:00:00');
                INSERT INTO t VALUES (3, NULL, NULL)""");
        pipeline = new Pipeline(source.readerUrl());
    }

    @AfterEach
    void drop() {
        source.close();
    }

    @Test
    void withoutACatalogEveryTableIsSentButNoView() {
        source.execute("CREATE VIEW w AS SELECT id FROM t");

        assertThat(pipeline.sync().types()).containsExactly("SCHEMA", "RECORD", "RECORD", "RECORD", "STATE");
        assertThat(pipeline.rows("t"))
                .containsExactly(
                        "1|one|2024-03-01T10:00:00.250000+00:00", "2|two|2024-02-29T10:00:00+00:00", "3|NULL|NULL");
        assertThat(pipeline.entry("w").flag("is_view", false)).isTrue();
        pipeline.catalog = pipeline.discover();
        assertThat(pipeline.sync().records()).hasSize(3);
    }

    @Test
    void aVersionIsActivatedAfterItsRowsAndNotWhenItIsEmpty() {
        pipeline.config.put("emit_activate_version_messages", true);
        pipeline.sync();
        source.execute("DELETE FROM t WHERE id < 3");

        assertThat(pipeline.sync().types()).containsExactly("SCHEMA", "RECORD", "ACTIVATE_VERSION", "STATE");
        assertThat(pipeline.rows("t")).containsExactly("3|NULL|NULL");

        source.execute("DELETE FROM t");
        assertThat(pipeline.fails(BLOCKED, "reads as empty", "allow_empty").rows("t"))
                .hasSize(1);
        pipeline.config.put("allow_empty", true);
        assertThat(pipeline.sync().rows("t")).isEmpty();
    }

    @Test
    void aTimeKeyResumesAtItsBookmarkWhichNoFutureTimeMoves() {
        source.execute("INSERT INTO t VALUES (4, 'typo', '2924-01-01 00:00:00')");
        pipeline.select("t", "\"replication_key\": \"seen\"").sync();
        assertThat(bookmark()).isEqualTo("2024-03-01T10:00:00.250000+00:00");
        source.execute(
                "INSERT INTO t VALUES (5, 'tie', '2024-03-01 10:00:00.25'); INSERT INTO t VALUES (6, 'new', '2024-03-02 00:00:00')");

        assertThat(ids(pipeline.sync())).containsExactlyInAnyOrder("1", "3", "4", "5", "6");
        assertThat(bookmark()).isEqualTo("2024-03-02T00:00:00+00:00");

        pipeline.config.put("stream_options", Map.of(pipeline.id("t"), Map.of("overlap", 14 * 3600)));
        assertThat(ids(pipeline.sync())).containsExactlyInAnyOrder("1", "3", "4", "5", "6");
    }

    @Test
    void aBookmarkMayHaveAnyOffsetAndOneOfAnotherColumnIsIgnored() {
        pipeline.select("t", "\"replication_key\": \"seen\"");
        for (String time : List.of(
                "2024-03-01T19:00:00.25+09:00", "2024-03-01 10:00:00.25+00", "2024-03-01T10:00:00Z", "2024-03-01")) {
            handIn(Map.of("replication_key_value", time));
            assertThat(ids(pipeline.sync())).as(time).containsExactlyInAnyOrder("1", "3");
        }
        handIn(Map.of("replication_key", "other", "replication_key_value", 7));
        assertThat(ids(pipeline.sync())).hasSize(3);
        handIn(Map.of("replication_key_value", "yesterday"));
        pipeline.fails(CONFIG, "replication_key_value", "is no value of the column");
    }

    @Test
    void aNumberKeyIsReadInOrder() {
        pipeline.select("t", "\"replication_method\": \"INCREMENTAL\", \"replication_key\": \"id\"")
                .sync();
        source.execute("INSERT INTO t (id) VALUES (10); INSERT INTO t (id) VALUES (9)");

        assertThat(ids(pipeline.sync())).containsExactly("3", "9", "10");
        assertThat(bookmark()).isEqualTo("10");
        handIn(Map.of("replication_key_value", "1 OR 1=1"));
        pipeline.fails(CONFIG, "is no value of the column");
    }

    @Test
    void aNumberThatCommitsLateIsSentWhileItsGapIsRecent() {
        source.execute("INSERT INTO t (id) VALUES (5)");
        pipeline.select("t", "\"replication_key\": \"id\"").sync();
        assertThat(ids(pipeline.sync())).containsExactly("3", "5");
        source.execute("INSERT INTO t (id) VALUES (4)");

        assertThat(ids(pipeline.sync())).containsExactly("3", "4", "5");
        assertThat(ids(pipeline.sync())).containsExactly("5");

        source.execute("DELETE FROM t WHERE id = 4");
        handIn(Map.of("replication_key_value", 5, "resume_from", 3, "gap_seen_at", 1_700_000_000));
        assertThat(ids(pipeline.sync())).containsExactly("3", "5");
        assertThat(ids(pipeline.sync())).containsExactly("5");
    }

    @Test
    void theFirstNumberMayCommitLateToo() {
        source.execute("DELETE FROM t WHERE id = 1");
        pipeline.select("t", "\"replication_key\": \"id\"").sync();
        source.execute("INSERT INTO t (id) VALUES (1)");

        assertThat(ids(pipeline.sync())).containsExactly("1", "2", "3");
    }

    @Test
    void aTimeThatCommitsLateIsSent() {
        String insert = "INSERT INTO t (id, seen) VALUES (%d, '%tF %<tT')";
        LocalDateTime now = LocalDateTime.now(ZoneOffset.UTC);
        source.execute(insert.formatted(4, now));
        pipeline.select("t", "\"replication_key\": \"seen\"").sync();
        source.execute(insert.formatted(5, now.minusMinutes(30)));

        assertThat(ids(pipeline.sync())).containsExactlyInAnyOrder("3", "4", "5");
    }

    @Test
    void noStateHoldsAnEmptyBookmark() {
        pipeline.state = Pipeline.json("{\"bookmarks\": {\"other\": {}}}");

        assertThat(pipeline.sync().state.require("bookmarks").entries()).isEmpty();
    }

    @Test
    void aTestSendsOneRecordOrNone() {
        assertThat(pipeline.test(false).types()).containsExactly("SCHEMA", "RECORD");
        assertThat(pipeline.test(true).types()).containsExactly("SCHEMA");
    }

    @Test
    void takesTheKeysOfOtherTaps() {
        URI url = URI.create(source.readerUrl());
        String[] login = url.getUserInfo().split(":");
        pipeline = new Pipeline(
                null, "host", url.getHost(), "port", url.getPort(), "user", login[0], "password", login[1]);
        pipeline.config.put("database", url.getPath().substring(1));
        if (server == Server.FIREBIRD) {
            pipeline.config.put("engine", "firebird");
        }

        assertThat(pipeline.sync().records()).hasSize(3);
    }

    private void handIn(Map<String, Object> bookmark) {
        pipeline.state = Pipeline.json(Json.text(Map.of("bookmarks", Map.of(pipeline.id("t"), bookmark))));
    }

    private String bookmark() {
        JsonValue only = pipeline.state
                .require("bookmarks")
                .entries()
                .values()
                .iterator()
                .next();
        return only.require("replication_key_value").text();
    }

    private static List<String> ids(Pipeline run) {
        return run.records().stream().map(record -> record.split("[:,]")[1]).toList();
    }
}
