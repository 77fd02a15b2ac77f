package dev.rowhaul.model;

import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.model.build.Freezer;
import dev.rowhaul.model.plan.BuildOptions;
import dev.rowhaul.model.plan.BuildPlanner;
import dev.rowhaul.model.plan.Built;
import dev.rowhaul.model.plan.Estate;
import dev.rowhaul.model.plan.Readers;
import dev.rowhaul.model.project.Model;
import dev.rowhaul.model.project.ModelConfig;
import dev.rowhaul.model.project.Project;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.table.Glob;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.claim.Claim;
import dev.rowhaul.target.promote.Definitions;
import dev.rowhaul.target.rename.Archive;
import dev.rowhaul.target.rename.Move;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Archives the relations of models that have left the project, and drops archives and stages that have expired. */
public final class Janitor {
    public enum Action {
        ARCHIVE,
        DROP,
        KEEP;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public record Chore(TableName relation, Action action, String reason) {}

    /** @param done false if there was nothing to do, or it was not approved */
    public record Sweep(List<Chore> chores, boolean done) {}

    private final Target target;
    private final Run run;
    private final Project project;
    private final ModelConfig.Retention retention;
    private final List<String> named;

    /** @param named relations that are to go now, whatever their age and even if they hold history of their own */
    public Janitor(Target target, Run run, ModelConfig config, List<String> named) {
        this.target = target;
        this.run = run;
        this.project = new Project(config, System.getenv());
        this.retention = config.retention();
        this.named = named;
    }

    /** @param approval sees what would be done, if anything would */
    public Sweep run(Predicate<List<Chore>> approval) {
        List<Chore> chores;
        try (Claim claim = target.claim()) {
            chores = survey(claim.session(), new Estate(claim.session(), project));
        }
        // Without the lock, which would hold up every build for as long as nobody answers.
        if (chores.stream().allMatch(chore -> chore.action() == Action.KEEP) || !approval.test(chores)) {
            return new Sweep(chores, false);
        }
        target.open();
        try (Claim lock = Build.lock(target, project, run)) {
            Session session = lock.session();
            Estate estate = new Estate(session, project);
            Set<TableName> approved = acting(chores);
            List<Chore> left = new ArrayList<>(survey(session, estate));
            left.removeIf(chore -> chore.action() != Action.KEEP && !approved.contains(chore.relation()));
            List<Chore> done = new ArrayList<>();
            while (!left.isEmpty()) {
                // A view goes before what it reads.
                Set<TableName> waiting = acting(left);
                Chore next = left.stream()
                        .filter(chore -> chore.action() != Action.DROP
                                || Readers.of(session, chore.relation()).stream()
                                        .noneMatch(waiting::contains))
                        .findFirst()
                        .orElse(left.get(0));
                left.remove(next);
                done.add(perform(session, estate, next));
            }
            return new Sweep(done, true);
        }
    }

    private List<Chore> survey(Session session, Estate estate) {
        Instant now = Archive.now(session).plusSeconds(1);
        Map<TableName, String> needed = new HashMap<>();
        for (Move move : new BuildPlanner(session, estate, BuildOptions.ALL)
                .plan(List.copyOf(project.models()))
                .moves()) {
            if (move.decision() != Move.Decision.DONE
                    && (move.declared() || move.decision() != Move.Decision.CONFLICT)) {
                needed.put(move.origin(), "the migration to " + move.destination() + " needs it");
            }
        }
        for (Model model : project.models()) {
            model.reads()
                    .keySet()
                    .forEach(read -> needed.put(project.relationOf(read), "the model " + model.name() + " reads it"));
        }
        List<Chore> chores = new ArrayList<>();
        Set<String> schemas = new HashSet<>(Set.of(project.config().schema()));
        project.relations().forEach(name -> schemas.add(name.schema()));
        for (Built old : estate.vanished()) {
            schemas.add(old.relation().schema());
            if (isNamed(old.relation()) || named.contains(old.model())) {
                chores.add(new Chore(old.relation(), Action.ARCHIVE, "it is named"));
            } else if (old.hasOwnHistory()) {
                chores.add(keep(old.relation(), "its history was never migrated. Name it to archive it"));
            } else {
                chores.add(byAge(old.relation(), Action.ARCHIVE, "last built", old.at(), retention.relations(), now));
            }
        }
        Set<TableName> lasting = Move.lastingArchives(session);
        for (TableName name : estate.relations()) {
            if (schemas.contains(name.schema()) && name.name().startsWith(Archive.PREFIX)) {
                Optional<Instant> time = Archive.timeOf(name.name());
                if (time.isEmpty()) {
                    chores.add(keep(name, "its name is not one that rowhaul gives"));
                } else if (isNamed(name)) {
                    chores.add(new Chore(name, Action.DROP, "it is named"));
                } else if (lasting.contains(name)) {
                    chores.add(
                            keep(
                                    name,
                                    "it made way for a migration, and may hold rows that no other table has. Name it to drop it"));
                } else if (estate.isSynced(name)) {
                    chores.add(keep(name, "no model made it. Name it to drop it"));
                } else {
                    chores.add(byAge(name, Action.DROP, "archived", time.get(), retention.archives(), now));
                }
            }
        }
        refuseUnknownNames(estate, chores);
        chores.replaceAll(chore -> Optional.ofNullable(needed.get(chore.relation()))
                .or(() -> retention.exclude().stream()
                        .filter(glob -> new Glob(glob).matches(chore.relation()))
                        .map(glob -> "`exclude_patterns` has " + glob)
                        .findFirst())
                .map(why -> keep(chore.relation(), why))
                .orElse(chore));
        spareWhatIsRead(session, chores);
        chores.sort(Comparator.comparing(Chore::action)
                .thenComparing(chore -> chore.relation().toString()));
        return chores;
    }

    /** A view may follow its table into the archive only if it is on its way out as well. */
    private static void spareWhatIsRead(Session session, List<Chore> chores) {
        Map<TableName, List<TableName>> readers = new HashMap<>();
        acting(chores).forEach(name -> readers.put(name, Readers.of(session, name)));
        for (Set<TableName> before = Set.of(); !before.equals(acting(chores)); ) {
            before = acting(chores);
            Map<TableName, Action> actions = chores.stream().collect(Collectors.toMap(Chore::relation, Chore::action));
            chores.replaceAll(chore -> readers.getOrDefault(chore.relation(), List.of()).stream()
                    .filter(view -> chore.action() == Action.DROP
                            ? actions.get(view) != Action.DROP
                            : actions.get(view) != Action.ARCHIVE
                                    && Archive.timeOf(view.name()).isEmpty())
                    .findFirst()
                    .map(view -> keep(chore.relation(), view + " reads it"))
                    .orElse(chore));
        }
    }

    private Chore perform(Session session, Estate estate, Chore chore) {
        TableName name = chore.relation();
        Definitions definitions = new Definitions(session, run);
        try {
            if (chore.action() == Action.DROP) {
                definitions.alter(() -> {
                    session.execute("DROP " + (estate.isView(name) ? "VIEW " : "TABLE ") + Sql.name(name));
                    Freezer.releaseUnused(session);
                });
            } else if (chore.action() == Action.ARCHIVE) {
                TableName archive = Archive.freeName(session, name, "");
                definitions.alter(() -> {
                    session.execute("ALTER TABLE " + Sql.name(name) + " RENAME TO " + Sql.name(archive.name()));
                    Built.forget(session, name);
                    Archive.forget(session, name);
                });
                return new Chore(name, Action.ARCHIVE, "it is now " + archive);
            }
            return chore;
        } catch (Failure e) {
            if (!Errors.sqlState(e).matches("2BP01|42...")) {
                throw e;
            }
            return keep(name, Errors.words(e).replaceAll("\\. Use DROP.*", "").replace('\n', ' '));
        }
    }

    private void refuseUnknownNames(Estate estate, List<Chore> chores) {
        for (String name : named) {
            if (chores.stream().noneMatch(chore -> is(chore.relation(), name))
                    && estate.vanished().stream().noneMatch(old -> old.model().equals(name))) {
                throw Failure.config(
                        name
                                + " is neither an archive nor a model that has left the project. Run `rowhaul janitor` to see those.");
            }
        }
    }

    private boolean isNamed(TableName relation) {
        return named.stream().anyMatch(name -> is(relation, name));
    }

    private static boolean is(TableName relation, String name) {
        return name.equals(relation.name()) || name.equals(relation.toString());
    }

    private static Chore byAge(TableName name, Action action, String what, Instant since, Duration kept, Instant now) {
        String reason = what + " " + since.truncatedTo(ChronoUnit.SECONDS);
        return since.plus(kept).isAfter(now)
                ? keep(name, reason + ", and kept for " + kept.toDays() + " days")
                : new Chore(name, action, reason);
    }

    private static Chore keep(TableName name, String why) {
        return new Chore(name, Action.KEEP, why);
    }

    private static Set<TableName> acting(List<Chore> chores) {
        return chores.stream()
                .filter(chore -> chore.action() != Action.KEEP)
                .map(Chore::relation)
                .collect(Collectors.toSet());
    }
}
