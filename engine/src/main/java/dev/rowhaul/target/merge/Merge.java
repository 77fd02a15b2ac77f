package dev.rowhaul.target.merge;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.shape.Indexes;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.stage.Changes;
import dev.rowhaul.target.stage.Notes;
import dev.rowhaul.target.stage.Rejection;
import dev.rowhaul.target.stage.Stage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Applies a stage to its table with set-based SQL, in the caller's transaction. A row that is already right is not
 * written. The three steps are separate so that tables tied by foreign keys can interleave them: {@link #makeRoom} on
 * children first, {@link #write} on parents first, {@link #finish} on children first.
 */
public final class Merge {
    /** From this size on, finding the changes first costs less than three joins of the whole stage. */
    private static final int NARROWED_ROWS = 2000;

    /** Up to one row in so many, a stage's rows are looked up one by one. */
    private static final int PROBED_SHARE = 5;

    private final Session session;
    private final Stage stage;
    private final Scope scope;
    private final TargetTable target;
    private final TablePlan plan;
    private final Match match;
    private final Notes notes;
    private final Tracking tracking;
    private final boolean deletes;
    private @Nullable References references;
    private Counts counts = Counts.NONE;

    /** What a merge wrote. A flagged row that comes back counts as inserted. */
    public record Counts(long inserted, long updated, long deleted, long setAside) {
        static final Counts NONE = new Counts(0, 0, 0, 0);

        Counts plus(Counts other) {
            return new Counts(
                    inserted + other.inserted,
                    updated + other.updated,
                    deleted + other.deleted,
                    setAside + other.setAside);
        }
    }

    public Merge(Stage stage, Scope scope) {
        this.session = stage.table().session();
        this.stage = stage;
        this.scope = scope;
        this.target = stage.table().target();
        this.plan = target.plan();
        this.match = new Match(stage, scope);
        this.notes = new Notes(stage.table());
        this.tracking = new Tracking(target);
        this.deletes = !stage.isUnused() && target.exists() && (scope.deletes() || stage.kind() == Stage.Kind.CHANGES);
    }

    /** Removes the rows that are gone and that nothing refers to, which frees their unique values for other rows. */
    public void makeRoom() {
        if (stage.kind() == Stage.Kind.CHANGES && !stage.isUnused()) {
            new Changes(stage).fold();
        }
        if (!deletes) {
            return;
        }
        // Only rowhaul's own key index rules out a key that is NULL or repeated in the target.
        if (scope == Scope.ALL
                && stage.kind() != Stage.Kind.KEYS
                && stage.kind() != Stage.Kind.CHANGES
                && stage.rows() > NARROWED_ROWS
                && Indexes.hasKey(target)) {
            match.narrow(outdated());
        }
        if (plan.isTracked()) {
            completeIdentity();
        }
        if (target.flagsDeletes()) {
            removed(session.execute(update(Map.of(TablePlan.DELETED, "true")) + " WHERE " + gone()));
        } else {
            references = new References(session, target);
            references.lock(gone());
            removed(session.execute(
                    "DELETE FROM " + target.sql() + " t WHERE " + gone() + references.andUnreferenced()));
        }
        // Rows that only a new key takes for the same are history, which a tracked table must not lose.
        if (scope == Scope.ALL && mayRepeatKeys(target) && !tracking.hasNewPlan()) {
            removed(session.execute("DELETE FROM " + target.sql() + " t WHERE " + duplicates(target)
                    + new References(session, target).andUnreferenced()));
        }
    }

    /** Updates and inserts. If the target refuses, finds the rows to blame. */
    public void write() {
        if (stage.isUnused()) {
            return;
        }
        if (stage.kind() == Stage.Kind.KEYS) {
            counts = counts.plus(new Counts(plan.isTracked() ? revive(stage.sql(), Map.of()) : 0, 0, 0, 0));
            return;
        }
        String rows = plan.hasKey() || !target.exists() || scope == Scope.NONE || stage.kind() == Stage.Kind.CHANGES
                ? match.present()
                : match.unmatchedTwins();
        try {
            attempt(rows);
        } catch (Failure e) {
            if (!Rejection.isRejection(e)) {
                throw e;
            }
            long setAside = new Suspects(stage, this::attempt, this::rewriteTogether).sortOut(unwritten(rows));
            counts = counts.plus(new Counts(0, 0, 0, setAside));
        }
        if (!plan.hasKey() && tracking.renewsHashes()) {
            plan.hashColumn()
                    .map(Sql::name)
                    .ifPresent(hash -> session.execute(
                            "UPDATE " + target.sql() + " t SET " + hash + " = " + tracking.hash("t") + " WHERE "
                                    + target.live("t") + " AND " + hash + " IS DISTINCT FROM " + tracking.hash("t")));
        }
    }

    /** Removes the rows that were referred to at first, unless they still are. */
    public Counts finish() {
        if (references != null && references.exist()) {
            references.refuseBreaking(gone());
            removed(session.execute("DELETE FROM " + target.sql() + " t WHERE " + gone()));
        }
        if (plan.hasKey() && target.exists() && !target.isAdopted() && !Indexes.hasKey(target)) {
            refuseRepeatedKeys();
        }
        return counts;
    }

    /** Whether no index keeps the key unique. That of a partitioned table does so only within a partition. */
    static boolean mayRepeatKeys(TargetTable target) {
        return target.plan().hasKey()
                && (!Indexes.hasKey(target) || target.plan().partition() != null);
    }

    /** A condition: {@code t} repeats the key of another row. */
    static String duplicates(TargetTable target) {
        return "(t.tableoid, t.ctid) IN (SELECT tableoid, ctid FROM (SELECT tableoid, ctid, row_number() OVER"
                + " (PARTITION BY " + Sql.list(target.key(), Field::quoted) + ") AS place FROM " + target.sql()
                + " t WHERE " + target.live("t") + ") r WHERE place > 1)";
    }

    private String gone() {
        return match.gone() + notes.andNotSetAside(stage);
    }

    /** Fills in a new column that helps to tell rows apart, or every old row would be flagged for lacking it. */
    private void completeIdentity() {
        List<String> added = target.shape().added();
        if (target.identity().stream().anyMatch(field -> added.contains(field.name()))) {
            Map<Boolean, List<Field>> isNew =
                    match.written().stream().collect(Collectors.partitioningBy(field -> added.contains(field.name())));
            long filled = session.execute(update(staged(isNew.getOrDefault(true, List.of()))) + " "
                    + match.pairedBy(isNew.getOrDefault(false, List.of())));
            // A keyed row is counted when it gets its new hash.
            counts = counts.plus(new Counts(0, plan.hasKey() ? 0 : filled, 0, 0));
        }
    }

    /** A new key must also fit the rows that the source cannot send again: flagged ones, and other labels'. */
    private void refuseRepeatedKeys() {
        String key = Sql.list(target.key(), field -> field.of("t"));
        for (String repeated : session.strings("SELECT " + Match.describe(target.key(), "t") + " FROM " + target.sql()
                + " t WHERE (" + key + ") IS NOT NULL GROUP BY " + key
                + (plan.label() == null ? "" : ", " + Sql.name(plan.labelColumn()))
                + " HAVING count(*) > 1 LIMIT 1")) {
            throw Failure.blocked("several of the rows that the table keeps would have the new key " + repeated
                    + ". Delete those that the source no longer has, or keep the old `key`.");
        }
    }

    private void removed(long rows) {
        counts = counts.plus(new Counts(0, 0, rows, 0));
    }

    private void attempt(String rows) {
        counts = counts.plus(session.savepoint(() -> {
            if (!plan.hasKey() || !target.exists()) {
                return new Counts(insert(rows), 0, 0, 0);
            }
            boolean probing = probesKey();
            if (probing) {
                session.execute("SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off");
            }
            boolean counted = stage.rows() > NARROWED_ROWS && !mayRepeatKeys(target);
            String beyond = counted ? beyondLastKey() : "false";
            String known = "(SELECT * FROM " + rows + " s WHERE " + beyond + " IS NOT TRUE)";
            String sought = probing ? inKeyOrder(known) : known;
            long updated = update(sought);
            long revived = plan.isTracked() ? revive(sought, assignments()) : 0;
            // The search for new rows can end when all that were not just written have turned up.
            String limit = counted
                    ? " LIMIT " + (session.number("SELECT count(*) FROM " + known + " s") - updated - revived)
                    : "";
            long inserted = insert("((SELECT * FROM " + known + " s WHERE NOT EXISTS (" + partner() + ")" + limit
                    + ") UNION ALL SELECT * FROM " + rows + " s WHERE " + beyond + ")");
            if (probing) {
                session.execute("SET LOCAL enable_hashjoin TO DEFAULT; SET LOCAL enable_mergejoin TO DEFAULT");
            }
            return new Counts(revived + inserted, updated, 0, 0);
        }));
    }

    /** A condition: a staged row's key is above all of the table's. Most new rows' are, and need not be looked up. */
    private String beyondLastKey() {
        if (target.key().size() > 1 || !target.key().get(0).type().matches("smallint|integer|bigint")) {
            return "false";
        }
        Field key = target.key().get(0);
        String last = session.strings("SELECT max(" + key.quoted() + ") FROM " + target.sql())
                .get(0);
        return last == null ? "true" : "(" + key.of("s") + " > " + Sql.literal(last) + ")";
    }

    /** For thousands of changes the planner would scan the table, though looking each up by key takes a third less. */
    private boolean probesKey() {
        return stage.rows() > NARROWED_ROWS
                && stage.rows() < target.checkpoint().rows() / PROBED_SHARE
                && !mayRepeatKeys(target);
    }

    /** Lookups that walk the index in order find its pages at hand, which saves a fifth on scattered updates. */
    private String inKeyOrder(String rows) {
        return "(SELECT * FROM " + rows + " s ORDER BY " + Sql.list(target.key(), field -> field.of("s")) + ")";
    }

    private String partner() {
        return "SELECT FROM " + target.sql() + " t WHERE " + match.sameKey();
    }

    private long update(String rows) {
        return assignments().isEmpty()
                ? 0
                : session.execute(update(assignments()) + " FROM " + rows + " s WHERE " + match.sameKey() + " AND "
                        + target.live("t") + " AND " + outdated());
    }

    private long revive(String rows, Map<String, String> assignments) {
        Map<String, String> all = new LinkedHashMap<>(assignments);
        all.put(TablePlan.DELETED, "false");
        return session.execute(
                update(all) + " FROM " + rows + " s WHERE " + match.sameKey() + " AND " + TargetTable.flagged("t"));
    }

    private long insert(String rows) {
        Map<String, String> values = tracking.stamped(staged(match.written()));
        plan.hashColumn().ifPresent(hash -> values.put(hash, tracking.hash("s")));
        if (plan.isTracked()) {
            values.put(TablePlan.DELETED, "false");
        }
        if (plan.label() != null) {
            values.put(plan.labelColumn(), Sql.literal(plan.label()));
        }
        return session.execute("INSERT INTO " + target.sql() + " (" + Sql.names(values.keySet())
                + ") OVERRIDING SYSTEM VALUE SELECT " + String.join(", ", values.values()) + " FROM " + rows
                + " s");
    }

    /** An UPDATE of {@code t}, up to its FROM or WHERE. */
    private String update(Map<String, String> values) {
        return "UPDATE " + target.sql() + " t SET "
                + Sql.list(
                        tracking.stamped(values).entrySet(),
                        value -> Sql.name(value.getKey()) + " = " + value.getValue());
    }

    private Map<String, String> assignments() {
        Map<String, String> values = staged(updatable());
        plan.hashColumn().ifPresent(hash -> values.put(hash, tracking.updatedHash(hash)));
        return values;
    }

    private static Map<String, String> staged(List<Field> fields) {
        Map<String, String> values = new LinkedHashMap<>();
        fields.forEach(field -> values.put(field.name(), field.of("s")));
        return values;
    }

    /** Key columns too, since equal keys can differ in their bytes, as 1.0 and 1.00 do. */
    private List<Field> updatable() {
        List<String> insertOnly = plan.settings().get(TablePlan.INSERT_ONLY, List.of());
        return match.written().stream()
                .filter(field -> !insertOnly.contains(field.name()))
                .filter(field -> target.relation()
                        .flatMap(relation -> relation.attribute(field.name()))
                        .filter(Relation.Attribute::alwaysIdentity)
                        .isEmpty())
                .filter(field -> !plan.key().contains(field.column())
                        || !field.column().codec().isInteger())
                .toList();
    }

    private String outdated() {
        return "(" + Match.differ(updatable())
                + plan.hashColumn().map(hash -> " OR " + tracking.isStale(hash)).orElse("") + ")";
    }

    /** Those of the rows that the table does not hold as they are, under the alias {@code s}. */
    private String unwritten(String rows) {
        return !plan.hasKey() || !target.exists()
                ? rows + " s"
                : rows + " s WHERE NOT EXISTS (" + partner() + " AND " + target.live("t") + " AND NOT " + outdated()
                        + ")";
    }

    /**
     * Rows that trade unique values fit in no order, so all are taken out and put back. That is safe only where a row is
     * nothing but what the source says, and nothing refers to it.
     */
    private boolean rewriteTogether(String rows) {
        if (!plan.hasKey()
                || !target.shape().foreign().isEmpty()
                || !target.shape().kept().isEmpty()
                || new References(session, target).exist()) {
            return false;
        }
        try {
            counts = counts.plus(session.savepoint(() -> {
                long existed = session.execute(
                        "DELETE FROM " + target.sql() + " t USING " + rows + " s WHERE " + match.sameKey());
                return new Counts(insert(rows) - existed, existed, 0, 0);
            }));
            return true;
        } catch (Failure e) {
            if (!Rejection.isRejection(e)) {
                throw e;
            }
            return false;
        }
    }
}
