package dev.rowhaul.target.shape;

import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.stage.Rejection;
import dev.rowhaul.target.stage.Scratch;
import dev.rowhaul.target.stage.Stage;
import dev.rowhaul.target.state.Made;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The indexes that rowhaul gives a table of its own: the key, and the source's other B-trees, none of them unique. */
public final class Indexes {
    /** Stands for the name of an index that PostgreSQL could not build, so that it is not tried at every run. */
    private static final String IMPOSSIBLE = "";

    private enum Kind {
        PRIMARY,
        /** A key that may hold NULL: in a partition column, or in rows that are older than its columns. */
        UNIQUE,
        PLAIN
    }

    private record Index(Kind kind, String name, List<String> columns) {
        String definition() {
            return kind + " (" + Sql.names(columns) + ")";
        }

        String create(String table, String as) {
            String list = " (" + Sql.names(columns) + ")";
            return switch (kind) {
                case PRIMARY -> "ALTER TABLE " + table + " ADD CONSTRAINT " + Sql.name(as) + " PRIMARY KEY" + list;
                case UNIQUE -> "CREATE UNIQUE INDEX " + Sql.name(as) + " ON " + table + list;
                case PLAIN -> "CREATE INDEX " + Sql.name(as) + " ON " + table + list;
            };
        }
    }

    private Indexes() {}

    /** Whether an index of rowhaul's already keeps the plan's key unique. */
    public static boolean hasKey(TargetTable target) {
        return wanted(target).stream().anyMatch(index -> index.kind() != Kind.PLAIN && isPresent(target, index));
    }

    /** The name of the plain index that rowhaul built on these columns. */
    public static Optional<String> plainOn(TargetTable target, List<String> columns) {
        String definition = new Index(Kind.PLAIN, "", columns).definition();
        return Optional.ofNullable(target.made().get(Made.Part.INDEX).get(definition))
                .filter(name -> exists(target, name));
    }

    /** Builds the indexes on a replacement, under names that it gives up in {@link #rename}. */
    public static void buildAside(Claimed table, Stage stage) {
        List<Index> wanted = wanted(table.target());
        for (int i = 0; i < wanted.size(); i++) {
            Index index = wanted.get(i);
            String create = index.create(stage.sql(), stage.name() + "_" + i);
            build(table, index, () -> Scratch.execute(table.session(), create));
        }
    }

    /** Names a swapped-in table's indexes as the old table's were. Returns each definition with its name. */
    public static Map<String, String> rename(Claimed table, Stage stage) {
        TargetTable target = table.target();
        Session session = table.session();
        Map<String, String> before = target.made().get(Made.Part.INDEX);
        Map<String, String> made = new HashMap<>();
        List<Index> wanted = wanted(target);
        for (int i = 0; i < wanted.size(); i++) {
            Index index = wanted.get(i);
            String aside = Sql.name(new TableName(target.plan().target().schema(), stage.name() + "_" + i));
            String name = IMPOSSIBLE;
            if (index.kind() != Kind.PLAIN || session.holds("SELECT to_regclass(?) IS NOT NULL", aside)) {
                String old = before.getOrDefault(index.definition(), IMPOSSIBLE);
                name = freeName(session, target, old.equals(IMPOSSIBLE) ? index.name() : old);
                session.execute("ALTER INDEX " + aside + " RENAME TO " + Sql.name(name));
            }
            made.put(index.definition(), name);
        }
        return made;
    }

    /** The statements that drop rowhaul's indexes which the plan no longer has. */
    static List<String> dropObsolete(TargetTable target) {
        List<String> wanted = wanted(target).stream().map(Index::definition).toList();
        List<String> statements = new ArrayList<>();
        target.made().get(Made.Part.INDEX).forEach((definition, name) -> {
            // Sources that share a table may each have indexes of their own.
            boolean anothers = target.plan().label() != null && definition.startsWith(Kind.PLAIN.name());
            if (wanted.contains(definition) || anothers || !exists(target, name)) {
                return;
            }
            if (!definition.startsWith(Kind.PRIMARY.name())) {
                statements.add("DROP INDEX "
                        + Sql.name(new TableName(target.plan().target().schema(), name)));
                return;
            }
            statements.add("ALTER TABLE " + target.sql() + " DROP CONSTRAINT " + Sql.name(name));
            target.relation().stream()
                    .flatMap(relation -> relation.attributes().stream())
                    .map(Relation.Attribute::name)
                    .filter(column -> definition.contains(Sql.name(column)))
                    .forEach(column -> statements.add(
                            "ALTER TABLE " + target.sql() + " ALTER " + Sql.name(column) + " DROP NOT NULL"));
        });
        return statements;
    }

    /** Builds what a merged table lacks, within its transaction. Returns each definition with its name. */
    public static Map<String, String> complete(Claimed table) {
        TargetTable target = table.target();
        Session session = table.session();
        Map<String, String> made = new HashMap<>(target.made().get(Made.Part.INDEX));
        List<String> wanted = wanted(target).stream().map(Index::definition).toList();
        made.keySet()
                .removeIf(definition -> !wanted.contains(definition)
                        && (target.plan().label() == null || !definition.startsWith(Kind.PLAIN.name())));
        for (Index index : wanted(target)) {
            if (!isPresent(target, index) && !IMPOSSIBLE.equals(made.get(index.definition()))) {
                String name = freeName(session, target, index.name());
                boolean built = build(
                        table, index, () -> session.savepoint(() -> session.execute(index.create(target.sql(), name))));
                made.put(index.definition(), built ? name : IMPOSSIBLE);
            }
        }
        return made;
    }

    /** A secondary index is a convenience, so one that is past the limits or types of a B-tree only earns a note. */
    private static boolean build(Claimed table, Index index, Runnable create) {
        try {
            create.run();
            return true;
        } catch (Failure e) {
            if (index.kind() != Kind.PLAIN || !Errors.sqlState(e).matches("54000|54011|42704")) {
                throw e;
            }
            table.tally().note("leaves out the index " + index.name() + ": " + Rejection.words(e));
            return false;
        }
    }

    private static List<Index> wanted(TargetTable target) {
        TablePlan plan = target.plan();
        List<Index> indexes = new ArrayList<>();
        if (target.isAdopted()) {
            return indexes;
        }
        String table = plan.target().name();
        if (plan.hasKey()) {
            Set<String> columns =
                    new LinkedHashSet<>(target.key().stream().map(Field::name).toList());
            if (plan.label() != null) {
                columns.add(plan.labelColumn());
            }
            TablePlan.Partition partition = plan.partition();
            if (partition != null) {
                columns.add(partition.column().name());
            }
            Index unique = new Index(Kind.UNIQUE, table + "_pkey", List.copyOf(columns));
            boolean keepsOlderRows = plan.settings().is(TablePlan.HAS_KEYLESS_ROWS)
                    || ((plan.isTracked() || plan.keepsOthersRows())
                            && (isPresent(target, unique)
                                    || target.key().stream()
                                            .map(Field::name)
                                            .anyMatch(target.shape().added()::contains)));
            indexes.add(
                    partition != null || keepsOlderRows || hasUsersPrimaryKey(target)
                            ? unique
                            : new Index(Kind.PRIMARY, unique.name(), unique.columns()));
        }
        for (TablePlan.Index index : plan.indexes()) {
            List<String> columns =
                    target.fields(index.columns()).stream().map(Field::name).toList();
            String name = index.name().startsWith(table + "_") ? index.name() : table + "_" + index.name() + "_idx";
            indexes.add(new Index(Kind.PLAIN, name, columns));
        }
        return indexes;
    }

    /** A table has room for one only. One that the user has renamed is theirs too. */
    private static boolean hasUsersPrimaryKey(TargetTable target) {
        return target.relation()
                .map(Relation::primaryKey)
                .filter(name -> !target.made().get(Made.Part.INDEX).containsValue(name))
                .isPresent();
    }

    private static boolean isPresent(TargetTable target, Index index) {
        return exists(target, target.made().get(Made.Part.INDEX).getOrDefault(index.definition(), IMPOSSIBLE));
    }

    private static boolean exists(TargetTable target, String name) {
        return target.relation()
                .filter(relation -> relation.indexes().contains(name))
                .isPresent();
    }

    /** Index names are per table in most sources, but per schema here. */
    public static String freeName(Session session, TargetTable target, String wish) {
        for (int n = 0; ; n++) {
            String name = Names.fit(n == 0 ? wish : wish + n);
            TableName qualified = new TableName(target.plan().target().schema(), name);
            if (session.holds("SELECT to_regclass(?) IS NULL", Sql.name(qualified))) {
                return name;
            }
        }
    }
}
