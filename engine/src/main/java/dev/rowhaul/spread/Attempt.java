package dev.rowhaul.spread;

import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.run.Tally;
import dev.rowhaul.spread.Outcome.Verdict;
import dev.rowhaul.target.remote.Assignment;
import dev.rowhaul.target.remote.Reports;
import dev.rowhaul.target.remote.Step;
import dev.rowhaul.target.remote.Submission;
import dev.rowhaul.transfer.Feed;
import dev.rowhaul.transfer.Retry;
import dev.rowhaul.transfer.Roster;
import dev.rowhaul.transfer.Task;
import dev.rowhaul.transfer.Threads;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One attempt at one step, as a run of its own: it checks that the step is this worker's to do, and keeps its pulse. */
public final class Attempt {
    private static final Duration PULSE = Duration.ofSeconds(1);

    private final Worker worker;
    private final Step step;
    private final Consumer<String> log;
    private final Run run;
    private final Assignment assignment;
    private final Map<String, Feed> feeds = new ConcurrentHashMap<>();
    private final Map<Task, Reports.Item> items = Collections.synchronizedMap(new LinkedHashMap<>());

    /** The phase of each table that is under way. */
    private final Map<String, String> phases = new ConcurrentHashMap<>();

    Attempt(Worker worker, Step step, int number, Budget budget, Consumer<String> log) {
        this.worker = worker;
        this.step = step;
        this.log = log;
        this.run = new Run(budget, this::observe);
        this.assignment = new Assignment(worker.target(), step, number, run);
    }

    /**
     * @throws CancellationException if it was cancelled or replaced
     * @throws Failure if it could not reach the target, so that another worker should try
     */
    public Outcome run() {
        try {
            Optional<Submission.Terms> terms = terms();
            if (terms.isEmpty()) {
                log.accept("refused a step of a run that has ended, or that has another target or user");
                return Outcome.of(Verdict.UNKNOWN_RUN);
            }
            for (Map.Entry<String, String> source : terms.get().settings().entrySet()) {
                if (!source.getValue().equals(worker.settings().get(source.getKey()))) {
                    log.accept("refused a step of a run that has other settings for the source " + source.getKey());
                    return new Outcome(Verdict.OTHER_SETTINGS, 0, "", source.getKey());
                }
            }
            List<Reports.Item> open = Retry.call(run, "target", assignment::begin);
            new Threads(this::cancel).start(this::keepPulse);
            return perform(terms.get(), open);
        } catch (Failure e) {
            run.checkCancelled();
            throw e;
        } finally {
            cancel();
        }
    }

    /** From any thread. */
    public void cancel() {
        run.cancel();
        feeds.values().forEach(feed -> feed.source().close());
        assignment.close();
    }

    private Optional<Submission.Terms> terms() {
        try {
            return Retry.call(run, "target", assignment::terms);
        } catch (Failure e) {
            if (e.kind() == Failure.Kind.BLOCKED) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Outcome perform(Submission.Terms terms, List<Reports.Item> open) {
        if (!open.isEmpty()) {
            Steps steps = new Steps(assignment, terms, run, items);
            Optional<Failure> failure = plan(open);
            if (step.part() > 0) {
                failure = failure.or(steps::loadRange);
                log.accept(open.get(0).table() + ": range " + step.part()
                        + failure.map(why -> " failed: " + why.getMessage()).orElse(" loaded"));
                if (failure.isPresent()) {
                    return Outcome.of(Verdict.GAVE_UP);
                }
            } else if (failure.isPresent()) {
                fail(open, failure.get());
            } else if (step.part() == Step.FINISH) {
                steps.finish();
            } else {
                steps.syncOrSplit();
            }
            Retry.run(run, "target", assignment::done);
        }
        return Retry.call(run, "target", assignment::ranges)
                .map(ranges -> new Outcome(Verdict.SPLIT, ranges, "", ""))
                .orElse(Outcome.of(Verdict.DONE));
    }

    /** @return why a source could not be read */
    private Optional<Failure> plan(List<Reports.Item> open) {
        try {
            open.stream().collect(Collectors.groupingBy(Reports.Item::source)).forEach((source, own) -> {
                Feed feed = feeds.computeIfAbsent(source, name -> worker.feeds().apply(name, run));
                List<Task> tasks = Retry.call(
                        run,
                        source,
                        () -> Roster.chosen(
                                feed, own.stream().map(Reports.Item::from).toList(), run));
                for (int i = 0; i < tasks.size(); i++) {
                    items.put(tasks.get(i), own.get(i));
                }
            });
            return Optional.empty();
        } catch (Failure e) {
            return Optional.of(e);
        }
    }

    private void fail(List<Reports.Item> open, Failure failure) {
        Map<Reports.Item, TableResult> results = new LinkedHashMap<>();
        open.forEach(item -> results.put(item, new Tally(run, item.source(), item.table()).finish(failure)));
        Retry.run(run, "target", () -> assignment.report(results));
    }

    /** Ends by the run's cancellation, which is also how the attempt itself ends. */
    private void keepPulse() {
        while (true) {
            run.pause(PULSE);
            beat();
        }
    }

    private void beat() {
        try {
            assignment.pulse();
            Map<Task, Reports.Item> now = new LinkedHashMap<>();
            items.forEach(now::put);
            now.forEach((task, item) -> {
                String phase = phases.get(item.table());
                if (phase != null) {
                    assignment.progress(item, phase, task.tally().result(null));
                }
            });
        } catch (Failure e) {
            // The step's own work meets the same fault, and decides how long to bear it.
        }
    }

    private void observe(Event event) {
        if (event instanceof Event.Phase phase) {
            phases.put(phase.table(), phase.name());
        } else if (event instanceof Event.Notice notice) {
            log.accept(notice.subject() + ": " + notice.text());
        } else if (event instanceof Event.Finished finished) {
            TableResult result = finished.result();
            phases.remove(result.table());
            log.accept(result.error() == null ? result.table() + ": ok" : result.error());
        }
    }
}
