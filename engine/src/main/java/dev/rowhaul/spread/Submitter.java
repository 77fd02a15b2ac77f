package dev.rowhaul.spread;

import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.run.Tally;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.remote.Reports;
import dev.rowhaul.target.remote.Submission;
import dev.rowhaul.transfer.Retry;
import dev.rowhaul.transfer.Scheduler;
import dev.rowhaul.transfer.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Has workers sync groups of tables, and turns what they report into the events and results of a local run. */
public final class Submitter {
    private static final Duration POLL = Duration.ofMillis(500);

    /** Workers show a sign of life every second. After this long without one, the hub is asked for them. */
    private static final int QUIET_SECONDS = 4;

    private final Hub hub;
    private final Target target;
    private final Run run;
    private final Submission.Terms terms;
    private final Map<Integer, TableResult> results = new HashMap<>();
    private long checkedAt = System.nanoTime();
    private long seenAt = checkedAt;
    private boolean seen;
    private @Nullable String lastNotice;

    public Submitter(Hub hub, Target target, Run run, Submission.Terms terms) {
        this.hub = hub;
        this.target = target;
        this.run = run;
        this.terms = terms;
    }

    public List<TableResult> sync(List<List<Task>> groups) {
        Scheduler.announce(groups, run);
        Units units = new Units(groups, run);
        try (Submission submission = new Submission(target, run)) {
            retrying(() -> submission.open(terms, units.items()));
            try (Hub.Submitted submitted = hub.submit(new Agenda(submission.id(), units.lanes()))) {
                refuseStrangers(await(submission, submitted, units.tasks()));
            }
        }
        List<TableResult> all = new ArrayList<>();
        for (int number = 0; number < units.tasks().size(); number++) {
            TableResult result = results.get(number);
            all.add(result != null ? result : lost(units.tasks().get(number)));
        }
        return all;
    }

    private Outcome await(Submission submission, Hub.Submitted submitted, List<Task> tasks) {
        while (true) {
            Optional<Outcome> outcome = submitted.await(POLL);
            run.checkCancelled();
            List<Reports.Report> reports = retrying(submission::reports);
            reports.forEach(report -> show(report, tasks.get(report.number()).tally()));
            if (outcome.isPresent()) {
                return outcome.get();
            }
            List<Reports.Report> ended =
                    reports.stream().filter(report -> report.result() != null).toList();
            if (!ended.isEmpty()) {
                retrying(() -> submission.forget(ended));
            }
            if (since(checkedAt).toSeconds() >= QUIET_SECONDS) {
                boolean quiet = !retrying(() -> submission.isWorkedOn(QUIET_SECONDS));
                if (quiet && results.size() == tasks.size()) {
                    // Only the hub has yet to hear of it.
                    return Outcome.of(Outcome.Verdict.DONE);
                } else if (quiet) {
                    watch(submitted);
                } else {
                    sawWorker();
                    lastNotice = null;
                }
                checkedAt = System.nanoTime();
            }
        }
    }

    private void show(Reports.Report report, Tally tally) {
        if (report.phase() != null) {
            tally.phase(report.phase());
        }
        report.notes().forEach(tally::note);
        long more = report.read() - tally.result(null).read();
        if (more != 0) {
            tally.read(more);
        }
        if (report.result() != null) {
            results.put(report.number(), report.result());
            run.emit(new Event.Finished(report.result()));
        }
    }

    /** Says why nothing moves, and gives up once no worker has been there for as long as the run's patience. */
    private void watch(Hub.Submitted submitted) {
        Failure absence;
        try {
            Hub.Presence workers = submitted.workers();
            seen |= workers != Hub.Presence.NONE;
            if (workers == Hub.Presence.ANSWERING) {
                sawWorker();
                notice("its workers are busy, or a lost one's work is about to be handed out again");
                return;
            }
            absence = Failure.blocked("no worker answers on " + hub.queue()
                    + ". Start `rowhaul worker` with the same address, namespace and queue.");
        } catch (Failure e) {
            absence = e;
        }
        if (since(seenAt).compareTo(run.budget().patience().plus(seen ? hub.takeover() : Duration.ZERO)) > 0) {
            throw absence;
        }
        notice(absence.getMessage());
    }

    private void sawWorker() {
        seen = true;
        seenAt = System.nanoTime();
    }

    private void notice(String text) {
        if (!text.equals(lastNotice)) {
            lastNotice = text;
            run.emit(new Event.Notice("waiting", text));
        }
    }

    private void refuseStrangers(Outcome outcome) {
        if (outcome.endsRun()) {
            throw Failure.config(
                    "the worker " + outcome.worker() + " on " + hub.queue()
                            + (outcome.verdict() == Outcome.Verdict.UNKNOWN_RUN
                                    ? " has another target, or another user for it."
                                    : " lacks the source " + outcome.source() + ", or has other settings for it.")
                            + " Restart it with this run's configuration and options, or give each configuration its own queue.");
        }
    }

    private TableResult lost(Task task) {
        TableResult result = task.tally()
                .finish(Failure.blocked("every worker that took it was lost, or could not"
                        + " reach the target. Look at the workers' logs and memory, and run again."));
        retrying(() -> target.record(result, task.from()));
        return result;
    }

    private <T> T retrying(Supplier<T> work) {
        return Retry.call(run, "target", work);
    }

    private void retrying(Runnable work) {
        Retry.run(run, "target", work);
    }

    private static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }
}
