package dev.rowhaul.singer.target;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TargetValuesTest extends OnOneDatabase {
    /** Each line is a value as JSON, an arrow, and what PostgreSQL must then print for it. */
    private void check(String schema, String type, String cases) {
        database.execute("DROP TABLE IF EXISTS s.t");
        List<String> lines = new ArrayList<>(List.of(schema(ID + ", `v`: " + schema)));
        List<String> expected = new ArrayList<>();
        for (String line : cases.lines().toList()) {
            String[] sides = line.split(" -> ", 2);
            lines.add(record("`v`: " + sides[0] + ", `id`: " + lines.size()));
            expected.add(sides[1]);
        }
        load(lines.toArray(String[]::new));
        assertThat(columns()).containsExactly("id bigint", "v " + type);
        assertThat(rows("SELECT v::text FROM s.t ORDER BY id")).containsExactlyElementsOf(expected);
    }

    @Test
    void integersKeepEveryDigit() {
        check("{`type`: [`integer`, `null`]}", "bigint", """
                9223372036854775807 -> 9223372036854775807
                -9223372036854775808 -> -9223372036854775808
                9007199254740993 -> 9007199254740993
                -0 -> 0
                12.0 -> 12
                1e3 -> 1000
                null -> NULL""");
        check("{`type`: `integer`, `minimum`: -32768, `maximum`: 32767}", "smallint", "-32768 -> -32768");
        check("{`type`: `integer`, `minimum`: 0, `maximum`: 32768}", "integer", "32768 -> 32768");
        check("{`type`: `integer`, `x-sql-datatype`: `smallint`}", "smallint", "7 -> 7");
        check(
                "{`type`: `integer`, `minimum`: 0, `maximum`: 18446744073709551615}",
                "numeric",
                "18446744073709551615 -> 18446744073709551615");
    }

    @Test
    void decimalsKeepEveryDigit() {
        check("{`type`: `number`}", "numeric", """
                0.30000000000000004 -> 0.30000000000000004
                -12345678901234567890.123456789012345678900 -> -12345678901234567890.123456789012345678900
                3E-25 -> 0.0000000000000000000000003
                1.5e+3 -> 1500
                NaN -> NaN
                -Infinity -> -Infinity""");
        check("{`type`: `string`, `format`: `singer.decimal`, `precision`: 4, `scale`: 1}", "numeric", """
                `1.10` -> 1.10
                `-.5` -> -0.5
                `+7` -> 7
                `Infinity` -> Infinity""");
        check("{`type`: `string`, `format`: `x-singer.decimal`}", "numeric", "`1E+2` -> 100");
    }

    @Test
    void dateTimesInTheSpellingsOfTaps() {
        check("{`type`: `string`, `format`: `date-time`}", "timestamp with time zone", """
                `2024-02-29T23:30:00Z` -> 2024-02-29 23:30:00+00
                `2024-02-29T23:30:00.5-05:30` -> 2024-03-01 05:00:00.5+00
                `2024-01-01T00:00:00.000+0100` -> 2023-12-31 23:00:00+00
                `2024-01-01 00:00:00+02` -> 2023-12-31 22:00:00+00
                `2024-01-01 00:00:00 -0800` -> 2024-01-01 08:00:00+00
                `2024-01-01 12:00:00 UTC` -> 2024-01-01 12:00:00+00
                `2024-09-29T02:50:00` -> 2024-09-29 02:50:00+00
                `2024-01-01t08:15z` -> 2024-01-01 08:15:00+00
                `2024-01-01` -> 2024-01-01 00:00:00+00
                `20240102T030405Z` -> 2024-01-02 03:04:05+00
                `2024-01-01T00:00:00\\u002B01:00` -> 2023-12-31 23:00:00+00
                `9999-12-31T23:59:59.9999999Z` -> 9999-12-31 23:59:59.999999+00
                `2016-12-31T23:59:60Z` -> 2017-01-01 00:00:00+00
                `1500-03-01T00:00:00+00:57:44` -> 1500-02-28 23:02:16+00
                `0044-03-15 12:00:00+00 BC` -> 0044-03-15 12:00:00+00 BC
                `12345-01-01 00:00:00+00` -> 12345-01-01 00:00:00+00
                `-infinity` -> -infinity
                `0000-00-00 00:00:00` -> NULL
                `2023-02-29T10:00:00Z` -> NULL""");
        assertThat(rows("SELECT convert_from(original, 'UTF8') FROM _rowhaul.substitutions WHERE kind ~ 'date'"))
                .containsExactly("2023-02-29 10:00:00");
        assertThat(notices).anyMatch(text -> text.startsWith("substituted 3 in v"));
    }

    @Test
    void datesTimesAndUuids() {
        check("{`type`: `string`, `format`: `date`}", "date", """
                `0007-03-02` -> 0007-03-02
                `2024-05-06T00:00:00+00:00` -> 2024-05-06
                `0001-12-31 BC` -> 0001-12-31 BC
                `infinity` -> infinity""");
        check("{`type`: `string`, `format`: `time`}", "time without time zone", """
                `23:59:59.000001` -> 23:59:59.000001
                `8:05:00` -> 08:05:00
                `00:30:00+01:00` -> 23:30:00
                `24:00:00` -> 24:00:00""");
        check(
                "{`type`: `string`, `format`: `uuid`}",
                "uuid",
                "`A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11` -> a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");
    }

    @Test
    void textIsUnescapedAndOnlyWhatPostgresRefusesIsReplaced() {
        check("{`type`: `string`}", "text", """
                `Plzeň 東京 😀` -> Plzeň 東京 😀
                `\\u0041\\u0148\\u6771\\ud83d\\uDE00` -> Aň東😀
                `a\\`b\\\\\\/\\t` -> a"b\\/\t
                `\\\\u0000 \\\\N` -> \\u0000 \\N
                `a\\u0000b` -> a\uFFFDb
                `\\ud83d!` -> \uFFFD!""");
        config.put("strict", true);
        assertThat(failure(schema(ID_AND_V), row(9, "\\u0000"))).hasMessageContainingAll("id=9", "`strict` is on");
    }

    @Test
    void bytesAreDecodedUnlessThatIsTurnedOff() {
        String hex = "{`type`: `string`, `contentEncoding`: `base16`}";
        check(hex, "bytea", "`00Ff` -> \\x00ff\n`0x80` -> \\x80\n`` -> \\x");
        check("{`type`: `string`, `contentEncoding`: `base64`}", "bytea", "`AP8=` -> \\x00ff");
        config.put("interpret_content_encoding", false);
        check(hex, "text", "`00Ff` -> 00Ff");
    }

    @Test
    void objectsArraysAndUnions() {
        check("{`type`: [`object`, `string`, `number`, `boolean`]}", "jsonb", """
                {`b`: [1.10, null], `a`: `\\u0000`} -> {"a": "\uFFFD", "b": [1.10, null]}
                `12` -> "12"
                false -> false""");
        check("{`type`: `array`, `items`: {`type`: [`string`, `null`]}}", "text[]", """
                [`a,b`, null, `NULL`, `\\u0000`] -> {"a,b",NULL,"NULL",\uFFFD}
                [] -> {}""");
        check("{`type`: `array`, `items`: {`type`: `integer`}}", "bigint[]", "[1, -2] -> {1,-2}");
        check("{`type`: `array`, `items`: {`type`: `number`}}", "numeric[]", "[1.50] -> {1.50}");
        check("{`type`: `array`, `items`: {`type`: `boolean`}}", "boolean[]", "[true, false] -> {t,f}");
        check("{`type`: `array`, `items`: {}}", "jsonb[]", "[[1], 2] -> {[1],2}");
        check("{`type`: `array`}", "jsonb", "[1, `a`] -> [1, \"a\"]");
        check("{`anyOf`: [{`type`: `integer`}, {`type`: `string`}]}", "text", "7 -> 7\n`x` -> x");
        check(
                "{`anyOf`: [{`type`: `null`}, {`type`: `string`, `format`: `date`}, {`type`: `string`}]}",
                "date",
                "`2024-01-31` -> 2024-01-31");
        check("{}", "text", "{`a`: 1} -> {\"a\": 1}\ntrue -> true");
    }

    @Test
    void typesOverrideByColumnOrByType() {
        config.put("types", Map.of("timestamptz", "timestamp", "bigint", "numeric", "t.raw", "text", "ip", "inet"));
        String moment = "{`type`: `string`, `format`: `date-time`}";

        load(
                schema(ID + ", `at`: " + moment + ", `raw`: " + moment + ", `ip`: {`type`: `string`}"),
                record("`id`: 99999999999999999999, `at`: `2024-01-01T00:00:00+02:00`, `raw`: `soon`, `ip`: `::1`"));

        assertThat(columns()).containsExactly("id numeric", "at timestamp without time zone", "raw text", "ip inet");
        assertThat(rows("SELECT id, at, raw, ip FROM s.t"))
                .containsExactly("99999999999999999999|2023-12-31 22:00:00|soon|::1");
    }

    @Test
    void withoutValidationAValueNeedOnlyFitItsColumn() {
        config.put("validate_records", false);
        check("{`type`: `integer`, `maximum`: 5}", "bigint", "`42` -> 42\nnull -> NULL");
        check("{`type`: `boolean`}", "boolean", "`True` -> true\n0 -> false");
        assertThat(failure(schema(ID), record("`id`: 1.5"))).hasMessageContainingAll("line 2", "field id is 1.5");
    }

    @Test
    void flatteningGivesNestedFieldsColumnsDownToItsDepth() {
        config.putAll(Map.of("flattening_enabled", true, "flattening_max_depth", 1, "flattening_max_key_length", 20));

        load(
                schema(ID + """
                        , `a`: {`type`: [`object`, `null`], `properties`: {`n`: {`type`: `integer`}, \
                        `deep`: {`type`: `object`, `properties`: {`x`: {}}}}}, `list`: {`type`: `array`}, \
                        `billing_address`: {`type`: `object`, `properties`: {`city`: {`type`: `string`}}}"""),
                record(
                        "`id`: 1, `a`: {`deep`: {`x`:1}, `n`: 5, `odd`: 0}, `list`: [1], `billing_address`: {`city`: `Oslo`}"),
                record("`id`: 2, `a`: null"));

        assertThat(columns()).containsExactly("id bigint", "a__n bigint", "a__deep text", "list text", "ba__city text");
        assertThat(rows("SELECT a__n, a__deep, list, ba__city FROM s.t ORDER BY id"))
                .containsExactly("5|{\"x\":1}|[1]|Oslo", "NULL|NULL|NULL|NULL");
        assertThat(notices).containsExactly("drops the field a.odd, which is not in the stream's schema");
        assertThat(failure(schema(ID + ", `a__n`: {}, `a`: {`type`: `object`, `properties`: {`n`: {}}}")))
                .hasMessageContaining("a__n is the name of two fields");
    }

    @Test
    void namesStayData() {
        String longName = "x".repeat(63);
        String stream = "It's \\`; DROP TABLE?";

        load(
                schema(
                        stream,
                        "`Id`",
                        "`Id`: {}, `id`: {}, `xmin`: {}, `" + longName + "1`: {}, `" + longName + "2`: {}"),
                record(stream, "`Id`: 1, `id`: 2, `xmin`: 3, `" + longName + "1`: 4, `" + longName + "2`: 5", ""));

        assertThat(rows("SELECT * FROM s.\"It's \"\"; DROP TABLE?\"").get(0)).startsWith("1|2|3|4|5|NULL|");
    }
}
