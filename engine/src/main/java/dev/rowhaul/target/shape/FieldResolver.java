package dev.rowhaul.target.shape;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.RichType;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TablePlan;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the target's name, type and cast for each column of a plan. */
public final class FieldResolver {
    private final Types types;
    private final Casts casts = new Casts();

    public FieldResolver(Types types) {
        this.types = types;
    }

    /** A job that runs for months must see a source's types change. */
    public void forgetTypes() {
        types.forget();
    }

    public Casts casts() {
        return casts;
    }

    List<Field> of(Session session, TablePlan plan, @Nullable Relation relation, boolean adopted, Evolution evolution) {
        List<Relation.Attribute> existing = relation == null ? List.of() : relation.attributes();
        return plan.columns().stream()
                .map(column -> adopted
                        ? Names.find(existing, Relation.Attribute::name, column.name())
                                .or(() -> Names.find(
                                                existing,
                                                Relation.Attribute::name,
                                                Names.cut(column.source().name()))
                                        .filter(any -> isTooLong(column)))
                                .map(attribute -> evolution.outgrew(column, attribute.name(), attribute.type())
                                        ? natural(session, plan, column).called(attribute.name())
                                        : adopted(session, plan, column, attribute))
                                .orElseGet(() -> natural(session, plan, column))
                        : own(session, plan, column, relation))
                .toList();
    }

    /** Another tool has left it to PostgreSQL to cut such a name. */
    private static boolean isTooLong(Column column) {
        return !Names.cut(column.source().name()).equals(column.source().name());
    }

    /** A table with rows that the source cannot send again, flagged ones or other labels', never narrows. */
    private Field own(Session session, TablePlan plan, Column column, @Nullable Relation relation) {
        Field natural = natural(session, plan, column);
        Relation.Attribute existing =
                relation == null ? null : relation.attribute(column.name()).orElse(null);
        if (existing == null || existing.type().equals(natural.type()) || column.override() != null) {
            return natural;
        }
        boolean keep = plan.keepsOthersRows()
                ? !Widening.widens(existing.type(), natural.type())
                : plan.isTracked()
                        && Widening.isSameFamily(existing.type(), natural.type())
                        && Widening.widens(natural.type(), existing.type());
        return keep ? keeping(session, column, existing) : natural;
    }

    private Field natural(Session session, TablePlan plan, Column column) {
        String wire = column.type().wire();
        String override = column.override();
        RichType rich = override == null ? column.type().rich() : new RichType.Named(override);
        String type = rich == null
                ? wire
                : types.resolve(
                                session,
                                rich,
                                plan.target().schema(),
                                plan.origin().database())
                        .orElseGet(() -> {
                            if (override != null) {
                                throw Failure.config("`types` gives the column "
                                        + column.source().name() + " the type " + override
                                        + ", which the target does not have. Name a PostgreSQL type.");
                            }
                            return wire;
                        });
        // An enum's binary form is its label.
        boolean direct = type.equals(wire) || rich instanceof RichType.Enumeration;
        return new Field(column.name(), column, type, direct ? null : casts.between(session, wire, type));
    }

    private Field adopted(Session session, TablePlan plan, Column column, Relation.Attribute existing) {
        String type = existing.type();
        if (types.mayWrite() && Evolution.isOn(plan)) {
            Evolution.addLabels(session, column, type);
        }
        if (column.codec() == Codec.REAL && type.equals("double precision")) {
            return new Field(existing.name(), column, type, Casts::sameDigits);
        }
        ZoneId zone = plan.settings().get(Setting.TIME_ZONE).orElse(null);
        return zone != null && dropsZone(column, type)
                ? new Field(existing.name(), column, type, casts.toWallClock(session, zone, type))
                : keeping(session, column, existing);
    }

    public static boolean dropsZone(Column column, String type) {
        return column.codec() == Codec.TIMESTAMPTZ && type.matches("timestamp.* without time zone");
    }

    private Field keeping(Session session, Column column, Relation.Attribute existing) {
        String wire = column.type().wire();
        String type = existing.type();
        return new Field(
                existing.name(),
                column,
                type,
                type.equals(wire)
                        ? null
                        : column.override() != null
                                ? casts.between(session, wire, type)
                                : casts.exactly(session, wire, type));
    }
}
