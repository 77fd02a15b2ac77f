package dev.rowhaul.table;

import dev.rowhaul.run.Failure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Resolves a source table and its settings into a {@link TablePlan}, or says what is wrong with them. */
public final class Planner {
    /** Every PostgreSQL table has these, so a source column of the same name gains an underscore. */
    private static final Set<String> SYSTEM_COLUMNS = Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

    private final SourceTable table;
    private final TableSettings settings;
    private final Names names;

    /** @param table with the columns that key expressions compute already among its own */
    public Planner(SourceTable table, TableSettings settings) {
        this.table = table;
        this.settings = settings;
        this.names = settings.get(Setting.NAMES, Names.LOWER);
    }

    /** The name that the settings give a source table in the target schema. */
    public static TableName targetName(String schema, String table, TableSettings settings) {
        Names rule = settings.get(Setting.NAMES, Names.LOWER);
        // Whoever made the table that is adopted has left it to PostgreSQL to shorten a long name.
        boolean cutByPostgres = rule == Names.KEEP && settings.is(Setting.ADOPT);
        return new TableName(
                schema,
                settings.get(Setting.AS)
                        .map(Names::fit)
                        .orElseGet(() -> cutByPostgres ? Names.cut(table) : rule.apply(table)));
    }

    /** The {@code _source} value of a table's rows. Under {@code full_by_source} it is the database's name by default. */
    public static @Nullable String label(TableSettings settings, Origin origin) {
        boolean bySource = settings.get(Setting.STRATEGY, Setting.Strategy.AUTO) == Setting.Strategy.FULL_BY_SOURCE;
        return settings.get(Setting.LABEL).orElse(bySource ? origin.database() : null);
    }

    public TablePlan plan(String source, Origin origin, TableName target) {
        Set<SourceColumn> selected = Set.copyOf(selected());
        List<SourceColumn> key = key(selected);
        Map<String, Column> columns = new LinkedHashMap<>();
        for (SourceColumn column : table.columns()) {
            if (selected.contains(column) || key.contains(column)) {
                columns.put(column.name(), column(column, key.contains(column)));
            }
        }
        if (columns.isEmpty()) {
            throw table.columns().isEmpty()
                    ? Failure.source("no column of " + table.name()
                            + " can be seen. Grant SELECT on it, mend it if it is a broken view, or skip it.")
                    : Failure.config("no column is left to copy. Check `columns` and `exclude`.");
        }
        List<Column> all = List.copyOf(columns.values());
        List<Column> keyColumns =
                copied(key.stream().map(SourceColumn::name).toList(), columns).orElseThrow();
        String label = label(settings, origin);
        TablePlan plan = new TablePlan(
                source,
                origin,
                table,
                target,
                all,
                keyColumns,
                hashed(all),
                indexes(columns, keyColumns),
                label,
                partition(columns, label != null),
                settings);
        refuseCollisions(plan);
        return plan;
    }

    static Failure missingColumn(SourceTable table, String name, Setting<?> setting) {
        String known = table.columns().stream().map(SourceColumn::name).collect(Collectors.joining(", "));
        return Failure.source("`" + setting + "` names the column " + name + ", which " + table.name()
                + " does not have. Its columns are " + known + ".");
    }

    /** The column that a setting names. */
    public static SourceColumn require(SourceTable table, String name, Setting<?> setting) {
        return table.column(name).orElseThrow(() -> missingColumn(table, name, setting));
    }

    /** As {@link #require}, but its name in the target will do too. */
    private SourceColumn byEitherName(String name, Setting<?> setting) {
        return table.column(name)
                .or(() -> Names.find(table.columns(), column -> names.apply(column.name()), name))
                .orElseThrow(() -> missingColumn(table, name, setting));
    }

    private List<SourceColumn> selected() {
        // A source that is itself a tracked copy has a hash column too, which dbextractors overwrites.
        Optional<String> replaced = TablePlan.hashColumn(settings).filter(any -> names == Names.MAGE);
        return choose(Setting.COLUMNS, Setting.EXCLUDE).stream()
                .filter(column -> replaced.filter(hash -> hash.equals(names.apply(column.name())))
                        .isEmpty())
                .toList();
    }

    /** An excluded column need not exist: a glob's list covers many tables, and a dropped column is no fault. */
    private List<SourceColumn> choose(Setting<List<String>> include, Setting<List<String>> exclude) {
        List<SourceColumn> included = settings.get(include)
                .map(list -> list.stream()
                        .filter(name -> !settings.is(Setting.IGNORE_MISSING_COLUMNS)
                                || table.column(name).isPresent())
                        .map(name -> require(table, name, include))
                        .toList())
                .orElse(table.columns());
        List<SourceColumn> excluded = settings.get(exclude, List.of()).stream()
                .flatMap(name -> table.column(name).stream())
                .toList();
        return included.stream().filter(column -> !excluded.contains(column)).toList();
    }

    /** The configured key; else the primary key; else the narrowest unique index without NULLs; else none. */
    private List<SourceColumn> key(Set<SourceColumn> selected) {
        Optional<List<Setting.KeyPart>> configured = settings.get(Setting.KEY);
        if (configured.isPresent()) {
            List<SourceColumn> key = configured.get().stream()
                    .map(part -> byEitherName(part.name(), Setting.KEY))
                    .distinct()
                    .toList();
            for (SourceColumn column : key) {
                if (column.expression() == null && !selected.contains(column)) {
                    throw Failure.config("the key column " + column.name()
                            + " is not among the copied columns. Select it, or change `key`.");
                }
            }
            return key;
        }
        return table.indexes().stream()
                .filter(SourceTable.Index::unique)
                .sorted(Comparator.comparing((SourceTable.Index index) -> !index.primary())
                        .thenComparing(index -> index.columns().size())
                        .thenComparing(SourceTable.Index::name))
                .filter(index -> index.columns().stream()
                        .allMatch(name -> table.column(name)
                                .filter(column -> !column.nullable() && selected.contains(column))
                                .isPresent()))
                .findFirst()
                .map(index -> index.columns().stream()
                        .map(name -> require(table, name, Setting.KEY))
                        .toList())
                .orElse(List.of());
    }

    private Column column(SourceColumn column, boolean inKey) {
        ColumnType type = column.type();
        if (type == null) {
            throw Failure.source("the column " + column.name() + " has the type " + column.declaration()
                    + ", which rowhaul cannot read. Leave it out with `exclude`, or copy a view that converts it.");
        }
        String name = names.apply(column.name());
        if (name.isEmpty()) {
            throw Failure.config("`names` leaves nothing of the name of the column " + column.name()
                    + ". Exclude it, or copy a view that renames it.");
        }
        return new Column(
                SYSTEM_COLUMNS.contains(name) ? name + "_" : name,
                column,
                inKey ? type.readable() : type,
                override(column));
    }

    /** The most specific entry of {@code types}: for the column, for its whole type, or for its type's name. */
    private @Nullable String override(SourceColumn column) {
        Map<String, String> types = settings.get(Setting.TYPES, Map.of());
        List<String> keys = List.copyOf(types.keySet());
        // A column that is called `date` or `text` must not turn the entry for that type into its own, or the reverse.
        Optional<String> byColumn = Names.find(keys, key -> key, table.name().name() + "." + column.name())
                .or(() -> Names.find(keys, key -> key, column.name()).filter(key -> !namesAType(key)));
        return byColumn.or(() -> Names.find(keys, key -> key, column.declaration()))
                .or(() -> Names.find(keys, key -> key, column.typeName()))
                .map(types::get)
                .orElse(null);
    }

    private boolean namesAType(String key) {
        return table.columns().stream().anyMatch(column -> column.typeName().equals(key.toLowerCase(Locale.ROOT)));
    }

    private List<Column> hashed(List<Column> columns) {
        Set<SourceColumn> chosen = Set.copyOf(choose(Setting.HASH_INCLUDE, Setting.HASH_EXCLUDE));
        List<Column> hashed = columns.stream()
                .filter(column -> chosen.contains(column.source()))
                .toList();
        if (hashed.isEmpty()) {
            throw Failure.config("no column is left to hash. Check `hash_include` and `hash_exclude`.");
        }
        return hashed;
    }

    private List<TablePlan.Index> indexes(Map<String, Column> columns, List<Column> key) {
        Map<List<Column>, TablePlan.Index> indexes = new LinkedHashMap<>();
        for (SourceTable.Index index : table.indexes()) {
            copied(index.columns(), columns)
                    .filter(covered -> index.btree() && !covered.equals(key))
                    .ifPresent(covered ->
                            indexes.putIfAbsent(covered, new TablePlan.Index(names.apply(index.name()), covered)));
        }
        return List.copyOf(indexes.values());
    }

    private static Optional<List<Column>> copied(List<String> sourceNames, Map<String, Column> columns) {
        List<Column> found = new ArrayList<>();
        for (String name : sourceNames) {
            Column column = columns.get(name);
            if (column == null) {
                return Optional.empty();
            }
            found.add(column);
        }
        return Optional.of(List.copyOf(found));
    }

    private TablePlan.@Nullable Partition partition(Map<String, Column> columns, boolean labelled) {
        Setting.Partitioning wanted = settings.get(Setting.PARTITION).orElse(null);
        if (wanted == null) {
            return null;
        }
        Column column = labelled && wanted.column().equals(TablePlan.labelColumn(settings))
                ? Column.of(SourceColumn.computed(wanted.column(), Codec.TEXT, "NULL"))
                : columns.get(byEitherName(wanted.column(), Setting.PARTITION).name());
        if (column == null) {
            throw Failure.config("the partition column " + wanted.column() + " is not copied. Select it.");
        }
        if (wanted.by() != Setting.Partitioning.By.LIST && !column.codec().isPointInTime()) {
            throw Failure.config("the partition column " + wanted.column()
                    + " is not a date or timestamp. Name one that is, or partition `by: list`.");
        }
        return new TablePlan.Partition(column, wanted.by());
    }

    private static void refuseCollisions(TablePlan plan) {
        Map<String, String> owners = new HashMap<>();
        for (String name : plan.ownColumns()) {
            boolean isLabel = plan.label() != null && name.equals(plan.labelColumn());
            if (owners.put(name, isLabel ? "the label column" : "a column of `layout: tracked`") != null) {
                throw Failure.config("rowhaul has another use for the column " + name
                        + ". Choose another `hash_column` or `label_column`.");
            }
        }
        for (Column column : plan.columns()) {
            String other = owners.put(column.name(), column.source().name());
            if (other != null) {
                throw Failure.config("the column " + column.source().name() + " and " + other + " would both be called "
                        + column.name() + ". Exclude one, or set `names: keep` if they differ in case.");
            }
        }
    }
}
