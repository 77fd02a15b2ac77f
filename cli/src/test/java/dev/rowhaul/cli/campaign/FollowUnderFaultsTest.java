package dev.rowhaul.cli.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.cli.Program;
import dev.rowhaul.cli.Program.Running;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.OwnServers;
import dev.rowhaul.testing.Proxy;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One follower meets every fault in the middle of its load, and then again in its stream, while the source is written. */
class FollowUnderFaultsTest {
    private static final Server TARGET = Server.POSTGRES;

    /** Four times this is still less than the accounts. */
    private static final int BYTES_INTO_THE_LOAD = 1_000_000;

    private enum Fault {
        LINK_CUT,
        KILLED,
        SOURCE_RESTART,
        TARGET_RESTART
    }

    @AutoClose
    static OwnServers servers;

    @TempDir
    Path folder;

    @AutoClose
    Proxy link;

    private Server kind;
    private TestDatabase source;
    private TestDatabase target;
    private Running follower;
    private long probes;

    @BeforeAll
    static void startServers() {
        servers = OwnServers.start(TARGET, Server.POSTGRES15, Server.MARIADB, Server.MYSQL);
    }

    @AfterEach
    void endTheFollower() {
        if (follower != null) {
            follower.close();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL", "POSTGRES15"})
    void aReaderAlwaysSeesTheSameTotalAndEveryRowArrives(Server server) {
        kind = server;
        source = servers.newDatabase(kind);
        target = servers.newDatabase(TARGET);
        link = Proxy.to(source.followerUrl());
        source.execute("CREATE TABLE probe (id bigint PRIMARY KEY)");
        Bank bank = new Bank(source, 20_000, Duration.ofMillis(15), true, 1);
        Auditor auditor = Auditor.acrossRestarts(target);
        try (bank;
                auditor) {
            auditor.watch(Map.of("bank.accounts", bank.wrongTotal("bank.accounts")));
            link.stallAfter(BYTES_INTO_THE_LOAD);
            follower = follow();
            for (Fault fault : Fault.values()) {
                await("the load stalls before " + fault, link::isStalled);
                assertThat(target.value("SELECT to_regclass('bank.accounts')"))
                        .as("before " + fault)
                        .isEqualTo("NULL");
                inflict(fault);
                link.stallAfter(BYTES_INTO_THE_LOAD);
            }
            link.resume();
            await("all tables stream", () -> statuses().equals(List.of("streaming", "streaming", "streaming")));
            auditor.watch(Map.of(
                    "bank.accounts",
                    bank.wrongTotal("bank.accounts"),
                    "bank.ledger bank.accounts",
                    Bank.TABLES_DISAGREE));
            for (Fault fault : Fault.values()) {
                inflict(fault);
                awaitCaughtUp("after " + fault);
                long audits = auditor.audits.get();
                await("the auditor is back", () -> auditor.audits.get() > audits + 3);
            }
        }
        awaitCaughtUp("at the end");
        follower.process().destroy();
        follower.await().exited(0);

        assertThat(auditor.complaints).isEmpty();
        for (String rows : List.of("SELECT * FROM %saccounts ORDER BY id", "SELECT * FROM %sledger ORDER BY id")) {
            assertThat(target.rows(rows.formatted("bank.")))
                    .hasSizeGreaterThan(100)
                    .containsExactlyElementsOf(source.rows(rows.formatted("")));
        }
    }

    private void inflict(Fault fault) {
        switch (fault) {
            case LINK_CUT -> link.cut();
            case KILLED -> {
                follower.close();
                follower = follow();
            }
            case SOURCE_RESTART -> servers.restart(kind);
            case TARGET_RESTART -> servers.restart(TARGET);
        }
    }

    private Running follow() {
        return Program.in(folder)
                .with("ROWHAUL_RETRY_SECONDS", "60")
                .start("follow", link.url(), target.ownerUrl(), "--schema=bank", "--memory=1MB", "--debug");
    }

    private void awaitCaughtUp(String when) {
        source.execute("INSERT INTO probe VALUES (" + ++probes + ")");
        await(
                "a new row arrives " + when,
                () -> target.value("SELECT count(*) FROM bank.probe").equals(String.valueOf(probes)));
    }

    private List<String> statuses() {
        return Program.inThisJvm("status", link.url(), target.ownerUrl(), "--json")
                .exited(0)
                .values("status");
    }

    /** The follower must outlive every fault but its own death. */
    private void await(String what, BooleanSupplier condition) {
        try {
            Await.until(what, () -> !follower.process().isAlive() || condition.getAsBoolean());
            assertThat(follower.process().isAlive())
                    .as("following until " + what)
                    .isTrue();
        } catch (AssertionError e) {
            follower.close();
            throw new AssertionError(e.getMessage() + "\n" + follower.await().err(), e);
        }
    }
}
