package dev.rowhaul.cli.campaign;

import java.util.ArrayList;
import java.util.List;

/** {@code sync}, as a first load, a reload, a diff or from a cursor. */
final class SyncVictim extends Victim {
    private final Campaign.Job job;

    SyncVictim(Scene scene, Campaign.Job job) {
        super(scene);
        this.job = job;
        // With no overlap to speak of, a mark that ran ahead of its rows would lose them.
        String tables = job == Campaign.Job.INCREMENTAL
                ? "{accounts: {strategy: incremental, cursor: stamp, overlap_ids: 1}, ledger: {strategy: id_watermark, overlap_ids: 1}}"
                : "{accounts: {}, ledger: {}}";
        scene.write("rowhaul.yaml", """
                target: "%s"
                sources:
                  bank: {url: "%s", schema: bank, tables: %s}
                """.formatted(scene.toTarget.url(), scene.toSource.url(), tables));
    }

    @Override
    List<String> prepare() {
        watchTheTotal();
        List<String> arguments = new ArrayList<>(List.of("sync", "--memory=1MB", "--jobs=3", JSON_LOG));
        if (job == Campaign.Job.RELOAD) {
            arguments.add("--full");
        }
        if (scene.random.nextInt(4) == 0) {
            arguments.add("--atomic");
        }
        return arguments;
    }

    @Override
    void nextRound() {
        if (job == Campaign.Job.LOAD) {
            dropTheCopies();
        }
    }
}
