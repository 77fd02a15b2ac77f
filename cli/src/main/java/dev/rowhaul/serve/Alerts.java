package dev.rowhaul.serve;

import dev.rowhaul.run.Failure;
import dev.rowhaul.target.Duties;
import dev.rowhaul.target.Duties.Subject;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells the webhook how what fails now differs from what it was last told. That is stored only once it has accepted the
 * message, so a restart or an outage can repeat a message but not lose one.
 */
final class Alerts extends Chore {
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(5);

    private final State state;
    private final Duties duties;
    private final Pulse pulse;
    private final Webhook webhook;
    private final Duration patience;

    /** In memory, as there is nowhere to store it. */
    private boolean targetAnnounced;

    /** @param patience how long the target may be away before that counts as a failure */
    Alerts(State state, Duties duties, Pulse pulse, Webhook webhook, Duration patience, Log log) {
        super("webhook", log);
        this.state = state;
        this.duties = duties;
        this.pulse = pulse;
        this.webhook = webhook;
        this.patience = patience;
    }

    @Override
    Duration step() {
        State.Snapshot snapshot = state.snapshot();
        Failure fault = snapshot.fault().orElse(null);
        if (fault == null) {
            if (targetAnnounced) {
                webhook.recovered(List.of(Webhook.Item.target(null)));
                targetAnnounced = false;
            }
            reconcile(snapshot.tables());
        } else if (!targetAnnounced && pulse.sinceAnswer().compareTo(patience) > 0) {
            webhook.failed(List.of(Webhook.Item.target(fault.getMessage())));
            targetAnnounced = true;
        }
        return BETWEEN_LOOKS;
    }

    private void reconcile(List<Standing> tables) {
        List<Subject> announced = duties.announced();
        Map<Subject, String> failed = new LinkedHashMap<>();
        Set<Subject> unsound = new HashSet<>();
        for (Standing table : tables) {
            Subject subject =
                    new Subject(table.status().source(), table.status().table());
            if (table.health() == Standing.Health.FAILING) {
                failed.put(subject, table.why());
            }
            if (!table.isSound()) {
                unsound.add(subject);
            }
        }
        announced.forEach(failed::remove);
        List<Subject> recovered = announced.stream()
                .filter(one -> state.covers(one.source(), one.table()) && !unsound.contains(one))
                .toList();
        if (!recovered.isEmpty()) {
            webhook.recovered(recovered.stream()
                    .map(one -> new Webhook.Item(one.source(), one.table(), null))
                    .toList());
            duties.retract(recovered);
        }
        if (!failed.isEmpty()) {
            webhook.failed(failed.keySet().stream()
                    .map(one -> new Webhook.Item(one.source(), one.table(), failed.get(one)))
                    .toList());
            duties.announce(failed.keySet());
        }
    }
}
