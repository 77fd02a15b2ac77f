package dev.rowhaul.target.shape;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.state.Made;
import dev.rowhaul.target.state.StoredState;
import java.util.Map;
import java.util.Objects;

/** Decides whether a plan may write a table that exists. */
public final class Ownership {
    private Ownership() {}

    /**
     * @return whether the table is adopted, rather than rowhaul's own
     * @throws Failure if the plan must not touch it
     */
    static boolean check(Session session, TablePlan plan, Relation relation, StoredState stored) {
        if (!relation.isTable()) {
            throw Failure.blocked("the target has something of this name that is not a table."
                    + " Rename it, or give the copy another name with `as`.");
        }
        // Before anything else, as by now the application may have changed the table beyond recognition.
        if (stored.slices().stream()
                .anyMatch(slice -> slice.detached()
                        && (slice.label() == null
                                || plan.label() == null
                                || slice.label().equals(plan.label())))) {
            throw Failure.blocked("the table was detached, and is no longer a copy. Take it out of the configuration,"
                    + " or give a new copy another name with `as` or another schema.");
        }
        if (!isKnown(relation, stored)) {
            if (isTheSource(session, plan)) {
                throw Failure.blocked(
                        "this is the source table itself, which rowhaul never writes. Name another database as the target, or another schema.");
            }
            if (!plan.settings().is(Setting.ADOPT)) {
                throw Failure.blocked("the table exists, and rowhaul did not create it. Set `adopt: true` to write"
                        + " into it, or give the copy another name with `as` or another schema.");
            }
            return true;
        }
        if (!stored.adopted() && relation.heir() != null) {
            throw Failure.blocked(relation.heir()
                    + " inherits from the table, so a sync would delete its rows as not being the source's. Separate the two with ALTER TABLE "
                    + relation.heir() + " NO INHERIT " + Sql.name(plan.target()) + ".");
        }
        for (StoredState.Slice slice : stored.slices()) {
            if (slice.label() != null && plan.label() == null) {
                throw Failure.blocked("the table holds labelled rows, such as those of " + slice.label()
                        + ", which an unlabelled source would replace. Set `label`, or another name with `as`.");
            }
            boolean sameRows = slice.label() == null || Objects.equals(slice.label(), plan.label());
            boolean moved = slice.origin().toString().equals(plan.settings().get(Setting.MOVED_FROM, ""));
            if (sameRows && !moved && !plan.origin().isSameAs(slice.origin())) {
                throw Failure.blocked("the table is a copy from " + slice.origin() + ", not from " + plan.origin()
                        + ". Use another schema, name or `label`; or, if the database has moved, set `moved_from: "
                        + slice.origin() + "` on the source.");
            }
        }
        return stored.adopted();
    }

    /** A table of ours that was dropped and created again with the same columns and types, as by a restore, is still ours. */
    public static boolean isKnown(Relation relation, StoredState stored) {
        Map<String, String> ours = stored.made().get(Made.Part.COLUMN);
        return relation.oid() == stored.relation()
                || (!stored.adopted()
                        && !ours.isEmpty()
                        && ours.size() == relation.attributes().size()
                        && relation.attributes().stream()
                                .allMatch(column -> Shape.defines(ours.get(column.name()), column.type())));
    }

    /** Addresses have aliases and a clone keeps its server's id, so this looks for the job's own connection to the source. */
    private static boolean isTheSource(Session session, TablePlan plan) {
        return plan.from().name().equals(plan.target())
                && session.holds(
                        "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND datname = ? AND application_name = ?)",
                        plan.origin().database(),
                        Sql.READING_APPLICATION);
    }
}
