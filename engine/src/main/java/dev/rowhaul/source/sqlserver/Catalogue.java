package dev.rowhaul.source.sqlserver;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.rowhaul.connect.Session;
import dev.rowhaul.source.Source.Listed;
import dev.rowhaul.source.jdbc.JdbcCatalogue;
import dev.rowhaul.source.jdbc.JdbcDialect;
import dev.rowhaul.table.Constraints;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.SourceTable.ForeignKey;
import dev.rowhaul.table.SourceTable.Index;
import dev.rowhaul.table.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Describes many tables at once from the catalogue views, which show a user what it has any right to. */
final class Catalogue extends JdbcCatalogue {
    private static final String OBJECTS = "sys.objects o JOIN sys.schemas s ON s.schema_id = o.schema_id";
    private static final String USERS_OWN = "o.type IN ('U', 'V') AND o.is_ms_shipped = 0";

    /** Beyond this, describing every table is quicker than compiling the list. */
    private static final int MOST_NAMES = 500;

    private static final int PAGE_BYTES = 8192;
    private static final int CLUSTERED = 1;
    private static final int HASH = 7;

    /** Management Studio marks the table of its diagrams in this way. */
    private static final String LIST = """
            SELECT s.name, o.name, o.type FROM %s
            WHERE %s AND NOT EXISTS (
              SELECT 1 FROM sys.extended_properties p
              WHERE p.class = 1 AND p.major_id = o.object_id AND p.name = N'microsoft_database_tools_support')
            ORDER BY s.name, o.name""".formatted(OBJECTS, USERS_OWN);

    private static final String TABLES = """
            SELECT s.name, o.name, o.type,
              (SELECT CAST(p.value AS nvarchar(max)) FROM sys.extended_properties p
               WHERE p.class = 1 AND p.major_id = o.object_id AND p.minor_id = 0 AND p.name = N'MS_Description'),
              (SELECT SUM(p.rows) FROM sys.partitions p WHERE p.object_id = o.object_id AND p.index_id <= 1),
              (SELECT SUM(a.used_pages) FROM sys.partitions p
               JOIN sys.allocation_units a ON a.container_id = p.partition_id
               WHERE p.object_id = o.object_id AND p.index_id <= 1)
            FROM %s WHERE %s""";

    private static final String INDEXES = """
            SELECT s.name, o.name, i.name, c.name, i.is_primary_key, i.is_unique, i.type, k.is_descending_key
            FROM %s
            JOIN sys.indexes i ON i.object_id = o.object_id
            JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
            JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
            WHERE %s AND i.type IN (1, 2, 7) AND i.has_filter = 0 AND i.is_disabled = 0 AND i.is_hypothetical = 0
              AND k.key_ordinal > 0
            ORDER BY i.index_id, k.key_ordinal""";

    private static final String FOREIGN_KEYS = """
            SELECT s.name, o.name, f.name, c.name, SCHEMA_NAME(parent.schema_id), parent.name, referenced.name
            FROM %s
            JOIN sys.foreign_keys f ON f.parent_object_id = o.object_id
            JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
            JOIN sys.columns c ON c.object_id = k.parent_object_id AND c.column_id = k.parent_column_id
            JOIN sys.objects parent ON parent.object_id = k.referenced_object_id
            JOIN sys.columns referenced
              ON referenced.object_id = k.referenced_object_id AND referenced.column_id = k.referenced_column_id
            WHERE %s AND f.is_disabled = 0
            ORDER BY f.name, k.constraint_column_id""";

    private record Table(
            TableName name, boolean view, @Nullable String comment, long rows, long pages) {}

    private record IndexPart(
            TableName table, String index, String column, boolean primary, boolean unique, int type, boolean down) {}

    private record Link(TableName table, String key, String column, TableName parent, String parentColumn) {}

    private final Columns columns;

    Catalogue(Session session, JdbcDialect dialect, CodePages codePages) {
        super(session, dialect);
        this.columns = new Columns(session, codePages);
    }

    @Override
    public List<Listed> list() {
        return session.query(LIST, row -> new Listed(name(row), isView(row)));
    }

    @Override
    public List<SourceTable> describe(List<TableName> tables) {
        Map<TableName, List<SourceColumn>> found = columns(tables);
        Map<TableName, List<IndexPart>> parts = fetch(INDEXES, tables, Catalogue::indexPart, IndexPart::table);
        Map<TableName, List<Link>> links = fetch(FOREIGN_KEYS, tables, Catalogue::link, Link::table);
        boolean pointInTime = Isolation.of(session) == Isolation.SNAPSHOT;
        return fetch(TABLES, tables, Catalogue::table, Table::name).values().stream()
                .map(rows -> rows.get(0))
                .filter(table -> found.containsKey(table.name))
                .map(table -> new SourceTable(
                        table.name,
                        table.view,
                        Objects.requireNonNull(found.get(table.name)),
                        indexes(parts.getOrDefault(table.name, List.of())),
                        foreignKeys(links.getOrDefault(table.name, List.of())),
                        table.comment,
                        table.rows,
                        table.pages * PAGE_BYTES,
                        pointInTime))
                .toList();
    }

    @Override
    public Map<TableName, List<SourceColumn>> columns(List<TableName> tables) {
        return tables.isEmpty() ? Map.of() : columns.of(tables);
    }

    @Override
    public SourceColumn describe(TableName table, String name, String expression) {
        return columns.of(table, name, expression);
    }

    @Override
    public Constraints constraints(TableName table) {
        return ConstraintReader.read(session, table);
    }

    /** A condition on {@code sys.objects o} that these tables pass, and maybe others. */
    static String among(List<TableName> tables) {
        return tables.isEmpty() || tables.size() > MOST_NAMES
                ? USERS_OWN
                : tables.stream()
                        .map(table -> Literals.text(table.name()))
                        .collect(joining(", ", USERS_OWN + " AND o.name IN (", ")"));
    }

    /** Keeps the rows of the wanted tables alone. */
    static <T> Map<TableName, List<T>> byTable(List<T> rows, Function<T, TableName> table, List<TableName> wanted) {
        Map<TableName, List<T>> grouped = rows.stream().collect(groupingBy(table, LinkedHashMap::new, toList()));
        grouped.keySet().retainAll(Set.copyOf(wanted));
        return grouped;
    }

    private <T> Map<TableName, List<T>> fetch(
            String query, List<TableName> tables, Session.Mapper<T> mapper, Function<T, TableName> table) {
        return byTable(session.query(query.formatted(OBJECTS, among(tables)), mapper), table, tables);
    }

    private static List<Index> indexes(List<IndexPart> parts) {
        return grouped(parts, IndexPart::index).stream()
                .map(index -> {
                    IndexPart first = index.get(0);
                    return new Index(
                            first.index,
                            index.stream().map(IndexPart::column).toList(),
                            first.primary,
                            first.unique,
                            first.type != HASH,
                            first.type == CLUSTERED && index.stream().allMatch(part -> part.down == first.down));
                })
                .toList();
    }

    private static List<ForeignKey> foreignKeys(List<Link> links) {
        return grouped(links, Link::key).stream()
                .map(key -> new ForeignKey(
                        key.get(0).key,
                        key.stream().map(Link::column).toList(),
                        key.get(0).parent,
                        key.stream().map(Link::parentColumn).toList()))
                .toList();
    }

    private static <T> Collection<List<T>> grouped(List<T> parts, Function<T, String> owner) {
        return parts.stream()
                .collect(groupingBy(owner, LinkedHashMap::new, toList()))
                .values();
    }

    private static Table table(ResultSet row) throws SQLException {
        return new Table(name(row), isView(row), row.getString(4), row.getLong(5), row.getLong(6));
    }

    private static IndexPart indexPart(ResultSet row) throws SQLException {
        return new IndexPart(
                name(row),
                row.getString(3),
                row.getString(4),
                row.getBoolean(5),
                row.getBoolean(6),
                row.getInt(7),
                row.getBoolean(8));
    }

    private static Link link(ResultSet row) throws SQLException {
        return new Link(
                name(row),
                row.getString(3),
                row.getString(4),
                new TableName(row.getString(5), row.getString(6)),
                row.getString(7));
    }

    private static TableName name(ResultSet row) throws SQLException {
        return new TableName(row.getString(1), row.getString(2));
    }

    private static boolean isView(ResultSet row) throws SQLException {
        return row.getString(3).startsWith("V");
    }
}
