package dev.rowhaul.cli.campaign;

import dev.rowhaul.api.SingerTarget;
import dev.rowhaul.cli.Program.Outcome;
import dev.rowhaul.cli.campaign.Trial.Fault;
import dev.rowhaul.run.Budget;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.testing.Proxy;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** The Singer tap. Every whole line that it wrote is loaded, and its next run gets the last state that was printed. */
final class TapVictim extends Victim {
    private final boolean logBased;
    private boolean torn;

    TapVictim(Scene scene, boolean logBased) {
        super(scene);
        this.logBased = logBased;
        String schema = scene.server.isPostgres() ? "public" : scene.source.name();
        scene.write("tap.json", """
                {"url": "%s", "replication_slot_name": "%s"}""".formatted(scene.toSource.url(), scene.source.name()));
        scene.write("catalog.json", """
                {"streams": [{"tap_stream_id": "%s-accounts", "replication_method": "%s", "replication_key": "stamp"}]}
                """.formatted(schema, logBased ? "LOG_BASED" : "INCREMENTAL"));
        scene.write("target.json", """
                {"url": "%s", "default_target_schema": "bank", "hard_delete": true}""".formatted(scene.target.ownerUrl()));
        scene.write("state.json", "{}");
    }

    @Override
    List<String> prepare() {
        return List.of("singer", "tap", "--config=tap.json", "--catalog=catalog.json", "--state=state.json", JSON_LOG);
    }

    @Override
    Map<Fault, Proxy> links() {
        return Map.of(Fault.CUT_SOURCE, scene.toSource);
    }

    /** The protocol has no transactions, so the total holds only from one whole run until one that is not. */
    @Override
    void ended(Outcome outcome) {
        torn = outcome.exitCode() != 0;
        if (torn) {
            scene.auditor.watch(Map.of());
        }
        String lines = outcome.out().substring(0, outcome.out().lastIndexOf('\n') + 1);
        JsonValue config = JsonValue.read(scene.folder.resolve("target.json").toString());
        try (SingerTarget target = new SingerTarget(config, Budget.defaults(), event -> {})) {
            target.load(
                    new ByteArrayInputStream(lines.getBytes(StandardCharsets.UTF_8)),
                    state -> scene.write("state.json", state));
        }
        if (!torn) {
            watchTheTotal();
        }
    }

    @Override
    void nextRound() {
        if (scene.random.nextInt(logBased ? 3 : 2) == 0) {
            scene.write("state.json", "{}");
        }
    }

    @Override
    int judge() {
        if (!torn) {
            return scene.judge.accounts();
        }
        scene.judge.eachAccount();
        return 0;
    }
}
