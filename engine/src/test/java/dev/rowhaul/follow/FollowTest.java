package dev.rowhaul.follow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.api.SourceConfig;
import dev.rowhaul.api.TargetConfig;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.sync.SyncOption;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableSettings;
import dev.rowhaul.target.state.TableStatus;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import dev.rowhaul.verify.Verification;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the follower does with any log. */
@ParameterizedClass
@EnumSource(names = {"POSTGRES", "MARIADB"})
@Timeout(90)
class FollowTest {
    @Parameter
    Server server;

    private final Queue<String> notices = new ConcurrentLinkedQueue<>();
    private TestDatabase source;
    private TestDatabase target;
    private TableSettings settings = TableSettings.NONE;
    private Budget budget = new Budget(2, 1 << 20);
    private volatile boolean stopsAtNotice;
    private Rowhaul running;
    private CompletableFuture<List<TableResult>> following;

    @BeforeEach
    void createDatabases() {
        source = server.newDatabase();
        target = Server.POSTGRES.newDatabase();
        source.execute("""
                CREATE TABLE a (id int PRIMARY KEY, v varchar(200)); INSERT INTO a VALUES (1, 'one'), (2, 'two');
                CREATE TABLE b (id int PRIMARY KEY, v varchar(200)); INSERT INTO b VALUES (1, 'one')
                """);
    }

    @AfterEach
    void stopAndDrop() {
        try {
            if (running != null) {
                running.stop();
                following.join();
            }
        } finally {
            source.close();
            target.close();
        }
    }

    @Test
    void aBacklogIsAppliedWithoutReadingTheTablesAgain() {
        once();
        source.execute("""
                INSERT INTO a VALUES (3, 'three'), (4, 'four'); UPDATE a SET id = 9 WHERE id = 1; DELETE FROM a WHERE id = 3;
                UPDATE a SET v = 'moved' WHERE id = 9; TRUNCATE TABLE b; INSERT INTO b VALUES (5, 'five')
                """);
        assertThat(once()).extracting(TableResult::read).containsExactly(5L, 1L);
        assertThat(rows("a")).containsExactly("2|two", "4|four", "9|moved");
        assertThat(rows("b")).containsExactly("5|five");
        assertThat(status("a").rows()).isEqualTo(3);
        assertThat(status("a").status()).isEqualTo("stopped");
    }

    @Test
    void aTransactionLargerThanTheBudgetCommitsOnce() {
        once();
        source.execute("INSERT INTO a SELECT seq + 10, repeat('x', 150) FROM " + numbers(20000));
        once();
        assertThat(target.value("SELECT count(*), count(DISTINCT xmin::text) FROM copy.a WHERE id > 10"))
                .isEqualTo("20000|1");
    }

    @Test
    void aBacklogOfHugeTransactionsCommitsOneByOne() {
        once();
        for (int i = 1; i <= 6; i++) {
            source.execute("INSERT INTO a SELECT seq + " + i + "0000, repeat('x', 150) FROM " + numbers(3000));
        }
        once();
        assertThat(target.value("SELECT count(*), count(DISTINCT xmin::text) FROM copy.a WHERE id > 10"))
                .isEqualTo("18000|6");
    }

    /** @param flagged what every row looked like when the statistics were taken */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oldStatisticsOfTheFlagDoNotMakeAMergeQuadratic(boolean flagged) {
        settings = settings.with(Setting.LAYOUT, Setting.Layout.TRACKED);
        budget = Budget.defaults();
        source.execute("INSERT INTO a SELECT seq + 2, '' FROM " + numbers(19998));
        once();
        target.execute("""
                ALTER TABLE copy.a SET (autovacuum_enabled = false);
                UPDATE copy.a SET _deleted_in_source = %s; ANALYZE copy.a; UPDATE copy.a SET _deleted_in_source = false;
                CREATE TABLE scans (n bigint); GRANT ALL ON scans TO PUBLIC;
                CREATE FUNCTION count_scans() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                  INSERT INTO public.scans SELECT idx_scan FROM pg_stat_xact_all_tables WHERE relid = TG_RELID;
                  RETURN NULL;
                END $$;
                CREATE TRIGGER count_scans AFTER INSERT ON copy.a EXECUTE FUNCTION count_scans()
                """.formatted(flagged));
        source.execute("BEGIN; DELETE FROM a WHERE id % 100 = 0; UPDATE a SET v = 'new' WHERE id % 10 = 1; COMMIT");
        once();

        assertThat(target.value("SELECT count(*) FILTER (WHERE v = 'new'), sum(_deleted_in_source::int) FROM copy.a"))
                .isEqualTo("2000|200");
        // The update and the revival each look every row up. Their only other plan reads the stage over and over.
        assertThat(Long.parseLong(target.value("SELECT max(n) FROM scans"))).isGreaterThanOrEqualTo(2 * 2000);
    }

    @Test
    void oneOfTwoKeylessTwinsGoes() {
        source.execute("CREATE TABLE k (n int, v varchar(9)); INSERT INTO k VALUES (1, 'x'), (1, 'x'), (NULL, 'y')"
                + (server == Server.POSTGRES ? "; ALTER TABLE k REPLICA IDENTITY FULL" : ""));
        once();
        source.execute(
                (server == Server.POSTGRES
                                ? "DELETE FROM k WHERE ctid = (SELECT min(ctid) FROM k WHERE n = 1)"
                                : "DELETE FROM k WHERE n = 1 LIMIT 1")
                        + "; UPDATE k SET v = 'z' WHERE n IS NULL; INSERT INTO k VALUES (2, 'w'), (3, 'w'); DELETE FROM k WHERE n = 2");
        once();
        assertThat(rows("k")).containsExactly("1|x", "3|w", "NULL|z");
        assertThat(notices).noneMatch(notice -> notice.contains("re-synced"));
    }

    @Test
    void rowsEnterAndLeaveAFilter() {
        settings = settings.with(Setting.WHERE, "v LIKE 'o%'").with(Setting.LAYOUT, Setting.Layout.TRACKED);
        once();
        source.execute("UPDATE a SET v = 'gone' WHERE id = 1; UPDATE a SET v = 'ours', id = 7 WHERE id = 2");
        once();
        assertThat(target.rows("SELECT id, v, _deleted_in_source FROM copy.a ORDER BY id"))
                .containsExactly("1|one|t", "7|ours|f");
        assertThat(notices).noneMatch(notice -> notice.contains("re-synced"));
    }

    @Test
    void aKeyThatIsAnExpressionIsFollowedByDiffs() {
        settings = settings.with(Setting.KEY, List.of(new Setting.KeyPart("k", "id * 10")));
        once();
        source.execute("UPDATE a SET id = 3 WHERE id = 1");
        once();
        assertThat(target.rows("SELECT k, v FROM copy.a ORDER BY k")).containsExactly("20|two", "30|one");
    }

    @Test
    void aRunEndsThoughEveryWriteAsksForAnotherHeal() {
        settings = settings.with(Setting.KEY, List.of(new Setting.KeyPart("k", "id * 10")));
        once();
        source.execute("UPDATE a SET v = 'before' WHERE id = 2");
        underWrites(this::once);
        assertThat(target.value("SELECT v FROM copy.a WHERE k = 20")).isEqualTo("before");
        assertThat(notices).filteredOn(notice -> notice.contains("re-synced")).hasSizeLessThanOrEqualTo(2);
    }

    @Test
    void aCascadeReachesPastATableThatIsThenTruncated() {
        source.execute("""
                CREATE TABLE c (id int PRIMARY KEY, a int, FOREIGN KEY (a) REFERENCES a (id) ON DELETE CASCADE);
                CREATE TABLE d (id int PRIMARY KEY, c int, FOREIGN KEY (c) REFERENCES c (id) ON DELETE CASCADE);
                INSERT INTO c VALUES (1, 1), (2, 2); INSERT INTO d VALUES (1, 1), (2, 2)
                """);
        once();
        source.execute("DELETE FROM a WHERE id = 1; "
                + (server == Server.POSTGRES
                        ? "ALTER TABLE d DROP CONSTRAINT d_c_fkey; TRUNCATE c"
                        : "SET foreign_key_checks = 0; TRUNCATE c; SET foreign_key_checks = 1"));
        once();
        assertThat(rows("c")).isEmpty();
        assertThat(rows("d")).containsExactly("2|2");
    }

    @Test
    void skippedDeletesStaySkippedThroughAHeal() {
        settings = settings.with(Setting.SKIP_EVENTS, Set.of(Setting.SkippedEvent.DELETE));
        once();
        source.execute("DELETE FROM a WHERE id = 1; UPDATE a SET v = 'new'");
        once();
        assertThat(rows("a")).containsExactly("1|one", "2|new");
        source.execute("ALTER TABLE a ADD n int DEFAULT 3");
        once();
        assertThat(rows("a")).containsExactly("1|one|NULL", "2|new|3");
    }

    @Test
    void tablesAndColumnsComeChangeNamesAndGo() {
        start();
        target.execute("CREATE VIEW mine AS SELECT id, v FROM copy.a");
        source.execute("""
                ALTER TABLE a RENAME COLUMN v TO w; UPDATE a SET w = 'renamed' WHERE id = 1;
                CREATE TABLE c (id int PRIMARY KEY); INSERT INTO c VALUES (1)
                """);
        awaitRows("SELECT v FROM mine WHERE id = 1", "renamed");
        awaitStatus("c", "streaming");

        source.execute("ALTER TABLE a RENAME TO a2; INSERT INTO a2 VALUES (3, 'three'); DROP TABLE b");
        awaitStatus("a2", "streaming");
        awaitRows("SELECT count(*) FROM mine", "3");
        awaitRows(
                "SELECT regexp_replace(tablename, '[0-9]{8}t[0-9]{6}z', '') FROM pg_tables WHERE schemaname = 'copy'",
                "a2", "c", "_rowhaul_archive____b");
    }

    @Test
    void aTableThatTheTargetRefusesIsSetAsideAndRejoins() {
        start();
        target.execute("ALTER TABLE copy.a ADD CONSTRAINT short CHECK (length(v) < 5)");
        source.execute("INSERT INTO a VALUES (3, 'too long'); INSERT INTO b VALUES (2, 'two')");
        awaitStatus("a", "set aside");
        assertThat(status("a").error()).contains("id=3");
        awaitRows("SELECT count(*) FROM copy.b", "2");

        target.execute("ALTER TABLE copy.a DROP CONSTRAINT short");
        source.execute("DELETE FROM a WHERE id = 1");
        awaitStatus("a", "streaming");
        assertThat(rows("a")).containsExactly("2|two", "3|too long");
        assertThat(status("a").lagSeconds()).isLessThan(10);
    }

    @Test
    void anIdleSourceKeepsItsHeartbeatAndGainsNoLag() {
        start();
        target.execute(
                "UPDATE _rowhaul.streams SET current_at = now() - interval '1 hour', heartbeat_at = now() - interval '1 hour'");
        Await.until("the lag is gone", () -> status("a").lagSeconds() < 600);
        awaitRows("SELECT heartbeat_at > now() - interval '10 minutes' FROM _rowhaul.streams", "t");
    }

    @Test
    void otherRunsHandTheirWorkToTheFollower() {
        start();
        assertThat(with(other -> other.follow(Selection.ALL, true)).get(0).error())
                .contains("another run is following");
        target.execute("UPDATE copy.a SET v = 'damaged' WHERE id = 2");

        assertThat(with(other -> other.verify(Selection.ALL)))
                .extracting(Verification::exitCode)
                .containsExactly(1, 0);
        assertThat(with(other -> other.repair(Selection.tables("a"))).get(0).exitCode())
                .isZero();
        assertThat(rows("a")).containsExactly("1|one", "2|two");

        String before = target.value("SELECT 'copy.a'::regclass::oid");
        TableResult reloaded = with(other -> other.sync(Selection.tables("a"), SyncOption.FULL))
                .get(0);
        assertThat(List.of(reloaded.status().toString(), reloaded.inserted())).containsExactly("ok", 2L);
        assertThat(target.value("SELECT 'copy.a'::regclass::oid")).isNotEqualTo(before);
        source.execute("INSERT INTO a VALUES (3, 'three')");
        awaitRows("SELECT count(*) FROM copy.a", "3");
    }

    @Test
    void verifyAndReloadsSeeNoFalseDifferencesUnderWrites() {
        start();
        underWrites(() -> {
            assertThat(with(other -> other.sync(Selection.ALL))).allMatch(result -> result.failure() == null);
            assertThat(with(other -> other.sync(Selection.ALL, SyncOption.FULL)))
                    .allMatch(result -> result.failure() == null);
            assertThat(with(other -> other.verify(Selection.ALL)))
                    .extracting(Verification::exitCode)
                    .containsOnly(0);
        });
        Await.until("the copy is equal", () -> rows("a").equals(source.rows("SELECT * FROM a ORDER BY 1, 2")));
    }

    @Test
    void doctorAdvisesOnMissingLogRightsUntilTheSourceIsFollowed() {
        SourceConfig reader =
                SourceConfig.of(source.readerUrl()).withName("shop").withSchema("copy");
        try (Rowhaul rowhaul = Rowhaul.open(new Config(TargetConfig.of(target.ownerUrl()), List.of(reader)))) {
            assertThat(rowhaul.doctor(Selection.ALL))
                    .allMatch(finding -> finding.fault() == null)
                    .anyMatch(finding -> finding.text().startsWith("for follow") && finding.fix() != null);
            once();
            if (server == Server.MARIADB) {
                source.execute("REVOKE REPLICATION SLAVE ON *.* FROM " + source.name() + "_reader");
            }
            assertThat(rowhaul.doctor(Selection.ALL)).anyMatch(finding -> finding.fault() != null);
        }
        assertThat(with(rowhaul -> rowhaul.doctor(Selection.ALL))).allMatch(finding -> finding.fault() == null);
    }

    @Test
    void aSourceThatIsEmptyForNoLoggedReasonNeverEmptiesTheCopy() {
        with(other -> other.sync(Selection.ALL));
        source.execute("DELETE FROM b");
        for (int run = 0; run < 3; run++) {
            assertThat(with(other -> other.follow(Selection.ALL, true)).get(1).error())
                    .contains("reads as empty");
        }
        assertThat(rows("b")).containsExactly("1|one");
    }

    @Test
    void aRenameIsRememberedByAFollowerThatStopsAtOnce() {
        start();
        target.execute("CREATE VIEW mine AS SELECT id, v FROM copy.a");
        stopsAtNotice = true;
        source.execute("ALTER TABLE a RENAME COLUMN v TO w; UPDATE a SET w = 'renamed' WHERE id = 1");
        following.join();
        stopsAtNotice = false;
        once();
        assertThat(target.value("SELECT v FROM mine WHERE id = 1")).isEqualTo("renamed");
    }

    @Test
    void aSyncBetweenFollowersLosesNoChange() {
        once();
        source.execute("UPDATE a SET v = 'first' WHERE id = 1");
        with(other -> other.sync(Selection.ALL));
        with(other -> other.follow(Selection.tables("b"), true));
        source.execute("UPDATE a SET v = 'second' WHERE id = 2");
        with(other -> other.follow(Selection.tables("b"), true));
        once();
        assertThat(rows("a")).containsExactly("1|first", "2|second");
    }

    @Test
    void twoSourcesFollowIntoOneTable() {
        try (TestDatabase second = server.newDatabase()) {
            second.execute("CREATE TABLE a (id int PRIMARY KEY, v varchar(200)); INSERT INTO a VALUES (1, 'other')");
            Config config = new Config(
                    TargetConfig.of(target.ownerUrl()),
                    List.of(
                            from(source).withName("x").withDefaults(settings.with(Setting.LABEL, "x")),
                            from(second).withName("y").withDefaults(settings.with(Setting.LABEL, "y"))));
            for (int round = 0; round < 2; round++) {
                source.execute("UPDATE a SET v = concat(v, '+')");
                second.execute("UPDATE a SET id = id + 1");
                try (Rowhaul rowhaul = Rowhaul.open(config)) {
                    assertThat(rowhaul.follow(Selection.tables("a"), true))
                            .extracting(TableResult::error)
                            .containsOnlyNulls();
                }
            }
            assertThat(rows("a")).containsExactly("1|one++|x", "2|two++|x", "3|other|y");
        }
    }

    private void underWrites(Runnable body) {
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            try (Connection connection = source.connect()) {
                for (int n = 10; writing.get(); n++) {
                    source.rows(
                            connection,
                            "UPDATE a SET v = '%d' WHERE id = 1; INSERT INTO a VALUES (%1$d, 'x'); DELETE FROM a WHERE id = %d"
                                    .formatted(n, n - 3));
                }
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        });
        try {
            body.run();
        } finally {
            writing.set(false);
            writer.join();
        }
    }

    private String numbers(int last) {
        return server == Server.POSTGRES ? "generate_series(1, " + last + ") seq" : "seq_1_to_" + last;
    }

    private SourceConfig from(TestDatabase database) {
        return SourceConfig.of(database.followerUrl())
                .withName("shop")
                .withSchema("copy")
                .withDefaults(settings);
    }

    private Rowhaul open() {
        Config config = new Config(TargetConfig.of(target.ownerUrl()), List.of(from(source)));
        return Rowhaul.open(config, budget, event -> {
            if (event instanceof Event.Notice notice) {
                notices.add(notice.subject() + " " + notice.text());
                if (stopsAtNotice) {
                    running.stop();
                }
            }
        });
    }

    private <T> List<T> with(Function<Rowhaul, List<T>> job) {
        try (Rowhaul rowhaul = open()) {
            return job.apply(rowhaul);
        }
    }

    private List<TableResult> once() {
        List<TableResult> results = with(rowhaul -> rowhaul.follow(Selection.ALL, true));
        assertThat(results).extracting(TableResult::error).containsOnlyNulls();
        return results;
    }

    private void start() {
        running = open();
        following = CompletableFuture.supplyAsync(
                () -> running.follow(Selection.ALL, false), work -> new Thread(work).start());
        awaitStatus("a", "streaming");
        awaitStatus("b", "streaming");
    }

    private List<String> rows(String table) {
        return target.rows("SELECT * FROM copy." + table + " ORDER BY 1, 2");
    }

    private TableStatus status(String table) {
        return with(rowhaul -> rowhaul.status(Selection.tables(table))).get(0);
    }

    private void awaitStatus(String table, String status) {
        Await.until(table + " is " + status, () -> {
            assertThat(following.getNow(null)).as("the follower has not ended").isNull();
            return with(rowhaul -> rowhaul.status(Selection.tables(table))).stream()
                    .anyMatch(one -> one.status().equals(status));
        });
    }

    private void awaitRows(String query, String... expected) {
        Await.until(query, () -> Set.copyOf(target.rows(query)).equals(Set.of(expected)));
    }
}
