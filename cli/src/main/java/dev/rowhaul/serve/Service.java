package dev.rowhaul.serve;

import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Schedule;
import dev.rowhaul.api.Selection;
import dev.rowhaul.api.ServeConfig;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Text;
import dev.rowhaul.model.build.Plans;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.state.Duties;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One process that runs every source on its schedule until it is told to stop. */
public final class Service {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration RUN_GRACE = Duration.ofSeconds(3);
    private static final Duration FOLLOWER_GRACE = Duration.ofSeconds(40);
    private static final Duration CANCEL_GRACE = Duration.ofSeconds(3);

    private final Rowhaul rowhaul;
    private final ServeConfig config;
    private final Selection selection;
    private final Budget budget;
    private final ServiceLog log;
    private final Map<String, Activity> activities = new LinkedHashMap<>();
    private final List<Chore> chores = new ArrayList<>();

    public Service(
            Rowhaul rowhaul, ServeConfig config, Selection selection, Budget budget, Console console, boolean quiet) {
        this.rowhaul = rowhaul;
        this.config = config;
        this.selection = selection;
        this.budget = budget;
        this.log = new ServiceLog(console, quiet);
    }

    /** Until {@link Rowhaul#stop}. Throws only for what is wrong at the start. A target that is merely away is waited for. */
    public void run() {
        List<String> sources = rowhaul.sources(selection);
        if (!selection.tables().isEmpty() && sources.size() > 1) {
            throw Failure.config("each source runs on its own, so --table needs a single one. Name it with --source.");
        }
        sources.forEach(name ->
                activities.put(name, new Activity(name, config.schedules().get(name), log)));
        List<String> scheduled =
                sources.stream().filter(config.schedules()::containsKey).toList();
        try (Target target = rowhaul.target()) {
            Duties duties = target.duties(scheduled, new Run(budget, event -> {}));
            Pulse pulse = new Pulse(duties, log);
            State state = new State(target, pulse, activities, selection.tables());
            checkTarget(pulse);
            chores.add(pulse);
            Jobs jobs = new Jobs(rowhaul, share(scheduled), target, log, alerts(state, duties, pulse));
            Semaphore turns = new Semaphore(config.maxRuns(), true);
            Consumer<String> synced = models(scheduled, target, duties, jobs);
            scheduled.forEach(source -> chores.add(choreOf(source, jobs, duties, turns, synced)));
            try (Site site = new Site(
                    config,
                    state,
                    () -> pulse.fault().isEmpty() && chores.stream().allMatch(Chore::isAlive),
                    log)) {
                chores.forEach(Chore::start);
                site.start();
                if (scheduled.isEmpty()) {
                    log.notice(new Event.Notice(
                            "serve", "no source has a `schedule`, so this only shows what other runs do."));
                }
                await(rowhaul::isStopping, ChronoUnit.FOREVER.getDuration());
                stop(jobs);
            }
        }
    }

    private static void checkTarget(Pulse pulse) {
        try {
            pulse.check();
        } catch (Failure e) {
            if (!e.retryable()) {
                throw e;
            }
        }
    }

    /** An even share, so that all jobs together keep to the budget and a long or stuck one cannot starve the rest. */
    private Budget share(List<String> scheduled) {
        int timed = (int) scheduled.stream()
                .filter(source -> config.schedules().get(source) instanceof Schedule.Timed)
                .count();
        int atOnce = Math.min(timed, config.maxRuns()) + scheduled.size() - timed;
        Budget share = budget.share(Math.max(1, atOnce));
        if (atOnce > 1) {
            log.say(atOnce + " sources may run at once, so each gets " + Text.count(share.jobs(), "job") + " and "
                    + (share.memory() >> 20) + "MB of --jobs and --memory");
        }
        return share;
    }

    /** Returns whom to tell that a job has ended, and whether well. */
    private Consumer<Boolean> alerts(State state, Duties duties, Pulse pulse) {
        if (config.webhook() == null) {
            return well -> {};
        }
        Webhook webhook = new Webhook(config.webhook());
        // Neither the login nor the webhook, since mending one may be just what a restart is for.
        String identity = rowhaul.targetLocation() + " " + new TreeSet<>(activities.keySet());
        Alerts alerts = new Alerts(
                state, duties, webhook, new TargetAlert(identity, webhook, pulse, budget.patience(), log), log);
        chores.add(alerts);
        return alerts::runEnded;
    }

    /** Returns whom to tell that a source has been synced. Where nothing is scheduled, the models are only shown. */
    private Consumer<String> models(List<String> scheduled, Target target, Duties duties, Jobs jobs) {
        List<Activity> sources = List.copyOf(activities.values());
        if (rowhaul.hasModels()) {
            Activity activity = activities.computeIfAbsent(Plans.SOURCE, name -> new Activity(name, null, log));
            if (!scheduled.isEmpty()) {
                Building building = new Building(activity, sources, target, duties, jobs, config.buildEvery(), log);
                chores.add(building);
                return building::synced;
            }
        }
        return source -> {};
    }

    private Chore choreOf(String source, Jobs jobs, Duties duties, Semaphore turns, Consumer<String> synced) {
        Activity activity = Objects.requireNonNull(activities.get(source));
        Selection own = new Selection(List.of(source), selection.tables());
        if (config.schedules().get(source) instanceof Schedule.Timed schedule) {
            return new Syncing(activity, schedule, duties, turns, log, () -> {
                jobs.run(activity, false, job -> job.sync(own));
                synced.accept(source);
            });
        }
        return new Streaming(source, log, () -> jobs.run(activity, true, job -> job.follow(own, false)));
    }

    /** A run that is cancelled leaves its tables as they were, and is due again at the next start. */
    private void stop(Jobs jobs) {
        log.say("stopping");
        chores.forEach(Chore::stop);
        jobs.stop();
        BooleanSupplier ended = () -> chores.stream().noneMatch(Chore::isAlive);
        await(ended, RUN_GRACE);
        jobs.cancel(false);
        await(() -> !jobs.hasFollowers(), FOLLOWER_GRACE);
        jobs.cancel(true);
        // Over a stalled network a driver can take long to let go, and stopping dead is safe too.
        await(ended, CANCEL_GRACE);
    }

    private static void await(BooleanSupplier condition, Duration longest) {
        long began = System.nanoTime();
        while (!condition.getAsBoolean()
                && Duration.ofNanos(System.nanoTime() - began).compareTo(longest) < 0) {
            LockSupport.parkNanos(POLL.toNanos());
        }
    }
}
