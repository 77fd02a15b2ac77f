package dev.rowhaul.target.rename;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.claim.Claim;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.claim.Locks;
import dev.rowhaul.target.promote.Attachments;
import dev.rowhaul.target.state.Made;
import dev.rowhaul.target.state.StoredState;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An earlier copy of a source table under another name, whose rows and checkpoint the new name takes over. */
public final class Predecessor {
    private final TablePlan plan;
    private final Move move;

    private Predecessor(TablePlan plan, Move move) {
        this.plan = plan;
        this.move = move;
    }

    /**
     * @param copies of the plan's source table, which nothing in the configuration writes any more
     * @throws Failure if it cannot be told whether the table has got its old name back
     */
    public static Optional<Predecessor> find(Session session, TablePlan plan, List<TableName> copies, Tally tally) {
        boolean exists = Relation.find(session, plan.target()).isPresent();
        if (plan.label() != null
                || plan.settings().is(TablePlan.HAS_SIBLINGS)
                || (exists && !isSuperseded(session, plan))) {
            return Optional.empty();
        }
        // An archive's source was dropped, so today's table of that name is another.
        List<TableName> names = copies.stream()
                .filter(copy -> Archive.timeOf(copy.name()).isEmpty())
                .toList();
        // Rows are handed to a name once: whoever drops that table wants it afresh, not with old rows and old grants.
        Optional<TableName> latest = session.first(
                        """
                SELECT schema_name, table_name FROM _rowhaul.tables t JOIN _rowhaul.slices ON table_id = t.id
                WHERE (schema_name, table_name) IN (SELECT * FROM unnest(?::text[], ?::text[]))
                  AND label = '' AND detached_at IS NULL AND relation = to_regclass(format('%I.%I', schema_name, table_name))
                  AND NOT (superseded AND EXISTS (SELECT FROM _rowhaul.migrations
                    WHERE (origin_schema, origin_name, destination_schema, destination_name) = (schema_name, table_name, ?, ?)))
                ORDER BY superseded, claimed_at DESC
                """,
                        row -> new TableName(row.getString(1), row.getString(2)),
                        names.stream().map(TableName::schema).toArray(String[]::new),
                        names.stream().map(TableName::name).toArray(String[]::new),
                        plan.target().schema(),
                        plan.target().name())
                // One that another run is writing is a copy in its own right.
                .filter(origin -> Locks.holder(session, Locks.key(origin, null)).isEmpty());
        List<String> withheld =
                latest.map(origin -> withheld(session, plan, origin)).orElse(List.of());
        if (!withheld.isEmpty()) {
            if (plan.isTracked()) {
                tally.note("does not take over the flagged rows of " + latest.orElseThrow() + ", which still has "
                        + String.join(", ", withheld)
                        + ". To keep them, drop this table and those columns, and run again");
            }
            return Optional.empty();
        }
        if (latest.isPresent() && mayHideFilteredRows(session, plan, latest.get())) {
            tally.note("does not take over the flagged rows of " + latest.get()
                    + ", as some may be from before its `where` changed. They stay there");
            return Optional.empty();
        }
        if (latest.isPresent() && !fits(session, plan, latest.get(), exists)) {
            if (plan.isTracked()) {
                tally.note("does not take over the flagged rows of " + latest.get() + ", its copy under other settings."
                        + " To keep them, drop this table, and change the name in one run and the rest in the next");
            }
            return Optional.empty();
        }
        if (exists) {
            latest.ifPresent(origin -> refuseSecondJob(session, origin, plan.target()));
        }
        return latest.map(origin -> new Predecessor(
                plan,
                new Move(
                        origin,
                        plan.target(),
                        exists ? Move.Decision.SUPERSEDED_REPLACE : Move.Decision.MIGRATE,
                        false)));
    }

    public Move move() {
        return move;
    }

    public void migrate(Claim claim, Tally tally) {
        new Migration(claim, move, tally).run(plan, this::carryState);
    }

    /** A mirror that gets its old name back has nothing to lose, and simply catches up. */
    private static boolean isSuperseded(Session session, TablePlan plan) {
        return plan.isTracked()
                && session.holds(
                        "SELECT EXISTS (SELECT FROM _rowhaul.tables WHERE (schema_name, table_name) = (?, ?) AND superseded)",
                        plan.target().schema(),
                        plan.target().name());
    }

    /**
     * Two jobs that each write one of the names look like a renaming and its undoing. They must neither replace each
     * other's table on every run, nor get each other's readers.
     */
    private static void refuseSecondJob(Session session, TableName origin, TableName old) {
        boolean again = hasMoved(session, origin, old);
        if (again || !Attachments.admitTheSame(session, origin, old)) {
            throw Failure.blocked("its rows went to another name, and " + origin + " would replace it "
                    + (again ? "a second time" : "with other grants or policies")
                    + ". If two jobs write one each, give their sources different names."
                    + " If it has got its old name back, "
                    + (again
                            ? "rename " + old + ", run again, and create its views anew, as they stay with it."
                            : "give the two the same grants and policies."));
        }
    }

    private static boolean hasMoved(Session session, TableName from, TableName to) {
        return session.holds(
                "SELECT EXISTS (SELECT FROM _rowhaul.migrations"
                        + " WHERE (origin_schema, origin_name, destination_schema, destination_name) = (?, ?, ?, ?))",
                from.schema(),
                from.name(),
                to.schema(),
                to.name());
    }

    /**
     * Another name may also be a second copy, for other readers. That must get no row and no column which its own
     * settings leave out, and must never replace a table in another schema, which may still be in use.
     */
    private static boolean fits(Session session, TablePlan plan, TableName origin, boolean replaces) {
        StoredState stored = StoredState.read(session, origin);
        boolean beside = origin.schema().equals(plan.target().schema());
        boolean samePlan = stored.slice(null)
                .filter(slice -> plan.fingerprint().equals(slice.checkpoint().plan()))
                .isPresent();
        boolean leavesOutNothing = plan.isTracked()
                && plan.partition() == null
                && plan.settings().get(Setting.WHERE).isEmpty()
                && plan.columns().size() >= plan.from().columns().size();
        return (samePlan || (beside && leavesOutNothing)) && (beside || !replaces);
    }

    /** A column that was excluded after it had been loaded may keep its data, which must not reach another schema. */
    private static List<String> withheld(Session session, TablePlan plan, TableName origin) {
        if (origin.schema().equals(plan.target().schema())
                || plan.columns().size() >= plan.from().columns().size()) {
            return List.of();
        }
        Set<String> wanted = new HashSet<>(plan.ownColumns());
        plan.columns().forEach(column -> wanted.add(column.name()));
        return Relation.find(session, origin).stream()
                .flatMap(table -> table.attributes().stream())
                .map(Relation.Attribute::name)
                .filter(name -> !wanted.contains(name))
                .toList();
    }

    /** Rows that a changed filter leaves out are flagged like deleted ones, and must not reach another schema either. */
    private static boolean mayHideFilteredRows(Session session, TablePlan plan, TableName origin) {
        return !origin.schema().equals(plan.target().schema())
                && plan.isTracked()
                && plan.settings().get(Setting.WHERE).isPresent()
                && StoredState.read(session, origin)
                                .made()
                                .get(Made.Part.FILTER)
                                .size()
                        > 1
                && session.holds(
                        "SELECT EXISTS (SELECT FROM " + Sql.name(origin) + " WHERE " + TablePlan.DELETED + ")");
    }

    /** The checkpoint holds only if nobody has truncated or rewritten the origin since. */
    private void carryState(Claimed heir) {
        heir.session()
                .execute(
                        """
                        WITH given AS (SELECT ?::integer AS heir, ?::text AS name),
                        t AS (UPDATE _rowhaul.tables SET superseded = true WHERE (schema_name, table_name) = (?, ?) RETURNING *),
                        old AS (SELECT s.*, t.storage = (SELECT %s FROM pg_class c WHERE c.oid = t.relation) AS intact
                                FROM _rowhaul.slices s JOIN t ON table_id = t.id AND label = ''),
                        new AS (UPDATE _rowhaul.slices s SET plan = CASE WHEN intact THEN old.plan END, row_count = old.row_count,
                                  mark = old.mark, reconciled_at = old.reconciled_at
                                FROM old, given WHERE s.id = heir RETURNING s.table_id),
                        made AS (UPDATE _rowhaul.tables n SET adopted = t.adopted, made = (
                                   SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM (
                                     SELECT * FROM jsonb_each(t.made) WHERE NOT key ^@ 'index:'
                                     UNION ALL SELECT * FROM jsonb_each(n.made) WHERE key ^@ 'index:') parts)
                                 FROM t, new WHERE n.id = new.table_id),
                        digests AS (INSERT INTO _rowhaul.digests (slice_id, live, place, after_key, up_to_key, row_count, digest_sum, entries)
                                    SELECT heir, live, place, after_key, up_to_key, d.row_count, digest_sum, entries
                                    FROM _rowhaul.digests d, old, given WHERE slice_id = old.id AND live AND intact ORDER BY d.id),
                        rejects AS (INSERT INTO _rowhaul.rejects (slice_id, table_name, key, column_name, error, row_data)
                                    SELECT heir, name, key, column_name, error, row_data
                                    FROM _rowhaul.rejects, old, given WHERE slice_id = old.id)
                        INSERT INTO _rowhaul.substitutions (slice_id, table_name, key, column_name, kind, original)
                        SELECT heir, name, key, column_name, kind, original
                        FROM _rowhaul.substitutions, old, given WHERE slice_id = old.id
                        """.formatted(Relation.STORAGE),
                        heir.slice(),
                        plan.target().toString(),
                        move.origin().schema(),
                        move.origin().name());
    }
}
