package dev.rowhaul.target.merge;

import dev.rowhaul.pg.Sql;
import dev.rowhaul.table.Column;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.stage.Stage;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The target rows that a stage speaks for in full, so that one which it lacks has been deleted in the source. */
public final class Scope {
    /** Absence from the stage says nothing. */
    public static final Scope NONE = new Scope(null, false, stage -> "false");

    public static final Scope ALL = new Scope(null, true, stage -> "true");

    private final Function<Stage, String> condition;

    private final @Nullable Stage parents;

    private final boolean deletes;

    private Scope(@Nullable Stage parents, boolean deletes, Function<Stage, String> condition) {
        this.deletes = deletes;
        this.parents = parents;
        this.condition = condition;
    }

    /**
     * The rows whose parent has changed, is gone or never was.
     *
     * @param parents holds every parent, and each changed one a second time
     */
    public static Scope withoutSettledParent(Stage parents, List<Column> columns) {
        List<Field> referring = parents.table().target().fields(columns);
        String keys = keys(parents, referring);
        return new Scope(
                parents,
                true,
                stage -> "NOT EXISTS (SELECT FROM (SELECT " + keys + " FROM " + parents.sql() + " GROUP BY "
                        + keys + " HAVING count(*) = 1) p (" + Sql.list(referring, Field::quoted) + ") WHERE "
                        + Sql.all(referring, field -> field.of("p") + " = " + field.of("t")) + ")");
    }

    /** @param condition on the target row called {@code t} */
    public static Scope where(String condition) {
        return new Scope(null, true, stage -> "(" + condition + ")");
    }

    /** Deletes nothing, but a keyless row that is already among these is not added again. */
    public static Scope alreadyAmong(String condition) {
        return new Scope(null, false, stage -> "(" + condition + ")");
    }

    boolean deletes() {
        return deletes;
    }

    public void drop() {
        if (parents != null) {
            parents.drop();
        }
    }

    /** Whether a merge of the stage would delete or flag any row. */
    public boolean losesRows(Stage stage) {
        Claimed table = stage.table();
        stage.create(table.session());
        return table.session()
                .holds("SELECT count(*) > 0 FROM " + table.target().sql() + " t WHERE "
                        + new Match(stage, this).gone());
    }

    /** A condition on the target row called {@code t}. */
    String covers(Stage stage) {
        return condition.apply(stage);
    }

    /** The parents' keys, in the types of the columns that refer to them. */
    private static String keys(Stage parents, List<Field> referring) {
        Claimed table = parents.table();
        return Sql.list(IntStream.range(0, referring.size()).boxed().toList(), i -> {
            Field key = parents.fields().get(i);
            return table.casts()
                    .between(table.session(), key.type(), referring.get(i).type())
                    .apply(key.quoted());
        });
    }
}
