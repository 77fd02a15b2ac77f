package dev.rowhaul.target.stage;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.claim.Leftovers;
import dev.rowhaul.target.merge.Scope;
import dev.rowhaul.target.promote.Swap;
import dev.rowhaul.target.rename.Archive;
import dev.rowhaul.target.shape.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** A table out of readers' sight, which collects rows until they are merged or take the old table's place. */
public final class Stage {
    public enum Kind {
        /** Every row, in a table that is built to be swapped in. */
        REPLACEMENT,
        /** Whole rows, one per key. */
        ROWS,
        /** Just the keys that exist. */
        KEYS,
        /** A log of {@link Changes}. */
        CHANGES,
        /** The keys of parent rows, which bound a {@link Scope}. */
        PARENTS
    }

    static final String ARRIVAL = "_rowhaul_arrival";

    private static final int MOST_COLUMNS = 1600;

    private final Claimed table;
    private final Kind kind;
    private final List<Field> fields;
    private final String name;
    private final String sql;
    private volatile boolean large;
    private final String relation;
    private final boolean unlogged;
    private final AtomicLong rows = new AtomicLong();
    private final AtomicInteger commits = new AtomicInteger();
    private volatile boolean substituted;
    private long lastNote = Long.MAX_VALUE;
    private boolean created;

    private Stage(Claimed table, Kind kind, List<Field> fields, boolean shared) {
        this(
                table,
                kind,
                fields,
                shared,
                kind == Kind.PARENTS ? "parents" : kind == Kind.CHANGES ? "changes" : "stage");
    }

    private Stage(Claimed table, Kind kind, List<Field> fields, boolean shared, String purpose) {
        this.table = table;
        this.kind = kind;
        this.fields = fields;
        this.large = shared;
        this.name = "_rowhaul_" + purpose + "_" + table.slice();
        this.relation = name;
        this.sql = (shared || kind == Kind.REPLACEMENT || table.isLent() ? "_rowhaul." : "pg_temp.") + name;
        this.unlogged = kind != Kind.REPLACEMENT && isShared();
    }

    private Stage(Claimed table, TableName place, boolean unlogged) {
        this.table = table;
        this.kind = Kind.REPLACEMENT;
        this.fields = table.target().fields();
        this.large = false;
        this.name = "_rowhaul_stage_" + table.slice() + "_" + table.epoch();
        this.relation = place.name();
        this.sql = Sql.name(place);
        this.unlogged = unlogged;
    }

    /**
     * For every row of the table: a replacement where one could be swapped in, and else rows to merge.
     *
     * @param shared whether sessions other than the claim's will write to it
     */
    public static Stage forReload(Claimed table, boolean shared) {
        return Swap.isPossible(table)
                ? new Stage(table, Kind.REPLACEMENT, table.target().fields(), shared)
                : forRows(table, shared);
    }

    /** As {@link #forReload}, beside the destination and under a name that expires, so that none is ever used twice. */
    public static Stage forMigration(Claimed table, boolean unlogged) {
        if (!Swap.isPossible(table)) {
            return forRows(table, false);
        }
        TableName place = Archive.freeName(table.session(), table.plan().target(), "migration_stage__");
        Leftovers.expect(table.session(), table.slice(), place);
        return new Stage(table, place, unlogged);
    }

    /**
     * As {@link #forReload}, for rows that may repeat a key. The last of each key counts.
     *
     * @param form the plan's columns and, if it has a key, {@link Changes#SEQUENCE} and perhaps {@link Changes#DELETE}
     */
    public static Stage forLatest(Claimed table, List<Column> form) {
        Kind kind = Swap.isPossible(table) ? Kind.REPLACEMENT : Kind.ROWS;
        return new Stage(table, kind, table.target().fields(form), true);
    }

    public static Stage forRows(Claimed table, boolean shared) {
        return new Stage(table, Kind.ROWS, table.target().fields(), shared);
    }

    public static Stage forKeys(Claimed table, boolean shared) {
        return new Stage(table, Kind.KEYS, table.target().key(), shared);
    }

    /** Takes a plan's columns and those of {@link Changes}. */
    public static Stage forChanges(Claimed table, boolean shared) {
        return new Stage(table, Kind.CHANGES, table.target().fields(Changes.form(table.plan())), shared);
    }

    public static Stage forParents(Claimed table, List<Column> parentKey) {
        return new Stage(
                table, Kind.PARENTS, parentKey.stream().map(Field::plain).toList(), false);
    }

    /** @param number tells it from the table's other cascades */
    public static Stage forCascade(Claimed table, List<Column> columns, int number) {
        Stage stage = new Stage(
                table, Kind.PARENTS, table.target().fields(Cascades.form(columns)), false, "cascade" + number);
        stage.create(table.session());
        return stage;
    }

    /** Creates the table even though no row may come. */
    public Stage created() {
        create(table.session());
        return this;
    }

    public void drop() {
        if (!isUnused()) {
            table.session().execute("DROP TABLE IF EXISTS " + sql);
        }
    }

    /** Whether it is built to take the table's place, rather than to be merged. */
    public boolean isReplacement() {
        return kind == Kind.REPLACEMENT;
    }

    /** The last pending note that is of this stage's rows. */
    long lastNote() {
        return lastNote;
    }

    public static String dropAll(long slice) {
        return dropChanges(slice) + "; DROP TABLE IF EXISTS _rowhaul._rowhaul_stage_" + slice
                + ", pg_temp._rowhaul_stage_" + slice + ", pg_temp._rowhaul_parents_" + slice;
    }

    static String dropChanges(long slice) {
        return "DROP TABLE IF EXISTS _rowhaul._rowhaul_changes_" + slice + ", pg_temp._rowhaul_changes_" + slice;
    }

    public Claimed table() {
        return table;
    }

    /** Whether any session can write to it, rather than only the claim's. */
    public boolean isShared() {
        return !sql.startsWith("pg_temp");
    }

    /** Rows that have arrived, including any that were set aside. */
    public long rows() {
        return rows.get();
    }

    /** Whether the order of arrival matters, so that there must be one reader and one writer. */
    public static boolean needsOrder(TablePlan plan) {
        return plan.hasKey()
                && plan.settings().get(Setting.ON_DUPLICATE, Setting.OnDuplicate.FAIL) == Setting.OnDuplicate.FIRST;
    }

    /**
     * Commits a buffer's rows.
     *
     * @param columns what the buffer holds; the stage's other columns take their defaults
     * @param alongside runs in the same transaction, to mark the ranges that are now done
     */
    public void write(Session session, List<Column> columns, RowBuffer buffer, Runnable alongside) {
        if (buffer.rows() > 0) {
            create(session);
        }
        Map<Column, Field> byColumn =
                fields.stream().collect(Collectors.toMap(Field::column, field -> field, (first, again) -> first));
        List<Field> form = columns.stream().map(byColumn::get).toList();
        Scratch.transact(session, () -> {
            if (buffer.rows() > 0) {
                new StageWriter(table, session, sql, form).write(buffer);
            }
            alongside.run();
            table.fence(session);
        });
        rows.addAndGet(buffer.rows());
        commits.incrementAndGet();
        if (!buffer.substitutions().isEmpty()) {
            substituted = true;
        }
    }

    /** Takes all its rows from a query in the target that has its columns. */
    public synchronized void fill(String query) {
        Session session = table.session();
        String from = " FROM (" + query + "\n) q";
        if (fields.stream().allMatch(field -> field.cast() == null)) {
            // Unlike INSERT, this may use parallel workers. The casts only take domains off.
            rows.set(session.execute(createTable() + " AS SELECT "
                    + Sql.list(fields, field -> field.quoted() + "::" + field.type()) + from));
            created = true;
        } else {
            create(session);
            rows.set(session.execute("INSERT INTO " + sql + " SELECT " + Sql.list(fields, Field::converted) + from));
        }
        commits.incrementAndGet();
    }

    /** Call once all rows are in: checks the key, and indexes and analyzes the stage as far as its use needs. */
    public void seal() {
        Session session = table.session();
        if (kind == Kind.CHANGES && isUnused()) {
            return;
        }
        create(session);
        Seal seal = new Seal(this, substituted);
        rows.addAndGet(-seal.apply());
        if (seal.keepsLatest()) {
            commits.incrementAndGet();
        }
        if (table.isLent()) {
            // Changes from the log will be staged beside it before it commits.
            lastNote = new Notes(table).lastPending(session);
        }
    }

    public Kind kind() {
        return kind;
    }

    public List<Field> fields() {
        return fields;
    }

    /** What its indexes and companions are named after. */
    public String name() {
        return name;
    }

    /** Its own name, without the schema. */
    public String relation() {
        return relation;
    }

    public String sql() {
        return sql;
    }

    /** Whether nothing was ever written, so that the table does not even exist. */
    public synchronized boolean isUnused() {
        return !created;
    }

    /** Whether a snapshot could see some of its rows but not all. */
    public boolean grewInSteps() {
        return commits.get() > 1 || keepsFirst();
    }

    /** Statements that make it an ordinary table. While it is a stage, autovacuum would only hold up its indexes. */
    public String handOver() {
        return large ? "ALTER TABLE " + sql + " RESET (autovacuum_enabled); " : "";
    }

    /** Continues with rows that this object did not see arrive, and so knows nothing of. */
    synchronized void takeOver(long rowCount) {
        created = true;
        large = true;
        substituted = true;
        rows.set(rowCount);
        commits.addAndGet(2);
    }

    public synchronized void create(Session session) {
        if (created) {
            return;
        }
        List<Field> key = kind == Kind.PARENTS ? List.of() : table.target().key();
        List<String> columns = new ArrayList<>();
        for (Field field : fields) {
            String constraint = Names.fit(table.plan().target().name() + "_" + field.name() + "_not_null");
            columns.add(field.quoted() + " " + field.type()
                    + (key.contains(field) ? " CONSTRAINT " + Sql.name(constraint) + " NOT NULL" : "")
                    + Changes.defaultOf(field));
        }
        if (keepsFirst()) {
            columns.add(ARRIVAL + " bigint GENERATED ALWAYS AS IDENTITY");
        }
        if (columns.size() > MOST_COLUMNS) {
            throw Failure.target("staging its rows takes " + columns.size() + " columns, and PostgreSQL allows "
                    + MOST_COLUMNS + ". Leave some out with `exclude`"
                    + (kind == Kind.CHANGES ? ", or sync it with `strategy: full`." : "."));
        }
        Scratch.execute(
                session,
                createTable() + " (" + String.join(", ", columns) + ")"
                        + (large ? " WITH (autovacuum_enabled = false)" : ""));
        created = true;
    }

    /** Whether rows are numbered as they arrive, so that the first of each key can be kept. */
    boolean keepsFirst() {
        return kind != Kind.CHANGES && kind != Kind.PARENTS && needsOrder(table.plan());
    }

    private String createTable() {
        return "CREATE " + (unlogged ? "UNLOGGED " : "") + "TABLE " + sql;
    }
}
