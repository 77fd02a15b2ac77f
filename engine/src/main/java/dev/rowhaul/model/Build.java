package dev.rowhaul.model;

import dev.rowhaul.model.build.Builder;
import dev.rowhaul.model.build.Plans;
import dev.rowhaul.model.plan.BuildOptions;
import dev.rowhaul.model.plan.BuildPlanner;
import dev.rowhaul.model.plan.Built;
import dev.rowhaul.model.plan.Diagnostic;
import dev.rowhaul.model.plan.Estate;
import dev.rowhaul.model.plan.Plan;
import dev.rowhaul.model.plan.Step;
import dev.rowhaul.model.project.Model;
import dev.rowhaul.model.project.ModelConfig;
import dev.rowhaul.model.project.Project;
import dev.rowhaul.model.project.Reference;
import dev.rowhaul.model.project.Selectors;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.claim.Claim;
import dev.rowhaul.target.promote.Definitions;
import dev.rowhaul.target.rename.Migration;
import dev.rowhaul.target.rename.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Plans the selected models, moves their history, and builds each as soon as those that it reads are built. */
public final class Build {
    private final Target target;
    private final Run run;
    private final BuildOptions options;
    private final Project project;
    private final List<Model> selected;
    private final Map<String, Tally> tallies = new HashMap<>();
    private final Map<String, TableResult> results = new ConcurrentHashMap<>();
    private volatile @Nullable TableResult firstFailure;

    /** Reads the project, and touches no database. */
    public Build(Target target, Run run, ModelConfig config, BuildOptions options) {
        this.target = target;
        this.run = run;
        this.options = options;
        this.project = new Project(config.withVars(options.vars()), System.getenv());
        this.selected = new Selectors(project).pick(options.select(), options.exclude());
    }

    /** The tables other than models that the selected models read. */
    public Set<TableName> sources() {
        return selected.stream()
                .flatMap(model -> model.reads().keySet().stream())
                .filter(read -> !read.isModel())
                .map(Reference::table)
                .collect(Collectors.toSet());
    }

    public Plan plan() {
        try (Claim claim = target.claim()) {
            return new BuildPlanner(claim.session(), new Estate(claim.session(), project), options).plan(selected);
        }
    }

    /**
     * The target must be {@linkplain Target#open open}.
     *
     * @param synced the results of a sync just before. The models that read a table which failed are skipped
     */
    public Outcome run(List<TableResult> synced) {
        try (Claim lock = lock(target, project, run)) {
            Estate estate = new Estate(lock.session(), project);
            Plan plan = new BuildPlanner(lock.session(), estate, options).plan(selected);
            if (plan.isBlocked()) {
                return new Outcome(plan, synced);
            }
            Definitions definitions = new Definitions(lock.session(), run);
            selected.stream().map(model -> model.relation().schema()).distinct().forEach(definitions::createSchema);
            announce(plan);
            forgetRemoved();
            for (Step step : plan.migrations()) {
                Optional<Diagnostic> fault = step.migrates() ? migrate(step) : Optional.empty();
                if (fault.isPresent()) {
                    List<Diagnostic> all = new ArrayList<>(plan.diagnostics());
                    all.add(fault.get());
                    return outcome(new Plan(plan.steps(), plan.migrations(), all), synced);
                }
            }
            buildAll(plan, estate, failedSources(synced));
            run.checkCancelled();
            return outcome(plan, synced);
        }
    }

    /** One build or janitor at a time, so that no plan goes stale. */
    static Claim lock(Target target, Project project, Run run) {
        Claim claim = target.claim();
        try {
            claim.hold("models " + project.config().schema(), "working on these models", run);
            return claim;
        } catch (RuntimeException e) {
            claim.close();
            throw e;
        }
    }

    /** A model that was deleted while it failed would otherwise fail for ever. Another schema may be another project's. */
    private void forgetRemoved() {
        Set<TableName> present = project.models().stream().map(Model::relation).collect(Collectors.toSet());
        target.forgetFailing(
                Plans.SOURCE, name -> name.schema().equals(project.config().schema()) && !present.contains(name));
    }

    private void announce(Plan plan) {
        Map<String, Long> planned = new LinkedHashMap<>();
        for (Step step : plan.steps()) {
            Tally tally = new Tally(run, Plans.SOURCE, step.model().relation().toString());
            tally.strategy(step.model().materialized().toString(), step.reason());
            tallies.put(step.model().name(), tally);
            planned.put(step.model().relation().toString(), 0L);
        }
        run.emit(new Event.Planned(planned));
    }

    /** The destination gets the origin's record, so that a build that comes later, after a kill, still goes on from it. */
    private Optional<Diagnostic> migrate(Step step) {
        Model model = step.model();
        Move move = Objects.requireNonNull(step.move());
        Built before = step.before();
        Tally tally = tally(model);
        try (Claim claim = target.claim()) {
            new Migration(claim, move, tally).run(Plans.keyOnly(model), table -> {
                if (before != null) {
                    before.supersede(claim.session(), project.config());
                }
                Built.record(
                        claim.session(),
                        project.config(),
                        model,
                        step.identity(),
                        before == null ? Built.Definition.UNKNOWN : before.definition(),
                        before == null ? List.of() : before.columns());
            });
            return Optional.empty();
        } catch (Failure e) {
            run.checkCancelled();
            // The reply to its commit may be all that was lost.
            String effect =
                    e.retryable() ? " is either done or has changed nothing: " : " failed, and changed nothing: ";
            String message = "the migration from " + move.origin() + effect + e.getMessage();
            finish(model, Failure.of(e.kind(), Diagnostic.Code.M106 + " " + message, e));
            return Optional.of(new Diagnostic(Diagnostic.Code.M106, model.name(), message));
        }
    }

    private Map<String, TableResult> failedSources(List<TableResult> synced) {
        Map<String, TableResult> failed = new HashMap<>();
        for (TableResult result : synced) {
            if (result.failure() != null) {
                failed.put(result.table(), result);
                if (result.table().equals(TableResult.WHOLE_SOURCE)) {
                    target.copies(result.source())
                            .forEach(copy -> failed.put(copy.table().toString(), result));
                }
            }
        }
        return failed;
    }

    private void buildAll(Plan plan, Estate estate, Map<String, TableResult> failedSources) {
        Map<String, Step> steps = plan.steps().stream()
                .collect(Collectors.toMap(step -> step.model().name(), step -> step));
        Set<TableName> expendable = new HashSet<>();
        selected.forEach(model -> expendable.add(model.relation()));
        estate.vanished().forEach(old -> expendable.add(old.relation()));
        expendable.removeIf(name -> !estate.isView(name));

        // Each future gives the failure that keeps what reads its model from being built.
        Map<String, CompletableFuture<Optional<TableResult>>> futures = new HashMap<>();
        ExecutorService threads = Executors.newFixedThreadPool(run.budget().jobs());
        try {
            for (Model model : project.models()) {
                List<CompletableFuture<Optional<TableResult>>> parents = project.parents(model).stream()
                        .map(parent -> futures.get(parent.name()))
                        .toList();
                Supplier<Optional<TableResult>> upstream = () -> parents.stream()
                        .flatMap(parent -> parent.join().stream())
                        .findFirst()
                        .or(() -> model.reads().keySet().stream()
                                .map(read -> failedSources.get(read.name()))
                                .filter(Objects::nonNull)
                                .findFirst());
                Step step = steps.get(model.name());
                futures.put(
                        model.name(),
                        CompletableFuture.allOf(parents.toArray(CompletableFuture[]::new))
                                .thenApplyAsync(
                                        ready -> step == null
                                                ? upstream.get()
                                                : build(step, estate, expendable, upstream.get()),
                                        threads));
            }
            futures.values().forEach(CompletableFuture::join);
        } finally {
            threads.shutdown();
        }
    }

    private Optional<TableResult> build(
            Step step, Estate estate, Set<TableName> expendable, Optional<TableResult> upstream) {
        Optional<TableResult> culprit =
                upstream.or(() -> Optional.ofNullable(options.has(BuildOptions.Flag.FAIL_FAST) ? firstFailure : null));
        if (run.isCancelled()) {
            return culprit;
        }
        if (culprit.isPresent()) {
            TableResult failed = culprit.get();
            finish(
                    step.model(),
                    Failure.of(
                            Objects.requireNonNull(failed.failure()).kind(),
                            "skipped, because "
                                    + (failed.table().equals(TableResult.WHOLE_SOURCE)
                                            ? failed.source()
                                            : failed.table())
                                    + " failed. Mend that first.",
                            null));
            return culprit;
        }
        Failure failure = null;
        try (Claim claim = target.claim()) {
            new Builder(claim, estate, options, step, tally(step.model()), expendable).build();
        } catch (RuntimeException | OutOfMemoryError e) {
            failure = Failure.from(e);
        }
        if (run.isCancelled()) {
            return culprit;
        }
        TableResult result = finish(step.model(), failure);
        if (failure != null && firstFailure == null) {
            firstFailure = result;
        }
        return Optional.of(result).filter(one -> one.failure() != null);
    }

    private TableResult finish(Model model, @Nullable Failure failure) {
        TableResult result = tally(model).finish(failure);
        results.put(model.name(), result);
        target.recordIfAble(result, null, run);
        return result;
    }

    private Tally tally(Model model) {
        return Objects.requireNonNull(tallies.get(model.name()));
    }

    private Outcome outcome(Plan plan, List<TableResult> synced) {
        List<TableResult> all = new ArrayList<>(synced);
        selected.stream()
                .map(model -> results.get(model.name()))
                .filter(Objects::nonNull)
                .forEach(all::add);
        return new Outcome(plan, all);
    }
}
