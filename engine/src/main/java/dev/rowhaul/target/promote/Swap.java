package dev.rowhaul.target.promote;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.claim.Locks;
import dev.rowhaul.target.shape.IndexNames;
import dev.rowhaul.target.shape.Indexes;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.target.state.Made;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puts replacements in their tables' places, and moves everything that users built over to them. */
public final class Swap {
    private record ForeignKey(String drop, String create) {}

    private final Session session;
    private final List<Delivery> deliveries;
    private final Map<Delivery, List<UserIndex>> built = new HashMap<>();

    Swap(Session session, List<Delivery> deliveries) {
        this.session = session;
        this.deliveries = deliveries;
    }

    /** Whether it is worth building a replacement at all. */
    public static boolean isPossible(Claimed table) {
        // Such a publication would send the stage's rows to subscribers, which have no table for them.
        return table.target().isReplaceable()
                && obstacle(table).isEmpty()
                && !table.session().holds("SELECT EXISTS (SELECT FROM pg_publication WHERE puballtables)");
    }

    private static Optional<String> obstacle(Claimed table) {
        TargetTable target = table.target();
        return target.relation()
                .flatMap(relation -> Dependents.obstacleToSwap(
                        table.session(),
                        relation,
                        target.made(),
                        !target.shape().retyped().isEmpty()));
    }

    /** Builds the users' own indexes on the replacements, before any lock is taken. */
    void prepare() {
        for (Delivery delivery : deliveries) {
            List<UserIndex> indexes = userIndexes(delivery);
            for (int i = 0; i < indexes.size(); i++) {
                UserIndex index = indexes.get(i);
                session.execute(index.before() + asideName(delivery, i) + " ON "
                        + delivery.stage().sql() + index.after());
            }
            built.put(delivery, indexes);
        }
    }

    /**
     * Within a transaction that has a short lock time-out.
     *
     * @return each table's own indexes by definition; or nothing, and no change, if a table has meanwhile been altered
     */
    Optional<Map<Delivery, Map<String, String>>> run() {
        List<Delivery> replacing = deliveries.stream()
                .filter(delivery -> delivery.table().target().exists())
                .toList();
        Views views = new Views(
                session, replacing.stream().map(one -> one.table().target()).toList(), true);
        if (!replacing.isEmpty()) {
            List<String> tables =
                    replacing.stream().map(one -> one.table().target().sql()).toList();
            Locks.displaceAutovacuum(session, tables);
            views.lock();
            session.execute("LOCK " + String.join(", ", tables));
        }
        if (!replacing.stream().allMatch(this::isAsItWas)) {
            return Optional.empty();
        }
        views.capture();
        Map<Delivery, Attachments> attachments = new HashMap<>();
        replacing.forEach(delivery -> attachments.put(delivery, attachments(delivery)));
        List<ForeignKey> foreignKeys = foreignKeys(replacing);

        views.drop();
        foreignKeys.forEach(key -> session.execute(key.drop()));
        deliveries.forEach(this::exchange);
        views.restore();
        if (!replacing.isEmpty()) {
            session.execute("DROP TABLE " + Sql.list(replacing, one -> inSchema(one, oldName(one))));
        }
        Map<Delivery, Map<String, String>> indexes = new HashMap<>();
        for (Delivery delivery : deliveries) {
            List<UserIndex> users = built.getOrDefault(delivery, List.of());
            for (int i = 0; i < users.size(); i++) {
                session.execute("ALTER INDEX " + inSchema(delivery, asideName(delivery, i)) + " RENAME TO "
                        + Sql.name(users.get(i).name()));
            }
            indexes.put(delivery, Indexes.rename(delivery.table(), delivery.stage()));
            Attachments carried = attachments.get(delivery);
            if (carried == null) {
                Attachments.grantSchemaDefaults(session, delivery.name());
            } else {
                carried.restore(session);
            }
        }
        foreignKeys.forEach(key -> session.execute(key.create()));
        return Optional.of(indexes);
    }

    /** A load can take hours, in which users go on building. */
    private boolean isAsItWas(Delivery delivery) {
        TargetTable target = delivery.table().target();
        Relation before = target.relation().orElseThrow();
        return Relation.find(session, delivery.name())
                        .filter(now ->
                                now.oid() == before.oid() && now.attributes().equals(before.attributes()))
                        .isPresent()
                && userIndexes(delivery).equals(built.get(delivery))
                && obstacle(delivery.table()).isEmpty();
    }

    private void exchange(Delivery delivery) {
        TableName name = delivery.name();
        String stage = delivery.stage().relation();
        if (!delivery.table().target().exists()) {
            IndexNames.vacate(session, name);
        }
        session.execute((delivery.table().target().exists()
                        ? "ALTER TABLE " + Sql.name(name) + " RENAME TO " + oldName(delivery) + "; "
                        : "")
                + delivery.stage().handOver() + "ALTER TABLE "
                + delivery.stage().sql() + " SET SCHEMA " + Sql.name(name.schema()) + "; ALTER TABLE "
                + inSchema(delivery, stage) + " RENAME TO " + Sql.name(name.name()));
    }

    private Attachments attachments(Delivery delivery) {
        TargetTable target = delivery.table().target();
        List<String> indexes =
                new ArrayList<>(target.made().get(Made.Part.INDEX).values());
        built.getOrDefault(delivery, List.of()).forEach(index -> indexes.add(index.name()));
        return Attachments.capture(
                session,
                target.relation().orElseThrow().oid(),
                delivery.name(),
                indexes,
                target.shape().dropped());
    }

    private List<UserIndex> userIndexes(Delivery delivery) {
        TargetTable target = delivery.table().target();
        return target.relation()
                .map(relation -> UserIndex.of(
                        session, relation, target.made().get(Made.Part.INDEX).values(), false))
                .orElse(List.of());
    }

    /** Those from and to the tables, which only a change of type brings here. Adding them back checks them. */
    private List<ForeignKey> foreignKeys(List<Delivery> replacing) {
        long[] retyped = replacing.stream()
                .map(delivery -> delivery.table().target())
                .filter(target -> !target.shape().retyped().isEmpty())
                .mapToLong(target -> target.relation().orElseThrow().oid())
                .toArray();
        return retyped.length == 0
                ? List.of()
                : session.query("""
                        SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
                          format('ALTER TABLE %1$s ADD CONSTRAINT %2$I %3$s; COMMENT ON CONSTRAINT %2$I ON %1$s IS %4$L',
                            conrelid::regclass, conname, pg_get_constraintdef(oid), obj_description(oid, 'pg_constraint'))
                        FROM pg_constraint
                        WHERE contype = 'f' AND conparentid = 0 AND ARRAY[conrelid, confrelid]::bigint[] && ?::bigint[]
                        """, row -> new ForeignKey(row.getString(1), row.getString(2)), (Object) retyped);
    }

    private static String asideName(Delivery delivery, int index) {
        return delivery.stage().name() + "_user_" + index;
    }

    private static String oldName(Delivery delivery) {
        return "_rowhaul_old_" + delivery.table().slice();
    }

    private static String inSchema(Delivery delivery, String name) {
        return Sql.name(new TableName(delivery.name().schema(), name));
    }
}
