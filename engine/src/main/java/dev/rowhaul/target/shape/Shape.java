package dev.rowhaul.target.shape;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.promote.Dependents;
import dev.rowhaul.target.state.Made;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a table should have, and how they differ from those that it has.
 *
 * @param wanted name to type, in order: the source's columns, then rowhaul's own
 * @param dropped rowhaul's columns that the plan no longer has, and that can go
 * @param kept those that stay with their data, each with the reason
 * @param foreign columns that the user added
 * @param relaxed adopted columns that lose NOT NULL, as the source no longer has a value for each row
 */
public record Shape(
        Map<String, String> wanted,
        List<String> added,
        List<Retyped> retyped,
        List<String> dropped,
        Map<String, String> kept,
        List<String> foreign,
        List<String> relaxed) {

    private static final String FLAG = " NOT NULL DEFAULT false";

    public record Retyped(String name, String from, String to) {
        /** Whether the column still holds the same kind of value, so that what reads it should go on working. */
        boolean isSafe() {
            return Widening.isSameFamily(from, to) || Widening.widens(from, to);
        }
    }

    static Shape ofNewTable(TablePlan plan, List<Field> fields) {
        return new Shape(wanted(plan, fields), List.of(), List.of(), List.of(), Map.of(), List.of(), List.of());
    }

    static Shape of(Session session, TablePlan plan, List<Field> fields, Relation relation, Made made) {
        Shape shape = new Shape(
                wanted(plan, fields),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new LinkedHashMap<>(),
                new ArrayList<>(),
                new ArrayList<>());
        shape.wanted.keySet().stream()
                .filter(name -> relation.attribute(name).isEmpty())
                .forEach(shape.added::add);
        for (Field field : fields) {
            relation.attribute(field.name())
                    .filter(existing -> !existing.type().equals(field.type()))
                    .ifPresent(existing -> shape.retyped.add(new Retyped(field.name(), existing.type(), field.type())));
        }
        Map<String, String> ours = made.get(Made.Part.COLUMN);
        Evolution evolution = new Evolution(plan, made);
        for (Relation.Attribute attribute : relation.attributes()) {
            String name = attribute.name();
            if (shape.wanted.containsKey(name)) {
                continue;
            }
            if (!ours.containsKey(name) && !evolution.filled(name)) {
                shape.foreign.add(name);
            } else if (plan.isTracked() || plan.keepsOthersRows()) {
                String why = plan.label() == null ? "earlier rows have it" : "other sources share the table";
                shape.kept.put(name, plan.isTracked() ? "the table is tracked" : why);
            } else {
                Dependents.ofColumn(session, relation, name, made)
                        .ifPresentOrElse(
                                dependent -> shape.kept.put(name, dependent + " depends on it"),
                                () -> shape.dropped.add(name));
            }
        }
        Stream.concat(
                        shape.kept.keySet().stream(),
                        fields.stream()
                                .filter(field -> field.column().source().nullable())
                                .map(Field::name))
                .filter(name -> evolution.required(name)
                        && relation.attribute(name)
                                .filter(Relation.Attribute::notNull)
                                .isPresent())
                .forEach(shape.relaxed::add);
        return shape;
    }

    private static Map<String, String> wanted(TablePlan plan, List<Field> fields) {
        Map<String, String> wanted = new LinkedHashMap<>();
        fields.forEach(field -> wanted.put(field.name(), field.type()));
        for (String name : plan.ownColumns()) {
            wanted.put(
                    name,
                    switch (name) {
                        case TablePlan.TIMESTAMP -> "timestamp with time zone";
                        case TablePlan.DELETED -> "boolean" + FLAG;
                        default -> "text";
                    });
        }
        return wanted;
    }

    /** Whether a value of {@link #wanted} makes a column of this type. */
    static boolean defines(@Nullable String definition, String type) {
        return type.equals(definition) || (type + FLAG).equals(definition);
    }

    public boolean isChanging() {
        return !added.isEmpty() || !retyped.isEmpty() || !dropped.isEmpty() || !relaxed.isEmpty();
    }

    String definition(String column) {
        return Sql.name(column) + " " + wanted.get(column);
    }

    List<String> describe() {
        List<String> lines = new ArrayList<>();
        added.forEach(name -> lines.add("adds the column " + name));
        retyped.forEach(
                one -> lines.add("changes the column " + one.name() + " from " + one.from() + " to " + one.to()));
        dropped.forEach(name -> lines.add("drops the column " + name + ", which is no longer copied"));
        relaxed.forEach(name -> lines.add("lets the column " + name + " hold NULL"));
        kept.forEach((name, why) ->
                lines.add("keeps the column " + name + " with its data, though it is no longer copied: " + why));
        return lines;
    }
}
