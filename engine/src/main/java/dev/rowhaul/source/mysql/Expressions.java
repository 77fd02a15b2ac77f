package dev.rowhaul.source.mysql;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.TableName;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Locale;

/** Asks the server what type an expression has, without reading a row of its table. */
final class Expressions {
    private Expressions() {}

    static SourceColumn describe(Session session, TableName table, String name, String expression) {
        String query = "SELECT computed.v, COLLATION(computed.v) FROM (SELECT 1) one LEFT JOIN (SELECT (" + expression
                + "\n) v FROM " + Literals.table(table) + " LIMIT 0) computed ON TRUE";
        try {
            return session.first(query, row -> declaration(row.getMetaData(), row.getString(2)))
                    .orElseThrow()
                    .column(name, true, null, expression);
        } catch (Failure e) {
            throw Refusals.explain(e, "the expression of the key " + name);
        }
    }

    /** Takes the widest type of each kind, since the server only estimates how long a result is. */
    private static Declaration declaration(ResultSetMetaData result, String collation) throws SQLException {
        String reported = result.getColumnTypeName(1).toLowerCase(Locale.ROOT).replace("integer", "int");
        Declaration declared = Declaration.of(reported, collation);
        return switch (declared.family()) {
            case INTEGER -> Declaration.of(reported.equals("bigint unsigned") ? reported : "bigint", null);
            case BIT -> Declaration.of("bit(" + result.getPrecision(1) + ")", null);
            case STRING -> Declaration.of(declared.collation() == null ? "varbinary" : "varchar", collation);
            default -> Declaration.of(reported, null);
        };
    }
}
