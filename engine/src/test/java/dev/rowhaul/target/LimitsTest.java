package dev.rowhaul.target;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.table.Setting;
import dev.rowhaul.target.merge.Differences;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Where PostgreSQL's names and constraints leave less room than a source has. */
class LimitsTest extends TargetSuite {
    private static final String INDEXES = "SELECT indrelid::regclass::text, indisprimary FROM pg_index"
            + " WHERE indrelid::regclass::text LIKE 'copy.%' ORDER BY 1, 2";

    @Test
    void anIndexGivesItsNameToALaterTable() {
        indexesGiveWay();
    }

    @Test
    void anIndexGivesItsNameToALaterTableThatIsMerged() {
        set(Setting.LAYOUT, Setting.Layout.TRACKED);
        indexesGiveWay();
    }

    @Test
    void aUsersIndexKeepsItsName() {
        source.execute("CREATE TABLE t (id int PRIMARY KEY)");
        sync();
        target.execute("CREATE INDEX theirs ON copy.t (id)");
        source.execute("CREATE TABLE theirs (id int)");

        assertThat(failure(5)).contains("not a table");
    }

    /** Half of the chain runs with the order of the rows, and half against it. */
    @Test
    void uniqueValuesThatArePassedOnFindTheirOrder() {
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t SELECT i, i FROM generate_series(1, 20) i");
        sync();
        target.execute("CREATE UNIQUE INDEX ON copy.t (n); CREATE TABLE child (id int REFERENCES copy.t)");
        source.execute("UPDATE t SET n = CASE WHEN id <= 10 THEN n - 1 ELSE n + 1 END");

        assertThat(sync().updated()).isEqualTo(20);
        assertThat(target.rows("TABLE copy.t ORDER BY id")).isEqualTo(source.rows("TABLE t ORDER BY id"));
    }

    @Test
    void rowsThatNeverGetTheirUniqueValueAreSetAside() {
        set(Setting.ON_REJECT, Setting.OnReject.SET_ASIDE);
        source.execute("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)");
        sync();
        target.execute("CREATE UNIQUE INDEX ON copy.t (n); CREATE TABLE child (id int REFERENCES copy.t)");
        source.execute("UPDATE t SET n = n + 1 WHERE id > 1; INSERT INTO t VALUES (4, 1), (5, 1), (6, 6)");

        assertThat(sync().inserted()).isEqualTo(1);
        assertThat(target.rows("TABLE copy.t ORDER BY id")).containsExactly("1|1", "2|3", "3|4", "6|6");
    }

    @Test
    void verifyNamesTheDifferenceInATableOfNineHundredColumns() {
        source.execute(IntStream.range(0, 900)
                .mapToObj(i -> "c" + i + " smallint")
                .collect(Collectors.joining(
                        ", ", "CREATE TABLE t (id int PRIMARY KEY, ", "); INSERT INTO t VALUES (1)")));
        sync();
        source.execute("UPDATE t SET c899 = 1");

        try (Rowhaul rowhaul = rowhaul()) {
            assertThat(rowhaul.verify(Selection.ALL).get(0).differences().samples())
                    .containsExactly(new Differences.Sample("changed", "id=1", List.of("c899")));
        }
    }

    @Test
    void aTableTooWideToDiffSaysWhatToDo() {
        source.execute(IntStream.range(1, 1600)
                .mapToObj(i -> "c" + i + " smallint")
                .collect(Collectors.joining(
                        ", ", "CREATE TABLE t (id int PRIMARY KEY, ", "); INSERT INTO t VALUES (1)")));
        sync();
        source.execute("UPDATE t SET c1 = 1");

        assertThat(failure(4)).contains("PostgreSQL allows 1600", "`strategy: full`");
    }

    private void indexesGiveWay() {
        source.execute("CREATE TABLE t (id int CONSTRAINT k PRIMARY KEY, n int); CREATE INDEX n ON t (n);"
                + " INSERT INTO t VALUES (1, 2)");
        sync();
        source.execute("CREATE TABLE t_pkey AS SELECT 3 AS a; CREATE TABLE t_n_idx AS SELECT 4 AS a");
        sync();
        assertThat(target.rows("SELECT k.a, n.a FROM copy.t_pkey k, copy.t_n_idx n"))
                .containsExactly("3|4");
        List<String> indexes = target.rows(INDEXES);
        assertThat(indexes).hasSize(2);

        reload();
        assertThat(target.rows(INDEXES)).isEqualTo(indexes);
        // An index that rowhaul had lost track of would stay.
        source.execute("DROP INDEX n");
        reload();
        assertThat(target.rows(INDEXES)).containsExactly(indexes.get(1));
    }
}
