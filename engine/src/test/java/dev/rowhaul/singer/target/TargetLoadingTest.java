package dev.rowhaul.singer.target;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.run.Failure;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TargetLoadingTest extends OnOneDatabase {
    private static final String SCHEMA = schema(ID_AND_V);

    private static String versioned(int id, int version) {
        return record("t", "`id`: " + id, ", `version`: " + version);
    }

    private static String activate(int version) {
        return "{`type`: `ACTIVATE_VERSION`, `stream`: `t`, `version`: " + version + "}";
    }

    private static String deleted(int id) {
        return record("`id`: " + id + ", `_sdc_deleted_at`: `2024-01-01T00:00:00Z`");
    }

    @Test
    void typesOfMessagesKnowNoLetterCase() {
        load(
                schema(ID_AND_V).replace("SCHEMA", "Schema"),
                row(1, "a").replace("RECORD", "record"),
                state(1).replace("STATE", "state"));
        assertThat(idsAndValues()).containsExactly("1|a");
        assertThat(states).containsExactly("1");
    }

    @Test
    void theLastRecordOfAKeyWinsInANewTableAndInAnOldOne() {
        load(SCHEMA, row(1, "a"), row(2, "b"), row(1, "c"), row(3, "d"));
        assertThat(idsAndValues()).containsExactly("1|c", "2|b", "3|d");
        assertThat(columns()).containsExactly("id bigint", "v text");
        assertThat(rows("SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 's.t'::regclass"
                        + " AND contype = 'p'"))
                .containsExactly("PRIMARY KEY (id)");

        load(SCHEMA, row(2, "e"), row(4, "f"), row(2, "g"), record("`id`: 3"));
        assertThat(idsAndValues()).containsExactly("1|c", "2|g", "3|NULL", "4|f");
    }

    @Test
    void appendingKeepsTwins() {
        config.putAll(Map.of("load_method", "append-only", "add_record_metadata", false));

        load(SCHEMA, row(1, "a"), row(1, "a"));
        load(SCHEMA, row(1, "a"));

        assertThat(rows("SELECT * FROM s.t")).containsExactly("1|a", "1|a", "1|a");
    }

    @Test
    void overwritingKeepsViewsAndHappensOnlyAtAGoodEnd() {
        config.putAll(Map.of("load_method", "overwrite", "batch_size_rows", 1));
        load(SCHEMA, row(1, "a"), row(2, "b"));
        database.execute("CREATE VIEW s.seen AS SELECT id, v FROM s.t");

        assertThat(failure(SCHEMA, row(3, "c"), state(1), row(4, "d"), "oops")).hasMessageStartingWith("line 5");
        assertThat(failure(SCHEMA, state(2)).kind()).isEqualTo(Failure.Kind.BLOCKED);
        assertThat(states).isEmpty();
        assertThat(idsAndValues()).containsExactly("1|a", "2|b");
        assertThat(rows("SELECT relname FROM pg_class WHERE relname ~ '^_rowhaul_stage'"))
                .isEmpty();

        load(SCHEMA, row(2, "x"), state(3), row(5, "y"), row(2, "z"), state(3));
        assertThat(rows("SELECT * FROM s.seen ORDER BY id")).containsExactly("2|z", "5|y");
        assertThat(states).containsExactly("3");

        config.put("allow_empty", true);
        load(SCHEMA, state(4));
        assertThat(idsAndValues()).isEmpty();
    }

    @Test
    void overwritingAUsersTableMergesIntoIt() {
        database.execute("CREATE TABLE s.t (id int PRIMARY KEY, v varchar(5), mine text DEFAULT 'new');"
                + " INSERT INTO s.t VALUES (1, 'a', 'old'), (2, 'b', 'old')");
        config.put("load_method", "overwrite");

        load(SCHEMA, row(2, "x"), row(3, "y"), row(2, "z"));

        assertThat(rows("SELECT id, v, mine FROM s.t ORDER BY id")).containsExactly("2|z|old", "3|y|new");
    }

    @Test
    void columnsAreAddedAndWidenedButNeverDroppedOrNarrowed() {
        load(
                schema(ID + ", `n`: {`type`: `integer`}, `old`: {`type`: `boolean`}, `v`: {`type`: `string`}"),
                record("`id`: 1, `n`: 5, `old`: true, `v`: `a`"),
                schema(ID + ", `n`: {`type`: `number`}, `v`: {`type`: `integer`}, `new`: {`type`: `string`}"),
                record("`id`: 2, `n`: 0.5, `v`: 7, `new`: `b`"));
        load(schema(ID + ", `n`: {`type`: `integer`}"), record("`id`: 1, `n`: 6"));

        assertThat(columns()).containsExactly("id bigint", "n numeric", "old boolean", "v text", "new text");
        assertThat(rows("SELECT id, n, old, v, new FROM s.t ORDER BY id"))
                .containsExactly("1|6|t|a|NULL", "2|0.5|NULL|7|b");
    }

    @Test
    void aNewKeyKeepsTheRowsThatLackIt() {
        load(SCHEMA, row(1, "a"));

        load(schema("t", "`code`", ID_AND_V + ", `code`: {}"), record("`id`: 1, `v`: `b`, `code`: `x`"));

        assertThat(idsAndValues()).containsExactly("1|a", "1|b");
    }

    @Test
    void aTableOfTargetPostgresKeepsItsTypesAndReceivesUtc() {
        database.execute("""
                CREATE TABLE s.t (id bigint PRIMARY KEY, at timestamp, bytes text, n integer, doc jsonb,
                  _sdc_extracted_at timestamp, _sdc_received_at timestamp, _sdc_batched_at timestamp,
                  _sdc_deleted_at timestamp, _sdc_sequence bigint, _sdc_table_version bigint, _sdc_sync_started_at bigint);
                INSERT INTO s.t (id) VALUES (1), (2)""");
        String schema = schema(ID + """
                , `at`: {`type`: `string`, `format`: `date-time`}, `n`: {`type`: `number`}, `doc`: {`type`: `string`}, \
                `bytes`: {`type`: `string`, `contentEncoding`: `base16`}""");

        load(schema, record("`id`: 1, `at`: `2024-01-01T00:00:00+09:00`, `bytes`: `00ff`, `n`: 3.0, `doc`: `12`"));

        assertThat(rows(
                        "SELECT at, bytes, n, doc, _sdc_received_at - (now() AT TIME ZONE 'UTC') BETWEEN '-5 min' AND '5 min'"
                                + " FROM s.t ORDER BY id"))
                .containsExactly("2023-12-31 15:00:00|00ff|3|\"12\"|t", "NULL|NULL|NULL|NULL|NULL");
        assertThat(failure(schema, record("`id`: 2, `n`: 3.5"), state(1)))
                .hasMessageContainingAll("s.t: ", "id=2", "3.5");
        assertThat(states).isEmpty();
    }

    @Test
    void aRowThatTheTableRefusesCanBeSetAside() {
        database.execute("CREATE TABLE s.t (id bigint PRIMARY KEY, v text CHECK (v <> 'bad'))");
        config.put("on_reject", "set_aside");

        load(SCHEMA, row(1, "a"), row(2, "bad"), state(1));

        assertThat(idsAndValues()).containsExactly("1|a");
        assertThat(rows("SELECT key ->> 'id' FROM _rowhaul.rejects")).containsExactly("2");
    }

    @Test
    void metadataComesFromTheMessageWhateverTheOrderOfItsFields() {
        long before = System.currentTimeMillis();

        load(
                SCHEMA,
                "{`record`: {`id`: 1}, `stream`: `t`, `time_extracted`: `2024-01-01T01:00:00+01:00`, `type`: `RECORD`, `version`: 7}",
                deleted(2));

        assertThat(rows("SELECT id, _sdc_extracted_at::text, _sdc_table_version, _sdc_deleted_at::text,"
                        + " _sdc_sequence >= _sdc_sync_started_at AND _sdc_sync_started_at >= " + before
                        + " AND extract(epoch FROM _sdc_received_at) * 1000 = _sdc_sequence FROM s.t ORDER BY id"))
                .containsExactly("1|2024-01-01 00:00:00+00|7|NULL|t", "2|NULL|NULL|2024-01-01 00:00:00+00|t");
    }

    @Test
    void hardDeleteRemovesDeletedRecordsInOrder() {
        config.put("hard_delete", true);

        load(SCHEMA, row(1, "a"), row(2, "b"), deleted(1), deleted(3), row(3, "c"), row(4, "d"));
        assertThat(idsAndValues()).containsExactly("2|b", "3|c", "4|d");

        load(SCHEMA, deleted(2), deleted(3), row(3, "e"), row(5, "f"), deleted(5));
        assertThat(idsAndValues()).containsExactly("3|e", "4|d");
    }

    @Test
    void anActivationFlagsOlderRowsAndAStaleOneFlagsNothing() {
        load(SCHEMA, versioned(1, 1), versioned(2, 1), row(3, "unversioned"));
        load(SCHEMA, versioned(2, 5), versioned(4, 5), activate(5));
        load(SCHEMA, activate(4));

        assertThat(rows("SELECT id FROM s.t WHERE _sdc_deleted_at IS NULL ORDER BY id"))
                .containsExactly("2", "4");
        assertThat(rows("SELECT count(*) FROM s.t")).containsExactly("4");
    }

    @Test
    void anActivationCommitsWithItsRows() {
        load(SCHEMA, versioned(1, 1), versioned(2, 1));
        database.execute("""
                CREATE TABLE s.writes (transaction bigint DEFAULT txid_current());
                CREATE FUNCTION s.note() RETURNS trigger LANGUAGE plpgsql
                  AS 'BEGIN INSERT INTO s.writes DEFAULT VALUES; RETURN NULL; END';
                CREATE TRIGGER note AFTER INSERT OR UPDATE ON s.t FOR EACH ROW EXECUTE FUNCTION s.note()""");
        load(SCHEMA, versioned(2, 2), versioned(3, 2), activate(2));

        assertThat(rows("SELECT count(*), count(DISTINCT transaction) FROM s.writes"))
                .containsExactly("3|1");
    }

    @Test
    void anEarlyActivationWaitsForItsRows() {
        config.put("hard_delete", true);
        load(SCHEMA, activate(1), row(1, "a"), row(2, "b"));

        assertThat(failure(SCHEMA, activate(2), row(1, "c"), "{`type`")).hasMessageStartingWith("line 4");
        assertThat(idsAndValues()).containsExactly("1|c", "2|b");
        assertThat(failure(SCHEMA, activate(3), state(1), "oops")).hasMessageStartingWith("line 4");
        assertThat(failure(SCHEMA, activate(3), state(1))).hasMessageContaining("`allow_empty`");
        assertThat(states).isEmpty();

        load(SCHEMA, activate(4), row(2, "d"), state(2));
        assertThat(idsAndValues()).containsExactly("2|d");
    }

    @Test
    void aRecordMayHoldItsVersionItself() {
        config.put("hard_delete", true);

        load(SCHEMA, versioned(1, 1), record("`id`: 2, `_sdc_table_version`: 2"), activate(2));

        assertThat(rows("SELECT id, _sdc_table_version FROM s.t")).containsExactly("2|2");
    }

    @Test
    void anActivationNeverCascadesIntoAUsersRows() {
        config.put("hard_delete", true);
        load(SCHEMA, versioned(1, 1));
        database.execute(
                "CREATE TABLE s.mine (id bigint REFERENCES s.t ON DELETE CASCADE); INSERT INTO s.mine VALUES (1)");

        assertThat(failure(SCHEMA, versioned(2, 2), activate(2)).kind()).isEqualTo(Failure.Kind.BLOCKED);
        assertThat(rows("SELECT * FROM s.mine")).containsExactly("1");
    }

    @Test
    void batchFilesLoadInTheirPlaceAmongRecords(@TempDir Path folder) throws IOException {
        Path packed = folder.resolve("a b.jsonl.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
            out.write(bytes("{`id`: 1, `v`: `file`}", "", "{`id`: 2, `v`: `file`}"));
        }
        Path plain = Files.write(folder.resolve("bad.jsonl"), bytes("{`id`: 3}", "{`id`: `x`}"));
        String batch = "{`type`: `BATCH`, `stream`: `t`, `version`: 3, `encoding`: {%s}, `manifest`: [`%s`]}";

        load(
                SCHEMA,
                row(1, "a"),
                batch.formatted("`format`: `jsonl`, `compression`: `gzip`", packed.toUri()),
                row(2, "b"));

        assertThat(rows("SELECT id, v, _sdc_table_version FROM s.t ORDER BY id"))
                .containsExactly("1|file|3", "2|b|NULL");
        assertThat(failure(SCHEMA, batch.formatted("`format`: `jsonl`", plain.toUri())))
                .hasMessageStartingWith("line 2 of " + plain.toUri() + ", stream t: the field id");
        assertThat(failure(
                        SCHEMA,
                        batch.formatted(
                                "`format`: `jsonl`", folder.resolve("gone").toUri())))
                .hasMessageContaining("names a file that cannot be read");
        assertThat(failure(SCHEMA, batch.formatted("`format`: `parquet`", plain.toUri())))
                .hasMessageContaining("other than jsonl");
    }

    @Test
    void twoStreamsNeverShareATableByAccident() {
        String[] messages = {schema("a-t", "", ID), schema("s-t", "", ID), record("s-t", "`id`: 1", "")};

        assertThat(failure(messages)).hasMessageContainingAll("line 2", "s.t", "a-t", "`table_names`");

        config.putAll(Map.of("default_target_schema", "", "table_names", Map.of("a-t", "with-dash")));
        load(messages);
        assertThat(rows("SELECT (SELECT count(*) FROM a.\"with-dash\"), count(*) FROM s.t"))
                .containsExactly("0|1");
    }

    @Test
    void aTapThatDiesBetweenLinesRetiresNothing() {
        String live = "SELECT id, v FROM s.t WHERE _sdc_deleted_at IS NULL ORDER BY id";
        config.put("batch_size_rows", 1);
        load(SCHEMA, activate(1), row(1, "a"), row(2, "b"), state(1));

        assertThat(failure(SCHEMA, activate(2))).hasMessageContainingAll("stream t", "`require_final_state`");
        assertThat(failure(SCHEMA, activate(3), row(1, "c"), state(2), row(3, "d"))
                        .kind())
                .isEqualTo(Failure.Kind.SOURCE);
        config.put("load_method", "overwrite");
        assertThat(failure(SCHEMA, row(1, "e"))).hasMessageContaining("without a STATE");
        assertThat(failure(SCHEMA, row(1, "e"), state(3), SCHEMA)).hasMessageContaining("without a STATE");
        assertThat(rows(live)).containsExactly("1|c", "2|b", "3|d");
        assertThat(states).containsExactly("1");

        config.putAll(Map.of("load_method", "upsert", "require_final_state", false));
        load(SCHEMA, activate(4), row(1, "f"));
        assertThat(rows(live)).containsExactly("1|f");
    }

    @Test
    void aStreamWhoseBookmarkCannotChangeEndsWithoutAState() {
        String state = "{`type`: `STATE`, `value`: {%s`bookmarks`: {`%s`: %s}}}";
        String children = "{`partitions`: [{`context`: {`parent`: 1}%s}]}";
        config.put("hard_delete", true);
        load(SCHEMA, activate(1), row(1, "a"), row(2, "b"), row(3, "c"), state(1));

        for (String unfinished : List.of(
                state.formatted("", "other", "{}"),
                state.formatted("", "t", "{`starting_replication_value`: null}"),
                state.formatted("", "t", children.formatted(", `progress_markers`: {}")),
                state.formatted("`currently_syncing`: `t`, ", "t", "{}"))) {
            assertThat(failure(SCHEMA, activate(2), row(1, "d"), unfinished, row(2, "e")))
                    .as(unfinished)
                    .hasMessageContaining("without a STATE");
        }

        load(SCHEMA, activate(3), row(1, "f"), state.formatted("", "t", "{}"), row(2, "g"));
        assertThat(idsAndValues()).containsExactly("1|f", "2|g");
        assertThat(states).last().isEqualTo("{\"bookmarks\": {\"t\": {}}}");
        config.put("load_method", "overwrite");
        load(state.formatted("", "t", children.formatted("")), SCHEMA, row(4, "h"));
        assertThat(idsAndValues()).containsExactly("4|h");
    }

    @Test
    void aStateWaitsOnlyForAnActivationThatHasRowsToRetire() {
        load(SCHEMA, versioned(1, 1), versioned(2, 1));

        failure(SCHEMA, activate(1), versioned(1, 1), state(1), "oops");
        failure(SCHEMA, activate(2), versioned(1, 2), state(2), "oops");

        assertThat(states).containsExactly("1");
    }

    @Test
    void anEarlyActivationThatIsRepeatedForEachParentStillWaits() {
        config.put("hard_delete", true);
        load(SCHEMA, versioned(1, 1), versioned(2, 1));

        failure(SCHEMA, activate(2), versioned(1, 2), SCHEMA, activate(2), "oops");
        assertThat(rows("SELECT id FROM s.t ORDER BY id")).containsExactly("1", "2");

        load(SCHEMA, activate(3), versioned(1, 3), SCHEMA, activate(3), versioned(3, 3), state(1));
        assertThat(rows("SELECT id FROM s.t ORDER BY id")).containsExactly("1", "3");
    }

    @Test
    void aSchemaWithTheSameColumnsDoesNotEndAnOverwrite() {
        load(SCHEMA, row(1, "a"));
        config.put("load_method", "overwrite");
        String narrower = schema(ID + ", `v`: {`type`: `string`, `maxLength`: 1}");

        assertThat(failure(SCHEMA, row(2, "b"), narrower, row(3, "cc"))).hasMessageContaining("maxLength");
        assertThat(idsAndValues()).containsExactly("1|a");

        load(SCHEMA, row(2, "b"), narrower, row(3, "c"));
        assertThat(idsAndValues()).containsExactly("2|b", "3|c");
    }

    @Test
    void aReferenceGivesItsTypeAndItsRules() {
        String schema = """
                {`type`: `SCHEMA`, `stream`: `t`, `schema`: {`properties`: {`n`: {`$ref`: `#/$defs/a~1b`}, \
                `tree`: {`$ref`: `#/$defs/node`}, `far`: {`$ref`: `other.json`}}, `$defs`: {`a/b`: {`type`: `integer`}, \
                `node`: {`type`: `object`, `properties`: {`next`: {`$ref`: `#/$defs/node`}}}}}}""";

        load(schema, record("`n`: 1, `tree`: {`next`: {`next`: {}}}, `far`: 2"));

        assertThat(columns()).containsExactly("n bigint", "tree jsonb", "far text");
        assertThat(failure(schema, record("`tree`: {`next`: 5}"))).hasMessageContaining("tree.next is 5");
        assertThat(failure(schema(ID + ", `a`: {`$ref`: `#/properties/b`}, `b`: {`$ref`: `#/properties/a`}"), "oops"))
                .hasMessageStartingWith("line 2");
    }

    @Test
    void aReferenceMayBeEncodedOrPointIntoAList() {
        load(schema(ID + ", `a b`: {`anyOf`: [{`type`: `null`}, {`type`: `boolean`}]},"
                + " `c`: {`$ref`: `#/properties/a%20b/anyOf/1`}, `d`: {`$ref`: `#/properties/a b/anyOf/2`}"));

        assertThat(columns()).containsExactly("id bigint", "a b boolean", "c boolean", "d text");
    }

    @Test
    void aRaggedArrayIsRefused() {
        config.put("validate_records", false);
        String schema = schema(ID + ", `a`: {`type`: `array`, `items`: {`type`: `integer`}}");

        for (String array : List.of("[[1],[2,3]]", "[[1],2]", "[1,[2]]", "[[]]", "[[1],null]", "[[[[[[[1]]]]]]]")) {
            assertThat(failure(schema, record("`id`: 1, `a`: " + array)))
                    .as(array)
                    .hasMessageContaining("whose shape");
        }
    }

    @Test
    void adviceNamesTheKeysOfThisConfig() {
        database.execute("CREATE VIEW s.w AS SELECT 1 AS id");

        assertThat(failure(schema("w", "", ID))).hasMessageEndingWith("another name in `table_names`.");
        config.put("default_target_schema", "pg_mine");
        assertThat(failure(SCHEMA)).hasMessageEndingWith("`default_target_schema`.");
    }

    @Test
    void arraysWidenAndNoNumberPassesForTrue() {
        String fields = ID + ", `b`: {`type`: `%s`}, `a`: {`type`: `array`, `items`: {`type`: `%s`}}";
        load(schema(fields.formatted("boolean", "integer")), record("`id`: 1, `b`: true, `a`: [1]"));
        load(schema(fields.formatted("integer", "number")), record("`id`: 2, `b`: 0, `a`: [1.5]"));
        String last = schema(fields.formatted("integer", "string"));

        assertThat(failure(last, record("`id`: 3, `a`: [`x`]"), record("`id`: 4, `b`: 5")))
                .hasMessageContaining("b is 5, which is neither true nor false");
        assertThat(rows("SELECT id, b, a FROM s.t ORDER BY id")).containsExactly("1|t|{1}", "2|f|{1.5}", "3|NULL|{x}");
    }
}
