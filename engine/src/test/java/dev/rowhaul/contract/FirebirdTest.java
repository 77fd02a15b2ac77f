package dev.rowhaul.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.source.Filter;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.Source;
import dev.rowhaul.table.Key;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.FirebirdArrays;
import dev.rowhaul.testing.FirebirdDatabase;
import dev.rowhaul.testing.Proxy;
import dev.rowhaul.testing.TestDatabase;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What is particular to Firebird and does not fit a case folder. */
class FirebirdTest extends OnOneSource {
    FirebirdTest() {
        super(new Rig(new FirebirdFixture()));
    }

    @Test
    void loadsTheSampleDatabase() {
        List<TableResult> results = syncFrom(FirebirdDatabase.sampleUrl());

        assertThat(results).hasSize(10);
        assertThat(scene.inTarget("SELECT full_name, salary, hire_date FROM employee WHERE emp_no = 2"))
                .containsExactly("Nelson, Robert|105900.00|1988-12-28 00:00:00");
        assertThat(scene.inTarget("SELECT count(*), min(pg_typeof(language_req)::text) FROM job"))
                .containsExactly("31|character varying[]");
    }

    @Test
    void followIsRefusedAsForEverySourceWithoutALog() {
        try (Rowhaul rowhaul = Rowhaul.open(scene.config(scene.source.readerUrl(), ""), Scene.BUDGET, event -> {})) {
            assertThat(rowhaul.follow(Selection.ALL, true))
                    .extracting(TableResult::error)
                    .singleElement()
                    .asString()
                    .contains("only MySQL, MariaDB and PostgreSQL have a log", "Use `sync`");
        }
    }

    @Test
    void dialectOneKeepsTheTimeOfADateAndTheScaleOfADouble() {
        try (TestDatabase old = FirebirdDatabase.create(1, "NONE")) {
            old.execute("""
                    CREATE TABLE t (at_ date NOT NULL PRIMARY KEY, total numeric(15,2), part numeric(9,2), note blob sub_type 1);
                    INSERT INTO t VALUES ('2020-01-02 14:30', 0.1 + 0.2, 1.25, _none x'8a');
                    INSERT INTO t VALUES ('2020-01-03', 1234567890123.456, NULL, NULL)""");

            syncFrom(old.readerUrl() + "?charset=cp1250");

            assertThat(scene.inTarget("SELECT * FROM t ORDER BY 1"))
                    .containsExactly(
                            "2020-01-02 14:30:00|0.30|1.25|Š", "2020-01-03 00:00:00|1234567890123.46|NULL|NULL");
        }
    }

    @Test
    void arraysKeepTheirBoundsAndElements() throws SQLException {
        scene.source.execute("""
                CREATE TABLE t (id int PRIMARY KEY, grid int [0:1, -1:1], words char(4) [2] CHARACTER SET win1250, last_ int);
                INSERT INTO t (id, last_) VALUES (1, 7);
                INSERT INTO t (id, last_) VALUES (2, 8)""");
        byte[] numbers = new byte[24];
        ByteBuffer.wrap(numbers).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().put(new int[] {1, 2, 3, 4, 5, -6});
        byte[] words = "ž\"\\ NULL".getBytes(Charset.forName("windows-1250"));
        FirebirdArrays.store(
                scene.source, "UPDATE t SET grid = ? WHERE id = 1", FirebirdArrays.INTEGER, 0, numbers, 0, 1, -1, 1);
        FirebirdArrays.store(scene.source, "UPDATE t SET words = ? WHERE id = 1", FirebirdArrays.CHAR, 51, words, 1, 2);
        assertThat(scene.source.rows("SELECT grid[1, -1], words[2] FROM t WHERE id = 1"))
                .containsExactly("4|NULL");

        sync("");

        assertThat(scene.inTarget("SELECT grid, words[1], words[2] IS NULL, last_ FROM t ORDER BY id"))
                .containsExactly("[0:1][-1:1]={{1,2,3},{4,5,-6}}|ž\"\\ |f|7", "NULL|NULL|t|8");
        assertThat(verify("").get("t").result().exitCode()).isZero();
    }

    @Test
    void smallBlobsCostNoRoundTrips() {
        scene.inSource("CREATE TABLE t (id int PRIMARY KEY, note blob sub_type text CHARACTER SET win1250, data blob)");
        fill("t", 2000, i -> i + ", 'note', x'00ff'");
        try (Proxy proxy = Proxy.to(scene.source.readerUrl());
                Source source = open(proxy.url())) {
            TablePlan plan = Reads.plan(source, "t");
            long before = proxy.bytesFromServer();

            assertThat(Reads.rows(source, plan)).hasSize(2000).contains("7|note|\\x00ff");

            // The answer to one request alone is 32 bytes, and a blob takes three.
            assertThat(proxy.bytesFromServer() - before).isLessThan(2000 * 64);
        }
    }

    /** Jaybird reads ahead, and learns of a lost connection only later. */
    @Test
    void aConnectionLostAtAnyPointIsNeverTheEndOfTheTable() {
        scene.inSource("CREATE TABLE t (id int PRIMARY KEY, pad varchar(200))");
        fill("t", 6000, i -> i + ", '" + "x".repeat(200) + "'");
        try (Proxy proxy = Proxy.to(scene.source.readerUrl());
                Source source = open(proxy.url())) {
            TablePlan plan = Reads.plan(source, "t");
            for (int bytes = 1000; bytes < 1_200_000; bytes += 110_000) {
                try (Snapshot snapshot = source.snapshot(List.of(plan), 1)) {
                    proxy.cutAfter(bytes);

                    assertThatThrownBy(() -> Reads.rows(snapshot.reader(), plan), "after %d bytes", bytes)
                            .isInstanceOfSatisfying(
                                    Failure.class,
                                    e -> assertThat(e.retryable())
                                            .as(e.getMessage())
                                            .isTrue());
                }
            }
        }
    }

    @Test
    void aSilentConnectionIsGivenUpAndEndedAtTheServer() {
        scene.inSource("CREATE TABLE t (id int PRIMARY KEY, pad varchar(200))");
        fill("t", 3000, i -> i + ", '" + "x".repeat(200) + "'");
        try (Proxy proxy = Proxy.to(scene.source.url());
                Source source = open(proxy.url() + "?silence_timeout=1")) {
            TablePlan plan = Reads.plan(source, "t");
            try (Snapshot snapshot = source.snapshot(List.of(plan), 1)) {
                proxy.silenceAfter(100_000);
                assertThatThrownBy(() -> Reads.rows(snapshot.reader(), plan))
                        .isInstanceOfSatisfying(
                                Failure.class, e -> assertThat(e.retryable()).isTrue());
            }

            assertThat(Reads.rows(source, plan)).hasSize(3000);
            String attached = "SELECT COUNT(*) FROM MON$ATTACHMENTS WHERE MON$REMOTE_PROCESS = 'rowhaul'";
            Await.until(
                    "only the new connection is left",
                    () -> scene.source.value(attached).equals("1"));
        }
    }

    @Test
    void manyCompositeKeysAreFetchedAndSoAreChildrenByThem() {
        scene.inSource("""
                CREATE TABLE orders (shop int, n int, changed date, PRIMARY KEY (shop, n));
                CREATE TABLE lines (shop int, n int, v int, PRIMARY KEY (shop, n, v), FOREIGN KEY (shop, n) REFERENCES orders);
                INSERT INTO orders VALUES (1, 1, '2019-01-01'), (1, 2, '2020-01-01'), (2, 1, '2020-01-01')""");
        fill("lines", 1800, i -> (1 + i % 3 / 2) + ", " + (1 + i % 3 % 2) + ", " + i);
        String settings = "tables: {lines: {strategy: parent_incremental, cursor: changed, parent: orders}}";
        sync(settings);
        scene.inSource("DELETE FROM lines WHERE shop = 2");

        TableResult result = sync(settings).get("lines");

        assertThat(work(result)).isEqualTo("parent_incremental +0 ~0 -600");
        assertThat(result.read()).as("only the order 1, 2").isEqualTo(600);
        try (Source source = scene.openSource();
                Snapshot snapshot = source.snapshot(List.of(Reads.plan(source, "lines")), 1)) {
            TablePlan plan = Reads.plan(source, "lines");
            List<Key> keys = IntStream.range(0, 1800)
                    .mapToObj(i -> Key.of("1", "1", String.valueOf(i)))
                    .toList();
            assertThat(Reads.rows(snapshot.reader(), plan, plan.key(), new Filter.WithKeys(keys)))
                    .hasSize(600);
        }
    }

    /** Enough rows for a diff to ask for more than one range, whose bound would then hide its twin. */
    @Test
    void keysThatAnIndexAndAComparisonOrderDifferentlyAllStay() {
        scene.inSource("CREATE TABLE n (i int); CREATE TABLE t (k varchar(20) PRIMARY KEY)");
        fill("n", 130, String::valueOf);
        scene.inSource("""
                INSERT INTO t SELECT a.i || '-' || b.i FROM n a CROSS JOIN n b;
                INSERT INTO t SELECT a.i || '-' || b.i || ASCII_CHAR(9) FROM n a CROSS JOIN n b""");

        for (int run = 0; run < 3; run++) {
            sync("");
            assertThat(scene.inTarget("SELECT count(*) FROM t")).containsExactly("33800");
        }
    }

    @Test
    void saysWhatIsWrongWithALoginOrARight() {
        // Unlike a script, this grants nothing.
        scene.source.rows("CREATE TABLE t (id int)");
        String url = scene.source.readerUrl();

        assertRefused(url.replaceFirst(":\\w+@", ":not-this@"), "wrong password for the user");
        assertRefused(url + "x", ".fdbx: the database does not exist");
        assertRefused(url + "?sslmode=disable", "wire encryption");
        assertRefused(url + "?sslmode=verify-full", "Set sslmode=require");
        assertFails(attempt("").get("t"), 3, "no permission for SELECT", "grant that right");
        try (Source source = open(url + "?sslmode=require")) {
            assertThat(source.diagnose(List.of(Reads.describe(source, "t"))))
                    .extracting(Finding::fault)
                    .contains(Failure.Kind.SOURCE);
        }
    }

    private void assertRefused(String url, String words) {
        try (Source source = open(url)) {
            assertThatThrownBy(source::list)
                    .hasMessageContaining(words)
                    .hasMessageNotContaining("SQLState")
                    .isInstanceOfSatisfying(
                            Failure.class, e -> assertThat(e.retryable()).isFalse());
        }
    }

    private Source open(String url) {
        return fixture.open(Endpoint.parse(url, null), List.of());
    }

    private List<TableResult> syncFrom(String url) {
        return Scene.succeeded(scene.attempt(scene.config(url, ""), event -> {}));
    }
}
