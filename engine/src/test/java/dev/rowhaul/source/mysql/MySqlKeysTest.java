package dev.rowhaul.source.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.contract.Reads;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.Filter;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.table.Key;
import dev.rowhaul.table.Range;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.table.TableSettings;
import dev.rowhaul.testing.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MySqlKeysTest extends OnBothServers {
    private int tables;

    @Test
    void numbersFindTheirRows() {
        assertKeys("BIGINT", "-9223372036854775808", "9223372036854775806", "9223372036854775807");
        assertKeys("BIGINT UNSIGNED", "0", "9223372036854775808", "18446744073709551614", "18446744073709551615");
        assertKeys("DECIMAL(40,20)", "-0.00000000000000000001", "0", "10000000000000000000.00000000000000000001");
        assertKeys("FLOAT", "-1e-30", "0.1", "7.654321", "7.6543216", "3e38");
        assertKeys("DOUBLE", "5e-324", "0.3e0", "0.30000000000000004e0", "1.7976931348623157e308");
        assertKeys("BIT(64)", "0", "9223372036854775808", "18446744073709551614", "18446744073709551615");
        assertKeys("BIT(3)", "0", "1", "7");
        assertKeys("YEAR", "0", "1901", "2000", "2155");
    }

    @Test
    void datesFindTheirRows() {
        assertKeys("DATE", "'0007-03-02'", "'1582-10-10'", "'9999-12-31'");
        assertKeys("DATETIME(6)", "'0001-01-01'", "'2024-09-29 02:50:00.000001'", "'9999-12-31 23:59:59.999999'");
        assertKeys("TIMESTAMP(3)", "'1970-01-02'", "'2020-01-01 00:00:00.001'", "'2038-01-01'");
    }

    @Test
    void stringsFindTheirRowsInTheirOwnCollation() {
        assertKeys("VARCHAR(20) COLLATE utf8mb4_general_ci", "''", "'''); --'", "'a'", "'B'", "'c\\\\'", "'😀'");
        assertKeys("VARCHAR(20) COLLATE utf8mb4_bin", "'B'", "'a'", "'😀'", "'😁'");
        assertKeys("CHAR(4) COLLATE latin1_swedish_ci", "'a'", "'Z'", "'ä'", "'Ö'");
        assertKeys("VARCHAR(4) COLLATE ucs2_czech_ci", "'c'", "'h'", "'ch'", "'ž'");
        assertKeys("VARCHAR(4) COLLATE gbk_bin", "'a'", "'京'", "'东'");
        assertKeys("VARBINARY(4)", "x''", "x'00'", "x'0000'", "x'27'", "x'FF'");
        assertKeys("BINARY(3)", "x'00'", "x'20'", "x'AB'");
        if (server == Server.MARIADB) {
            assertKeys("INET6", "'::'", "'::ffff:1.2.3.4'", "'2001:db8::1'");
            assertKeys("UUID", "'ffffffff-0000-1000-8000-000000000001'", "'00000000-0000-1000-8000-000000000002'");
        }
    }

    /** The key is not the clustered one, so the server sorts, by default on the first 1,024 bytes alone. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "VARCHAR(600) COLLATE utf8mb4_unicode_ci",
                "VARCHAR(600) COLLATE utf8mb4_bin",
                "VARCHAR(600)",
                "VARBINARY(2000)"
            })
    void longKeysSortByTheirLastCharacter(String type) {
        database.execute("""
                CREATE TABLE t (id INT PRIMARY KEY, k %s NOT NULL UNIQUE, v INT);
                INSERT INTO t SELECT id, CONCAT(REPEAT('ﬃ', 599), ending), 0
                FROM (SELECT 1 id, 'c' ending UNION SELECT 2, 'a' UNION SELECT 3, 'd' UNION SELECT 4, 'b') given""".formatted(type));
        TablePlan plan = plan(
                Reads.describe(source, "t"),
                TableSettings.NONE.with(Setting.KEY, List.of(new Setting.KeyPart("k", null))));

        assertThat(plan.rangeIndex()).isPresent();
        Reads.assertRangesAgreeWithOrder(source, plan, 4);
    }

    @Test
    void aLiteralUsesTheIndex() {
        database.execute("""
                CREATE TABLE t (k VARCHAR(9) COLLATE latin1_german2_ci PRIMARY KEY, v INT);
                INSERT INTO t VALUES ('a', 1), ('b', 2), ('ü', 3)""");
        String literal = Literals.of(plan("t").key().get(0).source(), "ü");

        assertThat(database.value("EXPLAIN FORMAT = TRADITIONAL SELECT * FROM t WHERE k = " + literal))
                .contains("|const|PRIMARY|PRIMARY|");
    }

    @Test
    void keysThatALiteralCannotMatchExactlyHaveNoRanges() {
        database.execute(
                "CREATE TABLE t (e ENUM('z','a'), s SET('x'), f FLOAT(7,3), j VARCHAR(9) CHARSET cp932, b TEXT, t TIME, l CHAR(9) CHARSET latin7)");

        assertThat(Reads.describe(source, "t").columns()).hasSize(7).noneMatch(SourceColumn::comparable);
    }

    @Test
    void textThatIsNoValueNeverReachesTheServer() {
        database.execute("CREATE TABLE t (i INT, d DATE, b VARBINARY(3), f DOUBLE, x BIT(2))");

        for (SourceColumn column : Reads.describe(source, "t").columns()) {
            assertThatThrownBy(() -> Literals.of(column, "1' OR '1"))
                    .isInstanceOf(Failure.class)
                    .hasMessageContaining("cannot be compared");
        }
    }

    @Test
    void aCursorTakesRowsWithNoDateOrAZeroOne() {
        database.execute("""
                SET sql_mode = '', time_zone = '+00:00';
                CREATE TABLE t (id INT PRIMARY KEY, d DATE NULL, dt DATETIME NULL, ts TIMESTAMP NULL,
                    KEY (d), KEY (dt), KEY (ts));
                INSERT INTO t VALUES (1, NULL, NULL, NULL), (2, 0, 0, 0),
                    (3, '2020-01-01', '2020-01-01 23:59:59', '2020-01-01 23:59:59'),
                    (4, '2020-01-02', '2020-01-02', '2020-01-02')""");
        TablePlan plan = plan("t");

        try (Snapshot snapshot = source.snapshot(List.of(plan), 1)) {
            for (SourceColumn cursor : plan.from().columns().subList(1, 4)) {
                Filter since = new Filter.Since(List.of(cursor), List.of("2020-01-02 00:00:00+00"));
                assertThat(Reads.rows(snapshot.reader(), plan, plan.key(), since))
                        .as(cursor.name())
                        .containsExactlyInAnyOrder("1", "2", "4");
            }
        }
    }

    @Test
    void anExpressionIsAKey() {
        database.execute("""
                CREATE TABLE t (a INT, b VARCHAR(9) CHARSET latin1, d DATETIME, p DECIMAL(5,2));
                INSERT INTO t VALUES (1, 'é', '2020-01-02 03:04:05', 1.5), (2, 'x', '2021-01-01', 2)""");
        SourceTable table = Reads.describe(source, "t");
        List<String> expressions = List.of("CONCAT(b, '-', a) -- why", "a + 1", "DATE(d)", "p * 2", "UNHEX(a)", "a");
        List<SourceColumn> computed = expressions.stream()
                .map(sql -> source.describe(table.name(), "k" + expressions.indexOf(sql), sql))
                .toList();
        TablePlan plan = plan(
                table.withColumns(Stream.concat(table.columns().stream(), computed.stream())
                        .toList()),
                TableSettings.NONE.with(
                        Setting.KEY,
                        computed.stream()
                                .map(column -> new Setting.KeyPart(column.name(), column.expression()))
                                .toList()));

        assertThat(plan.key().stream().map(column -> column.type().wire()))
                .containsExactly("text", "bigint", "date", "numeric", "bytea", "bigint");
        try (Snapshot snapshot = source.snapshot(List.of(plan), 1)) {
            Filter one = new Filter.WithKeys(List.of(Key.of("é-1", "2", "2020-01-02", "3.00", "\\x01", "1")));
            assertThat(Reads.rows(snapshot.reader(), plan, plan.key(), one))
                    .containsExactly("é-1|2|2020-01-02|3.00|\\x01|1");
        }
        assertThatThrownBy(() -> source.describe(table.name(), "k", "nope + 1"))
                .hasMessageContainingAll("nope", "the expression of the key k");
    }

    /** Each key, alone and as part of a pair, must select just its row and bound a range that holds just that row. */
    private void assertKeys(String type, String... values) {
        for (String primary : List.of("k", "k, n")) {
            String table = "t" + tables++;
            database.execute("CREATE TABLE " + table + " (k " + type
                    + " NOT NULL, n INT NOT NULL DEFAULT 0, PRIMARY KEY (" + primary + ")); INSERT INTO " + table
                    + " (k) VALUES (" + String.join("), (", values) + ")");
            TablePlan plan = plan(table);
            assertThat(plan.rangeIndex()).as(type).isPresent();
            try (Snapshot snapshot = source.snapshot(List.of(plan), 1)) {
                List<String> inOrder = Reads.rows(snapshot.reader(), plan, plan.key(), Filter.NONE);
                assertThat(inOrder).as(type).hasSameSizeAs(values).doesNotHaveDuplicates();
                List<Key> keys = new ArrayList<>();
                for (String row : inOrder) {
                    Key key = Key.of(row.split("\\|", -1));
                    Range range = new Range(keys.isEmpty() ? null : keys.get(keys.size() - 1), key);
                    keys.add(key);
                    for (Filter filter : List.of(
                            new Filter.InRange(range),
                            new Filter.WithKeys(List.of(key)),
                            new Filter.WithKeys(List.of(key, key)))) {
                        assertThat(Reads.rows(snapshot.reader(), plan, plan.key(), filter))
                                .as("%s %s", type, filter)
                                .containsExactly(row);
                    }
                }
                assertThat(Reads.rows(snapshot.reader(), plan, plan.key(), new Filter.WithKeys(keys)))
                        .as(type)
                        .containsExactlyInAnyOrderElementsOf(inOrder);
            }
        }
    }
}
