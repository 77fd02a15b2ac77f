package dev.rowhaul.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.run.Failure;
import dev.rowhaul.testing.Fuzz;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
    private static final ZoneId PRAGUE = ZoneId.of("Europe/Prague");

    /** In 2027 Prague's clocks skip 02:00 to 03:00 on 28 March, and repeat that hour on 31 October, both at 01:00 UTC. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            90s            | 2027-03-28T00:59:00Z | 2027-03-28T01:00:30Z 2027-03-28T01:02:00Z
            1d             | 2027-03-27T12:00:00Z | 2027-03-28T12:00:00Z
            0 3 * * *      | 2027-01-04T01:59:59.9Z | 2027-01-04T02:00:00Z 2027-01-05T02:00:00Z
            30 2 * * *     | 2027-03-27T01:30:00Z | 2027-03-28T01:00:00Z 2027-03-29T00:30:00Z
            0,30 2,3 * * * | 2027-03-27T23:00:00Z | 2027-03-28T01:00:00Z 2027-03-28T01:30:00Z 2027-03-29T00:00:00Z
            30 2 * * *     | 2027-10-30T00:30:00Z | 2027-10-31T00:30:00Z 2027-11-01T01:30:00Z
            30 2 * * *     | 2027-10-31T01:10:00Z | 2027-11-01T01:30:00Z
            */30 * * * *   | 2027-03-28T00:10:00Z | 2027-03-28T00:30:00Z 2027-03-28T01:00:00Z 2027-03-28T01:30:00Z
            */30 * * * *   | 2027-10-31T00:10:00Z | 2027-10-31T00:30:00Z 2027-10-31T01:00:00Z 2027-10-31T01:30:00Z 2027-10-31T02:00:00Z
            0 * * * mon    | 2027-03-27T12:00:00Z | 2027-03-28T22:00:00Z
            0 12 * * 7     | 2027-01-04T00:00:00Z | 2027-01-10T11:00:00Z
            0 12 * * 0     | 2027-01-04T00:00:00Z | 2027-01-10T11:00:00Z
            0 12 * * 5-7   | 2027-01-04T00:00:00Z | 2027-01-08T11:00:00Z 2027-01-09T11:00:00Z 2027-01-10T11:00:00Z 2027-01-15T11:00:00Z
            0 12 * * 0-1   | 2027-01-05T00:00:00Z | 2027-01-10T11:00:00Z 2027-01-11T11:00:00Z 2027-01-17T11:00:00Z
            0 12 * * */3   | 2027-01-04T00:00:00Z | 2027-01-06T11:00:00Z 2027-01-09T11:00:00Z 2027-01-10T11:00:00Z 2027-01-13T11:00:00Z
            0 12 13 * fri  | 2027-01-04T00:00:00Z | 2027-01-08T11:00:00Z 2027-01-13T11:00:00Z 2027-01-15T11:00:00Z
            0 12 1 apr *   | 2027-01-04T00:00:00Z | 2027-04-01T10:00:00Z
            0 12 31 * *    | 2027-01-31T12:00:00Z | 2027-03-31T10:00:00Z 2027-05-31T10:00:00Z
            0 12 29 2 *    | 2027-01-04T00:00:00Z | 2028-02-29T11:00:00Z 2032-02-29T11:00:00Z
            """)
    void runsComeWhenTheWallClockSays(String text, Instant start, String expected) {
        Schedule.Timed schedule = (Schedule.Timed) Schedule.parse(text, PRAGUE);
        List<Instant> times = Stream.of(expected.split(" ")).map(Instant::parse).toList();

        assertThat(Stream.iterate(schedule.after(start), schedule::after).limit(times.size()))
                .isEqualTo(times);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0s",
                "15",
                "1.5h",
                "-5m",
                "15 minutes",
                "daily",
                "* * * *",
                "0 0 3 * * *",
                "60 * * * *",
                "0 24 * * *",
                "*/0 * * * *",
                "0 0 31 2 *",
                "0 0 0 * *",
                "0 0 * * 8",
                "a b c d e",
                "0 22-2 * * *",
                "1- * * * *",
                "/ * * * *",
                ", * * * *",
                "0 0 L * *",
                "0 0 * * 1||2"
            })
    void aBadOneIsRefused(String text) {
        assertThatThrownBy(() -> Schedule.parse(text, PRAGUE))
                .isInstanceOfSatisfying(
                        Failure.class, failure -> assertThat(failure.kind()).isEqualTo(Failure.Kind.CONFIG))
                .hasMessageContaining("schedule");
    }

    @Tag("fuzz")
    @Test
    void damagedSchedulesAreRefusedOrComeDue() {
        List<String> samples =
                List.of("30s", "15m", "1d", "follow", "0 3 * * *", "*/15 1-5,22 29 2 *", "5 * 1-7/2 jan-mar MON-FRI");
        Instant start = Instant.parse("2024-03-31T00:30:00Z");
        Fuzz.run(3000, Failure.class, mutator -> mutator.text(mutator.pick(samples)), text -> {
            if (Schedule.parse(text, ZoneId.of("Europe/Prague")) instanceof Schedule.Timed timed) {
                assertThat(timed.after(start)).isAfter(start);
            }
        });
    }
}
