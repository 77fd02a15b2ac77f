package dev.rowhaul.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.source.Filter;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.Source;
import dev.rowhaul.table.Key;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A diff of a table without an index on its key asks for up to 10,000 keys at once. */
class KeyListsTest {
    static List<Fixture> fixtures() {
        return List.of(new PostgresFixture(Server.POSTGRES), new MySqlFixture(Server.MYSQL));
    }

    @ParameterizedTest
    @MethodSource("fixtures")
    void manyShortKeysFitTheStackAndLongOnesAPacket(Fixture fixture) {
        try (TestDatabase database = fixture.server().newDatabase();
                Source source = fixture.open(Endpoint.parse(database.readerUrl(), null), List.of())) {
            database.execute("CREATE TABLE t (a int, b varchar(700), PRIMARY KEY (a, b))");
            database.execute("INSERT INTO t VALUES (0, '0'), (1, '2'), (1000, '1000'), (9999, '9999'), (5, '%s5')"
                    .formatted("x".repeat(600)));
            TablePlan plan = Reads.plan(source, "t");
            try (Snapshot snapshot = source.snapshot(List.of(plan), 1)) {
                assertThat(Reads.rows(snapshot.reader(), plan, plan.key().subList(0, 1), keys(10_000, "")))
                        .containsExactlyInAnyOrder("0", "1000", "9999");
                assertThat(Reads.rows(snapshot.reader(), plan, plan.key().subList(0, 1), keys(4000, "x".repeat(600))))
                        .containsExactly("5");
            }
        }
    }

    private static Filter keys(int count, String prefix) {
        return new Filter.WithKeys(IntStream.range(0, count)
                .mapToObj(i -> new Key(List.of(String.valueOf(i), prefix + i)))
                .toList());
    }
}
