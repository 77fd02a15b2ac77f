package dev.rowhaul.api;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.embedded.EmbeddedPostgres;
import dev.rowhaul.detach.Detach;
import dev.rowhaul.detach.Detachment;
import dev.rowhaul.follow.Follow;
import dev.rowhaul.model.Build;
import dev.rowhaul.model.Janitor;
import dev.rowhaul.model.Outcome;
import dev.rowhaul.model.build.Plans;
import dev.rowhaul.model.plan.BuildOptions;
import dev.rowhaul.model.plan.Plan;
import dev.rowhaul.model.project.ModelConfig;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.spread.Hub;
import dev.rowhaul.spread.Submitter;
import dev.rowhaul.sync.Preview;
import dev.rowhaul.sync.Sync;
import dev.rowhaul.sync.SyncOption;
import dev.rowhaul.table.Glob;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.compare.Likeness;
import dev.rowhaul.target.compare.TablePair;
import dev.rowhaul.target.remote.Submission;
import dev.rowhaul.target.state.TableStatus;
import dev.rowhaul.transfer.Feed;
import dev.rowhaul.transfer.Retry;
import dev.rowhaul.transfer.Roster;
import dev.rowhaul.verify.Compare;
import dev.rowhaul.verify.Verification;
import dev.rowhaul.verify.Verify;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs on one configuration. Each job opens its own connections and closes them again.
 *
 * <p>A fault of one table or one source is part of a job's result. One that stops the whole job, such as bad
 * configuration or an unreachable target, is thrown as a {@link Failure}.
 */
public final class Rowhaul implements AutoCloseable {
    private final Config config;
    private final Run run;
    private final @Nullable EmbeddedPostgres embedded;
    private final Endpoint endpoint;
    private final Set<Job> running = ConcurrentHashMap.newKeySet();
    private volatile boolean stopping;

    private Rowhaul(Config config, Run run) {
        this.config = config;
        this.run = run;
        String url = config.target().url();
        this.embedded = config.target().folder().map(EmbeddedPostgres::start).orElse(null);
        this.endpoint = embedded != null
                ? embedded.endpoint()
                : Endpoint.parse(url, config.target().password())
                        .through(config.target().ssh());
    }

    private Rowhaul(Rowhaul first, Budget budget, Consumer<Event> listener) {
        this.config = first.config;
        this.run = new Run(budget, listener);
        this.embedded = null;
        this.endpoint = first.endpoint;
    }

    public static Rowhaul open(Config config) {
        return open(config, Budget.defaults(), event -> {});
    }

    /** @param listener gets one event at a time, on the jobs' threads */
    public static Rowhaul open(Config config, Budget budget, Consumer<Event> listener) {
        return new Rowhaul(config, new Run(budget, listener));
    }

    /** Another on the same target, whose jobs report, stop and are cancelled on their own. It lasts as long as this one. */
    public Rowhaul beside(Budget budget, Consumer<Event> listener) {
        return new Rowhaul(this, budget, listener);
    }

    /** The target's state, for a caller that outlives its jobs. The caller closes it. */
    public Target target() {
        return new Target(endpoint);
    }

    /** Names the target's database, however its URL is spelled and whoever logs in. */
    public String targetLocation() {
        return embedded != null ? config.target().url() : endpoint.location();
    }

    /** The names of the selected sources. */
    public List<String> sources(Selection selection) {
        return Sources.selected(config, selection).stream()
                .map(SourceConfig::name)
                .toList();
    }

    /** Makes the target match. */
    public List<TableResult> sync(Selection selection, SyncOption... options) {
        return run(selection, job -> job.sync(job.open(), options).run());
    }

    /**
     * As {@link #sync}, but the hub's workers move the rows.
     *
     * @param rangeBytes a load of twice that size or more is split into ranges of about that size
     */
    public List<TableResult> sync(Selection selection, Hub hub, long rangeBytes, SyncOption... options) {
        Submission.Terms terms = new Fleet(config, selection).terms(rangeBytes, options);
        return run(
                selection,
                job -> job.sync(job.open(), options).runElsewhere(new Submitter(hub, job.target, run, terms)::sync));
    }

    /** Does the steps of other processes' syncs until {@link #stop} is called. The caller then closes the hub. */
    public void work(Hub hub, Consumer<String> log) {
        new Fleet(config, Selection.ALL).work(hub, endpoint, run, () -> stopping, log);
    }

    /**
     * Loads what is missing, and then applies each source's log until {@link #stop} is called.
     *
     * @param once whether to end on reaching the position that is current now
     * @return all that was done to each table, with the failure of one that ended set aside
     */
    public List<TableResult> follow(Selection selection, boolean once) {
        return run(selection, job -> {
            if (job.tables.isEmpty()) {
                job.target.open();
            } else {
                // The followers list their own tables, but none can tell that a name matches in no source.
                job.open();
            }
            return new Follow(job.target, job.tables, run, once, () -> stopping).run(job.feeds);
        });
    }

    /** From any thread: has {@link #follow} finish its batch and return. */
    public void stop() {
        stopping = true;
    }

    public boolean isStopping() {
        return stopping;
    }

    /** What {@link #sync} would do, and why. It writes nothing. */
    public List<Preview> plan(Selection selection, SyncOption... options) {
        return run(selection, job -> job.sync(job.roster(), options).preview());
    }

    /** Builds SQL models, after moving the history of those that were renamed. */
    public Outcome build(BuildOptions options) {
        return run(Selection.ALL, job -> {
            Build build = new Build(job.target, run, models(), options);
            job.openTarget();
            Set<TableName> read = options.has(BuildOptions.Flag.SYNC) ? build.sources() : Set.of();
            return build.run(
                    read.isEmpty()
                            ? List.of()
                            : job.sync(Roster.writing(read, job.feeds, job.target, run))
                                    .run());
        });
    }

    /** What {@link #build} would do, and why. It writes nothing. */
    public Plan plan(BuildOptions options) {
        return run(Selection.ALL, job -> new Build(job.target, run, models(), options).plan());
    }

    /**
     * Archives the relations of models that are gone, and drops expired archives.
     *
     * @param named relations that are to go now, even with history that was never migrated
     * @param approval sees what would be done before anything is
     */
    public Janitor.Sweep janitor(List<String> named, Predicate<List<Janitor.Chore>> approval) {
        return run(Selection.ALL, job -> new Janitor(job.target, run, models(), named).run(approval));
    }

    public Config config() {
        return config;
    }

    /** Compares real source rows with real target rows. */
    public List<Verification> verify(Selection selection) {
        return run(selection, job -> new Verify(job.target, run, false).run(job.open()));
    }

    /** Compares pairs of tables in the target. It writes nothing. */
    public List<Likeness> compare(List<TablePair> pairs) {
        return run(Selection.ALL, job -> new Compare(job.target, run).run(pairs));
    }

    /** As {@link #verify}, and mends the rows that differ. */
    public List<Verification> repair(Selection selection) {
        return run(selection, job -> new Verify(job.target, run, true).run(job.open()));
    }

    /**
     * Cuts over: catches up, verifies, and gives the tables the source's constraints, defaults and counters. No job
     * touches them afterwards. Stop the source's writers first.
     */
    public Detachment detach(Selection selection) {
        return run(selection, job -> {
            job.target.open();
            return new Detach(job.target, job.feeds, job.tables, run).run();
        });
    }

    /** Each table's last run. It reads only the target. */
    public List<TableStatus> status(Selection selection) {
        List<Glob> globs = selection.tables().stream().map(Glob::new).toList();
        return run(
                selection,
                job -> job.target.status().stream()
                        .filter(one ->
                                job.feeds.stream().anyMatch(feed -> feed.name().equals(one.source()))
                                        || (hasModels()
                                                && selection.sources().isEmpty()
                                                && one.source().equals(Plans.SOURCE)))
                        .filter(one -> globs.isEmpty() || globs.stream().anyMatch(glob -> glob.matches(one.name())))
                        .toList());
    }

    /** Checks connections, rights and server settings. */
    public List<Finding> doctor(Selection selection) {
        return run(selection, job -> Doctor.examine(job.target, job.feeds, job.roster(), run));
    }

    /**
     * Stops the running jobs, from any thread, and refuses later ones. They throw a {@code CancellationException}, and
     * every table is as it was before or after its run.
     */
    public void cancel() {
        run.cancel();
        running.forEach(Job::close);
    }

    @Override
    public void close() {
        if (embedded != null) {
            embedded.close();
        }
    }

    public boolean hasModels() {
        return config.models() != null;
    }

    private ModelConfig models() {
        ModelConfig models = config.models();
        if (models == null) {
            throw Failure.config("the configuration has no models. Add `models: {path: models, schema: marts}` to it.");
        }
        return models;
    }

    private <T> T run(Selection selection, Function<Job, T> work) {
        Job job = new Job(selection);
        running.add(job);
        try (job) {
            run.checkCancelled();
            return work.apply(job);
        } catch (Failure e) {
            run.checkCancelled();
            throw e;
        } finally {
            running.remove(job);
        }
    }

    /** The connections of one job. */
    private final class Job implements AutoCloseable {
        private final List<String> tables;
        private final List<Feed> feeds;
        private final Target target = new Target(endpoint);

        Job(Selection selection) {
            this.tables = selection.tables();
            this.feeds = Sources.selected(config, selection).stream()
                    .map(source -> Sources.feed(source, run))
                    .toList();
        }

        Sync sync(Roster roster, SyncOption... options) {
            return new Sync(target, roster, run, Set.copyOf(List.of(options)));
        }

        Roster roster() {
            return new Roster(feeds, tables, target, run);
        }

        /** Opens the target while the sources are read, since for a small job connecting is most of the time. */
        Roster open() {
            CompletableFuture<Void> opening = CompletableFuture.runAsync(this::openTarget);
            try {
                return roster();
            } finally {
                join(opening);
            }
        }

        void openTarget() {
            Retry.run(run, "target", target::open);
        }

        private static void join(CompletableFuture<Void> work) {
            try {
                work.join();
            } catch (CompletionException e) {
                throw Failure.from(e.getCause() == null ? e : e.getCause());
            }
        }

        @Override
        public void close() {
            feeds.forEach(feed -> feed.source().close());
            target.close();
        }
    }
}
