package dev.rowhaul.detach;

import dev.rowhaul.follow.Follow;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.sync.Sync;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.claim.Claim;
import dev.rowhaul.target.cutover.Cutover;
import dev.rowhaul.target.state.TableStatus;
import dev.rowhaul.transfer.Feed;
import dev.rowhaul.transfer.Roster;
import dev.rowhaul.transfer.Task;
import dev.rowhaul.verify.Verification;
import dev.rowhaul.verify.Verify;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Catches up, verifies, and then hands the tables over for good. A second run does only what the first has left. */
public final class Detach {
    private final Target target;
    private final List<Feed> feeds;
    private final List<String> tables;
    private final Run run;
    private Map<Cutover.Slice, List<String>> detached = Map.of();

    /** @param tables names or globs that narrow the job; none for all */
    public Detach(Target target, List<Feed> feeds, List<String> tables, Run run) {
        this.target = target;
        this.feeds = feeds;
        this.tables = tables;
        this.run = run;
    }

    /** The target must be {@linkplain Target#open open}. */
    public Detachment run() {
        detached = target.detached();
        List<TableResult> caughtUp = catchUp();
        if (caughtUp.stream().anyMatch(result -> result.failure() != null)) {
            return new Detachment(false, caughtUp, List.of());
        }
        Roster attached = attached();
        List<Verification> verified =
                attached.tasks().isEmpty() ? List.of() : new Verify(target, run, false).run(attached);
        if (verified.stream().anyMatch(verification -> verification.exitCode() != 0)) {
            return new Detachment(false, caughtUp, verified);
        }
        List<Task> tasks = reached(tables).tasks();
        List<Task> due = tasks.stream().filter(task -> !isDetached(task)).toList();
        if (!due.isEmpty()) {
            cutOver(due);
            detached = target.detached();
        }
        feeds.forEach(this::releaseLog);
        return new Detachment(
                true,
                tasks.stream().map(task -> finish(task, due.contains(task))).toList(),
                verified);
    }

    /** A sync brings up whatever is not followed, or could not be. */
    private List<TableResult> catchUp() {
        List<TableResult> results = new ArrayList<>();
        attached().tasks().stream()
                .map(Task::feed)
                .distinct()
                .filter(feed -> !followedTables(feed).isEmpty())
                .forEach(feed -> results.addAll(followOnce(feed)));
        if (results.stream().anyMatch(result -> result.table().equals(TableResult.WHOLE_SOURCE))) {
            return results;
        }
        results.removeIf(result -> result.failure() != null);
        Roster rest = attached()
                .without(task -> results.stream()
                        .anyMatch(result -> result.source().equals(task.feed().name())
                                && result.table().equals(task.target().toString())));
        results.addAll(new Sync(target, rest, run, Set.of()).run());
        return results;
    }

    /** With the source's other followed tables, which would otherwise drop out of the stream. */
    private List<TableResult> followOnce(Feed feed) {
        List<String> names = tables.isEmpty()
                ? tables
                : Stream.concat(tables.stream(), followedTables(feed).stream()).toList();
        return new Follow(target, names, run, true, () -> false).run(List.of(feed));
    }

    /** The state goes last, so that a run which dies here leaves the next one the slot's name. */
    private void releaseLog(Feed feed) {
        target.streamName(feed.name())
                .filter(name -> followedTables(feed).isEmpty())
                .ifPresent(name -> {
                    feed.log(name).release();
                    target.forgetStream(feed.name());
                });
    }

    private List<String> followedTables(Feed feed) {
        return target.status().stream()
                .filter(status -> status.source().equals(feed.name()) && status.isFollowed())
                .map(TableStatus::table)
                .toList();
    }

    private void cutOver(List<Task> due) {
        List<TablePlan> parents = new ArrayList<>(due.stream().map(Task::plan).toList());
        reached(List.of()).tasks().stream()
                .filter(task -> task.failure().isEmpty() && isDetached(task))
                .forEach(task -> parents.add(task.plan()));
        Cutover cutover = new Cutover();
        try (Claim claim = target.claim()) {
            for (Task task : due) {
                cutover.add(
                        claim.add(task.plan(), task.tally()),
                        task.feed().source().constraints(task.from()));
            }
            cutover.commit(parents);
        }
    }

    private TableResult finish(Task task, boolean justNow) {
        task.tally().strategy("detach", justNow ? null : "it was already detached");
        Objects.requireNonNull(detached.get(task.slice())).forEach(task.tally()::note);
        TableResult result = task.tally().finish(null);
        target.record(result);
        return result;
    }

    /** Each step needs a roster of its own, as a task holds the counts of one. */
    private Roster attached() {
        return new Roster(feeds, tables, target, run).without(this::isDetached);
    }

    private Roster reached(List<String> globs) {
        Roster roster = new Roster(feeds, globs, target, run);
        for (Failure failure : roster.unreachable().values()) {
            throw failure;
        }
        return roster;
    }

    private boolean isDetached(Task task) {
        return detached.containsKey(task.slice());
    }
}
