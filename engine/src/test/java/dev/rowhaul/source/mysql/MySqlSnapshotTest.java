package dev.rowhaul.source.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.rowhaul.contract.Reads;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.Filter;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.Source;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.table.TableSettings;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Server;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MySqlSnapshotTest extends OnBothServers {
    @BeforeEach
    void createTable() {
        database.execute("""
                CREATE TABLE t (id INT PRIMARY KEY, n INT, s CHAR(4) CHARSET latin1); INSERT INTO t VALUES (1, 0, 'é')""");
    }

    @Test
    void readersAgreeUnderAWriter() {
        TablePlan plan = plan("t");
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> writeUntil(done));
        try {
            for (int round = 0; round < 60; round++) {
                try (Snapshot snapshot = source.snapshot(List.of(plan), 3)) {
                    assertThat(snapshot.readers().stream()
                                    .map(reader -> Reads.rows(reader, plan))
                                    .distinct())
                            .hasSize(1);
                }
            }
        } finally {
            done.set(true);
            writer.join();
        }
        assertThat(database.value("SELECT n > 0 FROM t")).isEqualTo("1");
    }

    @Test
    void onlyMariaDbSharesASnapshotAndNeverForMyIsam() {
        database.execute("CREATE TABLE m (id INT PRIMARY KEY) ENGINE MyISAM");

        Await.until("the server is quiet", () -> readers("t", 3) == (server == Server.MARIADB ? 3 : 1));
        assertThat(readers("m", 3)).isEqualTo(1);
        assertThat(plan("m").from().pointInTime()).isFalse();
    }

    @Test
    void aConnectionLimitLeavesFewerReaders() {
        database.execute("ALTER USER " + reader() + " WITH MAX_USER_CONNECTIONS 1");

        assertThat(readers("t", 3)).isEqualTo(1);
    }

    @Test
    void anAlterAfterDescribingRestartsTheTable() {
        for (String change : List.of(
                "ALTER TABLE t MODIFY n INT UNSIGNED",
                "ALTER TABLE t MODIFY s CHAR(4) CHARSET utf8mb4",
                "ALTER TABLE t ADD extra INT",
                "ALTER TABLE t DROP n",
                "DROP TABLE t")) {
            TablePlan plan = plan("t");
            database.execute(change);

            assertThat(failureOf(() -> Reads.rows(source, plan)).retryable())
                    .as(change)
                    .isTrue();
        }
    }

    @Test
    void anAlterDuringTheCopyWaitsForIt() {
        TablePlan plan = plan("t");
        CompletableFuture<Void> alter;
        try (Snapshot snapshot = source.snapshot(List.of(plan), 2)) {
            database.execute("UPDATE t SET n = 5");
            alter = inBackground("ALTER TABLE t DROP n, MODIFY s TEXT CHARSET utf16");
            awaitLockWait();

            assertThat(snapshot.readers())
                    .allSatisfy(reader -> assertThat(Reads.rows(reader, plan)).containsExactly("1|0|é"));
        }
        alter.join();
    }

    @Test
    void aRebuildThatOvertakesTheSnapshotRestartsTheTable() throws SQLException {
        TablePlan plan = plan("t");
        CompletableFuture<Failure> read;
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("LOCK TABLES t WRITE");
            read = CompletableFuture.supplyAsync(() -> failureOf(() -> Reads.rows(source, plan)));
            awaitLockWait();
            statement.execute("ALTER TABLE t FORCE, ALGORITHM = COPY");
        }

        assertThat(read.join()).hasMessageContaining("Table definition has changed");
        assertThat(read.join().retryable()).isTrue();
    }

    @Test
    void aBadWhereIsNotRetried() {
        for (String where : List.of("nope = 1", "id = = 1", "id = ?", "1); DELETE FROM t WHERE (1")) {
            TablePlan plan = plan(plan("t").from(), TableSettings.NONE.with(Setting.WHERE, where));

            Failure failure = failureOf(() -> Reads.rows(source, plan));

            assertThat(failure).as(where).hasMessageContaining("`where`");
            assertThat(failure.retryable()).isFalse();
        }
    }

    @Test
    void aSinkThatFailsStopsTheReadAndTheSourceGoesOn() {
        TablePlan plan = plan("t");
        Failure full = Failure.target("full");

        try (Snapshot snapshot = source.snapshot(List.of(plan), 1)) {
            assertThatThrownBy(() -> snapshot.reader().read(plan, plan.columns(), Filter.NONE, () -> {
                        throw full;
                    }))
                    .isSameAs(full);
        }
        assertThat(rows("t")).containsExactly("1|0|é");
    }

    @Test
    void anAbortedReadNeverLooksComplete() {
        TablePlan plan = plan("t");
        RowBuffer rows = new RowBuffer(1024);

        try (Snapshot snapshot = source.snapshot(List.of(plan), 1)) {
            Failure failure = failureOf(() -> snapshot.reader().read(plan, plan.columns(), Filter.NONE, () -> {
                CompletableFuture.runAsync(snapshot::abort).join();
                return rows;
            }));

            assertThat(failure.retryable()).isTrue();
        }
    }

    @Test
    void sessionSqlRunsButCannotChangeWhatIsRead() {
        database.execute("""
                SET time_zone = '+00:00'; ALTER TABLE t ADD at TIMESTAMP NULL; UPDATE t SET at = '2020-01-01 10:00:00';
                INSERT INTO t VALUES (2, 0, 'x', NULL), (3, 0, 'y', NULL)""");
        TablePlan plan = plan(plan("t").from(), TableSettings.NONE.with(Setting.WHERE, "id <= @most"));

        try (Source meddled = connect(
                        "SET @most = 2, time_zone = '+05:00', sql_select_limit = 1, character_set_results = utf8mb4",
                        "SET sql_mode = 'PAD_CHAR_TO_FULL_LENGTH,ANSI_QUOTES', autocommit = 0, completion_type = 2",
                        "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED",
                        "SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
                Snapshot snapshot = meddled.snapshot(List.of(plan), 1)) {
            database.execute("UPDATE t SET n = 9");

            assertThat(Reads.rows(snapshot.reader(), plan))
                    .containsExactly("1|0|é|2020-01-01 10:00:00+00", "2|0|x|NULL");
        }
    }

    @Test
    void anotherDialectsSqlModeIsUndone() {
        try (Source meddled = connect(
                server == Server.MARIADB ? "SET sql_mode = 'ORACLE,EMPTY_STRING_IS_NULL'" : "SET sql_mode = 'ANSI'")) {
            assertThat(Reads.rows(meddled, plan("t"))).isEqualTo(rows("t"));
        }
    }

    @Test
    void aViewHasRoomToSortLongText() {
        database.execute("""
                CREATE TABLE notes (a LONGTEXT, b LONGTEXT) COLLATE utf8mb4_unicode_ci;
                INSERT INTO notes VALUES (REPEAT('x', 50000), REPEAT('y', 50000)), ('a', 'b');
                CREATE VIEW v AS SELECT LENGTH(a) n FROM notes ORDER BY a, b LIMIT 9""");

        assertThat(rows("v")).containsExactlyInAnyOrder("1", "50000");
    }

    @Test
    void badSessionSqlIsAConfigurationFault() {
        for (String sql : List.of("SET nope = 1", "SET NAMES latin1", "DELETE FROM t")) {
            try (Source broken = connect(sql)) {
                Failure failure = failureOf(broken::list);

                assertThat(failure).hasMessageContainingAll("session_sql", sql);
                assertThat(failure.kind()).isEqualTo(Failure.Kind.CONFIG);
            }
        }
    }

    private int readers(String table, int wanted) {
        try (Snapshot snapshot = source.snapshot(List.of(plan(table)), wanted)) {
            return snapshot.readers().size();
        }
    }

    /** Pauses now and then, so that some snapshots are shared and others race a commit. */
    private void writeUntil(AtomicBoolean done) {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            while (!done.get()) {
                statement.execute("UPDATE t SET n = n + 1");
                LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(4_000_000));
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private CompletableFuture<Void> inBackground(String sql) {
        return CompletableFuture.runAsync(() -> database.execute(sql));
    }

    private void awaitLockWait() {
        Await.until(
                "a statement waits for the table",
                () -> !database.rows(
                                "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND state LIKE '%metadata lock'")
                        .isEmpty());
    }

    private static Failure failureOf(Runnable action) {
        return catchThrowableOfType(Failure.class, action::run);
    }
}
