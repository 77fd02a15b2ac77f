package dev.rowhaul.target;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.run.TableResult;
import dev.rowhaul.table.Setting;
import org.junit.jupiter.api.Test;

/** A merge of thousands of rows does not look up those beyond the table's last key. */
class LargeMergeTest extends TargetSuite {
    @Test
    void newRowsArriveWhereverTheirKeysLie() {
        set(Setting.LAYOUT, Setting.Layout.TRACKED);
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t SELECT 2 * n, 0 FROM generate_series(1, 3000) n");
        sync();

        change("UPDATE t SET v = 1; DELETE FROM t WHERE id = 6000; INSERT INTO t VALUES (6001, 1)", 1, 2999);
        change("UPDATE t SET v = 2; INSERT INTO t VALUES (6000, 2), (6002, 2)", 2, 3000);
        change("UPDATE t SET v = 3; INSERT INTO t VALUES (-1, 3), (7, 3), (6003, 3)", 3, 3002);
        change("UPDATE t SET v = 4 WHERE id > 100; INSERT INTO t VALUES (9, 4), (5001, 4)", 2, 2953);
    }

    private void change(String sql, long inserted, long updated) {
        source.execute(sql);
        TableResult result = reload();

        assertThat(new long[] {result.inserted(), result.updated()}).containsExactly(inserted, updated);
        assertThat(target.rows("SELECT id, v FROM copy.t WHERE NOT _deleted_in_source ORDER BY 1"))
                .isEqualTo(source.rows("TABLE t ORDER BY 1"));
    }
}
