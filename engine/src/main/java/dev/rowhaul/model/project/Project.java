package dev.rowhaul.model.project;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Spelling;
import dev.rowhaul.table.TableName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** All models of a folder, checked, and in an order in which each comes after those that it reads. */
public final class Project {
    private final ModelConfig config;
    private final Map<String, Model> all = new TreeMap<>();
    private final Map<TableName, Model> byRelation = new HashMap<>();
    private final Map<String, Model> ordered = new LinkedHashMap<>();
    private final Map<String, List<Model>> parents = new HashMap<>();
    private final Map<String, List<Model>> children = new HashMap<>();

    /** @throws Failure with the file and the line, for the first thing that is wrong */
    public Project(ModelConfig config, Map<String, String> environment) {
        this.config = config;
        if (!Files.isDirectory(config.path())) {
            throw Failure.config("there is no folder " + config.path() + ". Create it, or correct `models.path`.");
        }
        Variables variables = new Variables(config.vars(), environment);
        Map<String, SqlFile> generic = new HashMap<>();
        audits("generic", variables).forEach(file -> generic.put(file.name(), file));
        Audits templates = new Audits(generic, variables);
        for (Path path : SqlFile.under(config.path())) {
            SqlFile file = SqlFile.read(path, "MODEL", variables);
            add(Model.of(file, SqlFile.inside(config.path(), path), config, variables, templates));
        }
        sort();
        List<SqlFile> singular = audits("singular", variables);
        singular.forEach(file -> attach(templates.singular(file)));
        if (!singular.isEmpty()) {
            sort();
        }
    }

    public ModelConfig config() {
        return config;
    }

    /** The enabled models, upstream first. */
    public Collection<Model> models() {
        return ordered.values();
    }

    /** A disabled model too, since its table is still its own. */
    public Optional<Model> named(String name) {
        return Optional.ofNullable(all.get(name));
    }

    public Optional<Model> at(TableName relation) {
        return Optional.ofNullable(byRelation.get(relation));
    }

    public Collection<TableName> relations() {
        return byRelation.keySet();
    }

    public TableName relationOf(Reference reference) {
        return reference.isModel() ? named(reference.name()).orElseThrow().relation() : reference.table();
    }

    public List<Model> parents(Model model) {
        return parents.getOrDefault(model.name(), List.of());
    }

    List<Model> children(Model model) {
        return children.getOrDefault(model.name(), List.of());
    }

    private List<SqlFile> audits(String kind, Variables variables) {
        return SqlFile.under(config.path().resolveSibling("audits").resolve(kind)).stream()
                .map(path -> SqlFile.read(path, "AUDIT", variables))
                .toList();
    }

    private void add(Model model) {
        Model namesake = all.put(model.name(), model);
        Model rival = byRelation.put(model.relation(), model);
        if (namesake != null) {
            throw model.place()
                    .failure("there is already a model of this name, in "
                            + namesake.place().file() + ". Rename one.");
        }
        if (rival != null) {
            throw model.place()
                    .failure(rival.name() + " is built as " + model.relation() + " too. Change one's `alias`.");
        }
    }

    /** To the last of its models to be built, when it can see all of them as they will be. */
    private void attach(Audit audit) {
        audit.query().references().forEach(this::resolve);
        ordered.values().stream()
                .filter(model -> audit.query().references().containsKey(Reference.model(model.name())))
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> audit.query().place().failure("the audit reads no model. Name one with __ref."))
                .audits()
                .add(audit);
    }

    /** A model's table is that model however it is named, so that it is built in time. */
    private Optional<Model> resolve(Reference reference, Place place) {
        if (!reference.isModel()) {
            return at(reference.table()).filter(Model::enabled);
        }
        Model model = named(reference.name())
                .orElseThrow(() -> place.failure("there is no model called " + reference.name() + ". Did you mean "
                        + (all.isEmpty() ? "another folder" : Spelling.nearest(reference.name(), all.keySet())) + "?"));
        if (!model.enabled()) {
            throw place.failure("the model " + model.name() + " is disabled. Enable it, or disable this one too.");
        }
        return Optional.of(model);
    }

    private void sort() {
        ordered.clear();
        children.clear();
        Map<String, Integer> waiting = new HashMap<>();
        Deque<Model> ready = new ArrayDeque<>();
        List<Model> enabled = all.values().stream().filter(Model::enabled).toList();
        for (Model model : enabled) {
            Map<String, Model> read = new LinkedHashMap<>();
            model.reads()
                    .forEach((reference, place) ->
                            resolve(reference, place).ifPresent(parent -> read.put(parent.name(), parent)));
            parents.put(model.name(), List.copyOf(read.values()));
            read.keySet()
                    .forEach(parent -> children.computeIfAbsent(parent, any -> new ArrayList<>())
                            .add(model));
            waiting.put(model.name(), read.size());
            if (read.isEmpty()) {
                ready.add(model);
            }
        }
        while (!ready.isEmpty()) {
            Model model = ready.remove();
            ordered.put(model.name(), model);
            children(model).stream()
                    .filter(child -> waiting.merge(child.name(), -1, Integer::sum) == 0)
                    .forEach(ready::add);
        }
        enabled.stream().filter(this::isStuck).findFirst().ifPresent(model -> {
            throw cycleFrom(model);
        });
    }

    private boolean isStuck(Model model) {
        return !ordered.containsKey(model.name());
    }

    private Failure cycleFrom(Model start) {
        Map<String, Model> next = new LinkedHashMap<>();
        Model model = start;
        while (!next.containsKey(model.name())) {
            Model parent =
                    parents(model).stream().filter(this::isStuck).findFirst().orElseThrow();
            next.put(model.name(), parent);
            model = parent;
        }
        List<String> path = new ArrayList<>(next.keySet());
        String cycle = String.join(" reads ", path.subList(path.indexOf(model.name()), path.size()));
        Reference first =
                Reference.model(Objects.requireNonNull(next.get(model.name())).name());
        return model.reads()
                .getOrDefault(first, model.place())
                .failure("the models form a cycle: " + cycle + " reads " + model.name() + ". Remove one reference.");
    }
}
