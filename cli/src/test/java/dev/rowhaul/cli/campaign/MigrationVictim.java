package dev.rowhaul.cli.campaign;

import dev.rowhaul.cli.campaign.Trial.Fault;
import dev.rowhaul.testing.Proxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** {@code build}, of an incremental model that keeps being renamed. Its input forgets what was built, so only a move keeps that. */
final class MigrationVictim extends Victim {
    /** So few that a name comes back, and its superseded table is replaced. */
    private static final List<String> NAMES = List.of("a", "b", "c");

    private String name = NAMES.get(0);

    MigrationVictim(Scene scene) {
        super(scene);
        scene.write("rowhaul.yaml", "target: \"" + scene.toTarget.url() + "\"\nmodels: {schema: bank}");
        scene.write(
                "models/" + name + ".sql",
                "MODEL (materialized incremental, cursor id);\nSELECT * FROM __source(\"public.inbox\")");
        showFrom(0);
        scene.auditor.watch(NAMES.stream()
                .map(one -> "bank." + one)
                .collect(Collectors.toMap(
                        table -> table,
                        table -> "SELECT count(*), max(id) FROM " + table
                                + " HAVING count(*) IS DISTINCT FROM max(id)")));
    }

    /** After a fault, the build is either run again as it was, or meets yet another name. */
    @Override
    List<String> prepare() {
        if (scene.random.nextBoolean()) {
            rename();
        }
        return List.of("build", JSON_LOG);
    }

    @Override
    Map<Fault, Proxy> links() {
        return Map.of(Fault.CUT_TARGET, scene.toTarget);
    }

    @Override
    List<Integer> lostLinkCodes() {
        return List.of(4, 5);
    }

    @Override
    void nextRound() {
        showFrom(judge());
        rename();
    }

    @Override
    int judge() {
        Map<String, Integer> moments =
                NAMES.stream().collect(Collectors.toMap(one -> one, one -> scene.judge.ledger("bank." + one)));
        return moments.get(name);
    }

    @Override
    void judgeAtRest() {
        scene.judge.equalsTheSource(scene.source, Bank.LEDGER, "ledger", "bank." + name);
    }

    private void showFrom(int moment) {
        scene.source.execute("CREATE OR REPLACE VIEW inbox AS SELECT * FROM ledger WHERE id >= " + moment);
    }

    private void rename() {
        String next = NAMES.get((NAMES.indexOf(name) + 1 + scene.random.nextInt(2)) % NAMES.size());
        try {
            Files.move(
                    scene.folder.resolve("models/" + name + ".sql"), scene.folder.resolve("models/" + next + ".sql"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        name = next;
    }
}
