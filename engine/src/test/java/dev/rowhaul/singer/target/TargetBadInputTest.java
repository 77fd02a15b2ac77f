package dev.rowhaul.singer.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.run.Failure;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TargetBadInputTest extends OnOneDatabase {
    private static final String SCHEMA = schema(ID_AND_V);

    @Test
    void whatPrecedesABadLineCommitsAndNoLaterStateIsPrinted() {
        Failure failure = failure(SCHEMA, row(1, "a"), state(1), "", row(2, "b"), record("`id`: 3, `v`: 4"), state(2));

        assertThat(failure.kind()).isEqualTo(Failure.Kind.SOURCE);
        assertThat(failure)
                .hasMessageStartingWith("line 6, stream t: the field v is 4, but its schema takes string or null.");
        assertThat(states).containsExactly("1");
        assertThat(idsAndValues()).containsExactly("1|a", "2|b");
    }

    @Test
    void eachBrokenMessageIsNamed() {
        for (String line : """
                INFO starting -> not one JSON object
                [1] -> not one JSON object
                {`type`: `RECORD`, `stream`: `t`, `record`: {`id`: 1, `v`: `cut -> not one JSON object
                {`type`: `RECORD`, `stream`: `t`, `record`: {`id`: 1, `v`: `cut\\ -> not one JSON object
                {`type`: `RECORD`, `stream`: `t`, `record`: {`id`: 1, `v`: `\\u12`}} -> not one JSON object
                {`type`: `RECORD`, `stream`: `t`, `record`: {`id`: 1}} {} -> not one JSON object
                {`stream`: `t`} -> has no `type`
                {`type`: `METRIC`} -> unknown type "METRIC"
                {`type`: `RECORD`, `stream`: `u`, `record`: {}} -> stream u: the message comes before the stream's SCHEMA
                {`type`: `RECORD`, `record`: {`id`: 1}} -> has no `stream`
                {`type`: `RECORD`, `stream`: `t`} -> has no `record`
                {`type`: `RECORD`, `stream`: `t`, `record`: [1]} -> not an object
                {`type`: `RECORD`, `stream`: `t`, `record`: {`v`: `a`}} -> the field id is missing or null
                {`type`: `RECORD`, `stream`: `t`, `record`: {`id`: 9223372036854775808}} -> the field id is 9223372036854775808
                {`type`: `RECORD`, `stream`: `t`, `record`: {`id`: 1}, `version`: `x`} -> `version` "x"
                {`type`: `RECORD`, `stream`: `t`, `record`: {`id`: 1}, `time_extracted`: `now`} -> not a date-time
                {`type`: `STATE`} -> has no `value`
                {`type`: `ACTIVATE_VERSION`, `stream`: `t`} -> has no `version`
                {`type`: `SCHEMA`, `stream`: `u`, `schema`: {}} -> without `properties`
                {`type`: `SCHEMA`, `stream`: `u-`, `schema`: {`properties`: {}}} -> `table_names`
                {`type`: `SCHEMA`, `stream`: `u`, `schema`: {`properties`: {}}, `key_properties`: [`k`]} -> the field k
                """.lines().toList()) {
            String[] sides = line.split(" -> ", 2);
            assertThat(failure(SCHEMA, sides[0], state(1)))
                    .as(line)
                    .hasMessageStartingWith("line 2")
                    .hasMessageContaining(sides[1]);
        }
        assertThat(states).isEmpty();
        assertThat(rows("SELECT to_regclass('s.t')")).containsExactly("NULL");
    }

    @Test
    void eachKeywordTakesOneValueAndRefusesAnother() {
        config.put("load_method", "overwrite");
        for (String line : """
                {`type`: `string`} | `a` | null | v is null
                {`type`: `integer`} | 2.0 | 2.5 | v is 2.5
                {`minimum`: 3} | 3 | 2.99 | minimum 3
                {`maximum`: 0.5, `exclusiveMaximum`: true} | 0 | 0.50 | maximum 0.5
                {`exclusiveMinimum`: 0} | 1 | 0 | exclusiveMinimum 0
                {`multipleOf`: 0.01} | 0.07 | 0.075 | multiples of 0.01
                {`maxLength`: 2} | `😀ň` | `abc` | maxLength 2
                {`minLength`: 2} | `ab` | `ň` | minLength 2
                {`pattern`: `^a`} | `ab` | `ba` | pattern ^a
                {`enum`: [1, `a`, null]} | 1.0 | `1` | takes only [1,"a",null]
                {`const`: null} | null | 0 | takes only [null]
                {`required`: [`a`]} | {`a`: null} | {`b`: 1} | v.a is missing
                {`properties`: {`a`: {}}, `additionalProperties`: false} | {`a`: 1} | {`b`: 1} | v.b is not in its schema
                {`items`: {`properties`: {`a`: {`type`: `integer`}}}} | [{`a`: 1}] | [{}, {`a`: `x`}] | v[1].a is "x"
                {`anyOf`: [{`type`: `null`}, {`type`: `integer`, `maximum`: 1}]} | 1 | 2 | maximum 1
                {`allOf`: [{`minimum`: 1}, {`maximum`: 2}]} | 2 | 3 | maximum 2
                {`type`: `number`} | 1e300 | 1e999999999 | more digits than
                {`type`: `string`, `format`: `date-time`} | `2024-01-02` | `01/02/2024` | not a date-time
                {`type`: `string`, `format`: `date-time`} | `2024-01-02T24:00` | `2024-01-02T25:00` | not a date-time
                {`type`: `string`, `format`: `date`} | `2024-01-02` | `2024-01-02T10:00:00Z` | time of day
                {`type`: `string`, `format`: `time`} | `10:00` | `700:00:01` | not a time
                {`type`: `string`, `contentEncoding`: `base16`} | `0f` | `f` | hexadecimal
                """.lines().toList()) {
            String[] parts = line.split(" \\| ", 4);
            assertThat(failure(
                            schema(ID + ", `v`: " + parts[0]),
                            record("`id`: 1, `v`: " + parts[1]),
                            record("`id`: 2, `v`: " + parts[2])))
                    .as(line)
                    .hasMessageStartingWith("line 3, stream t: the field v")
                    .hasMessageContaining(parts[3]);
        }
    }

    @Test
    void keysThatDifferByLessThanAMicrosecondAreNotTakenForOne() {
        String[] messages = {
            schema("`id`: {`type`: `string`, `format`: `date-time`}"),
            record("`id`: `2024-01-01T00:00:00.1234560Z`"),
            record("`id`: `2024-01-01T00:00:00.1234561Z`")
        };

        assertThat(failure(messages)).hasMessageContainingAll("line 3", "the field id", "`types`");

        database.execute("DROP TABLE s.t");
        config.put("types", Map.of("id", "text"));
        assertThat(load(messages).get(0).inserted()).isEqualTo(2);
    }

    @Test
    void blankLinesCrlfAndAByteOrderMarkAreOrdinary() {
        byte[] lines = bytes("\uFEFF" + SCHEMA + "\r", " \t\r", "", "  " + row(1, "a") + " \r", SCHEMA, state(1));

        load(new ByteArrayInputStream(lines, 0, lines.length - 1));

        assertThat(idsAndValues()).containsExactly("1|a");
        assertThat(states).containsExactly("1");
    }

    @Test
    void aLargeAndDeepRecordLoadsButADeeperOneDoesNot() {
        String schema = schema(ID_AND_V + ", `doc`: {`type`: `array`}");

        load(
                schema,
                record("`id`: 1, `v`: `" + "ab".repeat(12_000_000) + "`, `doc`: " + "[".repeat(498) + "]".repeat(498)));

        assertThat(rows("SELECT length(v), length(doc::text) FROM s.t")).containsExactly("24000000|996");
        assertThat(failure(schema, record("`id`: 1, `doc`: " + "[".repeat(499) + "]".repeat(499))))
                .hasMessageStartingWith("line 2: the message nests deeper than 500 levels");
    }

    @Test
    void aLineWithoutEndIsRefused() {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 'x';
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                Arrays.fill(into, offset, offset + length, (byte) 'x');
                return length;
            }
        };

        assertThatThrownBy(() -> load(endless)).hasMessageStartingWith("line 1: the message is longer than 256 MB");
    }

    @Test
    void settingsThatCannotBeObeyedAreRefused() {
        Map.of(
                        Map.of("load_method", "merge"), "`load_method` must be",
                        Map.of("flattening_enabled", true), "`flattening_max_depth`",
                        Map.of("activate_version", true, "add_record_metadata", false), "`activate_version` needs",
                        Map.of("types", Map.of("v", "text; DROP SCHEMA s")), "which the target does not have")
                .forEach((settings, words) -> {
                    config.putAll(settings);
                    Failure failure = failure(SCHEMA, row(1, "a"));
                    assertThat(failure).hasMessageContaining(words);
                    assertThat(failure.kind()).isEqualTo(Failure.Kind.CONFIG);
                    config.keySet().removeAll(settings.keySet());
                });
    }
}
