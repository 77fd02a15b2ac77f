package dev.rowhaul.source.postgres.wal;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.source.postgres.CatalogueQuery;
import dev.rowhaul.source.postgres.Refusals;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps a publication and a slot in step with the tables that are followed. */
final class Subscription {
    /** @param admitted each table that can be followed */
    private record Verdicts(List<Standing> admitted, Map<TableName, Failure> refused) {}

    private final Publication publication;
    private final Slot slot;
    private final Map<Long, TableName> names = new ConcurrentHashMap<>();

    Subscription(Publication publication, Slot slot) {
        this.publication = publication;
        this.slot = slot;
    }

    /** The name under which a table is followed, whatever the log calls it. */
    TableName name(long oid, TableName logged) {
        return names.getOrDefault(oid, logged);
    }

    boolean retains(Session session, Lsn position) {
        return publication.exists(session)
                && slot.confirmed(session).filter(position::covers).isPresent()
                && session.holds("SELECT ?::pg_lsn <= pg_current_wal_insert_lsn()", position.text());
    }

    synchronized Map<TableName, Failure> subscribe(Session session, List<TablePlan> plans) {
        faults(session).findFirst().ifPresent(fault -> {
            throw fault;
        });
        if (!publication.exists(session)) {
            // A slot reads the catalogue as it was, and cannot get past a time when its publication did not exist.
            slot.drop(session);
            publication.create(session);
        }
        if (slot.confirmed(session).isEmpty()) {
            slot.drop(session);
            slot.create(session);
        }
        Verdicts verdicts = judge(session, plans, Set.of());
        Set<Long> admitted = verdicts.admitted().stream().map(Standing::oid).collect(Collectors.toSet());
        names.keySet().retainAll(admitted);
        Set<Long> members = withdraw(session, member -> !admitted.contains(member.oid()));
        for (Standing table : verdicts.admitted()) {
            try {
                admit(session, table, members);
            } catch (Failure e) {
                if (session.isDiscarded()) {
                    throw e;
                }
                verdicts.refused().put(table.name(), e);
            }
        }
        return verdicts.refused();
    }

    /** Checks a table again, since it may have been altered or replaced, and returns the OID that is published. */
    synchronized long renew(Session session, TablePlan plan) {
        TableName name = plan.from().name();
        Verdicts verdicts = judge(session, List.of(plan), names.keySet());
        Failure refusal = verdicts.refused().get(name);
        if (refusal != null) {
            withdraw(session, member -> member.name().equals(name));
            throw refusal;
        }
        Standing table = verdicts.admitted().get(0);
        admit(session, table, table.published() ? Set.of(table.oid()) : withdraw(session, member -> false));
        return table.oid();
    }

    synchronized void release(Session session) {
        slot.drop(session);
        if (publication.ours() && publication.exists(session)) {
            publication.drop(session);
        }
    }

    List<Finding> diagnose(Session session, String subject, List<TablePlan> plans) {
        List<Finding> findings = new ArrayList<>();
        faults(session).forEach(fault -> findings.add(Finding.failed(subject, fault)));
        if (findings.isEmpty()) {
            findings.add(Finding.ok(subject, "wal_level is logical, and the user may read the log"));
            findings.addAll(slot.advice(session, subject));
        }
        if (publication.ours() || publication.exists(session)) {
            judge(session, plans, Set.of())
                    .refused()
                    .forEach((table, refusal) -> findings.add(Finding.failed(table.toString(), refusal)));
        }
        return findings;
    }

    private Stream<Failure> faults(Session session) {
        return Stream.concat(slot.faults(session).stream(), publication.fault(session).stream());
    }

    /** @param others the OIDs of further tables that are followed */
    private Verdicts judge(Session session, List<TablePlan> plans, Set<Long> others) {
        List<TableName> wanted = plans.stream().map(plan -> plan.from().name()).toList();
        List<Long> oids = CatalogueQuery.byTable(
                        session, wanted, "SELECT nspname, relname, oid FROM wanted", row -> row.getLong(3))
                .values()
                .stream()
                .flatMap(List::stream)
                .toList();
        Set<Long> followed = Stream.concat(oids.stream(), others.stream()).collect(Collectors.toSet());
        Map<TableName, Standing> tables = new HashMap<>();
        publication.standings(session, oids, false).forEach(table -> tables.put(table.name(), table));
        Map<TableName, Failure> refused = new LinkedHashMap<>();
        for (TablePlan plan : plans) {
            TableName name = plan.from().name();
            Standing table = tables.get(name);
            Optional<Failure> refusal = table == null
                    ? Optional.of(Refusals.changed("the source table " + name))
                    : publication.refusal(plan, table, followed);
            refusal.ifPresent(failure -> refused.put(name, failure));
        }
        return new Verdicts(
                wanted.stream()
                        .distinct()
                        .filter(name -> !refused.containsKey(name))
                        .map(name -> Objects.requireNonNull(tables.get(name)))
                        .toList(),
                refused);
    }

    private void admit(Session session, Standing table, Set<Long> members) {
        if (publication.ours() && !members.contains(table.oid())) {
            Refusals.explained(() -> {
                publication.add(session, table.name());
                return true;
            });
        }
        names.entrySet().removeIf(entry -> entry.getValue().equals(table.name()) && entry.getKey() != table.oid());
        names.put(table.oid(), table.name());
    }

    /** Takes tables out of a publication of ours, and returns the OIDs of those that are left. */
    private Set<Long> withdraw(Session session, Predicate<Publication.Member> unwanted) {
        Set<Long> left = new HashSet<>();
        for (Publication.Member member : publication.members(session)) {
            if (publication.ours() && unwanted.test(member)) {
                publication.remove(session, member.name());
            } else {
                left.add(member.oid());
            }
        }
        return left;
    }
}
