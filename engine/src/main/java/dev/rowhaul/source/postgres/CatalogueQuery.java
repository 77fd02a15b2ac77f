package dev.rowhaul.source.postgres;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.rowhaul.connect.Session;
import dev.rowhaul.table.TableName;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Runs one catalogue query for many tables at once. */
public final class CatalogueQuery {
    private static final String WANTED = """
            WITH RECURSIVE wanted AS (
                SELECT n.nspname, c.relname, c.oid, c.relkind, c.relnamespace
                FROM ROWS FROM (pg_catalog.unnest(?::name[]), pg_catalog.unnest(?::name[])) AS given(schema, name)
                JOIN pg_namespace n ON n.nspname = given.schema
                JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = given.name
                WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f'))
            """;

    private CatalogueQuery() {}

    /** @param query reads the tables from {@code wanted}, and starts its select list with their schema and name */
    public static <T> Map<TableName, List<T>> byTable(
            Session session, List<TableName> tables, String query, Session.Mapper<T> mapper) {
        List<TableName> distinct = tables.stream().distinct().toList();
        return session
                .query(
                        WANTED + query,
                        row -> Map.entry(name(row, 1), mapper.map(row)),
                        distinct.stream().map(TableName::schema).toArray(String[]::new),
                        distinct.stream().map(TableName::name).toArray(String[]::new))
                .stream()
                .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
    }

    public static TableName name(ResultSet row, int schemaColumn) throws SQLException {
        return new TableName(row.getString(schemaColumn), row.getString(schemaColumn + 1));
    }

    public static List<String> texts(ResultSet row, int column) throws SQLException {
        Array array = row.getArray(column);
        return array == null ? List.of() : List.of((String[]) array.getArray());
    }
}
