package dev.rowhaul.transfer;

import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.claim.Claim;
import dev.rowhaul.target.rename.Predecessor;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps a copy's history with its source table when the configuration gives that another name in the target. */
public final class NameChanges {
    private final Target target;
    private final List<Feed> reached;
    private final List<Task> all;
    private final List<Task> tasks;

    /** @param all the tasks, and also those that the job leaves out */
    NameChanges(Target target, List<Feed> reached, List<Task> all, List<Task> tasks) {
        this.target = target;
        this.reached = reached;
        this.all = all;
        this.tasks = tasks;
    }

    /** The tasks whose tables were copied under another name before, each with that copy. */
    public Map<Task, Predecessor> renamed() {
        Map<Task, Predecessor> renamed = new LinkedHashMap<>();
        Set<TableName> written = all.stream().map(Task::target).collect(Collectors.toSet());
        for (Feed feed : reached) {
            Map<TableName, List<TableName>> idle = target.copies(feed.name()).stream()
                    .filter(copy ->
                            !written.contains(copy.table()) && copy.origin().isSameAs(feed.origin()))
                    .collect(Collectors.groupingBy(
                            Target.Copy::from, Collectors.mapping(Target.Copy::table, Collectors.toList())));
            for (Task task : tasks) {
                List<TableName> copies = idle.get(task.from());
                if (task.feed() == feed && copies != null && task.failure().isEmpty()) {
                    predecessor(task, copies).ifPresent(old -> renamed.put(task, old));
                }
            }
        }
        return renamed;
    }

    /** Gives each {@link #renamed} table its rows. If that fails the table does, as a load would leave them behind for good. */
    public void migrate() {
        refuseTakenNames();
        migrateRenamed();
    }

    /** A follower renames a copy after its source, so one of a table that is gone may be under another's name by right. */
    public void migrateWhileFollowing() {
        Map<Feed, Set<TableName>> listed = new HashMap<>();
        refuseTakenNames(all.stream()
                .filter(task ->
                        listed.computeIfAbsent(task.feed(), Feed::tables).contains(task.from()))
                .toList());
        migrateRenamed();
    }

    private Optional<Predecessor> predecessor(Task task, List<TableName> copies) {
        try {
            return target.predecessor(task.plan(), copies, task.tally());
        } catch (Failure e) {
            if (e.kind() != Failure.Kind.BLOCKED || e.retryable()) {
                throw e;
            }
            task.fail(e);
            return Optional.empty();
        }
    }

    private void migrateRenamed() {
        renamed().forEach((task, old) -> {
            try (Claim claim = target.claim()) {
                old.migrate(claim, task.tally());
            } catch (Failure e) {
                task.fail(Failure.of(
                        e.kind(), "cannot take over the rows of " + old.move().origin() + ": " + e.getMessage(), e));
            }
        });
    }

    /** Fails a table that {@code as} puts in the place of another's tracked copy, and that other while it has no copy elsewhere. */
    public void refuseTakenNames() {
        refuseTakenNames(all);
    }

    private void refuseTakenNames(List<Task> owners) {
        Map<Feed, List<Target.Copy>> copies = new HashMap<>();
        for (Task taker : all) {
            if (taker.settings().get(Setting.AS).isPresent() && taker.label().isEmpty()) {
                copies.computeIfAbsent(taker.feed(), feed -> target.copies(feed.name())).stream()
                        .filter(copy -> copy.table().equals(taker.target())
                                && !copy.from().equals(taker.from()))
                        .forEach(copy ->
                                refuseTakenName(taker, owners, copy, Objects.requireNonNull(copies.get(taker.feed()))));
            }
        }
    }

    private static void refuseTakenName(Task taker, List<Task> owners, Target.Copy taken, List<Target.Copy> copies) {
        for (Task owner : owners) {
            if (owner.feed() == taker.feed()
                    && !owner.target().equals(taker.target())
                    && TablePlan.isTracked(owner.settings())
                    && taken.from().equals(owner.from())) {
                Failure why = Failure.blocked(taker.from() + " would be copied into " + taker.target()
                        + ", which has the history of " + owner.from() + ". Move that to " + owner.target()
                        + " in a run of its own, and then drop " + taker.target() + ".");
                taker.fail(why);
                if (copies.stream().noneMatch(copy -> copy.table().equals(owner.target()))) {
                    owner.fail(why);
                }
            }
        }
    }
}
