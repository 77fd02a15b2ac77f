package dev.rowhaul.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.run.TableResult;
import dev.rowhaul.target.merge.Differences;
import dev.rowhaul.target.merge.Differences.Sample;
import dev.rowhaul.verify.Verification;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VerifyTest extends OnOneSource {
    private static final String COLUMNS = "id, parent_id, changed, v";
    private static final String TABLE =
            "CREATE TABLE t (id int PRIMARY KEY, v varchar(9));" + " INSERT INTO t VALUES (1, '1'), (2, '2'), (3, '3')";

    @Test
    void differencesAreListedAndOnlyThoseRowsAreMended() {
        scene.inSource(Cell.CREATE);
        sync(Cell.SETTINGS);
        scene.inTarget(
                Cell.each("UPDATE @ SET id = 9 WHERE id = 1; UPDATE @ SET v = 'B', changed = NULL WHERE id = 2"));

        assertThat(verify(Cell.SETTINGS).values()).allSatisfy(one -> {
            assertThat(one.exitCode()).isEqualTo(1);
            assertThat(one.differences())
                    .isEqualTo(new Differences(
                            1,
                            1,
                            1,
                            List.of(
                                    new Sample("missing", "id=1", List.of()),
                                    new Sample("extra", "id=9", List.of()),
                                    new Sample("changed", "id=2", List.of("changed", "v")))));
        });
        assertThat(repair(Cell.SETTINGS).values()).allSatisfy(one -> {
            assertThat(one.exitCode()).isZero();
            assertThat(work(one.result())).isEqualTo("repair +1 ~1 -1");
        });
        assertThat(verify(Cell.SETTINGS).values())
                .extracting(Verification::exitCode)
                .containsOnly(0);
        Cell.ALL.forEach(cell -> assertCopied(cell.table(), COLUMNS, cell.live()));
    }

    /** The repair brings a value that no digest has seen, and the source then goes back to the one that they have. */
    @Test
    void aRepairLeavesMarksAndDigestsTruthful() {
        scene.inSource(Cell.CREATE);
        sync(Cell.SETTINGS);
        scene.inSource(Cell.each("UPDATE @ SET v = 'E' WHERE id = 5"));
        repair(Cell.SETTINGS);
        scene.inSource(Cell.each("UPDATE @ SET v = 'e' WHERE id = 5"));

        Map<String, TableResult> results = sync(Cell.SETTINGS);

        for (Cell cell : Cell.ALL) {
            assertThat(results.get(cell.table()).reason()).as(cell.table()).isNull();
            if (!cell.strategy().equals("key_sync")) {
                assertCopied(cell.table(), COLUMNS, cell.live());
            }
        }
    }

    @Test
    void theNextDiffMendsWhatVerifyFound() {
        scene.inSource(TABLE);
        sync("");
        scene.inTarget("UPDATE t SET v = 'damaged' WHERE id = 1");

        assertThat(verify("").get("t").differences().changed()).isEqualTo(1);
        assertThat(work(sync("").get("t"))).isEqualTo("hash_diff +0 ~1 -0");
    }

    @Test
    void keylessTwinsAreCountedBesideFlaggedRowsAndOtherLabels() {
        String settings = "defaults: {layout: tracked, label: east}";
        scene.inSource("CREATE TABLE t (n int, v varchar(9)); INSERT INTO t VALUES (1, NULL), (1, NULL), (2, 'b')");
        sync(settings);
        scene.inTarget("""
                UPDATE t SET _deleted_in_source = true WHERE ctid = (SELECT min(ctid) FROM t WHERE n = 1);
                INSERT INTO t (n, v, _source) VALUES (2, 'b', 'east'), (1, NULL, 'west')""");

        Verification repaired = repair(settings).get("t");

        assertThat(repaired.differences().samples())
                .containsExactly(
                        new Sample("missing", "n=1, v=NULL", List.of()), new Sample("extra", "n=2, v=b", List.of()));
        assertThat(scene.inTarget("SELECT _source, n FROM t WHERE NOT _deleted_in_source ORDER BY 1, 2"))
                .containsExactly("east|1", "east|1", "east|2", "west|1");
    }

    @Test
    void aRowThatIsSetAsideIsMissingAndCannotBeMended() {
        String settings = "defaults: {types: {v: integer}, on_reject: set_aside}";
        scene.inSource(TABLE);
        sync(settings);
        scene.inSource("UPDATE t SET v = 'bad' WHERE id = 3; INSERT INTO t VALUES (4, 'bad')");
        sync(settings);

        Verification outcome = repair(settings).get("t");

        assertThat(outcome.differences().samples())
                .containsExactly(new Sample("missing", "id=3", List.of()), new Sample("missing", "id=4", List.of()));
        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(scene.inTarget("SELECT v FROM t ORDER BY id")).containsExactly("1", "2", "3");
    }

    @Test
    void laterRowsOfAKeyAreNoDifference() {
        String settings = "defaults: {key: v, on_duplicate: first}";
        scene.inSource(TABLE + ", (4, '3')");
        sync(settings);
        scene.inTarget("DELETE FROM t WHERE id = 1");

        Verification outcome = repair(settings).get("t");

        assertThat(outcome.differences().samples()).containsExactly(new Sample("missing", "v=1", List.of()));
        assertThat(outcome.exitCode()).isZero();
    }

    @Test
    void aCopyThatIsAbsentOrOutOfShapeNeedsASync() {
        scene.inSource(TABLE);
        assertFails(verify("").get("t").result(), 4, "no such table", "Run sync first");
        sync("");
        scene.inSource("ALTER TABLE t ADD n int");
        assertFails(repair("").get("t").result(), 4, "adds the column n", "Run sync first");
    }
}
