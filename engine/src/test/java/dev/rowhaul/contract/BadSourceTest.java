package dev.rowhaul.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.api.Selection;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.sync.SyncOption;
import dev.rowhaul.target.state.TableStatus;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A source that breaks a strategy's assumptions fails its table, and no row is deleted or flagged. */
class BadSourceTest extends OnOneSource {
    private static final String BY_V = Cell.settings("key: v");

    @Test
    void aDuplicateOrNullKeyIsNamed() {
        scene.inSource(Cell.CREATE);
        sync(BY_V);
        scene.inSource(
                Cell.each(
                        "DELETE FROM @ WHERE id = 4; INSERT INTO @ VALUES (6, 2, '2024-02-01', 'x'), (7, 2, '2024-02-01', 'x')"));

        attempt(BY_V)
                .values()
                .forEach(result -> assertFails(result, 3, "several rows have the key v=x", "on_duplicate"));

        scene.inSource(Cell.each("UPDATE @ SET v = NULL WHERE id = 7"));

        attempt(BY_V)
                .forEach((table, result) ->
                        assertFails(result, 3, table.startsWith("key_sync") ? "v=NULL" : "id=7", "NULL in its key"));
        assertUntouched();
    }

    @Test
    void theFirstRowOfAKeyIsKeptAndTheOthersAreStored() {
        String settings = Cell.settings("key: v, on_duplicate: first");
        scene.inSource(Cell.CREATE);
        sync(settings);
        scene.inSource(Cell.each("INSERT INTO @ VALUES (6, 2, '2024-02-01', 'x'), (7, 2, '2024-02-01', 'x')"));

        Map<String, TableResult> results = sync(settings);

        for (Cell cell : Cell.ALL) {
            if (!cell.strategy().equals("key_sync")) {
                assertThat(results.get(cell.table()).setAside())
                        .as(cell.table())
                        .isEqualTo(1);
                assertThat(scene.inTarget("SELECT id FROM " + cell.table() + " WHERE v = 'x' UNION ALL SELECT"
                                + " (row_data ->> 'id')::int FROM _rowhaul.rejects WHERE table_name = 'synced."
                                + cell.table() + "'"))
                        .as(cell.table())
                        .containsExactly("6", "7");
            }
        }

        scene.inSource(Cell.each("DELETE FROM @ WHERE id = 7"));
        sync(settings);
        assertThat(scene.inTarget("TABLE _rowhaul.rejects")).isEmpty();
    }

    @Test
    void aSourceThatReadsAsEmptyIsBlockedUnlessThatIsAllowed() {
        scene.inSource(Cell.CREATE);
        sync(Cell.SETTINGS);
        scene.inSource(Cell.each("DELETE FROM @"));

        attempt(Cell.SETTINGS).values().forEach(result -> assertFails(result, 5, "reads as empty", "allow_empty"));
        repair(Cell.SETTINGS).values().forEach(one -> assertFails(one.result(), 5, "reads as empty"));
        assertUntouched();

        sync(Cell.settings("allow_empty: true, reconcile: 0s"));
        for (Cell cell : Cell.ALL) {
            assertThat(scene.inTarget("SELECT id FROM " + cell.live()))
                    .as(cell.table())
                    .isEmpty();
        }
    }

    @Test
    void aCursorMustExistAndBeAbleToGrow() {
        String settings = """
                tables:
                  dropped: {strategy: incremental, cursor: changed}
                  unnamed: {strategy: incremental}
                  floating: {strategy: incremental, cursor: f}
                  numbered: {strategy: id_watermark, days_back: 3}
                  orphan: {strategy: parent_incremental, cursor: changed}
                """;
        for (String table : List.of("dropped", "unnamed", "floating", "numbered", "orphan")) {
            scene.inSource(
                    "CREATE TABLE @ (id int PRIMARY KEY, changed date, f double); INSERT INTO @ VALUES (1, '2020-01-01', 1)"
                            .replace("@", table));
        }
        sync("tables: {dropped: {strategy: incremental, cursor: changed}}");
        scene.inSource("ALTER TABLE dropped DROP changed");

        Map<String, TableResult> results = attempt(settings);

        assertFails(results.get("dropped"), 3, "`cursor` names the column changed", "Its columns are id, f");
        assertFails(results.get("unnamed"), 2, "needs `cursor`");
        assertFails(results.get("floating"), 2, "cannot be a cursor");
        assertFails(results.get("numbered"), 2, "need a cursor that is a date");
        assertFails(results.get("orphan"), 2, "needs `parent`");
        assertThat(scene.inTarget("TABLE dropped")).containsExactly("1|2020-01-01|1");
    }

    @Test
    void statusShowsWhatFailedOrVanishedAndOnlyFailuresAreRetried() {
        scene.inSource("""
                CREATE TABLE good (id int PRIMARY KEY); INSERT INTO good VALUES (1), (2);
                CREATE TABLE bad (id int PRIMARY KEY); INSERT INTO bad VALUES (1);
                CREATE TABLE gone (id int PRIMARY KEY); INSERT INTO gone VALUES (1)""");
        sync("");
        scene.inSource("DELETE FROM bad; DROP TABLE gone");

        assertThat(attempt("").get("gone").reason()).isEqualTo("no longer in the source; the copy is kept");
        assertThat(scene.inTarget("TABLE gone")).containsExactly("1");
        assertThat(status()).containsExactly("synced.bad blocked 1", "synced.gone ok 1", "synced.good ok 2");

        scene.inSource("INSERT INTO bad VALUES (2), (3); INSERT INTO good VALUES (3)");

        assertThat(sync("", SyncOption.FAILED)).containsKey("bad").doesNotContainKey("good");
        assertThat(status()).contains("synced.bad ok 2", "synced.good ok 2");
    }

    @Test
    void aGlobThatMatchesOnlyAVanishedTableReportsIt() {
        scene.inSource("CREATE TABLE good (id int PRIMARY KEY); CREATE TABLE lost (id int PRIMARY KEY)");
        sync("");
        scene.inSource("DROP TABLE lost");

        List<TableResult> results = job("", rowhaul -> rowhaul.sync(Selection.tables("g*", "l*")));

        assertThat(results)
                .extracting(TableResult::reason)
                .containsExactly(null, "no longer in the source; the copy is kept");
        assertThatThrownBy(() -> job("", rowhaul -> rowhaul.verify(Selection.tables("l*"))))
                .hasMessageContaining("no longer in the source");
        assertThatThrownBy(() -> job("", rowhaul -> rowhaul.sync(Selection.tables("x*"))))
                .hasMessageContaining("no source has a table x*");
    }

    private List<String> status() {
        List<TableStatus> status = job("", rowhaul -> rowhaul.status(Selection.ALL));
        return status.stream()
                .map(one -> one.table() + " " + one.status() + " " + one.rows())
                .toList();
    }

    private void assertUntouched() {
        for (Cell cell : Cell.ALL) {
            assertThat(scene.inTarget("SELECT string_agg(id || v, ' ' ORDER BY id) FROM " + cell.live()))
                    .as(cell.table())
                    .containsExactly("1a 2b 3c 4d 5e");
        }
    }
}
