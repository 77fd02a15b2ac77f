package dev.rowhaul.target.stage;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.table.Column;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.shape.TargetTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Plays out the foreign-key actions that a log left out, by adding them to the children's stages of changes. An action
 * hits each child as it was at that point of the log, so this comes before the changes are folded.
 */
public final class Cascades {
    /** Logged changes are numbered this far apart, which leaves room for those that follow from each. */
    public static final long STEP = 1024;

    private static final String HITS = "pg_temp.rowhaul_hits";

    /**
     * One foreign key's parent changes.
     *
     * @param events a stage of {@link #form}
     * @param changes the child's stage
     * @param truncated whether the rows in the child's table no longer count
     * @param onward the keys whose parent is this child
     */
    public record Rule(Stage events, List<Column> columns, Stage changes, boolean truncated, List<Onward> onward) {}

    /** What a change to the {@code references} of a child means for its own children, which {@code rule} reaches. */
    public record Onward(Rule rule, List<Column> references, Effect onDelete, Effect onUpdate) {}

    public enum Effect {
        NOTHING,
        CASCADE,
        SET_NULL
    }

    private final Session session;
    private final List<Rule> rules;
    private final Stage stage;
    private final TargetTable target;
    private final List<Field> fields;

    private Cascades(List<Rule> rules) {
        this.rules = rules;
        this.stage = rules.get(0).changes();
        this.session = stage.table().session();
        this.target = stage.table().target();
        this.fields = target.fields();
    }

    /** An event: the parent's old values, its new ones, whether the children are deleted, and when. */
    public static List<Column> form(List<Column> columns) {
        return Stream.of(
                        Changes.copies(columns, "_rowhaul_was_"),
                        Changes.copies(columns, "_rowhaul_now_"),
                        List.of(Changes.DELETE, Changes.SEQUENCE))
                .flatMap(List::stream)
                .toList();
    }

    /** Within the transaction that merges the stages. A table's turn comes once all its parents have had theirs. */
    public static void play(List<Rule> rules) {
        Map<Stage, List<Rule>> waiting =
                rules.stream().collect(Collectors.groupingBy(Rule::changes, LinkedHashMap::new, Collectors.toList()));
        while (!waiting.isEmpty()) {
            List<Stage> fed = waiting.values().stream()
                    .flatMap(List::stream)
                    .flatMap(rule -> rule.onward().stream())
                    .map(onward -> onward.rule().changes())
                    .toList();
            List<Rule> next = waiting.values().stream()
                    .filter(own -> !fed.contains(own.get(0).changes()))
                    .findFirst()
                    .orElseThrow();
            waiting.remove(next.get(0).changes());
            new Cascades(next).play();
        }
        rules.forEach(rule -> rule.events().drop());
    }

    /** Each round applies the earliest event that hits each row, and the result may be hit by a later one. */
    private void play() {
        rules.forEach(rule -> session.execute("ANALYZE " + rule.events().sql()));
        String hits = "SELECT DISTINCT ON ("
                + each(target.key().size(), i -> before(target.key().get(i)))
                + ", version) * FROM (" + rules.stream().map(this::hits).collect(Collectors.joining(" UNION ALL "))
                + ") h ORDER BY "
                + each(target.key().size(), i -> before(target.key().get(i))) + ", version, sequence";
        while (session.execute("CREATE TABLE " + HITS + " AS " + hits) > 0) {
            List<Field> oldKey = target.fields(Changes.oldKey(target.plan()));
            session.execute("INSERT INTO " + stage.sql() + " (" + Sql.list(fields, Field::quoted) + ", "
                    + Sql.list(oldKey, Field::quoted) + ", _rowhaul_delete, _rowhaul_sequence) SELECT "
                    + Sql.list(fields, this::after) + ", " + Sql.list(target.key(), this::oldKey)
                    + ", deleted, sequence FROM " + HITS);
            rules.get(0).onward().forEach(this::passOn);
            session.execute("DROP TABLE " + HITS);
        }
        session.execute("DROP TABLE " + HITS + "; ANALYZE " + stage.sql() + " (" + Sql.list(target.key(), Field::quoted)
                + ", _rowhaul_delete)");
    }

    /** The versions of child rows that were current when an event of this rule came, each with what became of it. */
    private String hits(Rule rule) {
        List<Field> referring = target.fields(rule.columns());
        String all = Sql.list(fields, Field::quoted);
        String versions = "SELECT " + all + ", _rowhaul_sequence FROM " + stage.sql() + " WHERE NOT _rowhaul_delete"
                + (rule.truncated()
                        ? ""
                        : " UNION ALL SELECT " + all + ", -1 FROM " + target.sql() + " t WHERE " + target.live("t"));
        String endOfStep = "(e._rowhaul_sequence | " + (STEP - 1) + ")";
        List<String> sameRow = new ArrayList<>();
        for (int i = 0; i < target.key().size(); i++) {
            Field key = target.key().get(i);
            sameRow.add("coalesce(n._rowhaul_old_" + i + ", " + key.of("n") + ") = " + key.of("v"));
        }
        return "SELECT " + Sql.list(fields, field -> field.of("v") + " AS " + before(field)) + ", "
                + Sql.list(
                        fields,
                        field -> (referring.contains(field)
                                        ? "CASE WHEN e._rowhaul_delete THEN " + field.of("v") + " ELSE e._rowhaul_now_"
                                                + referring.indexOf(field) + " END"
                                        : field.of("v"))
                                + " AS " + after(field))
                + ", e._rowhaul_delete AS deleted, v._rowhaul_sequence AS version,"
                + " greatest(v._rowhaul_sequence, e._rowhaul_sequence) + 1 AS sequence FROM (" + versions + ") v JOIN "
                + rule.events().sql() + " e ON "
                + Sql.all(referring, field -> field.of("v") + " = e._rowhaul_was_" + referring.indexOf(field))
                + " AND v._rowhaul_sequence <= " + endOfStep
                + " AND (e._rowhaul_delete OR (" + each(referring.size(), i -> "e._rowhaul_was_" + i)
                + ") IS DISTINCT FROM (" + each(referring.size(), i -> "e._rowhaul_now_" + i) + "))"
                + " WHERE NOT EXISTS (SELECT FROM " + stage.sql() + " n WHERE " + String.join(" AND ", sameRow)
                + " AND n._rowhaul_sequence > v._rowhaul_sequence AND n._rowhaul_sequence <= " + endOfStep + ")";
    }

    private void passOn(Onward onward) {
        List<Field> references = target.fields(onward.references());
        String changed = "(" + Sql.list(references, this::before) + ") IS DISTINCT FROM ("
                + Sql.list(references, this::after) + ")";
        session.execute(
                "INSERT INTO " + onward.rule().events().sql() + " SELECT " + Sql.list(references, this::before) + ", "
                        + Sql.list(
                                references,
                                field -> "CASE WHEN NOT deleted AND " + (onward.onUpdate() == Effect.CASCADE) + " THEN "
                                        + after(field) + " END")
                        + ", deleted AND " + (onward.onDelete() == Effect.CASCADE) + ", sequence FROM " + HITS
                        + " WHERE CASE WHEN deleted THEN " + (onward.onDelete() != Effect.NOTHING) + " ELSE "
                        + (onward.onUpdate() != Effect.NOTHING) + " AND " + changed + " END");
    }

    /** A deleted row has none, or folding would stage its deletion again, which a stage's unique index refuses. */
    private String oldKey(Field field) {
        return "CASE WHEN NOT deleted THEN " + before(field) + " END";
    }

    private String before(Field field) {
        return "before_" + fields.indexOf(field);
    }

    private String after(Field field) {
        return "after_" + fields.indexOf(field);
    }

    private static String each(int count, IntFunction<String> sql) {
        return IntStream.range(0, count).mapToObj(sql).collect(Collectors.joining(", "));
    }
}
