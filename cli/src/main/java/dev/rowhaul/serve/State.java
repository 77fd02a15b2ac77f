package dev.rowhaul.serve;

import dev.rowhaul.model.build.Plans;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.table.Glob;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.state.Ledger;
import dev.rowhaul.target.state.TableStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** The one view that the page, the metrics and the webhook share: the target's state, and what the events add to it. */
final class State {
    /**
     * @param tables the most pressing first; none if there is a fault
     * @param fault why the target cannot be read
     */
    record Snapshot(Instant taken, List<Activity.Now> sources, List<Standing> tables, Optional<Failure> fault) {
        long count(Standing.Health health) {
            return tables.stream().filter(one -> one.health() == health).count();
        }
    }

    private final Target target;
    private final Pulse pulse;
    private final Map<String, Activity> activities;
    private final List<Glob> narrowing;

    /** @param tables names or globs that narrow the view; none for all */
    State(Target target, Pulse pulse, Map<String, Activity> activities, List<String> tables) {
        this.target = target;
        this.pulse = pulse;
        this.activities = activities;
        this.narrowing = tables.stream().map(Glob::new).toList();
    }

    Snapshot snapshot() {
        Map<String, Activity.Now> sources = new LinkedHashMap<>();
        activities.forEach((name, activity) -> sources.put(name, activity.now()));
        List<Standing> tables = new ArrayList<>();
        Optional<Failure> fault = Optional.empty();
        try {
            List<TableStatus> statuses = read(target::status);
            Instant now = Instant.now();
            statuses.stream()
                    .filter(status -> covers(status.source(), status.table()))
                    .forEach(status ->
                            tables.add(Standing.of(status, Objects.requireNonNull(sources.get(status.source())), now)));
        } catch (Failure e) {
            fault = Optional.of(e);
        }
        tables.sort(Comparator.comparing(Standing::health));
        return new Snapshot(Instant.now(), List.copyOf(sources.values()), tables, fault);
    }

    Ledger.Past past(TableStatus table) {
        return read(() -> target.ledger().of(table.source(), table.table()));
    }

    /** Whether the table is this process's to speak of. */
    boolean covers(String source, String table) {
        return activities.containsKey(source)
                && (narrowing.isEmpty()
                        || table.equals(TableResult.WHOLE_SOURCE)
                        || source.equals(Plans.SOURCE)
                        || narrowing.stream().anyMatch(glob -> glob.matches(TableStatus.nameOf(table))));
    }

    /** One reader at a time, so that any number of browsers costs the target one connection. */
    private <T> T read(Supplier<T> query) {
        pulse.fault().ifPresent(fault -> {
            throw fault;
        });
        synchronized (this) {
            try {
                return query.get();
            } catch (Failure e) {
                if (!e.retryable()) {
                    throw e;
                }
                // The connection may have died while it was idle.
                return query.get();
            }
        }
    }
}
