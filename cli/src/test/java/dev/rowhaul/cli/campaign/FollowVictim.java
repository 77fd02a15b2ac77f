package dev.rowhaul.cli.campaign;

import dev.rowhaul.cli.Program.Running;
import dev.rowhaul.testing.Await;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** {@code follow}, as it streams, loads its tables again, or heals one whose definition has changed. */
final class FollowVictim extends Victim {
    /** About the packets of a load. A stream has no end to measure. */
    private static final int PACKETS = 200;

    private static final String BOTH_STREAM = "(SELECT count(*) = 2 FROM _rowhaul.slices WHERE standing = 'live')";

    private int rounds;

    FollowVictim(Scene scene) {
        super(scene);
    }

    @Override
    List<String> prepare() {
        scene.auditor.watch(Map.of(
                "bank.accounts",
                scene.bank.wrongTotal("bank.accounts"),
                "bank.ledger bank.accounts",
                Bank.TABLES_DISAGREE + " AND " + BOTH_STREAM));
        return List.of("follow", scene.toSource.url(), scene.toTarget.url(), "--schema=bank", "--memory=1MB", JSON_LOG);
    }

    @Override
    List<Integer> lostLinkCodes() {
        return List.of();
    }

    @Override
    long packetsToAimAt(long ofAWholeRun) {
        return PACKETS;
    }

    @Override
    void bringToAnEnd(Running running) {
        int now = scene.bank.now();
        RunLog log = new RunLog(running.err());
        BooleanSupplier caughtUp = () -> log.phase().filter("stream"::equals).isPresent()
                && scene.judge.holds("bank.ledger", BOTH_STREAM + " AND max(id) >= " + now);
        Await.until("the follower has caught up", () -> !running.process().isAlive() || caughtUp.getAsBoolean());
        running.process().destroy();
    }

    @Override
    void nextRound() {
        switch (++rounds % 3) {
            case 1 -> scene.source.execute("ALTER TABLE accounts ADD spare" + rounds + " int");
            case 2 -> dropTheCopies();
            default -> {}
        }
    }

    @Override
    List<String> leftovers() {
        List<String> leftovers = new ArrayList<>(super.leftovers());
        if (scene.server.isPostgres()) {
            leftovers.addAll(scene.source.rows("""
                    (SELECT slot_name FROM pg_replication_slots WHERE database = current_database() AND NOT temporary OFFSET 1)
                    UNION ALL (SELECT pubname FROM pg_publication OFFSET 1)"""));
        }
        return leftovers;
    }
}
