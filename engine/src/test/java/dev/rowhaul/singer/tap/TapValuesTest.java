package dev.rowhaul.singer.tap;

import static dev.rowhaul.run.Failure.Kind.SOURCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.api.SingerTap;
import dev.rowhaul.run.Json;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each table of cases has a type, a literal, and the JSON that must come of it. */
class TapValuesTest {
    @Test
    void postgres() {
        assertSends(Server.POSTGRES, Map.of(), """
                bigint          | -9223372036854775808                   | -9223372036854775808
                boolean         | true                                   | true
                numeric         | 123456789012345678901234567890.00000000010 | 123456789012345678901234567890.00000000010
                numeric         | -3e-25                                 | -0.0000000000000000000000003
                numeric         | 100000000                              | 100000000
                numeric(6,2)    | 0                                      | 0.00
                money           | -1234.5                                | -1234.50
                float8          | 0.1::float8 + 0.2                      | 0.30000000000000004
                float8          | 2e23                                   | 2.0E23
                real            | 0.1                                    | 0.1
                text            | E'"a\\\\b"\\n\\t\\x01 東京😀'            | "\\"a\\\\b\\"\\n\\u0009\\u0001 東京😀"
                bytea           | '\\x00ff'                              | "00ff"
                uuid            | 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' | "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
                varbit          | B'101000001'                           | "101000001"
                date            | '0007-03-02'                           | "0007-03-02"
                date            | '0044-03-15 BC'                        | "0044-03-15 BC"
                time            | '24:00'                                | "24:00:00"
                timetz          | '10:00+05:45'                          | "10:00:00+05:45"
                timestamp       | '1969-12-31 23:59:59.999999'           | "1969-12-31T23:59:59.999999+00:00"
                timestamp       | '-infinity'                            | "-infinity"
                timestamptz     | '2024-03-01 00:30+05:45'               | "2024-02-29T18:45:00+00:00"
                interval        | '1 year 2 days'                        | "+12 mons +2 days +00:00:00"
                json            | E'{"a":\\r\\n1.10}'                    | {"a":1.10}
                jsonb           | '["x", 1e30]'                          | ["x", 1000000000000000000000000000000]
                int[]           | '{1,NULL}'                             | [1,null]
                text[]          | ARRAY['NULL', NULL, '', 'a"\\,{']      | ["NULL",null,"","a\\"\\\\,{"]
                numeric[]       | '{}'                                   | []
                float8[]        | '{1e30,-0.5}'                          | [1e+30,-0.5]
                boolean[]       | '{t,f}'                                | [true,false]
                jsonb[]         | ARRAY['{"a": "\\""}'::jsonb]           | [{"a": "\\""}]
                box[]           | '{(1,1),(0,0);(2,2),(0,0)}'            | "{(1,1),(0,0);(2,2),(0,0)}"
                """);
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void mySql(Server server) {
        assertSends(server, Map.of(), """
                bigint unsigned | 18446744073709551615     | 18446744073709551615
                tinyint(1)      | 7                        | 7
                decimal(65,30)  | -12345678901234567890.5  | -12345678901234567890.500000000000000000000000000000
                float           | 7.654321                 | 7.654321
                time(2)         | '-700:00:00.25'          | "-700:00:00.250000"
                timestamp(6)    | FROM_UNIXTIME(86400.5)   | "1970-01-02T00:00:00.500000+00:00"
                binary(4)       | x'AB'                    | "ab000000"
                bit(3)          | b'101'                   | "101"
                set('x','y')    | 'y,x'                    | "x,y"
                """);
    }

    @Test
    void firebird() {
        assertSends(Server.FIREBIRD, Map.of(), """
                bigint          | 9223372036854775807      | 9223372036854775807
                numeric(18,4)   | 92233720368547.7580      | 92233720368547.7580
                blob            | x'00FF'                  | "00ff"
                time            | '10:00:00.1234'          | "10:00:00.123400"
                """);
    }

    @Test
    void settingsKeepWhatJsonHasNoFormFor() {
        assertSends(Server.POSTGRES, Map.of("use_singer_decimal", true, "arrays_as_string", true), """
                numeric         | 'NaN'                    | "NaN"
                numeric(5,2)    | 1.1                      | "1.10"
                float8          | '-Infinity'              | "-Infinity"
                int[]           | '[0:1]={5,6}'            | "[0:1]={5,6}"
                """);
    }

    @Test
    void aSchemaIsWidenedOnlyWhenAValueNeedsIt() {
        try (TestDatabase source = Server.POSTGRES.newDatabase()) {
            source.execute("CREATE TABLE t (n numeric NOT NULL); INSERT INTO t VALUES (1), ('NaN'), ('Infinity')");
            Pipeline pipeline = new Pipeline(source.readerUrl()).sync();

            assertThat(pipeline.types()).containsExactly("SCHEMA", "RECORD", "SCHEMA", "RECORD", "RECORD", "STATE");
            assertThat(pipeline.records()).containsExactly("{\"n\":1}", "{\"n\":\"NaN\"}", "{\"n\":\"Infinity\"}");
            assertThat(Json.text(pipeline.messages().get(2).plain()))
                    .contains("{\"anyOf\":[{\"type\":[\"number\"]},{\"enum\":[\"NaN\",\"Infinity\",\"-Infinity\"]}]}");
        }
    }

    @Test
    void aSubstituteIsCountedOrRefused() {
        try (TestDatabase source = Server.POSTGRES.newDatabase()) {
            source.execute("CREATE TABLE t AS SELECT '[0:0]={2}'::int[] AS a");
            Pipeline pipeline = new Pipeline(source.readerUrl()).sync();

            assertThat(pipeline.records()).containsExactly("{\"a\":[2]}");
            assertThat(String.join("\n", pipeline.notices)).contains("a has 1 substitute for an array's lower");
            pipeline.select("t", "\"key_properties\": [\"a\"]").fails(SOURCE, "its key column a");
            assertThat(new Pipeline(source.readerUrl(), "strict", true)
                            .fails(SOURCE, "its column a", "strict")
                            .types())
                    .as("no state may seem to finish the stream")
                    .containsExactly("SCHEMA", "STATE", "SCHEMA");
        }
    }

    @Test
    void aJsonArrayOfSeveralDimensionsNeedsItsText() {
        try (TestDatabase source = Server.POSTGRES.newDatabase()) {
            source.execute("CREATE TABLE t AS SELECT '{{1},{2}}'::jsonb[] AS a");

            new Pipeline(source.readerUrl()).fails(SOURCE, "its column a", "arrays_as_string");
            assertThat(new Pipeline(source.readerUrl(), "arrays_as_string", true)
                            .sync()
                            .records())
                    .containsExactly("{\"a\":\"{{1},{2}}\"}");
        }
    }

    @Test
    void anImpossibleDateIsCounted() {
        try (TestDatabase source = Server.MARIADB.newDatabase()) {
            source.execute("SET sql_mode = ''; CREATE TABLE t (d date NOT NULL); INSERT INTO t VALUES ('2021-04-00')");
            Pipeline pipeline = new Pipeline(source.readerUrl()).sync();

            assertThat(pipeline.records()).containsExactly("{\"d\":null}");
            assertThat(pipeline.notices).contains("its column d has 1 substitute for an impossible date");
        }
    }

    @Test
    void valuesLargerThanAnyBufferArriveWhole() {
        try (TestDatabase source = Server.POSTGRES.newDatabase()) {
            source.execute(
                    "CREATE TABLE t AS SELECT repeat('é\"', 700000) AS v, 1e131071 AS n FROM generate_series(1, 2)");
            String expected = "{\"v\":\"" + "é\\\"".repeat(700_000) + "\",\"n\":1" + "0".repeat(131_071) + "}";
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            try (SingerTap tap =
                    new SingerTap(Pipeline.json(Json.text(Map.of("url", source.readerUrl()))), event -> {})) {
                tap.sync(null, null, out);
            }

            assertThat(out.toString(UTF_8)
                            .lines()
                            .filter(line -> line.contains(expected))
                            .count())
                    .isEqualTo(2);
        }
    }

    @Test
    void everyDayIsSpelledAsTheJdkSpellsIt() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        JsonOut out = new JsonOut(bytes);
        for (LocalDate day = LocalDate.of(1, 1, 1);
                day.getYear() < 10_000;
                day = day.plusDays(day.getYear() / 400 == 4 ? 1 : 97)) {
            out.date((int) ChronoUnit.DAYS.between(LocalDate.of(2000, 1, 1), day));
            out.flush();
            assertThat(bytes.toString(UTF_8)).isEqualTo(day.toString());
            bytes.reset();
        }
    }

    private static void assertSends(Server server, Map<String, Object> settings, String table) {
        List<String[]> cases = table.lines().map(line -> line.split(" +\\| ")).toList();
        try (TestDatabase source = server.newDatabase()) {
            String quote = server == Server.FIREBIRD ? "\"" : "";
            source.execute("CREATE TABLE t (" + list(cases, quote + "c%d" + quote + " %s", 0, ", ") + ")");
            source.execute("INSERT INTO t VALUES (" + list(cases, "%2$s", 1, ", ") + ")");
            Pipeline pipeline = new Pipeline(source.readerUrl());
            pipeline.config.putAll(settings);

            assertThat(pipeline.sync().records()).containsExactly("{" + list(cases, "\"c%d\":%s", 2, ",") + "}");
        }
    }

    private static String list(List<String[]> cases, String form, int part, String between) {
        return IntStream.range(0, cases.size())
                .mapToObj(i -> form.formatted(i, cases.get(i)[part]))
                .collect(Collectors.joining(between));
    }
}
