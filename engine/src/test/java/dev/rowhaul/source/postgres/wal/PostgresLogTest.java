package dev.rowhaul.source.postgres.wal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.source.Filter;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.log.Handover;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.source.postgres.PostgresSource;
import dev.rowhaul.source.postgres.SourceTest;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Planner;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.RowCursor;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.table.TableSettings;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Fuzz;
import dev.rowhaul.testing.Proxy;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The log's contract, without a follower. */
@Timeout(90)
class PostgresLogTest extends SourceTest {
    private static final TableName TABLE = new TableName("public", "t");
    private static final String OUR_SLOT = " FROM pg_replication_slots WHERE database = current_database()";

    private TablePlan plan;
    private Log log;

    @Test
    void aSnapshotAndItsStreamHoldEachRowOnceUnderWrites() {
        database.execute("CREATE TABLE t (n serial); ALTER TABLE t REPLICA IDENTITY FULL");
        subscribe(database.followerUrl());
        AtomicBoolean writing = new AtomicBoolean(true);
        Runnable write = () -> {
            try (Connection connection = database.connect()) {
                while (writing.get()) {
                    database.rows(connection, "INSERT INTO t DEFAULT VALUES; SELECT pg_sleep(random() / 300)");
                }
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        };
        List<CompletableFuture<Void>> writers = List.of(inBackground(write), inBackground(write));
        List<Handover> handovers = new ArrayList<>();
        List<List<String>> loaded = new ArrayList<>();
        try {
            Await.until(
                    "rows come", () -> !database.rows("SELECT FROM t LIMIT 1").isEmpty());
            while (handovers.size() < 4) {
                handovers.add(log.snapshot(plan, 1));
                loaded.add(rowsOf(handovers.get(loaded.size())));
            }
        } finally {
            writing.set(false);
            writers.forEach(CompletableFuture::join);
        }
        List<String> all = database.rows("SELECT 'INSERT ' || n FROM t");
        for (int i = 0; i < handovers.size(); i++) {
            loaded.get(i).addAll(streamed(handovers.get(i)));
            assertThat(loaded.get(i)).containsExactlyInAnyOrderElementsOf(all);
        }
    }

    @Test
    void aWriteFromBeforeTheTableWasPublishedIsWaitedFor() throws SQLException {
        database.execute("CREATE TABLE t (n int PRIMARY KEY); CREATE TABLE other (n int)");
        open(database.followerUrl());
        log.subscribe(List.of());
        try (Connection early = database.connect();
                Connection unrelated = database.connect()) {
            database.rows(early, "BEGIN; INSERT INTO t VALUES (1)");
            database.rows(unrelated, "BEGIN; INSERT INTO other VALUES (1)");
            log.subscribe(List.of(plan));
            CompletableFuture<Handover> handover =
                    CompletableFuture.supplyAsync(() -> log.snapshot(plan, 1), work -> new Thread(work).start());
            Await.until(
                    "it has looked for writers",
                    () -> handover.isDone()
                            || !database.rows("SELECT FROM pg_stat_activity WHERE datname = current_database()"
                                            + " AND query LIKE '%virtualtransaction%' AND pid <> pg_backend_pid()")
                                    .isEmpty());
            database.rows(early, "COMMIT");
            assertThat(rowsOf(handover.join())).containsExactly("INSERT 1");
        }
    }

    @Test
    void aListenerThatBlocksKeepsTheStreamAliveAndConfirmsNothing() {
        database.execute("CREATE TABLE t (n int PRIMARY KEY)");
        subscribe(database.followerUrl());
        Handover handover = log.snapshot(plan, 1);
        handover.snapshot().close();
        database.executeAsAdmin("GRANT pg_read_all_stats TO " + database.name() + "_owner");
        String confirmed = database.value("SELECT confirmed_flush_lsn" + OUR_SLOT);
        database.execute("INSERT INTO t VALUES (1)");
        Position end = log.current();
        CompletableFuture<Void> released = new CompletableFuture<>();
        WalTranscript transcript = new WalTranscript(plan, handover.definition()) {
            @Override
            public void begin(Position id) {
                released.join();
            }
        };
        try (Log.Stream stream = log.stream(handover.from())) {
            CompletableFuture<Void> reading = inBackground(() -> stream.read(transcript));
            String heard = "SELECT reply_time FROM pg_stat_replication WHERE pid = (SELECT active_pid" + OUR_SLOT + ")";
            List<String> replies = new ArrayList<>();
            Await.until("the server has heard from the stream twice", () -> {
                replies.addAll(database.rows(heard));
                return replies.stream()
                                .filter(time -> !time.equals("NULL"))
                                .distinct()
                                .count()
                        >= 2;
            });
            released.complete(null);
            Await.until("the end is reached", () -> transcript.reached.get().covers(end));
            assertThat(transcript.lines).containsExactly("INSERT 1");
            assertThat(database.value("SELECT confirmed_flush_lsn" + OUR_SLOT)).isEqualTo(confirmed);
            assertThat(reading).isNotDone();
            stream.acknowledge(end);
        }
        assertThat(database.value("SELECT confirmed_flush_lsn" + OUR_SLOT)).isEqualTo(end.text());
        assertThat(log.retains(end)).isTrue();
        assertThat(log.retains(handover.from())).isFalse();
        log.release();
        assertThat(database.rows("SELECT slot_name" + OUR_SLOT + " UNION ALL SELECT pubname FROM pg_publication"))
                .isEmpty();
    }

    @Test
    void aLinkThatFallsSilentFailsTheStreamAndAnotherTakesItsSlot() {
        database.execute("CREATE TABLE t (n int PRIMARY KEY)");
        try (Proxy link = Proxy.to(database.followerUrl())) {
            subscribe(link.url() + "?silence_timeout=1");
            Handover handover = log.snapshot(plan, 1);
            handover.snapshot().close();
            try (Log.Stream stream = log.stream(handover.from())) {
                link.stall();
                assertThatThrownBy(() -> stream.read(new WalTranscript(plan, handover.definition())))
                        .isInstanceOfSatisfying(
                                Failure.class,
                                failure -> assertThat(failure.retryable()).isTrue())
                        .hasMessageContaining("silent");
            }
            link.resume();
            database.execute("INSERT INTO t VALUES (1)");
            assertThat(streamed(handover)).containsExactly("INSERT 1");
        }
    }

    @Test
    void doctorGivesEachFixAndChangesNothing() {
        database.execute("CREATE TABLE t (n int)");
        open(database.readerUrl());
        assertThat(log.diagnose(List.of(plan)))
                .filteredOn(finding -> finding.fault() != null)
                .extracting(Finding::text)
                .satisfiesExactly(
                        text -> assertThat(text).contains("ALTER ROLE " + reader() + " REPLICATION;"),
                        text -> assertThat(text).contains("CREATE on the database"),
                        text -> assertThat(text).contains("ALTER TABLE \"public\".\"t\" REPLICA IDENTITY FULL;"));
        database.execute("ALTER TABLE t ADD PRIMARY KEY (n)");
        open(database.followerUrl());
        assertThat(log.diagnose(List.of(plan))).isNotEmpty().allMatch(finding -> finding.fault() == null);
        assertThat(database.rows("SELECT slot_name" + OUR_SLOT + " UNION ALL SELECT pubname FROM pg_publication"))
                .isEmpty();
    }

    /** Real messages, damaged at random, end in whole rows or in a failure that gives the position. */
    @Tag("fuzz")
    @Timeout(value = 1, unit = TimeUnit.DAYS) // Each round has its own limit.
    @Test
    void damagedMessagesNeverBreakTheDecoder() {
        database.execute(
                "CREATE TABLE t (n int PRIMARY KEY, big text, a int[], d numeric DEFAULT 1.5, j jsonb DEFAULT '[1]')");
        subscribe(database.followerUrl());
        Handover handover = log.snapshot(plan, 1);
        handover.snapshot().close();
        database.execute("""
                INSERT INTO t VALUES (1, 'x', '{1}'), (2, NULL, NULL); UPDATE t SET n = 3 WHERE n = 1; COMMIT;
                UPDATE t SET big = '' WHERE n = 2; DELETE FROM t WHERE n = 3; TRUNCATE t""");
        List<byte[]> real = database.rows("""
                SELECT encode(data, 'hex') FROM pg_logical_slot_peek_binary_changes('%1$s', NULL, NULL,
                    'proto_version', '1', 'publication_names', '%1$s', 'binary', 'true')""".formatted("rowhaul_" + database.name())).stream()
                .map(HexFormat.of()::parseHex)
                .toList();
        assertThat(decode(real, handover))
                .containsExactly("INSERT 1", "INSERT 2", "UPDATE 3", "UPDATE 2", "DELETE 3", "TRUNCATE");
        Fuzz.run(1500, Failure.class, mutator -> mutator.messages(real), damaged -> {
            try {
                decode(damaged, handover);
            } catch (Failure e) {
                assertThat(e.getMessage()).containsPattern("after \\w+/\\w+ is not understood");
                throw e;
            }
        });
    }

    private List<String> decode(List<byte[]> messages, Handover handover) {
        WalTranscript transcript = new WalTranscript(plan, handover.definition());
        ((PostgresLog) log)
                .decoder(transcript, (Lsn) handover.from())
                .decode(messages.stream().map(ByteBuffer::wrap).toList(), 0);
        return transcript.lines;
    }

    private void open(String url) {
        source.close();
        source = new PostgresSource(Endpoint.parse(url, null), List.of());
        plan = new Planner(source.describe(List.of(TABLE)).get(0), TableSettings.NONE)
                .plan("source", source.origin(), TABLE);
        log = source.log(new Log.Settings(database.name(), null, null)).orElseThrow();
    }

    private void subscribe(String url) {
        open(url);
        assertThat(log.subscribe(List.of(plan))).isEmpty();
    }

    private List<String> rowsOf(Handover handover) {
        RowBuffer rows = new RowBuffer(1 << 20);
        try (Snapshot snapshot = handover.snapshot()) {
            snapshot.reader().read(plan, plan.columns(), Filter.NONE, () -> rows);
        }
        List<String> lines = new ArrayList<>();
        for (RowCursor row = rows.cursor(); row.next(); ) {
            lines.add("INSERT " + row.text(0, Codec.INTEGER));
        }
        return lines;
    }

    private List<String> streamed(Handover handover) {
        Position end = log.current();
        WalTranscript transcript = new WalTranscript(plan, handover.definition());
        try (Log.Stream stream = log.stream(handover.from())) {
            CompletableFuture<Void> reading = inBackground(() -> stream.read(transcript));
            Await.until("the end is reached", () -> {
                reading.getNow(null);
                return transcript.reached.get().covers(end);
            });
        }
        return transcript.lines;
    }

    private static CompletableFuture<Void> inBackground(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }
}
