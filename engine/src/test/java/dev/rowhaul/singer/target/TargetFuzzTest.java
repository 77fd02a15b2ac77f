package dev.rowhaul.singer.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonToken;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.target.Target;
import dev.rowhaul.testing.Fuzz;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("fuzz")
class TargetFuzzTest extends OnOneDatabase {
    private static final String SCHEMA = schema(ID_AND_V + """
            , `n`: {`type`: `number`}, `d`: {`type`: `number`, `multipleOf`: 0.01}, `b`: {`type`: `boolean`}, \
            `at`: {`type`: `string`, `format`: `date-time`}, `u`: {`type`: `string`, `format`: `uuid`}, \
            `a`: {`type`: `array`, `items`: {`type`: `integer`}}, `o`: {`type`: `object`}, \
            `any`: {`anyOf`: [{`type`: `string`, `maxLength`: 9}, {`type`: `integer`, `minimum`: 0}]}""");
    private static final String RECORD = record("t", """
            `id`: 1, `v`: `\\u00e9\\n😀`, `n`: -1.5e3, `d`: 1.25, `b`: true, `at`: `2024-01-31T08:30:00Z`, \
            `u`: `3e11fa47-71ca-11e1-9e33-c80aa9429562`, `a`: [1, 2], `o`: {`k`: [1.5, `\\t`, null]}, `any`: 7""", ", `version`: 1, `time_extracted`: `2024-01-31T08:30:00Z`");

    /** PostgreSQL judges the records that were taken, when they commit. */
    @Test
    void aDamagedRecordOrStateLoadsOrIsRefusedByItsLine() throws IOException {
        config.put("load_method", "append-only");
        List<String> lines = List.of(RECORD, RECORD, RECORD, "{`value`: {`bookmarks`: {`t`: [1]}}, `type`: `STATE`}");
        try (Target target = new Target(Endpoint.parse(database.ownerUrl(), null));
                Dispatcher streams = new Dispatcher(
                        new Options(new JsonValue("the config", "", config)),
                        target,
                        new Run(new Budget(1, 1 << 20), event -> {}),
                        states::add)) {
            Messages messages = new Messages(streams, () -> {});
            messages.read(new ByteArrayInputStream(bytes(SCHEMA, RECORD)));
            Fuzz.run(
                    10_000,
                    BadInput.class,
                    mutator -> mutator.utf8(mutator.pick(lines).replace('`', '"')),
                    line -> messages.read(new ByteArrayInputStream(line)));
            streams.finish();
        }
        assertThat(rows("SELECT count(*) > 1 FROM s.t")).containsExactly("t");
    }

    @Test
    void aDamagedSchemaLoadsOrIsRefused() {
        Fuzz.run(150, Failure.class, mutator -> mutator.text(SCHEMA), schema -> {
            database.execute("DROP TABLE IF EXISTS s.t");
            load(schema, RECORD);
        });
    }

    @Test
    void aDamagedDateTimeIsRefusedOrReadAsJavaReadsIt() {
        List<String> samples = List.of(
                "2024-01-31T08:30:00.123456+05:45",
                "2024-02-29T23:59:59Z",
                "20240131 083000 UTC",
                "0044-03-15 BC",
                "-infinity",
                "+294276-12-31T24:00:00-00:00",
                "08:30:00.1234567+01");
        Fuzz.run(30_000, Violation.class, mutator -> mutator.utf8(mutator.pick(samples)), text -> {
            Value value = new Value();
            value.token = JsonToken.VALUE_STRING;
            value.line = value.text = text;
            value.to = value.end = text.length;
            RowBuffer row = new RowBuffer(64);
            row.startRow(1);
            if (text.length > 2 && text[2] == ':') {
                new Moments().writeTime(row, value);
                return;
            }
            new Moments().writeTimestamp(row, value);
            microsSince2000(new String(text, UTF_8))
                    .ifPresent(micros -> assertThat(ByteBuffer.wrap(row.bytes()).getLong(row.size() - Long.BYTES))
                            .isEqualTo(micros));
        });
    }

    private static Optional<Long> microsSince2000(String text) {
        try {
            OffsetDateTime time = OffsetDateTime.parse(text);
            Duration since = Duration.between(Instant.parse("2000-01-01T00:00:00Z"), time);
            return Optional.of(since.toSeconds() * 1_000_000 + since.toNanosPart() / 1000)
                    .filter(micros -> Math.abs(time.getYear() - 2000) < 6000);
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
