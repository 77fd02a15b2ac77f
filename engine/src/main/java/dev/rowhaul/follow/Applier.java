package dev.rowhaul.follow;

import static java.util.Objects.requireNonNull;

import dev.rowhaul.run.Failure;
import dev.rowhaul.source.Filter;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.log.Cascade;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.Setting;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.claim.Following;
import dev.rowhaul.target.merge.Comparison;
import dev.rowhaul.target.merge.Scope;
import dev.rowhaul.target.promote.Promote;
import dev.rowhaul.target.stage.Cascades;
import dev.rowhaul.target.stage.Changes;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.target.stage.Stage;
import dev.rowhaul.transfer.Load;
import dev.rowhaul.transfer.Transfer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Stages batches and commits them, with the snapshots of the tables that join, in one transaction. A table that the
 * target refuses is left out and the others go on.
 */
final class Applier {
    /** One table's changes since the last commit. */
    private static final class Staged {
        final Stage stage;
        final Map<Cascade, Stage> cascades = new LinkedHashMap<>();
        boolean truncated;
        boolean hasAbsent;

        Staged(Claimed table) {
            stage = Stage.forChanges(table, false);
        }
    }

    private final Following following;
    private final Log log;
    private final Members members;
    private final Map<Followed, Staged> staged = new LinkedHashMap<>();
    private final Set<Followed> dropped = new HashSet<>();

    Applier(Following following, Log log, Members members) {
        this.following = following;
        this.log = log;
        this.members = members;
    }

    boolean hasChanges() {
        return !staged.isEmpty();
    }

    void stage(Batch batch) {
        batch.tables.forEach((table, rows) -> {
            if (takes(table)) {
                blaming(table, () -> stage(table, rows));
            } else {
                rows.cascades.keySet().forEach(this::leaveDescendants);
            }
        });
    }

    /** Throws away a table's changes up to the next commit, with which it leaves the stream. */
    void drop(Followed table) {
        dropped.add(table);
        Staged own = staged.remove(table);
        if (own != null) {
            own.stage.drop();
            own.cascades.values().forEach(Stage::drop);
            own.cascades.keySet().forEach(this::leaveDescendants);
        }
    }

    /** Throws everything away, because the stream will bring it again. */
    void reset() {
        staged.values().forEach(own -> {
            own.stage.drop();
            own.cascades.values().forEach(Stage::drop);
        });
        staged.clear();
        dropped.clear();
    }

    /**
     * @param joining the tables whose snapshots the position has reached
     * @param last stores the position and each table's standing
     * @return the tables that were left out
     */
    Set<Followed> commit(Position position, List<Followed> joining, Runnable last) {
        for (Followed table : List.copyOf(staged.keySet())) {
            if (staged.containsKey(table)) {
                blaming(table, () -> complete(table, position));
            }
        }
        while (!tryCommit(joining, last)) {
            // Each attempt has left out another table.
        }
        Set<Followed> leftOut = Set.copyOf(dropped);
        staged.clear();
        dropped.clear();
        return leftOut;
    }

    private boolean tryCommit(List<Followed> joining, Runnable last) {
        Map<Delivery, Followed> owners = new HashMap<>();
        List<Delivery> snapshots = new ArrayList<>();
        List<Delivery> changes = new ArrayList<>();
        for (Followed table : joining) {
            Delivery held = table.base().held();
            if (held != null && !dropped.contains(table)) {
                snapshots.add(held);
                owners.put(held, table);
            }
        }
        staged.forEach((table, own) -> {
            Delivery delivery = new Delivery(own.stage, own.truncated ? Scope.ALL : Scope.NONE, null, null, false);
            changes.add(delivery);
            owners.put(delivery, table);
        });
        if (owners.isEmpty()) {
            following.transact(last);
            return true;
        }
        Promote promote = new Promote(snapshots, () -> Cascades.play(rules()), changes, last);
        try {
            promote.commit();
            return true;
        } catch (Failure e) {
            promote.culprit()
                    .map(delivery -> Set.of(requireNonNull(owners.get(delivery))))
                    .orElseGet(() -> Set.copyOf(owners.values()))
                    .forEach(table -> fail(table, e));
            return false;
        }
    }

    private void stage(Followed table, Batch.Rows rows) {
        Claimed claimed = table.claimed();
        Staged own = stagedOf(table);
        for (RowBuffer buffer : rows.changes) {
            claimed.tally().read(buffer.rows());
            own.stage.write(claimed.session(), Changes.form(claimed.plan()), buffer, () -> {});
        }
        own.hasAbsent |= rows.hasAbsent;
        if (rows.truncated >= 0) {
            own.truncated = true;
            Changes.truncate(own.stage, rows.truncated);
        }
        rows.cascades.forEach((cascade, buffers) -> {
            Stage events = eventsOf(table, cascade);
            List<Column> form = Cascades.form(columns(table, cascade.columns()));
            buffers.forEach(buffer -> events.write(claimed.session(), form, buffer, () -> {}));
        });
    }

    private void complete(Followed table, Position position) {
        Staged own = stagedOf(table);
        if (own.hasAbsent && !own.cascades.isEmpty()) {
            table.leave("a foreign key's action may have hit rows that the log shows only in part");
            drop(table);
            return;
        }
        if (own.truncated) {
            // The rows that an earlier action hit are gone, and only they could tell whom it reached next.
            own.cascades.keySet().forEach(this::leaveDescendants);
        }
        Claimed claimed = table.claimed();
        if (Changes.isReread(claimed.plan()) && !own.stage.isUnused()) {
            log.awaitVisible(position);
            try (Snapshot snapshot = table.task().feed().snapshot(List.of(claimed.plan()), 1)) {
                Transfer transfer = new Transfer(table.task(), claimed, snapshot, 1);
                Comparison.changedKeys(own.stage, keys -> Load.some(transfer, own.stage, new Filter.WithKeys(keys)));
            }
        }
        own.stage.seal();
    }

    /** The stage of a foreign key's events. Every table further down gets one too, as the events may reach it. */
    private Stage eventsOf(Followed table, Cascade cascade) {
        Staged own = stagedOf(table);
        Stage events = own.cascades.get(cascade);
        if (events == null) {
            own.stage.created();
            events = Stage.forCascade(table.claimed(), columns(table, cascade.columns()), own.cascades.size());
            own.cascades.put(cascade, events);
            for (Cascade onward : cascade.onward()) {
                members.find(onward.child())
                        .filter(this::takes)
                        .ifPresentOrElse(child -> eventsOf(child, onward), () -> leaveDescendants(onward));
            }
        }
        return events;
    }

    private List<Cascades.Rule> rules() {
        Map<Cascade, Cascades.Rule> rules = new LinkedHashMap<>();
        staged.forEach((table, own) -> own.cascades.forEach((cascade, events) -> rules.put(
                cascade,
                new Cascades.Rule(
                        events, columns(table, cascade.columns()), own.stage, own.truncated, new ArrayList<>()))));
        staged.forEach((table, own) -> own.cascades.keySet().forEach(cascade -> {
            for (Cascade onward : cascade.onward()) {
                Cascades.Rule next = rules.get(onward);
                if (next != null) {
                    requireNonNull(rules.get(cascade))
                            .onward()
                            .add(new Cascades.Onward(
                                    next,
                                    columns(table, onward.references()),
                                    Cascades.Effect.valueOf(onward.onDelete().name()),
                                    Cascades.Effect.valueOf(onward.onUpdate().name())));
                }
            }
        }));
        return List.copyOf(rules.values());
    }

    /** What a cascade did to a table that is not taking changes cannot be played out any further. */
    private void leaveDescendants(Cascade cascade) {
        for (Cascade onward : cascade.onward()) {
            members.find(onward.child()).filter(this::takes).ifPresent(child -> {
                child.mayBeEmpty = true;
                child.leave("a foreign key's action came through " + cascade.child()
                        + ", whose rows cannot tell where it led");
                drop(child);
            });
            leaveDescendants(onward);
        }
    }

    private boolean takes(Followed table) {
        return table.isStreaming() && !dropped.contains(table);
    }

    private Staged stagedOf(Followed table) {
        return staged.computeIfAbsent(table, any -> new Staged(table.claimed()));
    }

    private void blaming(Followed table, Runnable step) {
        try {
            step.run();
        } catch (Failure e) {
            fail(table, e);
        }
    }

    private void fail(Followed table, Failure failure) {
        if (following.isLost()) {
            throw failure;
        }
        table.fail(failure);
        drop(table);
    }

    private static List<Column> columns(Followed table, List<String> names) {
        return names.stream()
                .map(name -> table.claimed().plan().column(name, Setting.COLUMNS))
                .toList();
    }
}
