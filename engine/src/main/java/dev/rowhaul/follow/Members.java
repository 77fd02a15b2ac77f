package dev.rowhaul.follow;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.Tally;
import dev.rowhaul.source.log.Drift;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.claim.Following;
import dev.rowhaul.target.state.Streams;
import dev.rowhaul.transfer.Feed;
import dev.rowhaul.transfer.Task;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A follower's tables, kept in step with the source's catalogue as tables are created, altered, renamed and dropped. */
final class Members {
    /**
     * The source's tables as they were at some moment.
     *
     * @param asOf a position past that moment. The log up to it explains how they came to be so.
     */
    record Census(List<Task> tasks, Set<TableName> listed, Position asOf) {}

    private final Feed feed;
    private final Following following;
    private final Log log;
    private final Run run;
    private final Map<TableName, Tally> totals;
    private final Map<TableName, Followed> tables = new LinkedHashMap<>();
    private Set<TableName> subscribed = Set.of();

    /** @param totals by target table, across all of a follower's connections */
    Members(Feed feed, Following following, Log log, Run run, Map<TableName, Tally> totals) {
        this.feed = feed;
        this.following = following;
        this.log = log;
        this.run = run;
        this.totals = totals;
    }

    Collection<Followed> all() {
        return tables.values();
    }

    List<Followed> in(Followed.State state) {
        return tables.values().stream().filter(table -> table.state == state).toList();
    }

    Optional<Followed> find(TableName source) {
        return Optional.ofNullable(tables.get(source));
    }

    /** Takes up the tables as the last follower left them. One goes on streaming only if nothing about it has changed. */
    void resume(Census census) {
        Map<TableName, Task> tasks = byName(census);
        for (Streams.Member member : following.streams().members()) {
            Task task = tasks.get(member.from());
            if (task == null
                    ? census.listed().contains(member.from())
                    : !task.target().equals(member.table())) {
                continue;
            }
            Followed table = add(member.from(), member.table());
            table.slice = member.slice();
            table.task = task;
            if (member.definition() != null && member.fromPosition() != null && member.untilPosition() != null) {
                table.base = new Followed.Base(
                        log.parse(member.fromPosition()), log.parse(member.untilPosition()), member.definition(), null);
            }
            boolean wasStreaming =
                    member.standing() == Streams.Standing.LIVE || member.standing() == Streams.Standing.JOINING;
            if (task != null && task.failure().isEmpty() && wasStreaming && claim(table)) {
                Optional<String> why =
                        table.claimed().target().whyReload(table.claimed().session());
                table.state = member.standing() == Streams.Standing.LIVE ? Followed.State.LIVE : Followed.State.JOINING;
                why.ifPresent(reason -> {
                    table.leave(reason);
                    goStale(table);
                });
            } else {
                following.streams().stand(member.slice(), Streams.Standing.HEALING, "it waits for a new snapshot");
            }
            table.recall(member.news());
        }
        following
                .streams()
                .keepOnly(tables.values().stream().map(table -> table.slice).toList());
    }

    /** Notes what the log says of a table. Returns the table if its changes so far must be thrown away. */
    Optional<Followed> hear(Batch.Incident incident) {
        if (incident instanceof Batch.Incident.Heal heal) {
            find(heal.table()).ifPresent(table -> {
                table.mayBeEmpty = true;
                table.leave(heal.why());
            });
            return find(heal.table()).filter(table -> heal.torn());
        }
        if (incident instanceof Batch.Incident.RenamedColumn renamed) {
            called(renamed.table())
                    .forEach(table -> table.renamedColumns.add(new Followed.Rename(renamed.from(), renamed.to())));
        } else if (incident instanceof Batch.Incident.Moved moved) {
            called(moved.from()).forEach(table -> {
                table.nowCalled = moved.to();
                table.movedSinceCensus = true;
            });
        }
        return Optional.empty();
    }

    /** Within the transaction that stores the position. Run what it returns once that has committed. */
    Runnable rememberNews() {
        Map<Followed, Streams.News> changed = new LinkedHashMap<>();
        for (Followed table : tables.values()) {
            if (table.slice != 0 && !table.news().equals(table.remembered)) {
                changed.put(table, table.news());
            }
        }
        changed.forEach((table, news) -> following.streams().remember(table.slice, news));
        return () -> changed.forEach((table, news) -> table.remembered = news);
    }

    /** For a table that leaves the stream outside a commit. */
    void goStale(Followed table) {
        Streams.stand(table.claimed(), table.absence(), table.leaving);
        table.state = Followed.State.STALE;
        table.leaving = null;
        table.keepFrom = null;
    }

    /**
     * Call between commits, once the stream has reached the census.
     *
     * @return the tables that are now claimed for a load
     */
    List<Followed> reconcile(Census census, Predicate<Followed> wantsLoad) {
        Map<TableName, Task> tasks = byName(census);
        noteDrift(tasks);
        for (Followed table : List.copyOf(tables.values())) {
            boolean settled = table.state != Followed.State.LOADING;
            if (settled && !census.listed().contains(table.source)) {
                retire(table, tasks);
            }
        }
        for (Task task : census.tasks()) {
            Followed table =
                    tables.containsKey(task.from()) ? tables.get(task.from()) : add(task.from(), task.target());
            if (!table.movedSinceCensus) {
                table.nowCalled = table.source;
            }
            if (table.isStreaming()) {
                compare(table, task);
            }
            if (table.state == Followed.State.STALE) {
                table.task = task;
            }
        }
        List<Followed> due = in(Followed.State.STALE).stream()
                .filter(table -> table.task != null && table.isRested() && wantsLoad.test(table))
                .toList();
        Map<TableName, Failure> refused = subscribe(census, !due.isEmpty());
        List<Followed> claimed = new ArrayList<>();
        for (Followed table : due) {
            Optional<Failure> why = table.task()
                    .failure()
                    .or(() -> Optional.ofNullable(refused.get(table.source)))
                    .or(() -> unfollowable(table.task().plan()));
            if (why.isPresent()) {
                fail(table, why.get());
            } else {
                renameColumns(table);
                if (claim(table)) {
                    Streams.stand(
                            table.claimed(),
                            table.absence(),
                            table.failure == null ? null : table.failure.getMessage());
                    claimed.add(table);
                }
            }
        }
        return claimed;
    }

    /** For a table that is out of the stream. */
    void fail(Followed table, Failure why) {
        if (following.isLost()) {
            throw why;
        }
        table.fail(why);
        if (table.slice != 0) {
            following.streams().stand(table.slice, table.absence(), why.getMessage());
        }
    }

    /** Subscribes anew if the set of tables has changed, or if {@code always}. */
    Map<TableName, Failure> subscribe(Census census, boolean always) {
        List<TablePlan> plans = census.tasks().stream()
                .filter(task -> task.failure().isEmpty())
                .map(Task::plan)
                .toList();
        Set<TableName> names = plans.stream().map(plan -> plan.from().name()).collect(Collectors.toSet());
        if (!always && names.equals(subscribed)) {
            return Map.of();
        }
        Map<TableName, Failure> refused = log.subscribe(plans);
        subscribed = names;
        refused.forEach((name, why) -> find(name).filter(Followed::isStreaming).ifPresent(table -> {
            table.fail(why);
            goStale(table);
        }));
        return refused;
    }

    /** Hears what a log without DDL has left untold. */
    private void noteDrift(Map<TableName, Task> tasks) {
        Map<TableName, String> definitions = tables.values().stream()
                .filter(table -> table.base != null && table.state != Followed.State.LOADING)
                .collect(Collectors.toMap(
                        table -> table.source, table -> table.base().definition()));
        for (Drift drift : log.drift(definitions)) {
            Followed table = find(drift.table()).orElseThrow();
            Task task = drift.now() == null ? null : tasks.get(drift.now());
            drift.renamedColumns().forEach((from, to) -> {
                // The drift may be newer than the census.
                if (task != null
                        && task.failure().isEmpty()
                        && task.plan().from().column(to).isPresent()) {
                    table.renamedColumns.add(new Followed.Rename(from, to));
                }
            });
            table.nowCalled = drift.now();
            table.mayBeEmpty = true;
            if (table.isStreaming()) {
                table.leave(drift.why());
                goStale(table);
            }
        }
    }

    /** Some changes leave no trace in the log until a row moves, or ever. */
    private void compare(Followed table, Task task) {
        Optional<String> why = task.failure().isPresent()
                        || !task.plan()
                                .fingerprint()
                                .equals(table.claimed().plan().fingerprint())
                ? Optional.of("its definition changed")
                : Optional.empty();
        why.ifPresent(reason -> {
            table.leave(reason);
            goStale(table);
        });
    }

    /** The copy follows a rename to a name that is followed too. Otherwise it is archived, if the log explains why. */
    private void retire(Followed table, Map<TableName, Task> tasks) {
        TableName now = table.nowCalled;
        Task renamed = now == null || tables.containsKey(now) ? null : tasks.get(now);
        if (table.slice != 0) {
            if (renamed != null
                    && (renamed.target().equals(table.target)
                            || following.renames().table(table.target, renamed.target()))) {
                table.tell("goes on as " + renamed.target() + ", as its source was renamed to " + now);
                Followed heir = add(renamed.from(), renamed.target());
                heir.renamedColumns.addAll(table.renamedColumns);
                heir.mayBeEmpty = true;
            } else {
                Optional<TableName> archive = table.source.equals(now)
                        ? Optional.empty()
                        : following.renames().archive(table.target);
                table.tell("is no longer in the source; the copy is "
                        + archive.map(name -> "archived as " + name).orElse("kept"));
            }
        }
        if (table.claimed != null) {
            following.release(table.target, table.claimed().plan().label());
        }
        table.claim(null);
        table.state = Followed.State.STALE;
        tables.remove(table.source);
        following
                .streams()
                .keepOnly(tables.values().stream().map(other -> other.slice).toList());
    }

    private void renameColumns(Followed table) {
        Names names = table.task().plan().settings().get(Setting.NAMES, Names.LOWER);
        for (Followed.Rename rename : table.renamedColumns) {
            following.renames().column(table.target, names.apply(rename.from()), names.apply(rename.to()));
        }
        table.renamedColumns.clear();
    }

    private boolean claim(Followed table) {
        try {
            Claimed claimed =
                    following.claim(table.task().plan(), new Tally(run, feed.name(), table.target.toString()));
            table.claim(claimed);
            return true;
        } catch (Failure e) {
            fail(table, e);
            return false;
        }
    }

    private Followed add(TableName source, TableName target) {
        Tally total = totals.computeIfAbsent(target, any -> new Tally(run, feed.name(), target.toString()));
        total.strategy("follow", null);
        Followed table = new Followed(source, target, total);
        tables.put(source, table);
        return table;
    }

    private List<Followed> called(TableName name) {
        return tables.values().stream()
                .filter(table -> name.equals(table.nowCalled))
                .toList();
    }

    private static Optional<Failure> unfollowable(TablePlan plan) {
        if (plan.from().view()) {
            return Optional.of(Failure.config("a view has no log. Skip it here, and copy it with `sync`."));
        }
        return plan.hasKey()
                        || plan.settings().get(Setting.SKIP_EVENTS, Set.of()).isEmpty()
                ? Optional.empty()
                : Optional.of(Failure.config("`skip_events` needs a key. Set `key`, or remove it for this table."));
    }

    private static Map<TableName, Task> byName(Census census) {
        return census.tasks().stream().collect(Collectors.toMap(Task::from, Function.identity()));
    }
}
