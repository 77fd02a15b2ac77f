package dev.rowhaul.model.plan;

import dev.rowhaul.model.plan.Built.Definition;
import dev.rowhaul.model.project.Model;
import dev.rowhaul.model.project.Project;
import dev.rowhaul.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/**
 * Finds the origin of each renamed model, and gives every model its identity. An outline names the models that it reads
 * by their identities, so matching upstream models first lets those below them match too.
 */
final class Discovery {
    private record Print(String grain, List<String> tokens) {}

    private final Estate estate;
    private final Project project;
    private final Lineage lineage;
    private final String suffix =
            "#" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    private final Map<String, TableName> origins = new HashMap<>();
    private final Map<String, String> identities = new HashMap<>();
    private final Map<String, List<Built>> ambiguous = new HashMap<>();
    private final Map<String, List<String>> fingerprints = new HashMap<>();

    Discovery(Estate estate, Lineage lineage) {
        this.estate = estate;
        this.project = estate.project();
        this.lineage = lineage;
        for (Model model : project.models()) {
            String written = model.migrateFrom();
            if (written != null) {
                origins.put(model.name(), lineage.declaredOrigin(model, written));
            } else if (isNew(model)) {
                // The same model, with another schema or alias.
                estate.vanished().stream()
                        .filter(old -> old.model().equals(model.name()) && !old.superseded())
                        .filter(old -> old.materialized().hasHistory()
                                == model.materialized().hasHistory())
                        .findFirst()
                        .ifPresent(old -> origins.put(model.name(), old.relation()));
            }
        }
        Map<Print, List<Built>> candidates = candidates();
        levels().forEach(level -> match(level, candidates));
    }

    Optional<TableName> origin(Model model) {
        return Optional.ofNullable(origins.get(model.name()));
    }

    String identity(String model) {
        return Objects.requireNonNull(identities.get(model));
    }

    /** The old models that it matches, if it is not the only one to, or they are several. */
    List<Built> ambiguous(Model model) {
        return ambiguous.getOrDefault(model.name(), List.of());
    }

    /** Whether its name has no build of its own on record. */
    boolean isNew(Model model) {
        return estate.built(model.relation()).filter(one -> !one.superseded()).isEmpty();
    }

    /** Models that left, and those with history whose name now stands for another query, as when names are reused. */
    private Map<Print, List<Built>> candidates() {
        List<Model> open = project.models().stream()
                .filter(model -> !origins.containsKey(model.name()))
                .toList();
        List<Built> old = new ArrayList<>(estate.vanished());
        open.stream()
                .filter(this::isRewritten)
                .forEach(model -> old.add(estate.built(model.relation()).orElseThrow()));
        Set<TableName> claimed = new HashSet<>(origins.values());
        old.removeIf(one -> one.superseded()
                || claimed.contains(one.relation())
                || one.definition().outline().isEmpty());
        return open.stream().noneMatch(model -> isNew(model) || (isRewritten(model) && old.size() > 1))
                ? Map.of()
                : old.stream().collect(Collectors.groupingBy(one -> print(one.definition())));
    }

    private boolean isRewritten(Model model) {
        return model.materialized().hasHistory()
                && estate.built(model.relation())
                        .filter(Built::hasOwnHistory)
                        .filter(own -> !own.definition().written().equals(Definition.written(model)))
                        .isPresent();
    }

    /** Models with equal fingerprints read the same models, and so stand on the same level. */
    private List<List<Model>> levels() {
        Map<String, Integer> depths = new HashMap<>();
        List<List<Model>> levels = new ArrayList<>();
        for (Model model : project.models()) {
            int depth = model.query().references().keySet().stream()
                    .mapToInt(read -> read.isModel() ? depths.getOrDefault(read.name(), 0) + 1 : 0)
                    .max()
                    .orElse(0);
            depths.put(model.name(), depth);
            if (depth == levels.size()) {
                levels.add(new ArrayList<>());
            }
            levels.get(depth).add(model);
        }
        return levels;
    }

    private void match(List<Model> level, Map<Print, List<Built>> candidates) {
        Map<Print, List<Model>> claimants = new LinkedHashMap<>();
        for (Model model : level) {
            if (!candidates.isEmpty() && !origins.containsKey(model.name()) && (isNew(model) || isRewritten(model))) {
                claimants
                        .computeIfAbsent(print(Definition.of(model, this::identity)), any -> new ArrayList<>())
                        .add(model);
            }
        }
        claimants.forEach((print, models) -> pair(models, candidates.getOrDefault(print, List.of())));
        level.forEach(model -> identities.put(
                model.name(),
                inherited(model).or(() -> estate.identity(model.relation())).orElse(model.name() + suffix)));
    }

    /** Of models and old builds that share a fingerprint, pairs the two that are left over, if just two are. */
    private void pair(List<Model> models, List<Built> olds) {
        // A model that only reads a renamed one, or has new aliases, matches its own last build.
        Set<TableName> oldNames = olds.stream().map(Built::relation).collect(Collectors.toSet());
        List<Model> heirs = new ArrayList<>(models);
        List<Built> free = new ArrayList<>(olds);
        if (heirs.removeIf(model -> oldNames.contains(model.relation()))) {
            free.removeIf(old -> project.at(old.relation()).isPresent());
        }
        if (heirs.size() == 1 && free.size() == 1) {
            origins.put(heirs.get(0).name(), free.get(0).relation());
        } else {
            heirs.stream().filter(this::isNew).forEach(model -> ambiguous.put(model.name(), free));
        }
    }

    private Optional<String> inherited(Model model) {
        return origin(model)
                .filter(origin -> !lineage.isDone(origin, model))
                .flatMap(estate::built)
                .map(Built::identity);
    }

    private Print print(Definition definition) {
        return new Print(definition.grain(), fingerprints.computeIfAbsent(definition.outline(), Fingerprint::of));
    }
}
