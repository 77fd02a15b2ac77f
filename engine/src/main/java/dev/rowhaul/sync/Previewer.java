package dev.rowhaul.sync;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.table.Setting;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.merge.Takeover;
import dev.rowhaul.target.rename.Predecessor;
import dev.rowhaul.target.stage.Stage;
import dev.rowhaul.transfer.Attempts;
import dev.rowhaul.transfer.Load;
import dev.rowhaul.transfer.Roster;
import dev.rowhaul.transfer.Task;
import dev.rowhaul.transfer.Transfer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what a {@link Sync} would do to each table, and why. It writes nothing. */
final class Previewer {
    private final Target target;
    private final boolean full;

    /** @param full whether the user asks for a reload */
    Previewer(Target target, boolean full) {
        this.target = target;
        this.full = full;
    }

    List<Preview> preview(Roster roster, List<Task> tasks) {
        List<Preview> previews = new ArrayList<>();
        roster.unreachable()
                .forEach((feed, failure) -> previews.add(new Preview(
                        feed.name(),
                        TableResult.WHOLE_SOURCE,
                        TableResult.WHOLE_SOURCE,
                        "none",
                        "",
                        0,
                        List.of(),
                        failure)));
        roster.nameChanges().refuseTakenNames();
        Map<Task, Predecessor> renamed = roster.nameChanges().renamed();
        for (Task task : tasks) {
            Predecessor old = renamed.get(task);
            previews.add(old == null ? preview(task) : previewRenamed(task, old));
        }
        roster.vanished()
                .forEach((copy, feed) -> previews.add(new Preview(
                        feed.name(),
                        copy.table().toString(),
                        copy.from().toString(),
                        "none",
                        Sync.VANISHED,
                        0,
                        List.of(),
                        null)));
        return previews;
    }

    private Preview preview(Task task) {
        try {
            return target.inspect(task.plan(), (table, session) -> {
                Choice choice = Choice.of(task, table, session, full);
                List<String> changes = new ArrayList<>(table.exists() ? table.changes() : List.of("creates the table"));
                if (table.awaitsTakeover()) {
                    rehearseTakeover(task).ifPresent(changes::add);
                }
                if (!task.plan().from().pointInTime()) {
                    changes.add(Attempts.NOT_POINT_IN_TIME);
                }
                String reason = Objects.requireNonNullElse(choice.reason(), choice.usualReason());
                return preview(task, choice.strategy().toString(), reason, changes, null);
            });
        } catch (Failure e) {
            return preview(task, "none", "", List.of(), e);
        }
    }

    private static Preview previewRenamed(Task task, Predecessor old) {
        Setting.Strategy strategy = task.plan().settings().get(Setting.STRATEGY, Setting.Strategy.AUTO);
        String change =
                "takes over the rows and the checkpoint of " + old.move().origin() + ", which is left as it is";
        return preview(task, strategy.toString(), "renamed", List.of(change), null);
    }

    /** Only real rows can tell what another tool has left wrong, or which values its types cannot hold. */
    private Optional<String> rehearseTakeover(Task task) {
        return target.rehearse(task.plan(), task.tally(), guest -> {
            try (Snapshot snapshot = task.feed().snapshot(List.of(task.plan()), 1)) {
                Stage stage = Stage.forRows(guest, false).created();
                Load.all(
                        new Transfer(task, guest, snapshot, 1),
                        stage,
                        task.plan().columns());
                return Takeover.describe(stage);
            }
        });
    }

    private static Preview preview(
            Task task, String strategy, String reason, List<String> changes, @Nullable Failure failure) {
        return new Preview(
                task.feed().name(),
                task.target().toString(),
                task.from().toString(),
                strategy,
                reason,
                task.estimatedRows(),
                changes,
                failure);
    }
}
