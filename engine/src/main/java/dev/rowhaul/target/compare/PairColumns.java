package dev.rowhaul.target.compare;

import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Relation.Attribute;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.compare.Likeness.Level;
import dev.rowhaul.target.compare.Likeness.Mismatch;
import dev.rowhaul.target.shape.Named;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Compares two tables' definitions, and chooses the columns whose values can be compared. */
final class PairColumns {
    /** A column that both tables have. */
    record Shared(Attribute left, Attribute right) implements Named {
        @Override
        public String name() {
            return left.name();
        }

        /** The type that both have, length and precision aside. */
        Optional<String> type() {
            return Optional.of(bare(left)).filter(bare(right)::equals);
        }

        /** Its value in either table, in a type that is the same for both. */
        String value() {
            return type().isPresent() ? quoted() : quoted() + "::text";
        }

        boolean hasSameCollation() {
            return Objects.equals(left.collation(), right.collation());
        }

        /** As {@code _timestamp} or {@code _order} does, when a loader that guessed its type is replaced. */
        boolean gainedAType() {
            return name().matches("_[a-z0-9_]+")
                    && !name().equals(TablePlan.DELETED)
                    && left.type().equals("text")
                    && type().isEmpty();
        }

        private static String bare(Attribute column) {
            return column.type().replaceAll("\\([\\d,-]+\\)", "");
        }
    }

    private final TablePair pair;
    private final List<String> left;
    private final List<String> right;
    private final List<Shared> shared;

    PairColumns(TablePair pair, Relation left, Relation right) {
        this.pair = pair;
        this.left = names(left);
        this.right = names(right);
        this.shared = this.left.stream()
                .filter(this.right::contains)
                .map(name -> new Shared(
                        left.attribute(name).orElseThrow(),
                        right.attribute(name).orElseThrow()))
                .toList();
    }

    /** Level 2. Order is judged among the shared columns, so that one missing column is one mismatch. */
    Level names() {
        List<Mismatch> found = new ArrayList<>();
        left.stream()
                .filter(name -> !right.contains(name))
                .forEach(name -> found.add(new Mismatch(name, "only on the left", null, null, false)));
        right.stream()
                .filter(name -> !left.contains(name))
                .forEach(name -> found.add(new Mismatch(name, "only on the right", null, null, isStandard(name))));
        List<String> rightOrder = right.stream().filter(left::contains).toList();
        for (int i = 0; i < shared.size(); i++) {
            String ours = shared.get(i).name();
            String theirs = rightOrder.get(i);
            if (!ours.equals(theirs)) {
                found.add(new Mismatch(null, "order", ours, theirs, isMetadata(ours) && isMetadata(theirs)));
            }
        }
        return Level.of(
                2,
                found,
                pair.ignored().isEmpty() ? List.of() : List.of("ignored: " + String.join(", ", pair.ignored())));
    }

    /** Level 3. */
    Level types() {
        List<Mismatch> found = new ArrayList<>();
        for (Shared column : shared) {
            String name = column.name();
            Attribute ours = column.left();
            Attribute theirs = column.right();
            if (!ours.type().equals(theirs.type())) {
                found.add(new Mismatch(name, "type", ours.type(), theirs.type(), column.gainedAType()));
            }
            if (ours.notNull() != theirs.notNull()) {
                boolean tolerated = name.equals(TablePlan.DELETED) && theirs.notNull();
                found.add(new Mismatch(name, "nullability", nullability(ours), nullability(theirs), tolerated));
            }
            if (!column.hasSameCollation()) {
                found.add(new Mismatch(name, "collation", collation(ours), collation(theirs), false));
            }
        }
        return Level.of(3, found, List.of());
    }

    Optional<Shared> find(String name) {
        return shared.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    /** The columns of levels 4 and 5. One whose change of type is tolerated is among them, or a match could hide it. */
    List<Shared> compared() {
        return shared.stream()
                .filter(column -> !column.name().equals(TablePlan.TIMESTAMP))
                .filter(column -> column.type().isPresent() || column.gainedAType() || pair.asText())
                .toList();
    }

    /** Names the shared columns that are not {@link #compared}. */
    List<String> leftOut() {
        List<Shared> compared = compared();
        return shared.stream()
                .filter(column -> !compared.contains(column))
                .map(column -> column.name()
                        + (column.name().equals(TablePlan.TIMESTAMP)
                                ? " is left out: it is the time of the load"
                                : " is left out: its types differ. --compare-as-text includes it"))
                .toList();
    }

    private List<String> names(Relation table) {
        return table.attributes().stream()
                .map(Attribute::name)
                .filter(name -> !pair.ignored().contains(name))
                .toList();
    }

    private boolean isStandard(String name) {
        return List.of(pair.hashColumn(), TablePlan.TIMESTAMP, TablePlan.DELETED)
                .contains(name);
    }

    private boolean isMetadata(String name) {
        return isStandard(name) || name.equals(TablePlan.LABEL);
    }

    private static String nullability(Attribute column) {
        return column.notNull() ? "NOT NULL" : "nullable";
    }

    private static String collation(Attribute column) {
        return Objects.requireNonNullElse(column.collation(), "default");
    }
}
