package dev.rowhaul.contract;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.source.Source;
import dev.rowhaul.source.sqlite.SqliteSource;
import dev.rowhaul.testing.Server;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

final class SqliteFixture implements Fixture {
    @Override
    public Server server() {
        return Server.SQLITE;
    }

    @Override
    public Source open(Endpoint endpoint, List<String> sessionSql) {
        return new SqliteSource(endpoint, sessionSql);
    }

    @Override
    public List<String> caseGroups() {
        return List.of("sqlite");
    }

    @Override
    public Set<Capability> lacks() {
        return EnumSet.complementOf(EnumSet.of(Capability.TEXT_RANGES));
    }

    @Override
    public String caseInsensitiveTable(String otherColumns) {
        return "CREATE TABLE t (k varchar(40) COLLATE nocase PRIMARY KEY, " + otherColumns + ")";
    }

    @Override
    public String binaryType() {
        return "blob";
    }

    @Override
    public String uuidType() {
        return "uuid";
    }

    @Override
    public String comments(String table, String onTable, String column, String onColumn) {
        return "";
    }

    /** They are doubles. */
    @Override
    public int decimalDigits() {
        return 15;
    }

    @Override
    public String analyze(String table) {
        return "ANALYZE " + table;
    }

    /** No statement changes a column's type, so a new column takes its place. */
    @Override
    public String retype(String table, String column, String type) {
        return "ALTER TABLE @ ADD fresh %2$s; UPDATE @ SET fresh = %1$s; ALTER TABLE @ DROP %1$s; ALTER TABLE @ RENAME fresh TO %1$s"
                .formatted(column, type)
                .replace("@", table);
    }
}
