package dev.rowhaul.singer.target;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.run.Json;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Random messages, cut into random reads, must leave what a plain map holds. {@code -Dseed=N} varies them. */
class TargetRandomTest extends OnOneDatabase {
    private static final List<String> STREAMS = List.of("a", "b", "c");
    private static final int[] CHARACTERS =
            "ab \"\\/\n\t\u0001ň東😀{}".codePoints().toArray();
    private static final String PROPERTIES =
            ID_AND_V + ", `n`: {`type`: `number`}, `at`: {`type`: `string`, `format`: `date-time`}";

    private final Random random = new Random(Long.getLong("seed", 7));
    private final Map<String, Map<Integer, String>> model = new TreeMap<>();

    @Test
    void theTablesEqualTheModelAfterEachRun() {
        config.put("hard_delete", true);
        STREAMS.forEach(stream -> model.put(stream, new TreeMap<>()));
        for (int run = 0; run < Integer.getInteger("rounds", 8); run++) {
            boolean overwrites = random.nextInt(4) == 0;
            config.put("load_method", overwrites ? "overwrite" : "upsert");
            config.put("batch_size_rows", 200 + random.nextInt(3000));
            if (overwrites) {
                model.values().forEach(Map::clear);
            }
            List<String> lines = new ArrayList<>();
            STREAMS.forEach(stream -> lines.add(schema(stream, "`id`", PROPERTIES)));
            for (int i = 0; i < 2000; i++) {
                String stream = STREAMS.get(random.nextInt(STREAMS.size()));
                lines.add(
                        random.nextInt(1000) == 0
                                ? schema(stream, "`id`", PROPERTIES + ", `extra" + i + "`: {}")
                                : change(stream));
            }
            lines.add(state(run));

            load(inRandomReads(bytes(lines.toArray(String[]::new))));

            assertThat(states).last().isEqualTo(String.valueOf(run));
            model.forEach((stream, rows) -> assertThat(
                            rows("SELECT id, v, n::text, (extract(epoch FROM at) * 1000000)::bigint FROM s." + stream
                                    + " ORDER BY id"))
                    .containsExactlyElementsOf(rows.values()));
        }
    }

    private String change(String stream) {
        int id = random.nextInt(400) - 200;
        if (random.nextInt(5) == 0) {
            model.get(stream).remove(id);
            return record(stream, "`_sdc_deleted_at`: `2024-01-01`, `id`: " + id, "");
        }
        String text = random.nextInt(5) == 0 ? null : text();
        String number = (random.nextLong() >> random.nextInt(63) | 1) + "." + random.nextInt(100_000);
        long micros = random.nextLong() % 4_000_000_000_000_000L;
        String at = DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(Instant.EPOCH
                .plus(micros, ChronoUnit.MICROS)
                .atOffset(ZoneOffset.ofTotalSeconds(900 * (random.nextInt(97) - 48))));
        model.get(stream).put(id, id + "|" + (text == null ? "NULL" : text) + "|" + number + "|" + micros);

        List<String> fields = new ArrayList<>(List.of("`id`:" + id, "`n` : " + number, "`at`:`" + at + "`"));
        if (text != null || random.nextBoolean()) {
            fields.add("`v`: " + (text == null || random.nextBoolean() ? Json.text(text) : escaped(text)));
        }
        if (random.nextInt(10) == 0) {
            fields.add("`undeclared`: {`id`: [0, `}`]}");
        }
        return object(List.of("`type`:`RECORD`", "`stream`: `" + stream + "`", "`record`:" + object(fields)));
    }

    private String object(List<String> members) {
        List<String> shuffled = new ArrayList<>(members);
        Collections.shuffle(shuffled, random);
        return "{" + String.join(random.nextBoolean() ? "," : " , ", shuffled) + "}";
    }

    private String text() {
        int[] points = random.ints(random.nextInt(150), 0, CHARACTERS.length)
                .map(i -> CHARACTERS[i])
                .toArray();
        return new String(points, 0, points.length);
    }

    private static String escaped(String text) {
        return text.chars().mapToObj("\\u%04x"::formatted).collect(Collectors.joining("", "`", "`"));
    }

    private ByteArrayInputStream inRandomReads(byte[] bytes) {
        Random sizes = new Random(random.nextLong());
        return new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, 1 + sizes.nextInt(2000)));
            }
        };
    }
}
