package dev.rowhaul.table;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.rowhaul.run.Failure;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is decided about a table before a row moves. {@link Planner} makes it, and every job works from it.
 *
 * @param source the source's name in the configuration
 * @param key empty for a keyless table
 * @param hashed the columns whose changes count for digests and {@code row_hash}
 * @param indexes the source's secondary indexes that the target gets
 * @param label the {@code _source} value of these rows, if several sources share the table
 */
public record TablePlan(
        String source,
        Origin origin,
        SourceTable from,
        TableName target,
        List<Column> columns,
        List<Column> key,
        List<Column> hashed,
        List<Index> indexes,
        @Nullable String label,
        @Nullable Partition partition,
        TableSettings settings) {

    public static final String TIMESTAMP = "_timestamp";
    public static final String DELETED = "_deleted_in_source";
    public static final String ROW_HASH = "row_hash";
    public static final String LABEL = "_source";
    public static final String NO_HASH = "none";

    /** Set by a job, never by a user: it only adds to the table, and cannot send the earlier rows again. */
    public static final Setting<Boolean> ACCUMULATES = new Setting<>("accumulates");

    /** Set by a job: columns that a merge fills in new rows and never updates. */
    public static final Setting<List<String>> INSERT_ONLY = new Setting<>("insert_only");

    /** Set by a job whose configuration is one of many: another copy of the source table is not its earlier name. */
    public static final Setting<Boolean> HAS_SIBLINGS = new Setting<>("has_siblings");

    /** Set by a job: whatever has the table's name gives way, so the table counts as new. */
    public static final Setting<Boolean> DISPLACE = new Setting<>("displace");

    /** Set by a job: some flagged rows are older than the key's columns, and have NULL there. */
    public static final Setting<Boolean> HAS_KEYLESS_ROWS = new Setting<>("has_keyless_rows");

    public record Index(String name, List<Column> columns) {}

    public record Partition(Column column, Setting.Partitioning.By by) {}

    public boolean isTracked() {
        return isTracked(settings);
    }

    public static boolean isTracked(TableSettings settings) {
        return settings.get(Setting.LAYOUT, Setting.Layout.MIRROR) == Setting.Layout.TRACKED;
    }

    /** Whether its rows come from a query in the target itself, as a model's do. */
    public boolean isQuery() {
        return origin.equals(Origin.QUERY);
    }

    public Optional<String> hashColumn() {
        return hashColumn(settings);
    }

    static Optional<String> hashColumn(TableSettings settings) {
        return Optional.of(Names.fit(settings.get(Setting.HASH_COLUMN, ROW_HASH)))
                .filter(name -> isTracked(settings) && !name.equals(NO_HASH));
    }

    /** Whether rows get the time of their writing. Under {@code names: mage}, a source column may have taken its place. */
    public boolean isStamped() {
        return isTracked()
                && (settings.get(Setting.NAMES, Names.LOWER) != Names.MAGE
                        || columns.stream().noneMatch(column -> column.name().equals(TIMESTAMP)));
    }

    public String labelColumn() {
        return labelColumn(settings);
    }

    static String labelColumn(TableSettings settings) {
        return Names.fit(settings.get(Setting.LABEL_COLUMN, LABEL));
    }

    /** The columns that rowhaul fills itself, in order. */
    public List<String> ownColumns() {
        return Stream.of(
                        hashColumn().orElse(null),
                        isStamped() ? TIMESTAMP : null,
                        isTracked() ? DELETED : null,
                        label == null ? null : labelColumn())
                .filter(Objects::nonNull)
                .toList();
    }

    /** Whether the table holds rows that this plan does not speak for, so that no column may go or narrow. */
    public boolean keepsOthersRows() {
        return label != null || settings.is(ACCUMULATES);
    }

    /** Whether the table is an archive, whose rows no run may remove for being gone from the source. */
    public boolean skipsDeletes() {
        return hasKey() && settings.get(Setting.SKIP_EVENTS, Set.of()).contains(Setting.SkippedEvent.DELETE);
    }

    public boolean hasKey() {
        return !key.isEmpty();
    }

    /** Whether the source can be asked for rows by their keys. */
    public boolean isKeyComparable() {
        return hasKey() && key.stream().allMatch(column -> column.source().comparable());
    }

    /** The source index that serves key ranges, if the table has such ranges at all. */
    public Optional<SourceTable.Index> rangeIndex() {
        // A NULL would fall outside every range.
        if (!isKeyComparable()
                || key.stream()
                        .map(Column::source)
                        .anyMatch(column -> column.nullable() || column.expression() != null)) {
            return Optional.empty();
        }
        List<String> names = key.stream().map(column -> column.source().name()).toList();
        return from.indexes().stream()
                .filter(index ->
                        index.ranged() && index.unique() && index.columns().equals(names))
                .findFirst();
    }

    /** The copied column that a setting names. */
    public Column column(String sourceName, Setting<?> setting) {
        return Names.find(columns, column -> column.source().name(), sourceName)
                .orElseThrow(() -> from.column(sourceName).isPresent()
                        ? Failure.config("`" + setting + "` names the column " + sourceName
                                + ", which is not copied. Select it, or name another.")
                        : Planner.missingColumn(from, sourceName, setting));
    }

    /** The key of the row that a cursor is on, given which columns it reads; empty if a value is NULL or a substitute. */
    public Optional<Key> keyOf(RowCursor row, List<Column> read) {
        String[] values = new String[key.size()];
        for (int i = 0; i < values.length; i++) {
            int field = read.indexOf(key.get(i));
            String text = row.text(field, key.get(i).codec());
            if (text == null || row.substitutions().stream().anyMatch(made -> made.column() == field)) {
                return Optional.empty();
            }
            values[i] = text;
        }
        return Optional.of(Key.of(values));
    }

    /** Tells one {@code where} from another, or from none, without giving away its values. */
    public String filterHash() {
        return HexFormat.of()
                .toHexDigits(Hashing.xxh3_64()
                        .hashCharsToLong(settings.get(Setting.WHERE).orElse("")));
    }

    /** Changes whenever the same source rows could give other target rows, which voids cursors and digests. */
    public String fingerprint() {
        HashStream64 hash = Hashing.xxh3_64().hashStream().putString(from.name().toString());
        Set<Column> counted = Set.copyOf(hashed);
        for (Column column : columns) {
            SourceColumn stored = column.source();
            hash.putString(column.name())
                    .putString(stored.name())
                    .putString(stored.declaration())
                    .putString(String.valueOf(stored.collation()))
                    .putString(String.valueOf(stored.expression()))
                    .putString(column.type().wire())
                    .putString(String.valueOf(column.type().rich()))
                    .putString(String.valueOf(column.override()))
                    .putInt(key.indexOf(column))
                    .putBoolean(counted.contains(column));
        }
        hash.putBoolean(isTracked()).putBoolean(settings.is(Setting.STRICT));
        for (Setting<?> setting : List.of(Setting.WHERE, Setting.PARTITION, Setting.ON_REJECT, Setting.ON_DUPLICATE)) {
            hash.putString(settings.get(setting).map(Object::toString).orElse(""));
        }
        settings.get(Setting.TIME_ZONE).ifPresent(zone -> hash.putString(zone.getId()));
        return HexFormat.of().toHexDigits(hash.getAsLong());
    }
}
