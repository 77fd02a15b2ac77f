package dev.rowhaul.api;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.sync.Preview;
import dev.rowhaul.sync.Sync;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.Target;
import dev.rowhaul.transfer.Feed;
import dev.rowhaul.transfer.Roster;
import dev.rowhaul.transfer.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Runs every check that it can, so that one fault does not hide the next. */
final class Doctor {
    private Doctor() {}

    static List<Finding> examine(Target target, List<Feed> feeds, Roster roster, Run run) {
        List<Finding> findings = new ArrayList<>();
        for (Feed feed : feeds) {
            Failure unreachable = roster.unreachable().get(feed);
            List<SourceTable> tables = roster.tasks().stream()
                    .filter(task -> task.feed() == feed && task.failure().isEmpty())
                    .map(task -> task.plan().from())
                    .toList();
            Set<String> names =
                    tables.stream().map(table -> table.name().toString()).collect(Collectors.toSet());
            try {
                if (unreachable != null) {
                    throw unreachable;
                }
                feed.source()
                        .diagnose(tables)
                        .forEach(one -> findings.add(new Finding(
                                names.contains(one.subject()) ? one.subject() : feed.name(),
                                one.text(),
                                one.fix(),
                                one.fault())));
            } catch (Failure e) {
                findings.add(Finding.failed(feed.name(), e));
            }
        }
        try {
            findings.addAll(target.diagnose(
                    roster.tasks().stream().map(task -> task.target().schema()).toList()));
            feeds.stream()
                    .filter(feed -> !roster.unreachable().containsKey(feed))
                    .forEach(feed -> findings.addAll(ofLog(feed, target, roster)));
            for (Preview preview : new Sync(target, roster, run, Set.of()).preview()) {
                if (preview.failure() != null && !preview.table().equals(TableResult.WHOLE_SOURCE)) {
                    findings.add(Finding.failed(preview.table(), preview.failure()));
                }
            }
        } catch (Failure e) {
            findings.add(Finding.failed("target", e));
            for (Task task : roster.tasks()) {
                task.failure()
                        .ifPresent(
                                why -> findings.add(Finding.failed(task.target().toString(), why)));
            }
        }
        return findings;
    }

    /** What stands in the way of {@code follow} is a fault only for a source that is followed, and advice otherwise. */
    private static List<Finding> ofLog(Feed feed, Target target, Roster roster) {
        Optional<String> stream = target.streamName(feed.name());
        List<TablePlan> plans = roster.tasks().stream()
                .filter(task -> task.feed() == feed && task.failure().isEmpty())
                .map(Task::plan)
                .toList();
        List<Finding> found;
        try {
            found = feed.logIfAny(stream.orElse("rowhaul"))
                    .map(log -> log.diagnose(plans))
                    .orElse(List.of());
        } catch (Failure e) {
            found = List.of(Finding.failed(feed.name(), e));
        }
        return found.stream()
                .map(one -> stream.isPresent() || one.fault() == null
                        ? new Finding(feed.name(), "for follow: " + one.text(), one.fix(), one.fault())
                        : Finding.advice(
                                feed.name(),
                                "for follow: " + one.text(),
                                Objects.requireNonNullElse(one.fix(), "`sync` does not need this.")))
                .toList();
    }
}
