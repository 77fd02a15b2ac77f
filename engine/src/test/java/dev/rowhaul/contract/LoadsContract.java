package dev.rowhaul.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.contract.Fixture.Capability;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.source.Filter;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.Source;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Key;
import dev.rowhaul.table.Range;
import dev.rowhaul.table.TablePlan;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Full loads of tables that are too large for a case folder. Each has a column n that numbers its rows. */
abstract class LoadsContract extends Subject {
    private static final int ROWS = 6000;
    private static final int PARTS = 6;
    private static final String OTHER_COLUMNS = "n int, pad varchar(200)";
    private static final String PAD = "'" + "x".repeat(200) + "'";
    private static final String COUNTS = "SELECT count(*), count(DISTINCT n), min(n), max(n) FROM t";
    private static final String EACH_ONCE = ROWS + "|" + ROWS + "|0|" + (ROWS - 1);

    LoadsContract(Rig rig) {
        super(rig);
    }

    @Test
    void denseIntegerKeys() {
        loadsEachRowOnce(keyed("int"), i -> String.valueOf(i - 100));
    }

    @Test
    void skewedIntegerKeys() {
        loadsEachRowOnce(
                keyed("bigint"), i -> String.valueOf(i == 0 ? Long.MIN_VALUE : i < 5900 ? i : Long.MAX_VALUE - i));
    }

    @Test
    void compositeKeysWithOneCommonFirstValue() {
        loadsEachRowOnce(
                "CREATE TABLE t (a int, b varchar(9), c date, " + OTHER_COLUMNS + ", PRIMARY KEY (a, b, c))",
                i -> (i < 5000 ? 7 : i % 13) + ", 'b" + i / 20 + "', '" + (1000 + i % 20) + "-02-03'");
    }

    @Test
    void caseInsensitiveTextKeys() {
        List<String> starts = List.of("a", "B", "c", "D", "é", "F", "_", "z''", "Z\\", "😀");
        loadsEachRowOnce(fixture.caseInsensitiveTable(OTHER_COLUMNS), i -> "'" + starts.get(i % 10) + i + "'");
    }

    /** Under PAD SPACE a tab sorts before the end of a string, and an index may disagree. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachTextKeyPartsThoseBeforeItFromTheRest(boolean anyCase) {
        List<String> keys = List.of("a", "a\t", "a\tb", "a\n", "a b", "a-b", "ab", "Ac", "b", "B\t", "\t");
        scene.inSource(anyCase ? fixture.caseInsensitiveTable(OTHER_COLUMNS) : keyed("varchar(40)"));
        fill("t", keys.size(), i -> "'" + keys.get(i) + "', " + i + ", ''");
        try (Source source = scene.openSource()) {
            TablePlan plan = Reads.plan(source, "t");
            assertThat(plan.rangeIndex().isPresent()).isEqualTo(anyCase || fixture.has(Capability.TEXT_RANGES));
            if (plan.rangeIndex().isPresent()) {
                Reads.assertRangesAgreeWithOrder(source, plan, keys.size());
            }
        }
    }

    @Test
    void binaryKeys() {
        loadsEachRowOnce(keyed(fixture.binaryType()), i -> {
            byte[] scattered = BigInteger.valueOf((short) (i * 40_503)).toByteArray();
            return fixture.binaryLiteral(HexFormat.of().formatHex(scattered) + "005c27");
        });
    }

    @Test
    void uuidKeys() {
        loadsEachRowOnce(
                keyed(fixture.uuidType()),
                i -> "'" + UUID.nameUUIDFromBytes(String.valueOf(i).getBytes(StandardCharsets.UTF_8)) + "'");
    }

    @Test
    void decimalKeysBeyondADoublesPrecision() {
        if (fixture.has(Capability.STATIC_TYPES)) {
            loadsEachRowOnce(keyed(fixture.decimalType()), fixture::decimalKey);
            return;
        }
        scene.inSource(keyed(fixture.decimalType()));
        fill("t", ROWS, i -> fixture.decimalKey(i) + ", " + i + ", " + PAD);
        try (Source source = scene.openSource()) {
            assertThat(Reads.plan(source, "t").rangeIndex())
                    .as("ranges over what may be doubles")
                    .isEmpty();
        }
        scene.sync("");
        assertThat(scene.inTarget(COUNTS)).containsExactly(EACH_ONCE);
    }

    @Test
    void aKeylessTableKeepsItsTwins() {
        scene.inSource("CREATE TABLE t (" + OTHER_COLUMNS + ")");
        fill("t", ROWS, i -> i / 2 + ", " + PAD);
        scene.sync("");
        assertThat(scene.inTarget(COUNTS)).containsExactly("6000|3000|0|2999");
    }

    @Test
    void tablesLandInTheSchemaOfTheirSource() {
        scene.inSource("CREATE TABLE t (n int); INSERT INTO t VALUES (1)");
        if (fixture.has(Capability.SCHEMAS)) {
            scene.inSource("CREATE SCHEMA sales; CREATE TABLE sales.t (n int); INSERT INTO sales.t VALUES (2)");
        }
        List<TableResult> results = Scene.succeeded(scene.attempt(scene.defaultConfig(), event -> {}));
        if (fixture.has(Capability.SCHEMAS)) {
            assertThat(results).hasSize(2);
            assertThat(scene.inTarget("SELECT n FROM sales.t")).containsExactly("2");
            assertThat(scene.attempt(scene.config(scene.source.readerUrl(), ""), event -> {}))
                    .as("both into one schema")
                    .extracting(TableResult::exitCode)
                    .containsOnly(2);
        } else {
            assertThat(results).extracting(TableResult::table).containsExactly(scene.source.name() + ".t");
            assertThat(scene.inTarget("SELECT n FROM " + scene.source.name() + ".t"))
                    .containsExactly("1");
        }
    }

    @Test
    void commentsArrive() {
        scene.inSource("CREATE TABLE t (n int); " + fixture.comments("t", "It''s \\ a table", "n", "Číslo"));
        scene.sync("");
        assertThat(scene.inTarget("SELECT obj_description('t'::regclass), col_description('t'::regclass, 1)"))
                .containsExactly(fixture.has(Capability.ANNOTATIONS) ? "It's \\ a table|Číslo" : "NULL|NULL");
    }

    private static String keyed(String type) {
        return "CREATE TABLE t (k " + type + " PRIMARY KEY, " + OTHER_COLUMNS + ")";
    }

    private void loadsEachRowOnce(String create, IntFunction<String> key) {
        scene.inSource(create);
        fill("t", ROWS, i -> key.apply(i) + ", " + i + ", " + PAD);
        rangesAreEvenAndKeysFindTheirRows();
        assertThat(scene.sync("")).extracting(TableResult::read).containsExactly((long) ROWS);
        assertThat(scene.inTarget(COUNTS)).containsExactly(EACH_ONCE);
    }

    /** A load may choose a single range, so the ranges are also read one by one. */
    private void rangesAreEvenAndKeysFindTheirRows() {
        try (Source source = scene.openSource()) {
            TablePlan plan = Reads.plan(source, "t");
            if (!fixture.has(Capability.TEXT_RANGES)
                    && plan.rangeIndex().isEmpty()
                    && plan.key().stream().anyMatch(column -> column.codec() == Codec.TEXT)) {
                return;
            }
            assertThat(plan.rangeIndex()).isPresent();
            var number = List.of(plan.columns().get(plan.key().size()));
            try (Snapshot snapshot = source.snapshot(List.of(plan), 1)) {
                List<Range> ranges = snapshot.reader().split(plan, PARTS);
                List<Integer> seen = new ArrayList<>();
                for (Range range : ranges) {
                    List<String> rows = Reads.rows(snapshot.reader(), plan, number, new Filter.InRange(range));
                    assertThat(rows).hasSizeLessThan(ROWS / 2);
                    rows.forEach(row -> seen.add(Integer.valueOf(row)));
                }
                assertThat(seen.stream().sorted().toList())
                        .isEqualTo(IntStream.range(0, ROWS).boxed().toList());

                List<Key> bounds = ranges.stream().skip(1).map(Range::after).toList();
                assertThat(Reads.rows(snapshot.reader(), plan, plan.key(), new Filter.WithKeys(bounds)))
                        .containsExactlyInAnyOrderElementsOf(bounds.stream()
                                .map(bound -> String.join("|", bound.values()))
                                .toList());
            }
        }
    }
}
