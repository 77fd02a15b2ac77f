package dev.rowhaul.source.mysql.binlog;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.contract.Reads;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.log.Handover;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.OwnServers;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What needs a server's global settings or its files, or would heal the tables of every other follower. */
@Timeout(120)
class BinlogServerTest {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'one');";
    static final String GTIDS_ON =
            "SET GLOBAL enforce_gtid_consistency = ON; SET GLOBAL gtid_mode = OFF_PERMISSIVE; SET GLOBAL gtid_mode = ON_PERMISSIVE; SET GLOBAL gtid_mode = ON";
    static final String GTIDS_OFF =
            "SET GLOBAL gtid_mode = ON_PERMISSIVE; SET GLOBAL gtid_mode = OFF_PERMISSIVE; SET GLOBAL gtid_mode = OFF";
    private static OwnServers servers;
    private static TestDatabase target;

    private Replica replica;
    private String undo = "DO 0";

    @BeforeAll
    static void startServers() {
        target = Server.POSTGRES.newDatabase();
        servers = OwnServers.start(Server.MARIADB, Server.MYSQL);
    }

    @AfterAll
    static void stopServers() {
        try (TestDatabase dropped = target;
                OwnServers stopped = servers) {
            target = null;
        }
    }

    @AfterEach
    void restore() {
        replica.source.execute(undo);
        replica.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aStatementHealsWhatItsTriggerWrote(Server server) {
        on(server)
                .start(
                        TABLE
                                + "CREATE TABLE other (id int); CREATE TRIGGER w AFTER INSERT ON other FOR EACH ROW UPDATE t SET v = 'triggered'",
                        "t");
        assertThat(replica.after("SET binlog_format = STATEMENT; INSERT INTO other VALUES (1)"))
                .containsExactly("t");
        assertThat(replica.rows("t")).containsExactly("1|triggered");
        try (TestDatabase elsewhere = servers.newDatabase(server)) {
            elsewhere.execute("SET binlog_format = STATEMENT;" + TABLE);
        }
        assertThat(replica.follow())
                .as("only MySQL says which databases a statement wrote to")
                .hasSize(server == Server.MYSQL ? 0 : 1);
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void filesRotateChecksumsGoAndAPurgedLogMeansAResync(Server server) {
        on(server).start(TABLE);
        undo = "SET GLOBAL binlog_checksum = CRC32";
        assertThat(
                        replica.after(
                                "FLUSH BINARY LOGS; INSERT INTO t VALUES (2, 'two'); SET GLOBAL binlog_checksum = NONE; INSERT INTO t VALUES (3, 'three')"))
                .isEmpty();
        assertThat(replica.rows("t")).hasSize(3);
        replica.source.execute("DELETE FROM t WHERE id > 1; FLUSH BINARY LOGS");
        purge();
        assertThat(replica.follow()).containsExactly("t");
        assertThat(replica.rows("t")).containsExactly("1|one");
    }

    @Test
    void gapsAndTagsAreFetchedAndGtidsOutliveFileNames() {
        on(Server.MYSQL).source.execute(GTIDS_ON);
        undo = GTIDS_OFF;
        String uuid = UUID.randomUUID().toString();
        String insert = "SET gtid_next = '" + uuid + ":%s'; INSERT INTO t VALUES (%d, 'x'); SET gtid_next = AUTOMATIC;";
        replica.start(TABLE + insert.formatted("40", 2) + insert.formatted("42", 3));
        assertThat(replica.after(insert.formatted("41", 4) + insert.formatted("etl:5", 5)))
                .isEmpty();
        assertThat(replica.position()).contains(uuid + ":40-42", uuid + ":etl:5");

        pretendFailover();
        String executed = replica.source.value("SELECT @@gtid_executed");
        assertThat(replica.after("RESET BINARY LOGS AND GTIDS; SET GLOBAL gtid_purged = '" + executed + "';"
                        + insert.formatted("etl:6", 6)))
                .isEmpty();
        assertThat(replica.rows("t")).hasSize(6);

        replica.source.execute("DELETE FROM t WHERE id > 1; FLUSH BINARY LOGS");
        purge();
        assertThat(replica.follow()).containsExactly("t");
        assertThat(replica.rows("t")).containsExactly("1|one");
    }

    @Test
    void mariaDbCompressesEventsAndCountsInDomains() {
        on(Server.MARIADB).start(TABLE + "CREATE TABLE u (id int PRIMARY KEY, v int); INSERT INTO u VALUES (1, 1)");
        undo = "SET GLOBAL log_bin_compress = OFF";
        assertThat(replica.after("""
                SET GLOBAL log_bin_compress = ON, GLOBAL log_bin_compress_min_len = 10;
                INSERT INTO t VALUES (2, REPEAT('a', 500)), (3, REPEAT('a', 500)); TRUNCATE TABLE u;
                SET gtid_domain_id = 7; UPDATE t SET v = 'two' WHERE id = 2;
                SET gtid_domain_id = 0, server_id = 9, gtid_seq_no = 1; DELETE FROM t WHERE id = 3""")).isEmpty();
        assertThat(replica.rows("t")).containsExactly("1|one", "2|two");
        assertThat(replica.rows("u")).isEmpty();

        String state = replica.source.value("SELECT @@gtid_binlog_state");
        pretendFailover();
        awaitNoReader();
        assertThat(replica.after(
                        "RESET MASTER; SET GLOBAL gtid_binlog_state = '" + state + "'; INSERT INTO u VALUES (2, 2)"))
                .isEmpty();
        assertThat(replica.rows("u")).containsExactly("2|2");

        pretendFailover();
        assertThat(replica.follow()).as("a stranger with the same server id").containsExactly("t", "u");
    }

    /** The delay holds each commit between the log and the table, so that a position is nearly always ahead of a snapshot. */
    @ParameterizedTest
    @CsvSource({"MYSQL, false, PRIMARY KEY", "MYSQL, true, PRIMARY KEY", "MYSQL, false, NULL", "MARIADB, false, NULL"})
    void aSnapshotHoldsAllBeforeItsStartAndNothingAfterItsEnd(Server server, boolean gtids, String key) {
        on(server).source.execute("CREATE TABLE t (id int " + key + ");" + (gtids ? GTIDS_ON : "DO 0"));
        if (server == Server.MYSQL) {
            replica.source.execute("SET GLOBAL binlog_group_commit_sync_delay = 20000, GLOBAL sync_binlog = 1");
            undo = "SET GLOBAL binlog_group_commit_sync_delay = 0, GLOBAL sync_binlog = 0;"
                    + (gtids ? GTIDS_OFF : "DO 0");
        }
        AtomicBoolean writing = new AtomicBoolean(true);
        try (BinlogTranscript transcript = new BinlogTranscript(replica.url, "t")) {
            List<CompletableFuture<Void>> writers = IntStream.range(0, 3)
                    .mapToObj(writer ->
                            CompletableFuture.runAsync(() -> write(writer, writing), work -> new Thread(work).start()))
                    .toList();
            Map<Handover, Integer> counts = new LinkedHashMap<>();
            try {
                while (counts.size() < 10) {
                    Handover handover = transcript.log.snapshot(transcript.plan, 1);
                    try (Snapshot snapshot = handover.snapshot()) {
                        int count =
                                Reads.rows(snapshot.reader(), transcript.plan).size();
                        if (count > 0) {
                            counts.put(handover, count);
                        }
                    }
                }
            } finally {
                writing.set(false);
                writers.forEach(CompletableFuture::join);
            }
            transcript.catchUp();
            counts.forEach((handover, count) -> {
                assertThat(count)
                        .isBetween(transcript.rowsBefore(handover.from()), transcript.rowsBefore(handover.until()));
                assertThat(key.equals("PRIMARY KEY") || handover.from().equals(handover.until()))
                        .isTrue();
            });
        }
    }

    @Test
    void aDamagedEventStopsTheStreamAndLeavesTheCheckpoint() throws IOException {
        on(Server.MARIADB).start(TABLE);
        String before = replica.position();
        replica.source.execute("INSERT INTO t VALUES (2, 'to be damaged')");
        Path file = Path.of(
                replica.source.value("SELECT @@datadir"),
                replica.source.value("SHOW MASTER STATUS").split("\\|")[0]);
        int at = new String(Files.readAllBytes(file), US_ASCII).lastIndexOf("to be damaged");
        try (FileChannel log = FileChannel.open(file, StandardOpenOption.WRITE)) {
            log.write(ByteBuffer.wrap(new byte[] {'T'}), at);
            assertThat(replica.attempt(new ArrayList<>()))
                    .extracting(TableResult::error)
                    .first()
                    .asString()
                    .contains("its checksum is wrong", file.getFileName().toString());
            assertThat(replica.position()).isEqualTo(before);
            log.write(ByteBuffer.wrap(new byte[] {'t'}), at);
        }
        assertThat(replica.follow()).isEmpty();
        assertThat(replica.rows("t")).containsExactly("1|one", "2|to be damaged");
    }

    @Test
    void aServerThatLogsStatementsIsRefused() {
        on(Server.MARIADB).source.execute(TABLE + "SET GLOBAL binlog_format = MIXED");
        undo = "SET GLOBAL binlog_format = ROW";
        assertThat(replica.attempt(new ArrayList<>()))
                .extracting(TableResult::error)
                .singleElement()
                .asString()
                .contains("binlog_format is MIXED", "SET GLOBAL binlog_format = 'ROW';");
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void changesThatTheServerFailedToLogAreHealed(Server server) {
        on(server)
                .start(
                        "CREATE TABLE t (id int PRIMARY KEY, v longtext) ENGINE = MyISAM; CREATE TABLE other (id int PRIMARY KEY)");
        undo = "SET GLOBAL max_binlog_stmt_cache_size = DEFAULT, GLOBAL binlog_stmt_cache_size = DEFAULT";
        replica.source.execute("SET GLOBAL binlog_stmt_cache_size = 4096, GLOBAL max_binlog_stmt_cache_size = 4096");
        assertThatThrownBy(() -> replica.source.execute("INSERT INTO t VALUES (1, REPEAT('x', 90000))"))
                .hasMessageContaining("max_binlog_stmt_cache_size");
        assertThat(replica.after("INSERT INTO other VALUES (1)")).contains("t");
        assertThat(target.rows("SELECT id FROM copy.t")).containsExactly("1");
        assertThat(replica.after("INSERT INTO other VALUES (2)"))
                .as("only once")
                .isEmpty();
    }

    /** As if the position came from another server. */
    private static void pretendFailover() {
        target.execute("UPDATE _rowhaul.streams SET server = 'the old primary'");
    }

    private Replica on(Server server) {
        replica = new Replica(servers.newDatabase(server), target);
        return replica;
    }

    private void write(int writer, AtomicBoolean writing) {
        try (Connection connection = replica.source.connect()) {
            for (int id = writer; writing.get(); id += 3) {
                replica.source.rows(connection, "INSERT INTO t VALUES (" + id + "); DO SLEEP(0.002)");
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A file stays while a reader is in it or, on MariaDB, until InnoDB has flushed its commits. */
    private void purge() {
        Await.until("the old files are purged", () -> {
            List<String> files = replica.source.rows("SHOW BINARY LOGS");
            replica.source.execute("FLUSH ENGINE LOGS; PURGE BINARY LOGS TO '"
                    + files.get(files.size() - 1).split("\\|")[0] + "'");
            return files.size() == 1;
        });
    }

    private void awaitNoReader() {
        Await.until(
                "the reader has gone",
                () -> replica.source
                        .rows("SELECT 1 FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'")
                        .isEmpty());
    }
}
