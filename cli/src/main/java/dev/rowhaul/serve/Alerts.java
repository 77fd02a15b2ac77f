package dev.rowhaul.serve;

import dev.rowhaul.run.Failure;
import dev.rowhaul.target.state.Duties;
import dev.rowhaul.target.state.Duties.Alert;
import dev.rowhaul.target.state.Duties.Subject;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Tells the webhook of each failure and then of its recovery. A failure is stored before it is sent, and struck off only
 * once its recovery has been accepted, so a restart or an outage can repeat a message but not lose one.
 */
final class Alerts extends Chore {
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(5);

    private final State state;
    private final Duties duties;
    private final Webhook webhook;
    private final TargetAlert target;

    Alerts(State state, Duties duties, Webhook webhook, TargetAlert target, ServiceLog log) {
        super("webhook", log);
        this.state = state;
        this.duties = duties;
        this.webhook = webhook;
        this.target = target;
    }

    /** A failure is stored on the run's own thread, since the next run may mend it while a slow webhook holds this one. */
    void runEnded(boolean well) {
        try {
            if (!well) {
                look();
            }
        } catch (Failure e) {
            // The next step meets the same fault, and logs it.
        }
        wake();
    }

    @Override
    Duration step() {
        Look look = look();
        look.snapshot().fault().ifPresentOrElse(target::fails, () -> {
            target.works();
            deliver(look.alerts(), look.snapshot().tables());
        });
        return BETWEEN_LOOKS;
    }

    private record Look(State.Snapshot snapshot, List<Alert> alerts) {}

    /** Stores what fails now. One at a time, so that no alert is newer than the snapshot that it is judged by. */
    private synchronized Look look() {
        State.Snapshot snapshot = state.snapshot();
        if (snapshot.fault().isPresent()) {
            return new Look(snapshot, List.of());
        }
        List<Alert> failing = snapshot.tables().stream()
                .filter(table -> table.health() == Standing.Health.FAILING)
                .map(table -> new Alert(subject(table), table.why()))
                .toList();
        if (!failing.isEmpty()) {
            duties.raise(failing);
        }
        return new Look(
                snapshot,
                duties.alerts().stream()
                        .filter(alert -> state.covers(
                                alert.subject().source(), alert.subject().table()))
                        .toList());
    }

    private void deliver(List<Alert> alerts, List<Standing> tables) {
        post(alerts.stream().filter(alert -> alert.unsent() != null).toList(), webhook::failed, duties::sent);
        Set<Subject> unsound = tables.stream()
                .filter(table -> !table.isSound())
                .map(Alerts::subject)
                .collect(Collectors.toSet());
        post(
                alerts.stream()
                        .filter(alert -> !unsound.contains(alert.subject()))
                        .map(alert -> new Alert(alert.subject(), null))
                        .toList(),
                webhook::recovered,
                duties::retract);
    }

    private static void post(List<Alert> alerts, Consumer<List<Webhook.Item>> send, Consumer<List<Subject>> store) {
        if (!alerts.isEmpty()) {
            send.accept(alerts.stream()
                    .map(one -> new Webhook.Item(
                            one.subject().source(), one.subject().table(), one.unsent()))
                    .toList());
            store.accept(alerts.stream().map(Alert::subject).toList());
        }
    }

    private static Subject subject(Standing table) {
        return new Subject(table.status().source(), table.status().table());
    }
}
