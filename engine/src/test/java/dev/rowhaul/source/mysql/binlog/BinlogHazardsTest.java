package dev.rowhaul.source.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.connect.Client;
import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Session;
import dev.rowhaul.contract.Reads;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.source.Source;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.mysql.MySqlSource;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Proxy;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What any session can do to the log, followed into a real target. */
@ParameterizedClass
@EnumSource(names = {"MARIADB", "MYSQL"})
@Timeout(120)
class BinlogHazardsTest {
    private static final String TABLE =
            "CREATE TABLE t (id int PRIMARY KEY, v varchar(200)); INSERT INTO t VALUES (1, 'one'), (4, 'four');";
    private static TestDatabase target;

    @Parameter
    Server server;

    private Replica replica;

    @BeforeAll
    static void createTarget() {
        target = Server.POSTGRES.newDatabase();
    }

    @AfterAll
    static void dropTarget() {
        if (target != null) {
            target.close();
        }
    }

    @BeforeEach
    void createSource() {
        replica = new Replica(server.newDatabase(), target);
    }

    @AfterEach
    void dropSource() {
        if (replica != null) {
            replica.close();
        }
    }

    @Test
    void keysChangeAndKeylessRowsAreFoundByAllTheirValues() {
        replica.start(TABLE + """
                CREATE TABLE ci (k varchar(9) COLLATE utf8mb4_general_ci PRIMARY KEY, n int); INSERT INTO ci VALUES ('kim', 1);
                CREATE TABLE loose (u int UNIQUE, v int, twice int AS (v * 2) VIRTUAL);
                INSERT INTO loose (u, v) VALUES (NULL, 1), (NULL, 1), (NULL, NULL)""");
        assertThat(replica.after("""
                UPDATE t SET id = 9 WHERE id = 4; UPDATE ci SET k = 'KIM';
                DELETE FROM loose WHERE v = 1 LIMIT 1; UPDATE loose SET v = 2 WHERE v IS NULL""")).isEmpty();
        assertThat(replica.rows("t")).containsExactly("1|one", "9|four");
        assertThat(replica.rows("ci")).containsExactly("KIM|1");
        assertThat(replica.rows("loose")).containsExactly("NULL|1|2", "NULL|2|4");
    }

    @Test
    void cascadesComeFromAnUnselectedParentUnlessChecksAreOff() {
        replica.start("""
                CREATE TABLE p (id int PRIMARY KEY, code varchar(9) UNIQUE); INSERT INTO p VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'ab');
                CREATE TABLE c (id int PRIMARY KEY, p int, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE ON UPDATE CASCADE);
                INSERT INTO c VALUES (1, 1), (2, 2), (3, 3);
                CREATE TABLE collated (id int PRIMARY KEY, code varchar(9), FOREIGN KEY (code) REFERENCES p (code) ON UPDATE CASCADE);
                INSERT INTO collated VALUES (1, 'AB');
                CREATE TABLE tree (id int PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES tree (id) ON DELETE CASCADE);
                INSERT INTO tree VALUES (1, NULL), (2, 1), (3, 2), (4, NULL)""", "c", "collated", "tree");
        assertThat(
                        replica.after(
                                "DELETE FROM p WHERE id = 1; UPDATE p SET id = 7 WHERE id = 2; SET foreign_key_checks = 0; DELETE FROM p WHERE id = 3"))
                .isEmpty();
        assertThat(replica.rows("c")).containsExactly("2|7", "3|3");

        assertThat(replica.after("UPDATE p SET code = 'new' WHERE id = 4; DELETE FROM tree WHERE id = 1"))
                .containsExactly("collated", "tree");
        assertThat(replica.rows("collated")).containsExactly("1|new");
        assertThat(replica.rows("tree")).containsExactly("4|NULL");

        assertThat(replica.after("ALTER TABLE p ADD n int DEFAULT 3 FIRST")).containsExactly("c", "collated");
        assertThat(replica.after("DELETE FROM p WHERE id = 7")).isEmpty();
        assertThat(replica.rows("c")).containsExactly("3|3");
    }

    @Test
    void aBacklogSpansAlterationsAndAShadowTableIsRenamedIn() {
        replica.start(
                TABLE
                        + "CREATE TABLE u (id int PRIMARY KEY, a int, b int); CREATE TABLE `ž` (id int PRIMARY KEY, v int); INSERT INTO `ž` VALUES (1, 1)",
                "t",
                "u",
                "ž");
        assertThat(replica.after("""
                INSERT INTO u VALUES (1, 2, 3); USE mysql; ALTER TABLE %1$s.u MODIFY a int AFTER b, ADD n int DEFAULT 3 AFTER id; USE %1$s;
                INSERT INTO u (id, a, b) VALUES (2, 4, 5);
                CREATE TABLE _t_gho (id int PRIMARY KEY, v varchar(200), w int); INSERT INTO _t_gho SELECT *, 8 FROM t;
                RENAME /* gh-ost */ TABLE t TO _t_del, _t_gho TO t; INSERT INTO t VALUES (5, 'five', 9); DROP TABLE _t_del;
                SET session_track_system_variables = ''; SET NAMES latin2; SET @sql = CONCAT('TRUNCATE `', _latin2 x'BE', '`');
                PREPARE s FROM @sql; EXECUTE s""".formatted(replica.source.name()))).containsExactly("t", "u");
        assertThat(target.rows("SELECT id, a, b, n FROM copy.u ORDER BY id")).containsExactly("1|2|3|3", "2|4|5|3");
        assertThat(replica.rows("t")).containsExactly("1|one|8", "4|four|8", "5|five|9");
        assertThat(replica.rows("ž")).isEmpty();
    }

    @Test
    void onlyDdlThatTouchesRowsOrColumnsHeals() {
        replica.start("""
                CREATE TABLE t (id int PRIMARY KEY, v int) PARTITION BY RANGE (id) (PARTITION p0 VALUES LESS THAN (10), PARTITION p1 VALUES LESS THAN (20));
                INSERT INTO t VALUES (1, 1), (11, 1); CREATE TABLE other (id int)""", "t");
        assertThat(replica.after("""
                ALTER TABLE t ADD PARTITION (PARTITION p2 VALUES LESS THAN (30)); CREATE INDEX i ON t (v); ALTER TABLE t DROP INDEX i;
                ALTER TABLE other ADD t int; CREATE VIEW w AS SELECT * FROM t; CREATE PROCEDURE p() DELETE FROM t; ANALYZE TABLE t;
                CREATE TABLE IF NOT EXISTS t (n int); CREATE TABLE made AS SELECT * FROM t; CREATE TEMPORARY TABLE t (id int); TRUNCATE t; DROP TABLE t;
                INSERT INTO t VALUES (21, 1)""")).isEmpty();
        assertThat(replica.rows("t")).containsExactly("1|1", "11|1", "21|1");
        assertThat(replica.after("ALTER TABLE t DROP PARTITION p0")).containsExactly("t");
        assertThat(replica.rows("t")).containsExactly("11|1", "21|1");
    }

    @Test
    void rowsThatAReorganizedListLeavesOutAreRemoved() {
        replica.start("""
                CREATE TABLE t (id int PRIMARY KEY, v int) PARTITION BY LIST (id) (PARTITION p VALUES IN (1, 2));
                INSERT INTO t VALUES (1, 0), (2, 0)""");

        replica.after("ALTER TABLE t REORGANIZE PARTITION p INTO (PARTITION q VALUES IN (1))");

        assertThat(replica.source.rows("SELECT * FROM t")).containsExactly("1|0");
        assertThat(replica.rows("t")).containsExactly("1|0");
    }

    /** MariaDB stands in for MySQL 8.0, as neither knows SHOW BINARY LOG STATUS. */
    @Test
    void theLogsEndIsAskedForInTheSpellingThatTheServerKnows() {
        try (Connector connector = Client.to(replica.url);
                Session session = connector.session()) {
            String file =
                    new LogServer(false, false, "", 0, true).status(session).file();

            assertThat(replica.source.rows("SHOW BINARY LOGS")).anyMatch(row -> row.startsWith(file + "|"));
        }
    }

    @Test
    void aListenerThatThrowsEndsTheStreamAndMissesNothing() {
        replica.source.execute(TABLE);
        try (BinlogTranscript transcript = new BinlogTranscript(replica.url, "t")) {
            replica.source.execute("INSERT INTO t VALUES (5, 'five'), (6, 'six')");
            transcript.onRow = () -> {
                throw new IllegalStateException("no room");
            };
            assertThatThrownBy(transcript::catchUp).hasMessage("no room");

            transcript.onRow = () -> {};
            assertThat(transcript.catchUp()).hasSize(2);
        }
    }

    /** The offset is a real one, and resuming there would miss the delete. */
    @Test
    void aPlaceOfAnotherServerIsNotResumedFrom() {
        replica.start(TABLE);
        replica.source.execute("SET sql_log_bin = 0; DELETE FROM t WHERE id = 4");
        target.execute(
                "UPDATE _rowhaul.streams SET server = 'the old primary', position = regexp_replace(position, ' on .*', ' on another')");
        assertThat(replica.follow()).containsExactly("t");
        assertThat(replica.rows("t")).containsExactly("1|one");
    }

    @Test
    void aTableMapThatDisagreesIsNotGuessedAt() {
        replica.source.execute(TABLE);
        try (BinlogTranscript transcript = new BinlogTranscript(replica.url, "t")) {
            replica.source.execute(
                    "SET sql_log_bin = 0; ALTER TABLE t MODIFY id bigint; SET sql_log_bin = 1; INSERT INTO t VALUES (5, 'five')");
            assertThat(transcript.catchUp()).isEmpty();
            assertThat(transcript.heals).singleElement().asString().contains("its columns in the log are not those");
        }
    }

    @Test
    void aLabelThatTheCatalogueCannotShowIsLearnedOnce() {
        replica.start("CREATE TABLE t (id int PRIMARY KEY, e enum('a', '😀'))");
        assertThat(replica.after("INSERT INTO t VALUES (1, 2)")).containsExactly("t");
        assertThat(replica.after("INSERT INTO t VALUES (2, 2)")).isEmpty();
        assertThat(replica.rows("t")).containsExactly("1|😀", "2|😀");
    }

    @Test
    void preparedRowsWaitForTheirVerdictAcrossRuns() throws SQLException {
        replica.start(TABLE);
        String prepare = "XA START '%1$s'; INSERT INTO t VALUES (%2$d, 'xa'); XA END '%1$s'; XA PREPARE '%1$s'";
        String name = replica.source.name();
        try (Connection kept = replica.source.connect();
                Connection undone = replica.source.connect()) {
            replica.source.rows(kept, prepare.formatted(name + "k", 5));
            replica.source.rows(undone, prepare.formatted(name + "u", 6));
            try {
                assertThat(replica.after(
                                "XA START '%1$s'; DELETE FROM t WHERE id = 4; XA END '%1$s'; XA COMMIT '%1$s' ONE PHASE"
                                        .formatted(name)))
                        .isEmpty();
                assertThat(replica.rows("t")).containsExactly("1|one");
            } finally {
                replica.source.rows(undone, "XA ROLLBACK '" + name + "u'");
                replica.source.rows(kept, "XA COMMIT '" + name + "k'");
            }
        }
        assertThat(replica.follow()).isEmpty();
        assertThat(replica.rows("t")).containsExactly("1|one", "5|xa");
        assertThat(replica.position()).doesNotContain("XA");
    }

    @Test
    void whatASavepointUndidStaysUndoneAndMyIsamCommits() {
        replica.start(
                TABLE
                        + "CREATE TABLE m (id int PRIMARY KEY, v int) ENGINE = MyISAM; CREATE TABLE big (id int PRIMARY KEY, v longtext)");
        assertThat(replica.after("""
                BEGIN; INSERT INTO t VALUES (5, 'kept'); SAVEPOINT a; INSERT INTO big VALUES (1, REPEAT('k', 300000)); SAVEPOINT b;
                INSERT INTO t VALUES (6, 'undone'); INSERT INTO big VALUES (2, REPEAT('u', 300000)); INSERT INTO m VALUES (1, 1);
                ROLLBACK TO B; INSERT INTO t VALUES (7, 'kept'); COMMIT; INSERT INTO m VALUES (2, 2)""")).isEmpty();
        assertThat(replica.rows("t")).containsExactly("1|one", "4|four", "5|kept", "7|kept");
        assertThat(target.rows("SELECT id, length(v) FROM copy.big")).containsExactly("1|300000");
        assertThat(replica.rows("m")).containsExactly("1|1", "2|2");
    }

    @Test
    void anAbsentValueIsKeptOnUpdateAndTheDefaultOnInsert() {
        replica.start("""
                CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL DEFAULT 3, e enum('x', 'y') DEFAULT 'y', body text, o int);
                INSERT INTO t VALUES (1, 1, 'x', 'long', 1), (2, 2, 'x', 'longer', 2), (3, 3, 'x', '', 3)""");
        assertThat(replica.after("""
                SET binlog_row_image = MINIMAL; UPDATE t SET o = NULL WHERE id = 1; UPDATE t SET id = 9 WHERE id = 1; INSERT INTO t (id) VALUES (5);
                DELETE FROM t WHERE id = 3; SET binlog_row_image = NOBLOB; UPDATE t SET n = 7 WHERE id = 2; INSERT INTO t (id, o) VALUES (6, 6)""")).isEmpty();
        assertThat(replica.rows("t"))
                .containsExactly("2|7|x|longer|2", "5|3|y|NULL|NULL", "6|3|y|NULL|6", "9|1|x|long|NULL");
    }

    @Test
    void aRowLongerThanAPacketArrivesWholeThoughTheLinkIsCutInIt() {
        replica.start("CREATE TABLE t (id int PRIMARY KEY, v longtext)");
        replica.source.execute(
                "BEGIN; INSERT INTO t VALUES (1, 'first'); INSERT INTO t VALUES (2, REPEAT('ab', 8500000)); COMMIT");
        try (Proxy proxy = Proxy.to(replica.url)) {
            replica.url = proxy.url();
            proxy.cutAfter(5 << 20);
            assertThat(replica.follow()).isEmpty();
            assertThat(proxy.bytesFromServer()).isGreaterThan(21 << 20);
        }
        assertThat(target.rows("SELECT id, v = repeat('ab', 8500000) FROM copy.t ORDER BY id"))
                .containsExactly("1|f", "2|t");
    }

    @Test
    void aSecondReaderWithTheSameIdEndsTheFirstForGood() {
        replica.source.execute(TABLE);
        try (BinlogTranscript first = new BinlogTranscript(replica.url, "t");
                BinlogTranscript second = new BinlogTranscript(replica.url, "t")) {
            first.catchUp();
            try (Log.Stream displaced = first.log.stream(first.position())) {
                Await.until(
                        "the first is being served",
                        () -> replica.source
                                        .rows(
                                                "SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND command LIKE 'Binlog Dump%'")
                                        .size()
                                == 1);
                second.catchUp();
                assertThatThrownBy(() -> first.readOn(displaced))
                        .isInstanceOfSatisfying(
                                Failure.class,
                                failure -> assertThat(failure.retryable()).isFalse())
                        .hasMessageContaining("another reader of the binary log has connected with the server id");
            }
        }
    }

    @Test
    void aLinkThatFallsSilentIsGivenUp() {
        replica.source.execute(TABLE);
        try (Proxy proxy = Proxy.to(replica.url);
                BinlogTranscript transcript =
                        new BinlogTranscript(Endpoint.parse(proxy.url(), null).with("silence_timeout", "1"), "t");
                Log.Stream stream = transcript.log.stream(transcript.position())) {
            proxy.silenceAfter(500);
            assertThatThrownBy(() -> transcript.readOn(stream))
                    .isInstanceOfSatisfying(
                            Failure.class,
                            failure -> assertThat(failure.retryable()).isTrue())
                    .hasMessageContaining("was silent for 1 s");
        }
    }

    @Test
    void missingRightsAreNamedWithTheirGrants() {
        try (TestDatabase database = server.newDatabase()) {
            replica.source.execute(TABLE);
            database.execute(
                    "CREATE TABLE keyless (n int); CREATE TABLE child (id int PRIMARY KEY, FOREIGN KEY (id) REFERENCES %s.t (id) ON DELETE CASCADE)"
                            .formatted(replica.source.name()));
            assertThat(fixes(database))
                    .singleElement()
                    .asString()
                    .startsWith("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO `" + database.name());
            database.execute(fixes(database).get(0));
            List<String> fixes = fixes(database);
            assertThat(fixes).hasSize(server == Server.MYSQL ? 2 : 1);
            fixes.forEach(fix -> database.execute(fix.substring(fix.indexOf("GRANT"))));
            assertThat(fixes(database)).isEmpty();
        }
    }

    @Test
    void aKeylessTableWaitsOnlyBrieflyForItsLockAndOnlyOnMySql() throws SQLException {
        replica.source.execute(TABLE + "CREATE TABLE keyless (n int)");
        try (Connection writer = replica.source.connect()) {
            replica.source.rows(writer, "BEGIN; INSERT INTO keyless VALUES (1); DELETE FROM t");
            new BinlogTranscript(replica.url, "t").close();
            if (server == Server.MARIADB) {
                new BinlogTranscript(replica.url, "keyless").close();
            } else {
                assertThatThrownBy(() -> new BinlogTranscript(replica.url, "keyless"))
                        .hasMessageContaining("a transaction kept it for more than 2 s");
            }
        }
    }

    @Test
    void whatOnlyOneServerLogs() {
        if (server == Server.MYSQL) {
            replica.start(
                    TABLE
                            + "CREATE TABLE j (id int PRIMARY KEY, j json, n int, KEY ((n + 1))); INSERT INTO j VALUES (1, JSON_OBJECT('a', 1, 'pad', REPEAT('x', 30)), 1)");
            assertThat(replica.after("""
                    SET binlog_transaction_compression = ON, cte_max_recursion_depth = 9000; BEGIN; UPDATE j SET n = 2;
                    INSERT INTO t WITH RECURSIVE n (n) AS (SELECT 10 UNION ALL SELECT n + 1 FROM n WHERE n < 5009) SELECT n, REPEAT('x', 200) FROM n;
                    DELETE FROM t WHERE id = 1; COMMIT""")).isEmpty();
            assertThat(target.value("SELECT count(*), min(id) FROM copy.t")).isEqualTo("5001|4");
            assertThat(
                            replica.after(
                                    "SET binlog_row_value_options = PARTIAL_JSON, binlog_row_image = MINIMAL; UPDATE j SET j = JSON_SET(j, '$.a', 2)"))
                    .containsExactly("j");
            assertThat(target.value("SELECT j->'a', n FROM copy.j")).isEqualTo("2|2");
        } else {
            replica.start("""
                    CREATE TABLE t (id int PRIMARY KEY, u text UNIQUE) WITH SYSTEM VERSIONING; INSERT INTO t VALUES (1, 'a'), (2, 'b');
                    SET system_versioning_alter_history = KEEP; ALTER TABLE t ADD n int;
                    CREATE TABLE shown (id int PRIMARY KEY, s timestamp(6) AS ROW START INVISIBLE, e timestamp(6) AS ROW END INVISIBLE, v int,
                      PERIOD FOR SYSTEM_TIME (s, e)) WITH SYSTEM VERSIONING; INSERT INTO shown VALUES (1, 1), (2, 2)""");
            assertThat(replica.after("""
                    UPDATE t SET n = 5 WHERE id = 1; DELETE FROM t WHERE id = 2; INSERT INTO t VALUES (3, 'b', 3); DELETE HISTORY FROM t;
                    UPDATE shown SET v = 5 WHERE id = 1; DELETE FROM shown WHERE id = 2""")).isEmpty();
            assertThat(replica.rows("t")).containsExactly("1|a|5", "3|b|3");
            assertThat(target.rows("SELECT id, v FROM copy.shown")).containsExactly("1|5");
        }
    }

    private static List<String> fixes(TestDatabase database) {
        try (Source source = new MySqlSource(Endpoint.parse(database.readerUrl(), null), List.of())) {
            List<TablePlan> plans = source.list().stream()
                    .map(table -> Reads.plan(source, table.name().name()))
                    .toList();
            return source.log(new Log.Settings("test", null, null)).orElseThrow().diagnose(plans).stream()
                    .filter(finding -> finding.fault() != null)
                    .map(Finding::fix)
                    .toList();
        }
    }
}
