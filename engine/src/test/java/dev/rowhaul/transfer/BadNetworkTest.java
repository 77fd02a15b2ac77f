package dev.rowhaul.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.api.SourceConfig;
import dev.rowhaul.api.TargetConfig;
import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.sync.SyncOption;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableSettings;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Proxy;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.SshServer;
import dev.rowhaul.testing.TestDatabase;
import dev.rowhaul.testing.TlsServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The target's side of what the source contract does to each source, and what must not be taken for a fault. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BadNetworkTest {
    private static final int HALFWAY = 1_000_000;
    private static final String IMPATIENT = "?silence_timeout=1";

    @AutoClose
    final TestDatabase source = Server.MARIADB.newDatabase();

    @AutoClose
    final TestDatabase target = TlsServer.POSTGRES.newDatabase();

    private final Queue<String> notices = new ConcurrentLinkedQueue<>();
    private Budget budget = new Budget(2, 1 << 20, Duration.ofSeconds(10));

    @BeforeEach
    void fillSource() {
        source.execute("CREATE TABLE t (k int PRIMARY KEY) SELECT seq k, repeat('x', 200) pad FROM seq_1_to_10000");
    }

    @Test
    void aTargetThatIsAwayForAWhileIsWaitedFor() {
        try (Proxy proxy = Proxy.to(target.ownerUrl())) {
            CompletableFuture<Void> load = CompletableFuture.runAsync(
                    () -> load(TargetConfig.of(proxy.url()), "copy", () -> proxy.stallAfter(HALFWAY)));
            Await.until("the load is halfway", () -> proxy.isStalled() || load.isDone());
            proxy.goAway();
            Await.until("two connections were turned away", () -> proxy.turnedAway() >= 2 || load.isDone());
            proxy.resume();
            load.join();
        }
        assertThat(notices).anyMatch(notice -> notice.contains("lost the connection"));
    }

    /** The server never hears that the old session has gone, and that session holds the table's lock. */
    @ParameterizedTest
    @CsvSource({"copy, " + HALFWAY, "promote, 0"})
    void aHalfOpenTargetTimesOutAndIsRetried(String phase, int bytes) {
        try (Proxy proxy = Proxy.to(target.ownerUrl())) {
            load(TargetConfig.of(proxy.url() + IMPATIENT), phase, () -> proxy.silenceAfter(bytes));
        }
        assertThat(notices).anyMatch(notice -> notice.contains("was silent for"));
    }

    /** A row larger than the sockets' buffers, so that the wait is in a write. */
    @Test
    void aWriteThatIsStuckTimesOut() {
        source.execute("ALTER TABLE t ADD big longtext; UPDATE t SET big = repeat('y', 16000000) WHERE k = 1");
        try (Proxy proxy = Proxy.to(target.ownerUrl())) {
            load(
                    TargetConfig.of(proxy.url() + IMPATIENT + "&sslmode=require"),
                    "copy",
                    () -> proxy.silenceAfter(2_500_000));
        }
        assertThat(notices).anyMatch(notice -> notice.contains("was silent for"));
    }

    /** More than the sockets' buffers hold, so that the server is stuck in the middle of its statement. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "MYSQL"})
    void aSourceThatIsStuckSendingIsNotAtWorkAndIsEnded(Server server) {
        try (TestDatabase stuck = server.newDatabase();
                Proxy proxy = Proxy.to(stuck.readerUrl())) {
            stuck.execute("CREATE TABLE s AS SELECT repeat('y', 16000000) AS big");
            String sessions = server.isPostgres()
                    ? "pg_stat_activity WHERE usename"
                    : "information_schema.processlist WHERE user";

            assertThat(sync(
                            SourceConfig.of(proxy.url() + IMPATIENT),
                            TargetConfig.of(target.ownerUrl()),
                            "copy",
                            () -> proxy.silenceAfter(100_000)))
                    .extracting(TableResult::error)
                    .containsOnlyNulls();
            assertThat(notices).anyMatch(notice -> notice.contains("was silent for"));
            Await.until(
                    "the server has let go of it",
                    () -> stuck.rows("SELECT 1 FROM " + sessions + " = '" + stuck.name() + "_reader'")
                            .isEmpty());
        }
    }

    @Test
    void aTargetThatDropsTheFirstConnectionsIsWaitedFor() {
        try (Proxy proxy = Proxy.to(target.ownerUrl())) {
            proxy.goAway();
            CompletableFuture<Void> load =
                    CompletableFuture.runAsync(() -> load(TargetConfig.of(proxy.url()), "", () -> {}));
            Await.until("it says that it tries again", () -> !notices.isEmpty() || load.isDone());
            proxy.resume();
            load.join();
        }
        assertThat(notices).isNotEmpty().allMatch(notice -> notice.startsWith("trying again"));
    }

    @Test
    void aTargetBehindATunnelThatIsCut(@TempDir Path folder) throws IOException {
        SshServer bastion = new SshServer();
        TlsServer tls = TlsServer.POSTGRES;
        String url = tls.certifiedUrl(target).replace("@127.0.0.1", "@localhost")
                + "?options=-crole=" + target.name() + "_owner&sslmode=verify-full&sslrootcert=" + tls.file("ca.pem")
                + "&sslcert=" + tls.file("client.pem") + "&sslkey=" + tls.file("client.key");
        try (Proxy proxy = Proxy.to(bastion.url())) {
            Ssh ssh = Ssh.of(bastion.host(), URI.create(proxy.url()).getPort(), bastion.user())
                    .withKey(bastion.newKey(folder).toString(), null)
                    .withHostKeys(Ssh.HostKeyChecking.ACCEPT_NEW, folder.resolve("known_hosts"));
            load(TargetConfig.of(url).withSsh(ssh), "copy", () -> proxy.cutAfter(HALFWAY));
        }
        assertThat(notices).anyMatch(notice -> notice.contains("lost the connection"));
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB", "MYSQL"})
    void aSlowStatementIsLeftToFinish(Server server) {
        try (TestDatabase slow = server.newDatabase()) {
            assertSlowLoadTakesOneAttempt(slow, server.isPostgres() ? "pg_sleep(2.5)::text = ''" : "sleep(2.5) = 0");
        }
    }

    @Test
    void soIsOneOnAServerThatHasNoConnectionToSpare() {
        try (TestDatabase slow = Server.MARIADB.newDatabase()) {
            slow.execute("ALTER USER " + slow.name() + "_reader WITH MAX_USER_CONNECTIONS 1");
            assertSlowLoadTakesOneAttempt(slow, "sleep(2.5) = 0");
        }
    }

    @Test
    void aSourceThatIsGoneIsWaitedForOnceAndNotForEachTable() {
        source.execute("CREATE TABLE a (k int); CREATE TABLE b (k int); CREATE TABLE c (k int)");
        budget = new Budget(1, 1 << 20, Duration.ofSeconds(1));
        Queue<String> retried = new ConcurrentLinkedQueue<>();
        try (Proxy proxy = Proxy.to(source.readerUrl());
                Rowhaul rowhaul = Rowhaul.open(Config.of(proxy.url(), target.ownerUrl()), budget, event -> {
                    if (event instanceof Event.Planned) {
                        proxy.goAway();
                    } else if (event instanceof Event.Notice notice) {
                        retried.add(notice.subject());
                    }
                })) {
            long start = System.nanoTime();

            assertThat(rowhaul.sync(Selection.ALL))
                    .extracting(TableResult::exitCode)
                    .containsExactly(3, 3, 3, 3);
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(750));
            // Which table goes first depends on the server's estimates.
            assertThat(Set.copyOf(retried)).hasSize(1);
        }
    }

    @Test
    void aFaultThatWillNotPassIsNotRetried() {
        TableSettings wrong = TableSettings.NONE.with(Setting.WHERE, "nonsense = 1");

        assertThat(sync(
                        SourceConfig.of(source.readerUrl()).withDefaults(wrong),
                        TargetConfig.of(target.ownerUrl()),
                        "",
                        () -> {}))
                .singleElement()
                .satisfies(result -> assertThat(result.error()).contains("nonsense"));
        assertThat(notices).isEmpty();
    }

    private void assertSlowLoadTakesOneAttempt(TestDatabase slow, String where) {
        slow.execute("CREATE TABLE s (k int); INSERT INTO s VALUES (1)");
        SourceConfig config = SourceConfig.of(slow.readerUrl() + IMPATIENT)
                .withDefaults(TableSettings.NONE.with(Setting.WHERE, where));

        assertThat(sync(config, TargetConfig.of(target.ownerUrl()), "", () -> {}))
                .extracting(TableResult::error)
                .containsOnlyNulls();
        assertThat(notices).isEmpty();
        assertThat(target.rows("SELECT k FROM copy.s")).containsExactly("1");
    }

    private void load(TargetConfig to, String phase, Runnable fault) {
        assertThat(sync(SourceConfig.of(source.readerUrl()), to, phase, fault))
                .extracting(TableResult::error)
                .containsOnlyNulls();
        assertThat(target.value("SELECT count(*), sum(k), sum(length(pad)) FROM copy.t"))
                .isEqualTo("10000|50005000|2000000");
        assertThat(target.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'copy'"))
                .containsExactly("t");
    }

    /** @param fault runs when the first attempt enters that phase */
    private List<TableResult> sync(SourceConfig from, TargetConfig to, String phase, Runnable fault) {
        AtomicBoolean armed = new AtomicBoolean(true);
        try (Rowhaul rowhaul = Rowhaul.open(new Config(to, List.of(from.withSchema("copy"))), budget, event -> {
            if (event instanceof Event.Phase entered && entered.name().equals(phase) && armed.getAndSet(false)) {
                fault.run();
            } else if (event instanceof Event.Notice notice) {
                notices.add(notice.text());
            }
        })) {
            return rowhaul.sync(Selection.ALL, SyncOption.FULL);
        }
    }
}
