package dev.rowhaul.cli.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.cli.Program.Outcome;
import dev.rowhaul.cli.campaign.Bank.Account;
import dev.rowhaul.cli.campaign.Trial.Fault;
import dev.rowhaul.testing.Proxy;
import java.util.List;
import java.util.Map;

/**
 * The Singer target. It upserts the transfers since its last printed state, in batches of whole transfers. In some rounds
 * it has no state, and overwrites the accounts.
 */
final class SingerTargetVictim extends Victim {
    private static final String SCHEMA = """
            {"type":"SCHEMA","stream":"accounts","key_properties":["id"],"schema":{"properties":{"id":{"type":"integer"},\
            "balance":{"type":"integer"},"stamp":{"type":"integer"},"filler":{"type":"string"}}}}
            """;

    private int state;

    SingerTargetVictim(Scene scene) {
        super(scene);
    }

    @Override
    List<String> prepare() {
        int now = scene.bank.now();
        StringBuilder messages = new StringBuilder(SCHEMA);
        if (state == 0) {
            scene.bank.accountsAt(now).forEach(account -> messages.append(record(account)));
            messages.append(state(now));
        } else {
            scene.bank.replay(now, (payer, payee) -> {
                if (payer.stamp() > state) {
                    messages.append(record(payer)).append(record(payee)).append(state(payer.stamp()));
                }
            });
        }
        scene.write("messages.jsonl", messages);
        scene.write("target.json", """
                {"url": "%s", "default_target_schema": "bank", %s}""".formatted(
                scene.toTarget.url(), state == 0 ? "\"load_method\": \"overwrite\"" : "\"batch_size_rows\": 60"));
        watchTheTotal();
        return List.of("singer", "target", "--config=target.json", "--input=messages.jsonl", "--memory=1MB", JSON_LOG);
    }

    @Override
    Map<Fault, Proxy> links() {
        return Map.of(Fault.CUT_TARGET, scene.toTarget);
    }

    @Override
    void ended(Outcome outcome) {
        outcome.out().lines().forEach(line -> state = Integer.parseInt(line));
    }

    @Override
    void nextRound() {
        if (scene.random.nextInt(3) == 0) {
            state = 0;
        }
    }

    @Override
    int judge() {
        int moment = scene.judge.accounts();
        assertThat(state).as("the printed state").isLessThanOrEqualTo(moment);
        return moment;
    }

    private static String record(Account account) {
        return """
                {"type":"RECORD","stream":"accounts","record":{"id":%s,"balance":%s,"stamp":%s,"filler":"%s"}}
                """.formatted(account.id(), account.balance(), account.stamp(), account.filler());
    }

    private static String state(int moment) {
        return "{\"type\":\"STATE\",\"value\":" + moment + "}\n";
    }
}
