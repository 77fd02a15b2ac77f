package dev.rowhaul.serve;

import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.model.Outcome;
import dev.rowhaul.model.plan.BuildOptions;
import dev.rowhaul.model.plan.Diagnostic;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.state.Duties;
import dev.rowhaul.target.state.Duties.Change;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Builds the models downstream of the tables that have changed. A change stays owed until a build from it succeeds. */
final class Building extends Chore {
    private static final Duration LONGEST_RETRY = Duration.ofHours(1);

    private final Activity activity;
    private final List<Activity> sources;
    private final Target target;
    private final Duties duties;
    private final Jobs jobs;
    private final Duration period;
    private final Backoff backoff;
    private final Set<String> justSynced = ConcurrentHashMap.newKeySet();
    private List<Change> failed = List.of();
    private Instant retry = Instant.MIN;

    Building(
            Activity activity,
            List<Activity> sources,
            Target target,
            Duties duties,
            Jobs jobs,
            Duration period,
            ServiceLog log) {
        super(activity.source(), log);
        this.activity = activity;
        this.sources = sources;
        this.target = target;
        this.duties = duties;
        this.jobs = jobs;
        this.period = period;
        this.backoff = new Backoff(period, LONGEST_RETRY);
    }

    void synced(String source) {
        justSynced.add(source);
        wake();
    }

    @Override
    Duration step() {
        // Not from the first half of a run, unless one has just ended: a source whose runs touch is never at rest.
        List<Change> changes = duties.unbuilt(sources.stream()
                .filter(source -> justSynced.remove(source.source()) || !source.isSyncing())
                .map(Activity::source)
                .toList());
        if (changes.isEmpty()
                || (Set.copyOf(failed).containsAll(changes) && Instant.now().isBefore(retry))) {
            return period;
        }
        if (jobs.run(activity, false, rowhaul -> build(rowhaul, changes))) {
            // If no model reads these tables, no run shows that a fault of the whole project has passed.
            target.recordRecovery(activity.source());
            duties.built(changes);
            backoff.reset();
            failed = List.of();
        } else {
            failed = changes;
            retry = Instant.now().plus(backoff.pause());
        }
        return period;
    }

    private static List<TableResult> build(Rowhaul rowhaul, List<Change> changes) {
        Outcome outcome = rowhaul.build(
                BuildOptions.selecting(changes.stream().map(Building::selector).toList()));
        if (outcome.plan().diagnostics().stream().anyMatch(found -> found.code() == Diagnostic.Code.S301)) {
            // They also read a model that was never built, and that no change may ever select.
            outcome = rowhaul.build(BuildOptions.ALL);
        }
        if (outcome.plan().isBlocked()) {
            throw Failure.blocked(outcome.plan().diagnostics().stream()
                    .filter(Diagnostic::isError)
                    .map(Diagnostic::toString)
                    .collect(Collectors.joining(" ")));
        }
        return outcome.tables();
    }

    /** A character of the name that means something in a selector is matched by a wildcard instead. */
    private static String selector(Change change) {
        return "source:" + change.table().toString().replaceAll("[\\s,~+]", "?") + "+";
    }
}
