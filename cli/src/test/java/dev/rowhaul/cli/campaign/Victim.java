package dev.rowhaul.cli.campaign;

import dev.rowhaul.cli.Program.Outcome;
import dev.rowhaul.cli.Program.Running;
import dev.rowhaul.cli.campaign.Trial.Fault;
import dev.rowhaul.testing.Proxy;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A job as a {@link Trial} sees it: how it starts, and what it promises. By default it copies the bank's two tables. */
abstract class Victim {
    static final String JSON_LOG = "--log-format=json";

    final Scene scene;

    Victim(Scene scene) {
        this.scene = scene;
    }

    /** Writes the files of the next run, and returns its arguments. */
    abstract List<String> prepare();

    Map<Fault, Proxy> links() {
        return new EnumMap<>(Map.of(Fault.CUT_SOURCE, scene.toSource, Fault.CUT_TARGET, scene.toTarget));
    }

    /** How a run may end that has lost a link, or lost it more often than it retries. */
    List<Integer> lostLinkCodes() {
        return List.of(3, 4);
    }

    long packetsToAimAt(long ofAWholeRun) {
        return ofAWholeRun;
    }

    /** For a job that does not end by itself. */
    void bringToAnEnd(Running running) {}

    /** After every run, however it ended. */
    void ended(Outcome outcome) {}

    /** Ahead of the first run after a whole one. */
    void nextRound() {}

    /** Compares rows, at any time, and returns the moment that the copy has reached. */
    int judge() {
        return Math.min(scene.judge.accounts(), scene.judge.ledger("bank.ledger"));
    }

    /** After a run that began when the writers had stopped. */
    void judgeAtRest() {
        scene.judge.equalsTheSource(scene.source, Bank.ACCOUNTS, "accounts", "bank.accounts");
    }

    /** What a whole run should have cleared. */
    List<String> leftovers() {
        return scene.target.rows("""
                SELECT oid::regclass::text FROM pg_class
                WHERE relkind = 'r' AND relpersistence <> 't' AND relname ~ '^_rowhaul' AND relname !~ 'migration_previous'
                UNION ALL SELECT 'pending rows' FROM _rowhaul.pending
                UNION ALL SELECT 'digests of a stage' FROM _rowhaul.digests WHERE NOT live
                UNION ALL SELECT 'busy slice ' || id FROM _rowhaul.slices WHERE busy OR staged_plan IS NOT NULL""");
    }

    final void watchTheTotal() {
        scene.auditor.watch(Map.of("bank.accounts", scene.bank.wrongTotal("bank.accounts")));
    }

    /** So that the next run is a first load. */
    final void dropTheCopies() {
        scene.auditor.watch(Map.of());
        scene.target.execute("DROP SCHEMA bank CASCADE");
        scene.judge.forget();
    }
}
