package dev.rowhaul.singer.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.rowhaul.api.SingerTarget;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Json;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** Loads messages into the schema {@code s}, which each test finds empty. In their JSON, a backtick is a double quote. */
abstract class OnOneDatabase {
    static final String ID = "`id`: {`type`: `integer`}";
    static final String ID_AND_V = ID + ", `v`: {`type`: [`string`, `null`]}";

    static TestDatabase database;

    final List<String> states = new CopyOnWriteArrayList<>();
    final List<String> notices = new CopyOnWriteArrayList<>();
    final Map<String, Object> config = Json.object("default_target_schema", "s");

    @BeforeAll
    static void createDatabase() {
        database = Server.POSTGRES.newDatabase();
    }

    @AfterAll
    static void dropDatabase() {
        if (database != null) {
            database.close();
        }
    }

    @BeforeEach
    void emptySchema() {
        database.execute("DROP SCHEMA IF EXISTS s CASCADE; CREATE SCHEMA s");
        config.put("url", database.ownerUrl());
    }

    static String schema(String stream, String key, String properties) {
        return "{`type`: `SCHEMA`, `stream`: `" + stream + "`, `key_properties`: [" + key
                + "], `schema`: {`type`: `object`, `properties`: {" + properties + "}}}";
    }

    /** Of the stream {@code t}, keyed by {@code id}. */
    static String schema(String properties) {
        return schema("t", "`id`", properties);
    }

    static String record(String stream, String fields, String envelope) {
        return "{`type`: `RECORD`, `stream`: `" + stream + "`, `record`: {" + fields + "}" + envelope + "}";
    }

    static String record(String fields) {
        return record("t", fields, "");
    }

    static String row(int id, String v) {
        return record("`id`: " + id + ", `v`: `" + v + "`");
    }

    static String state(int number) {
        return "{`type`: `STATE`, `value`: " + number + "}";
    }

    static byte[] bytes(String... lines) {
        return (String.join("\n", lines) + "\n").replace('`', '"').getBytes(UTF_8);
    }

    SingerTarget target() {
        return new SingerTarget(new JsonValue("the config", "", config), new Budget(1, 1 << 20), event -> {
            if (event instanceof Event.Notice notice) {
                notices.add(notice.text());
            }
        });
    }

    List<TableResult> load(InputStream in) {
        try (SingerTarget target = target()) {
            return target.load(in, states::add);
        }
    }

    List<TableResult> load(String... lines) {
        return load(new ByteArrayInputStream(bytes(lines)));
    }

    Failure failure(String... lines) {
        return catchThrowableOfType(Failure.class, () -> load(lines));
    }

    List<String> rows(String query) {
        return database.rows("SET TimeZone = 'UTC'; " + query);
    }

    /** Of the table {@code t}. */
    List<String> idsAndValues() {
        return rows("SELECT id, v FROM s.t ORDER BY id, v");
    }

    /** Without the metadata. */
    List<String> columns() {
        return rows("SELECT attname || ' ' || format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid ="
                + " 's.t'::regclass AND attnum > 0 AND NOT attisdropped AND attname !~ '^_sdc' ORDER BY attnum");
    }
}
