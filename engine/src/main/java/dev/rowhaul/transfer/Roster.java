package dev.rowhaul.transfer;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.source.Source;
import dev.rowhaul.table.Glob;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TableSettings;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.claim.Handoff;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The tables that a job works on, planned from the sources' catalogues. */
public final class Roster {
    private final Target target;
    private final List<Glob> narrowing;
    private final List<Feed> reached = new ArrayList<>();
    private final List<Task> all = new ArrayList<>();
    private final List<Task> tasks = new ArrayList<>();
    private final Map<Feed, Failure> unreachable = new LinkedHashMap<>();

    /** @param tables names or globs that narrow the job; none for all */
    public Roster(List<Feed> feeds, List<String> tables, Target target, Run run) {
        this(feeds, tables, target, run, true);
    }

    /** One source's part of a job that is under way, which makes one attempt and need not match every name. */
    public static Roster of(Feed feed, List<String> tables, Target target, Run run) {
        return new Roster(List.of(feed), tables, target, run, false);
    }

    /** Those of these target tables that any source writes. A source that is known to write none is not asked. */
    public static Roster writing(Set<TableName> tables, List<Feed> feeds, Target target, Run run) {
        Set<TableName> unknown = new HashSet<>(tables);
        List<Feed> known = new ArrayList<>();
        for (Feed feed : feeds) {
            List<TableName> own = target.copies(feed.name()).stream()
                    .map(Target.Copy::table)
                    .filter(tables::contains)
                    .toList();
            own.forEach(unknown::remove);
            if (!own.isEmpty()) {
                known.add(feed);
            }
        }
        List<String> names = tables.stream().map(TableName::toString).toList();
        return new Roster(unknown.isEmpty() ? known : feeds, names, target, run, false)
                .without(task -> !tables.contains(task.target()));
    }

    /** A task for each of these tables, which another process's roster has chosen. */
    public static List<Task> chosen(Feed feed, List<TableName> names, Run run) {
        // Listed as tables, so that the rules cover a view, and one that has gone since.
        Map<TableName, Source.Listed> listed = new LinkedHashMap<>();
        feed.listed().forEach(one -> listed.put(one.name(), one));
        names.forEach(name -> listed.put(name, new Source.Listed(name, false)));
        Map<TableName, TableSettings> settings =
                feed.rules().choose(List.copyOf(listed.values()), feed.source().defaultSchema(), List.of());
        List<Task> tasks = names.stream()
                .map(name -> new Task(
                        feed, name, settings.getOrDefault(name, feed.rules().defaults()), run))
                .toList();
        plan(feed, tasks);
        return tasks;
    }

    private Roster(List<Feed> feeds, List<String> tables, Target target, Run run, boolean starting) {
        this.target = target;
        this.narrowing = tables.stream().map(Glob::new).toList();
        for (Feed feed : feeds) {
            try {
                List<Task> own = starting
                        ? Retry.call(run, feed.name(), () -> choose(feed, tables, run))
                        : choose(feed, tables, run);
                all.addAll(own);
                own.stream().filter(this::isWanted).forEach(tasks::add);
                reached.add(feed);
            } catch (Failure e) {
                unreachable.put(feed, e);
            }
        }
        refuseCollisions(all);
        if (starting && unreachable.isEmpty()) {
            narrowing.forEach(this::requireMatch);
        }
        tasks.sort(Comparator.comparing(task -> task.target().toString()));
    }

    public List<Task> tasks() {
        return tasks;
    }

    /** Leaves out the tasks that match, and returns this roster. */
    public Roster without(Predicate<Task> unwanted) {
        tasks.removeIf(unwanted);
        return this;
    }

    /** The sources whose tables could not even be listed. */
    public Map<Feed, Failure> unreachable() {
        return unreachable;
    }

    /** The tasks whose tables a running follower holds. */
    public static Map<Task, Handoff> followed(List<Task> tasks, Target target) {
        Map<String, Map<TableName, Handoff>> held = new HashMap<>();
        Map<Task, Handoff> followed = new LinkedHashMap<>();
        for (Task task : tasks) {
            Handoff follower =
                    held.computeIfAbsent(task.feed().name(), target::followed).get(task.target());
            if (follower != null && task.failure().isEmpty()) {
                followed.put(task, follower);
            }
        }
        return followed;
    }

    /** Copies whose source table is gone, and that no task speaks for. */
    public Map<Target.Copy, Feed> vanished() {
        Map<Target.Copy, Feed> vanished = new LinkedHashMap<>();
        Set<TableName> written = tasks.stream().map(Task::target).collect(Collectors.toSet());
        for (Feed feed : reached) {
            Set<TableName> listed = feed.tables();
            for (Target.Copy copy : target.copies(feed.name())) {
                if (!listed.contains(copy.from())
                        && !written.contains(copy.table())
                        && copy.origin().isSameAs(feed.origin())
                        && isWanted(copy.from(), copy.table())
                        && feed.rules().wouldChoose(copy.from())) {
                    vanished.put(copy, feed);
                }
            }
        }
        return vanished;
    }

    public NameChanges nameChanges() {
        return new NameChanges(target, reached, all, tasks);
    }

    /** Has the history forget the tables that left their source before they ever loaded. */
    public void forgetDropped() {
        for (Feed feed : reached) {
            Set<TableName> listed = feed.tables();
            target.forgetUnloaded(
                    feed.name(),
                    from -> !listed.contains(from)
                            && feed.rules().wouldChoose(from)
                            && all.stream()
                                    .noneMatch(task ->
                                            task.feed() == feed && task.from().equals(from)));
        }
    }

    private List<Task> choose(Feed feed, List<String> tables, Run run) {
        List<Task> own = new ArrayList<>();
        feed.origin();
        feed.rules()
                .choose(feed.listed(), feed.source().defaultSchema(), tables)
                .forEach((from, settings) -> own.add(new Task(feed, from, settings, run)));
        if (own.isEmpty()) {
            throw feed.listed().isEmpty()
                    ? Failure.source("this user sees no table in " + feed.origin()
                            + ". Check the database's name and the SELECT rights.")
                    : Failure.config("no table of " + feed.origin()
                            + " is selected. Check `tables`; \"*\" selects every table, and a view must be named.");
        }
        plan(feed, own.stream().filter(this::isWanted).toList());
        return own;
    }

    private static void plan(Feed feed, List<Task> wanted) {
        Set<TableName> listed = feed.tables();
        List<TableName> names =
                wanted.stream().map(Task::from).filter(listed::contains).toList();
        Map<TableName, SourceTable> described = names.isEmpty()
                ? Map.of()
                : feed.source().describe(names).stream()
                        .collect(Collectors.toMap(SourceTable::name, Function.identity()));
        wanted.forEach(task -> task.planFrom(Optional.ofNullable(described.get(task.from()))));
    }

    private boolean isWanted(Task task) {
        return isWanted(task.from(), task.target());
    }

    private boolean isWanted(TableName from, TableName to) {
        return narrowing.isEmpty() || narrowing.stream().anyMatch(glob -> matches(glob, from, to));
    }

    private static boolean matches(Glob glob, TableName from, TableName to) {
        return glob.matches(from) || glob.matches(to);
    }

    /** Tables that the job leaves out count too, or two would take turns at overwriting each other. */
    private static void refuseCollisions(List<Task> all) {
        for (List<Task> sharing :
                all.stream().collect(Collectors.groupingBy(Task::target)).values()) {
            for (Task task : sharing) {
                sharing.stream()
                        .filter(other -> other != task)
                        .filter(other -> task.label().isEmpty()
                                || other.label().isEmpty()
                                || task.label().equals(other.label()))
                        .findFirst()
                        .ifPresent(other -> task.fail(Failure.config("both " + task.from() + " and " + other.from()
                                + (other.feed() == task.feed()
                                        ? ""
                                        : " of " + other.feed().name())
                                + " would be copied here. Rename one with `as`, set `names: keep` if they differ in"
                                + " case, or give each a `label` to share the table.")));
            }
        }
    }

    private void requireMatch(Glob glob) {
        if (tasks.stream().noneMatch(task -> matches(glob, task.from(), task.target()))
                && vanished().keySet().stream().noneMatch(copy -> matches(glob, copy.from(), copy.table()))) {
            boolean exists =
                    reached.stream().flatMap(feed -> feed.listed().stream()).anyMatch(one -> glob.matches(one.name()));
            throw exists
                    ? Failure.config("the configuration does not select " + glob + ". Add it to `tables`.")
                    : Failure.source("no source has a table " + glob + ". Check the name and the SELECT rights.");
        }
    }
}
