package dev.rowhaul.source.firebird;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowhaul.connect.Session;
import dev.rowhaul.source.Source.Listed;
import dev.rowhaul.source.jdbc.JdbcCatalogue;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.SourceTable.ForeignKey;
import dev.rowhaul.table.SourceTable.Index;
import dev.rowhaul.table.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.firebirdsql.gds.ISCConstants;
import org.firebirdsql.gds.VaxEncoding;
import org.firebirdsql.gds.ng.FbDatabase;
import org.firebirdsql.gds.ng.FbStatement;
import org.firebirdsql.gds.ng.FbTransaction;
import org.firebirdsql.gds.ng.OdsVersion;
import org.firebirdsql.jdbc.FirebirdConnection;
import org.jspecify.annotations.Nullable;

/** Describes tables from the RDB$ tables, which everybody may read, in a few queries. */
final class Catalogue extends JdbcCatalogue {

    private record Relation(
            TableName name, int kind, @Nullable String comment, long pointerPages) {}

    private record Segment(
            TableName table,
            String index,
            String column,
            boolean unique,
            boolean primary,
            double selectivity,
            @Nullable Reference reference) {}

    private record Reference(String constraint, TableName parent, String column) {}

    private record Field(
            TableName table,
            String name,
            Declaration declared,
            boolean nullable,
            @Nullable String comment) {
        Field withDimensionOf(Field next) {
            List<Declaration.Bound> bounds = new ArrayList<>(declared.bounds());
            bounds.addAll(next.declared.bounds());
            return new Field(table, name, declared.withBounds(bounds), nullable, comment);
        }
    }

    private static final int VIEW = 1;
    private static final int EXTERNAL = 2;
    private static final int ROW_HEADER = 17;
    private static final int USUAL_TEXT = 100;
    private static final int MOST_NAMED = 200;
    private static final OdsVersion PARTIAL_INDEXES = OdsVersion.of(13, 1);

    private static final String RELATIONS =
            """
            SELECT %s, IIF(r.RDB$VIEW_BLR IS NULL, COALESCE(r.RDB$RELATION_TYPE, 0), 1), %s, p.total
            FROM RDB$RELATIONS r
            LEFT JOIN (SELECT RDB$RELATION_ID id, COUNT(*) total FROM RDB$PAGES WHERE RDB$PAGE_TYPE = 4 GROUP BY 1) p
              ON p.id = r.RDB$RELATION_ID
            WHERE COALESCE(r.RDB$SYSTEM_FLAG, 0) = 0 AND COALESCE(r.RDB$RELATION_TYPE, 0) <= 2
            """.formatted(raw("r.RDB$RELATION_NAME"), FirebirdDialect.untyped("r.RDB$DESCRIPTION"));

    private static final String COLUMNS = """
            SELECT %s, %s, f.RDB$FIELD_TYPE, f.RDB$FIELD_SUB_TYPE,
              IIF(f.RDB$FIELD_TYPE IN (14, 37),
                COALESCE(NULLIF(f.RDB$CHARACTER_LENGTH, 0), f.RDB$FIELD_LENGTH / s.RDB$BYTES_PER_CHARACTER),
                f.RDB$FIELD_PRECISION),
              f.RDB$FIELD_SCALE, %s, %s, COALESCE(c.RDB$NULL_FLAG, 0) + COALESCE(f.RDB$NULL_FLAG, 0), %s,
              d.RDB$LOWER_BOUND, d.RDB$UPPER_BOUND
            FROM RDB$RELATION_FIELDS c
            LEFT JOIN RDB$FIELDS f ON f.RDB$FIELD_NAME = c.RDB$FIELD_SOURCE
            LEFT JOIN RDB$CHARACTER_SETS s ON s.RDB$CHARACTER_SET_ID = COALESCE(f.RDB$CHARACTER_SET_ID, 0)
            LEFT JOIN RDB$COLLATIONS o ON o.RDB$CHARACTER_SET_ID = s.RDB$CHARACTER_SET_ID
              AND o.RDB$COLLATION_ID = COALESCE(c.RDB$COLLATION_ID, f.RDB$COLLATION_ID, 0)
            LEFT JOIN RDB$FIELD_DIMENSIONS d ON d.RDB$FIELD_NAME = f.RDB$FIELD_NAME
            """.formatted(
                    raw("c.RDB$RELATION_NAME"),
                    raw("c.RDB$FIELD_NAME"),
                    raw("s.RDB$CHARACTER_SET_NAME"),
                    raw("o.RDB$COLLATION_NAME"),
                    FirebirdDialect.untyped("c.RDB$DESCRIPTION"));

    /** An index on an expression has no segments. */
    private static final String SEGMENTS = """
            SELECT %s, %s, %s, i.RDB$UNIQUE_FLAG, IIF(k.RDB$CONSTRAINT_TYPE = 'PRIMARY KEY', 1, 0), i.RDB$STATISTICS,
              %s, %s, %s
            FROM RDB$INDICES i
            LEFT JOIN RDB$INDEX_SEGMENTS s ON s.RDB$INDEX_NAME = i.RDB$INDEX_NAME
            LEFT JOIN RDB$RELATION_CONSTRAINTS k ON k.RDB$INDEX_NAME = i.RDB$INDEX_NAME
            LEFT JOIN RDB$INDICES p ON p.RDB$INDEX_NAME = i.RDB$FOREIGN_KEY
            LEFT JOIN RDB$INDEX_SEGMENTS ps
              ON ps.RDB$INDEX_NAME = p.RDB$INDEX_NAME AND ps.RDB$FIELD_POSITION = s.RDB$FIELD_POSITION
            WHERE COALESCE(i.RDB$INDEX_INACTIVE, 0) = 0 AND s.RDB$FIELD_NAME IS NOT NULL
            """.formatted(
                    raw("i.RDB$RELATION_NAME"),
                    raw("i.RDB$INDEX_NAME"),
                    raw("s.RDB$FIELD_NAME"),
                    raw("k.RDB$CONSTRAINT_NAME"),
                    raw("p.RDB$RELATION_NAME"),
                    raw("ps.RDB$FIELD_NAME"));

    private final CharacterSets characterSets;

    Catalogue(Session session, FirebirdDialect dialect, CharacterSets characterSets) {
        super(session, dialect);
        this.characterSets = characterSets;
    }

    @Override
    public List<Listed> list() {
        return relations().stream()
                .map(relation -> new Listed(relation.name, relation.kind == VIEW))
                .toList();
    }

    @Override
    public List<SourceTable> describe(List<TableName> tables) {
        Map<TableName, List<SourceColumn>> columns = columns(tables);
        Map<TableName, Map<String, List<Segment>>> segments = segments(tables).stream()
                .collect(Collectors.groupingBy(
                        Segment::table,
                        Collectors.groupingBy(Segment::index, LinkedHashMap::new, Collectors.toList())));
        int pageSize = session.call(connection -> {
            byte[] answer = database(connection).getDatabaseInfo(new byte[] {ISCConstants.isc_info_page_size}, 16);
            return VaxEncoding.iscVaxInteger(answer, 3, 4);
        });
        List<SourceTable> described = new ArrayList<>();
        for (Relation relation : relations()) {
            List<SourceColumn> own = columns.get(relation.name);
            if (own != null) {
                Collection<List<Segment>> indexes =
                        segments.getOrDefault(relation.name, Map.of()).values();
                Estimate estimate = estimate(own, indexes, relation.pointerPages, pageSize);
                described.add(new SourceTable(
                        relation.name,
                        relation.kind == VIEW,
                        own,
                        indexes.stream().map(index -> index(index, own)).toList(),
                        indexes.stream()
                                .filter(index -> index.get(0).reference != null)
                                .map(Catalogue::foreignKey)
                                .toList(),
                        relation.comment,
                        estimate.rows(),
                        estimate.bytes(),
                        relation.kind != EXTERNAL));
            }
        }
        return described;
    }

    @Override
    public Map<TableName, List<SourceColumn>> columns(List<TableName> tables) {
        String query = COLUMNS + " WHERE " + among("c", tables)
                + " ORDER BY c.RDB$FIELD_POSITION, c.RDB$FIELD_NAME, d.RDB$DIMENSION";
        Map<TableName, Map<String, Field>> fields = new HashMap<>();
        for (Field field : session.query(query, this::field)) {
            fields.computeIfAbsent(field.table, absent -> new LinkedHashMap<>())
                    .merge(field.name, field, Field::withDimensionOf);
        }
        Map<TableName, List<SourceColumn>> columns = new HashMap<>();
        for (TableName table : tables) {
            Map<String, Field> own = fields.get(table);
            if (own != null) {
                columns.put(
                        table,
                        own.values().stream()
                                .map(field -> field.declared.column(field.name, field.nullable, field.comment, null))
                                .toList());
            }
        }
        return columns;
    }

    /** JDBC's metadata would not tell the character set. */
    @Override
    public SourceColumn describe(TableName table, String name, String expression) {
        return session.call(connection -> {
            FbDatabase database = database(connection);
            FbTransaction transaction = database.startTransaction("SET TRANSACTION READ ONLY");
            try (FbStatement statement = database.createStatement(transaction)) {
                statement.prepare("SELECT (" + expression + "\n) FROM " + dialect.table(table));
                return FieldTypes.of(statement.getRowDescriptor().getFieldDescriptor(0))
                        .column(name, true, null, expression);
            } finally {
                transaction.rollback();
            }
        });
    }

    private List<Relation> relations() {
        return session.query(
                RELATIONS, row -> new Relation(table(row, 1), row.getInt(2), comment(row, 3), row.getLong(4)));
    }

    private Field field(ResultSet row) throws SQLException {
        Declaration declared =
                FieldTypes.of(row.getInt(3), row.getInt(4), row.getInt(5), -row.getInt(6), name(row, 7), name(row, 8));
        List<Declaration.Bound> bounds =
                row.getObject(11) == null ? List.of() : List.of(new Declaration.Bound(row.getInt(11), row.getInt(12)));
        return new Field(
                table(row, 1), name(row, 2), declared.withBounds(bounds), row.getInt(9) == 0, comment(row, 10));
    }

    private List<Segment> segments(List<TableName> tables) {
        boolean mayBePartial =
                session.call(connection -> database(connection).getOdsVersion().compareTo(PARTIAL_INDEXES) >= 0);
        String query =
                SEGMENTS + " AND " + among("i", tables) + (mayBePartial ? " AND i.RDB$CONDITION_BLR IS NULL" : "")
                        + " ORDER BY i.RDB$INDEX_NAME, s.RDB$FIELD_POSITION";
        return session.query(
                query,
                row -> new Segment(
                        table(row, 1),
                        name(row, 2),
                        name(row, 3),
                        row.getInt(4) == 1,
                        row.getInt(5) == 1,
                        row.getDouble(6),
                        row.getBytes(8) == null ? null : new Reference(name(row, 7), table(row, 8), name(row, 9))));
    }

    /**
     * Firebird keeps no row count. A unique index knows it as of its last SET STATISTICS, and each pointer page but the
     * last stands for a fifth of its size in data pages.
     */
    private static Estimate estimate(
            List<SourceColumn> columns, Collection<List<Segment>> indexes, long pointerPages, int pageSize) {
        long width = ROW_HEADER
                + columns.stream()
                        .map(Declaration::of)
                        .mapToLong(declared -> declared.isString() ? Math.min(declared.size(), USUAL_TEXT) : 8)
                        .sum();
        long counted = indexes.stream()
                .map(index -> index.get(0))
                .filter(index -> index.unique && index.selectivity > 0)
                .mapToLong(index -> Math.round(1 / index.selectivity))
                .max()
                .orElse(0);
        long rows = Math.max(counted, Math.max(0, pointerPages - 1) * (pageSize / 5) * pageSize / width);
        return new Estimate(rows, rows * width);
    }

    private static Index index(List<Segment> segments, List<SourceColumn> columns) {
        Segment first = segments.get(0);
        List<String> names = segments.stream().map(Segment::column).toList();
        boolean ranged = columns.stream()
                .filter(column -> names.contains(column.name()))
                .allMatch(column -> Declaration.of(column).isIndexedAsCompared());
        return new Index(first.index, names, first.primary, first.unique, true, false, ranged);
    }

    private static ForeignKey foreignKey(List<Segment> segments) {
        List<Reference> references = segments.stream()
                .map(segment -> Objects.requireNonNull(segment.reference))
                .toList();
        return new ForeignKey(
                references.get(0).constraint,
                segments.stream().map(Segment::column).toList(),
                references.get(0).parent,
                references.stream().map(Reference::column).toList());
    }

    /** For many tables it is quicker to read about all. */
    private static String among(String alias, List<TableName> tables) {
        return tables.isEmpty() || tables.size() > MOST_NAMED
                ? "1 = 1"
                : tables.stream()
                        .map(table -> "_UTF8 x'"
                                + HexFormat.of().formatHex(table.name().getBytes(UTF_8)) + "'")
                        .collect(Collectors.joining(", ", alias + ".RDB$RELATION_NAME IN (", ")"));
    }

    /** The connection's character set may lack the letters of some name. */
    private static String raw(String name) {
        return FirebirdDialect.octets("TRIM(TRAILING FROM " + name + ")", 252);
    }

    private TableName table(ResultSet row, int index) throws SQLException {
        return new TableName(dialect.product().schema(), name(row, index));
    }

    private String name(ResultSet row, int index) throws SQLException {
        byte[] stored = row.getBytes(index);
        return stored == null ? "" : characterSets.ofCatalogue(stored);
    }

    private @Nullable String comment(ResultSet row, int index) throws SQLException {
        byte[] stored = Blobs.stored(row, index);
        return stored == null ? null : characterSets.ofCatalogue(stored).replace("\0", "");
    }

    private static FbDatabase database(Connection connection) throws SQLException {
        return connection.unwrap(FirebirdConnection.class).getFbDatabase();
    }
}
