package dev.rowhaul.model.project;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Spelling;
import dev.rowhaul.table.Glob;
import dev.rowhaul.table.TableName;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Picks models by selectors. A space unites and a comma intersects. */
public final class Selectors {
    private final Project project;

    public Selectors(Project project) {
        this.project = project;
    }

    /** Upstream first. With nothing in {@code select}, all but the excluded. */
    public List<Model> pick(List<String> select, List<String> exclude) {
        Set<String> picked = select.isEmpty() ? where(model -> true) : union(select);
        picked.removeAll(union(exclude));
        return project.models().stream()
                .filter(model -> picked.contains(model.name()))
                .toList();
    }

    private Set<String> union(List<String> selectors) {
        Set<String> all = new HashSet<>();
        for (String selector : selectors) {
            for (String term : selector.strip().split("\\s+")) {
                Set<String> common = where(model -> true);
                Arrays.stream(term.split(",", -1)).forEach(part -> common.retainAll(withRelatives(part)));
                all.addAll(common);
            }
        }
        return all;
    }

    private Set<String> withRelatives(String selector) {
        String core = selector.replaceAll("^\\+|\\+$", "");
        Set<String> found = between(core);
        Set<String> all = new HashSet<>(found);
        if (selector.startsWith("+")) {
            all.addAll(reach(found, project::parents));
        }
        if (selector.endsWith("+")) {
            all.addAll(reach(found, project::children));
        }
        return all;
    }

    private Set<String> between(String selector) {
        String[] ends = selector.split("~", 2);
        if (ends.length == 1) {
            return matching(selector);
        }
        Set<String> paths = reach(matching(ends[0]), project::children);
        paths.retainAll(reach(matching(ends[1]), project::parents));
        return paths;
    }

    private Set<String> matching(String selector) {
        String[] parts = selector.split(":", 2);
        String text = parts[parts.length - 1];
        if (text.isEmpty()) {
            throw Failure.config("a selector is empty. Write a name, tag:TAG, path:FOLDER or source:SCHEMA.TABLE.");
        }
        Glob glob = new Glob(text);
        if (parts.length == 2 && parts[0].equals("source")) {
            // Whoever reports that a table has changed need not know whether a model reads it.
            return where(model ->
                    model.reads().keySet().stream().anyMatch(read -> !read.isModel() && glob.matches(read.table())));
        }
        Set<String> found = switch (parts.length == 1 ? "" : parts[0]) {
            case "" -> where(model -> glob.matches(new TableName("", model.name())));
            case "tag" -> where(model -> model.tags().contains(text));
            case "path" -> where(model -> isUnder(model, text.replace('\\', '/').replaceAll("^\\./|/$", "")));
            default ->
                throw Failure.config("the selector " + selector + " is of no known kind. Use tag:, path: or source:.");
        };
        if (found.isEmpty()) {
            Set<String> names = where(model -> true);
            throw Failure.config("no enabled model matches " + selector + "."
                    + (parts.length == 1 && !names.isEmpty()
                            ? " Did you mean " + Spelling.nearest(text, names) + "?"
                            : ""));
        }
        return found;
    }

    /** The path may or may not start with the models' folder. */
    private boolean isUnder(Model model, String path) {
        return (model.path() + "/").startsWith(path + "/")
                || (project.config().path().getFileName() + "/" + model.path() + "/").startsWith(path + "/");
    }

    private Set<String> reach(Set<String> from, Function<Model, List<Model>> step) {
        Set<String> reached = new HashSet<>(from);
        Deque<String> open = new ArrayDeque<>(from);
        while (!open.isEmpty()) {
            step.apply(project.named(open.pop()).orElseThrow()).stream()
                    .map(Model::name)
                    .filter(reached::add)
                    .forEach(open::push);
        }
        return reached;
    }

    private Set<String> where(Predicate<Model> test) {
        return project.models().stream().filter(test).map(Model::name).collect(Collectors.toCollection(HashSet::new));
    }
}
