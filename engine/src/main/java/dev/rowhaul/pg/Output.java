package dev.rowhaul.pg;

import dev.rowhaul.connect.Session;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Field;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.Tuple;

/**
 * A column of a query's result.
 *
 * @param type as {@code format_type} spells it; a domain shows as its base type
 * @param category {@code pg_type.typcategory}, such as N for numbers and D for dates and times
 */
public record Output(String name, String type, char category) {
    /** Asks the server without running the query. JDBC's own metadata has no exact form of a type's length. */
    public static List<Output> of(Session session, String query) {
        List<Field> fields = new ArrayList<>();
        session.call(jdbc -> {
            QueryExecutor executor = jdbc.unwrap(BaseConnection.class).getQueryExecutor();
            executor.execute(
                    executor.createSimpleQuery(query),
                    null,
                    new ResultHandlerBase() {
                        @Override
                        public void handleResultRows(
                                Query from, Field[] found, List<Tuple> rows, @Nullable ResultCursor cursor) {
                            fields.addAll(Arrays.asList(found));
                        }

                        @Override
                        public void handleWarning(SQLWarning ignored) {}
                    },
                    0,
                    0,
                    QueryExecutor.QUERY_DESCRIBE_ONLY
                            | QueryExecutor.QUERY_ONESHOT
                            | QueryExecutor.QUERY_SUPPRESS_BEGIN);
            return true;
        });
        return session.query(
                """
                SELECT n, format_type(type::oid, modifier), (SELECT typcategory FROM pg_type WHERE oid = type::oid)
                FROM unnest(?::integer[], ?::integer[]) WITH ORDINALITY f (type, modifier, n) ORDER BY n
                """,
                row -> new Output(
                        fields.get(row.getInt(1) - 1).getColumnLabel(),
                        row.getString(2),
                        row.getString(3).charAt(0)),
                fields.stream().mapToInt(Field::getOID).toArray(),
                fields.stream().mapToInt(Field::getMod).toArray());
    }
}
