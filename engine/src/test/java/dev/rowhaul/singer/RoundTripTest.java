package dev.rowhaul.singer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.api.SingerTap;
import dev.rowhaul.api.SingerTarget;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Json;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Values go from a source through the tap and the target, and must arrive as they were. */
class RoundTripTest {
    private final TestDatabase target = Server.POSTGRES.newDatabase();
    private TestDatabase source;
    private volatile String state = "{}";

    @AfterEach
    void drop() {
        target.close();
        if (source != null) {
            source.close();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "MYSQL", "FIREBIRD"})
    void extremesSurviveByEveryPath(Server server, @TempDir Path folder) {
        source = server.newDatabase();
        String values = switch (server) {
            case FIREBIRD -> {
                source.execute("""
                                CREATE TABLE "t" ("id" bigint NOT NULL PRIMARY KEY, "n" numeric(18,4), "at" timestamp, "b" blob)""");
                yield "-92233720368547.7580, '2024-02-29 18:45:00.0001', x'00FF5C22'";
            }
            case MARIADB, MYSQL -> {
                source.execute("CREATE TABLE t (id bigint PRIMARY KEY, n decimal(18,4), at timestamp(6) NULL, b blob)");
                yield "-92233720368547.7580, CONVERT_TZ('2024-03-01 00:30:00.0001', '+05:45', @@time_zone), x'00FF5C22'";
            }
            default -> {
                source.execute("CREATE TABLE t (id bigint PRIMARY KEY, n numeric(18,4), at timestamptz, b bytea)");
                yield "-92233720368547.7580, '2024-03-01 00:30:00.0001+05:45', '\\x00ff5c22'";
            }
        };
        String insert = "INSERT INTO " + (server == Server.FIREBIRD ? "\"t\"" : "t") + " VALUES (%s, " + values + ")";
        String arrived = "|-92233720368547.7580|2024-02-29 18:45:00.0001+00|\\x00ff5c22";
        source.execute(insert.formatted("9223372036854775807"));

        run(source.readerUrl());
        assertThat(rows("id, n, at, b")).containsExactly("9223372036854775807" + arrived);

        target.execute("DELETE FROM raw.t");
        run(
                source.readerUrl(),
                "use_singer_decimal",
                true,
                "emit_activate_version_messages",
                true,
                "batch_config",
                Map.of("storage", Map.of("root", folder.toString())));
        assertThat(rows("id, n, at, b")).containsExactly("9223372036854775807" + arrived);

        if (server != Server.FIREBIRD) {
            run(source.followerUrl(), "default_replication_method", "LOG_BASED");
            source.execute("DELETE FROM t; " + insert.formatted("-9223372036854775807"));
            run(source.followerUrl(), "default_replication_method", "LOG_BASED");
            assertThat(rows("id, n, at, b")).containsExactly("-9223372036854775807" + arrived);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void numbersWiderThanABigintSurvive(Server server) {
        source = server.newDatabase();
        String decimal = "9".repeat(35) + "." + "0".repeat(29) + "1";
        source.execute("CREATE TABLE t (u bigint unsigned PRIMARY KEY, n decimal(65,30), i int unsigned);"
                + " INSERT INTO t VALUES (18446744073709551615, " + decimal + ", 4294967295)");

        run(source.readerUrl());

        assertThat(rows("u, n, i")).containsExactly("18446744073709551615|" + decimal + "|4294967295");
    }

    @Test
    void postgresReadsBackAsItPrints() {
        source = Server.POSTGRES.newDatabase();
        source.execute("""
                CREATE TABLE t (n numeric, f float8, d date, at timestamptz, clock time, u uuid, v text, j jsonb, a bigint[], s text[]);
                INSERT INTO t VALUES
                  (3e-25, 0.1::float8 + 0.2, '0007-03-02', '1883-11-18 12:00-04:56:02', '23:59:59.999999', gen_random_uuid(),
                   E'"\\\\N\\t\\n😀', '{"p": 1.10, "big": 18446744073709551616}', '{-9223372036854775808,NULL}', '{"NULL",NULL,"","a\\\\\\""}'),
                  (1e100, -0.5, 'infinity', '-infinity', '24:00', NULL, '', '"text"', '{0}', '{}'),
                  (0.000, NULL, '0044-03-15 BC', '12345-01-01 00:00+00', NULL, NULL, 'NULL', '[]', NULL, NULL)""");
        String columns = "n, f, d, at, clock, u, v, j, a, s";

        run(source.readerUrl());

        assertThat(rows(columns)).containsExactlyInAnyOrderElementsOf(source.rows("SELECT " + columns + " FROM t"));
    }

    @Test
    void nonFiniteNumbersAndNestedArraysSurviveByEveryPath(@TempDir Path folder) {
        source = Server.POSTGRES.newDatabase();
        source.execute("""
                CREATE TABLE t (n numeric PRIMARY KEY, f float8, r real NOT NULL, a int[], fa float8[], s text[]);
                INSERT INTO t VALUES (1, 2.5, 3.5, '{1}', '{1.5}', '{a}'),
                  ('NaN', '-Infinity', 'Infinity', '{{1,2,3},{4,NULL,6}}', '{NaN,1.5,NULL}', '{{{a}},{{"{"}}}')""");
        String columns = "n, f, r, a, fa, s";
        Runnable compare = () -> assertThat(rows(columns))
                .containsExactlyInAnyOrderElementsOf(source.rows("SELECT " + columns + " FROM t"));

        run(source.readerUrl(), "strict", true);
        compare.run();

        target.execute("DELETE FROM raw.t");
        run(source.readerUrl(), "batch_config", Map.of("storage", Map.of("root", folder.toString())));
        compare.run();

        run(source.followerUrl(), "default_replication_method", "LOG_BASED");
        source.execute("DELETE FROM t WHERE n = 'NaN'; UPDATE t SET f = 'NaN', a = '{{7}}'");
        run(source.followerUrl(), "default_replication_method", "LOG_BASED");
        compare.run();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB"})
    void aLoggedTruncateEmptiesTheTable(Server server) {
        source = server.newDatabase();
        source.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        run(source.followerUrl(), "default_replication_method", "LOG_BASED");
        assertThat(rows("id")).containsExactly("1");

        source.execute("TRUNCATE TABLE t");
        run(source.followerUrl(), "default_replication_method", "LOG_BASED");

        assertThat(rows("id")).isEmpty();
    }

    private void run(String url, Object... settings) {
        Map<String, Object> config = Json.object(settings);
        config.put("url", url);
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        try (SingerTap tap = new SingerTap(json(config), event -> {})) {
            tap.sync(null, JsonValue.parse("the state", state), messages);
        }
        JsonValue into = json(Map.of("url", target.ownerUrl(), "default_target_schema", "raw", "hard_delete", true));
        try (SingerTarget loader = new SingerTarget(into, Budget.defaults(), event -> {})) {
            loader.load(new ByteArrayInputStream(messages.toByteArray()), printed -> state = printed);
        }
    }

    private List<String> rows(String columns) {
        return target.rows("SELECT " + columns + " FROM raw.t");
    }

    private static JsonValue json(Map<String, Object> config) {
        return JsonValue.parse("the config", Json.text(config));
    }
}
