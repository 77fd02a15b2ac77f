package dev.rowhaul.singer.tap;

import static dev.rowhaul.run.Failure.Kind.CONFIG;
import static dev.rowhaul.run.Failure.Kind.SOURCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.run.Json;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What does not depend on the source: catalogs, batches, states and bad input. */
class TapCatalogTest {
    private static TestDatabase source;

    private final Pipeline pipeline = new Pipeline(source.readerUrl());

    @BeforeAll
    static void createTables() {
        source = Server.POSTGRES.newDatabase();
        source.execute("""
                CREATE TABLE t (id int PRIMARY KEY, "Na""me" varchar(9) NOT NULL, pin bytea, at timestamptz, doc jsonb);
                INSERT INTO t VALUES (1, 'one', '\\x01', NULL, NULL), (2, 'two', '\\x02', NULL, NULL);
                CREATE SCHEMA big; CREATE TABLE big.many AS SELECT generate_series(25000, 1, -1) AS n;
                CREATE TABLE "a-b" (n int); CREATE TABLE a_b (n int)""");
    }

    @AfterAll
    static void drop() {
        source.close();
    }

    @Test
    void discoversKeysTypesAndNames() {
        JsonValue entry = pipeline.entry("t");

        assertThat(entry.require("schema").plain()).isEqualTo(Pipeline.json("""
                {"type": "object", "required": ["id"], "properties": {
                  "id": {"type": ["integer"], "minimum": -2147483648, "maximum": 2147483647},
                  "Na\\"me": {"type": ["string"], "maxLength": 9},
                  "pin": {"type": ["string", "null"], "contentEncoding": "base16"},
                  "at": {"type": ["string", "null"], "format": "date-time"},
                  "doc": {"type": ["string", "number", "integer", "array", "object", "boolean", "null"]}}}""").plain());
        assertThat(Json.text(entry.require("metadata").plain()))
                .contains(
                        "\"table-key-properties\":[\"id\"]",
                        "[\"properties\",\"id\"],\"metadata\":{\"inclusion\":\"automatic\"");
        assertThat(pipeline.id("a_b")).isEqualTo("public-a_b");
        assertThat(pipeline.id("a-b")).matches("public-a_b_\\w{8}");
        pipeline.config.put("filter_schemas", List.of("big"));
        assertThat(pipeline.discover().require("streams").items()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"selected": true}                              | {"selected": false}                           | 4
            {"selected": true}                              | {"selected-by-default": false}                | 4
            {"selected": true}                              | {"inclusion": "unsupported", "selected": true} | 4
            {"selected": true}                              | {"inclusion": "automatic", "selected": false} | 5
            {"selected-by-default": true}                   | {}                                            | 5
            {"selected-by-default": true, "selected": false} | {"selected": true}                           | 0
            {}                                              | {"selected": true}                            | 0
            """)
    void selectsByTheFirstRuleThatMatches(String stream, String pin, int columns) {
        pipeline.select("t", """
                "metadata": [{"breadcrumb": [], "metadata": %s}, {"breadcrumb": ["properties", "pin"], "metadata": %s},
                  {"breadcrumb": ["properties", "id"], "metadata": {"selected": false}}]""".formatted(stream, pin));

        assertThat(pipeline.sync().records()).hasSize(columns == 0 ? 0 : 2).allSatisfy(record -> {
            assertThat(record.split(",")).hasSize(columns);
            assertThat(record.contains("pin")).isEqualTo(columns == 5);
        });
    }

    @Test
    void aColumnThatTheCatalogLacksIsReportedAndConditionsNarrowTheRows() {
        pipeline.select(
                "t", "\"stream_alias\": \"other\", \"schema\": {\"properties\": {\"id\": {}, \"Na\\\"me\": {}}}");
        pipeline.config.put(
                "stream_options",
                Map.of("public-t", Map.of("custom_where_clauses", List.of("id = 2 OR false -- x", "true"))));

        assertThat(pipeline.sync().rows("other")).containsExactly("2|two");
        assertThat(pipeline.notices).anyMatch(notice -> notice.contains("pin is left out"));
    }

    @Test
    void aStateFollowsTheRecordsThatItSpeaksForAndKeepsOtherBookmarks() {
        pipeline.select("many", "\"replication_key\": \"n\"");
        pipeline.state = Pipeline.json("{\"bookmarks\": {\"elsewhere\": {\"a\": 1}}}");
        List<String> types = pipeline.sync().types();

        assertThat(types.indexOf("STATE")).isEqualTo(10_001);
        assertThat(pipeline.messages("STATE"))
                .extracting(state -> Json.text(state.require("value").plain()))
                .allMatch(state -> state.contains("\"elsewhere\":{\"a\":1}"))
                .map(state -> state.replaceAll(".*:|}", ""))
                .containsExactly("10000", "20000", "25000");
    }

    @Test
    void batchesHoldEveryRowWithItsVersion(@TempDir Path folder) throws IOException {
        pipeline.select("many", "\"replication_method\": \"FULL_TABLE\"");
        pipeline.config.put("emit_activate_version_messages", true);
        pipeline.config.put(
                "batch_config",
                Map.of("storage", Map.of("root", folder.resolve("a b").toUri().toString()), "batch_size", 20_000));

        assertThat(pipeline.sync().types()).containsExactly("SCHEMA", "BATCH", "BATCH", "ACTIVATE_VERSION", "STATE");
        List<String> lines = new ArrayList<>();
        for (JsonValue batch : pipeline.messages("BATCH")) {
            Path file = Path.of(URI.create(batch.require("manifest").texts().get(0)));
            assertThat(file).hasParentRaw(folder.resolve("a b"));
            try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
                lines.addAll(new String(in.readAllBytes(), UTF_8).lines().toList());
            }
        }
        String version =
                pipeline.messages("ACTIVATE_VERSION").get(0).require("version").text();
        assertThat(lines)
                .hasSize(25_000)
                .doesNotHaveDuplicates()
                .contains("{\"n\":7,\"_sdc_table_version\":" + version + "}");

        pipeline.select("many", "\"replication_key\": \"n\"");
        assertThat(pipeline.sync().types()).containsExactly("SCHEMA", "BATCH", "STATE", "BATCH", "STATE");
    }

    @Test
    void aMissingTableFailsAlone() {
        pipeline.catalog = Pipeline.json(
                "{\"streams\": [{\"tap_stream_id\": \"public-gone\"}, {\"tap_stream_id\": \"public-t\"}]}");

        assertThat(pipeline.fails(SOURCE, "public-gone: the source has no such table")
                        .records())
                .hasSize(2);
        pipeline.select("t", "\"replication_key\": \"absent\"")
                .fails(SOURCE, "replication key absent", "Its columns are id,");
        pipeline.config.put("filter_schemas", List.of("Public"));
        pipeline.fails(SOURCE, "no table can be seen");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            config  | {"strict": "maybe"}                                | `strict` must be true or false
            config  | {"filter_schemas": "public"}                       | must be a list
            config  | {"default_replication_method": "FULL"}             | must be FULL_TABLE, INCREMENTAL or LOG_BASED
            config  | {"replication_slot_name": "x'; --"}                | lower-case letters
            config  | {"stream_options": {"t": {}}}                      | `stream_options.t` names no stream
            config  | {"stream_options": {"public-t": {"where": "1"}}}   | is unknown
            config  | {"batch_config": {"storage": {"root": "s3://b"}}}  | must be a folder on this machine
            config  | {"batch_config": {"encoding": {"format": "parquet"}}} | must be jsonl
            config  | {"batch_config": {"storage": {"prefix": "../x"}}}  | A folder belongs in `root`
            config  | {"engine": "oracle"}                               | `engine` must be
            catalog | {}                                                 | has no `streams`
            catalog | {"streams": {}}                                    | `streams` must be a list
            catalog | {"streams": [{}]}                                  | `streams[0]` has no `tap_stream_id`
            catalog | {"streams": [{"stream": "a"}, {"stream": "a"}]}    | repeats the stream a
            catalog | {"streams": [{"stream": "a", "metadata": [{}]}]}   | has no `breadcrumb`
            catalog | {"streams": [{"stream": "public-t", "replication_method": "INCREMENTAL"}]} | one of id, Na"me, at
            catalog | {"streams": [{"stream": "public-t", "replication_key": "doc"}]}            | needs a replication key
            state   | {"type": "STATE", "value": {}}                     | Give the bare value
            state   | {"bookmarks": []}                                  | `bookmarks` must be an object
            """)
    void badInputGetsItsFix(String file, String text, String fix) {
        JsonValue given = Pipeline.json(text);
        switch (file) {
            case "config" -> given.entries().forEach((key, value) -> pipeline.config.put(key, value.plain()));
            case "catalog" -> pipeline.catalog = given;
            default -> pipeline.state = given;
        }

        assertThat(pipeline.fails(CONFIG, fix).records()).isEmpty();
    }
}
