package dev.rowhaul.contract;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.source.Source;
import dev.rowhaul.source.firebird.FirebirdSource;
import dev.rowhaul.testing.FirebirdDatabase;
import dev.rowhaul.testing.Script;
import dev.rowhaul.testing.Server;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

final class FirebirdFixture implements Fixture {
    private static final Pattern INSERT = Pattern.compile("(?s)(INSERT INTO .*? VALUES)(\\s*\\(.*)");

    /** A statement may name tables 255 times. */
    private static final int ROWS_PER_BLOCK = 200;

    @Override
    public Server server() {
        return Server.FIREBIRD;
    }

    @Override
    public Source open(Endpoint endpoint, List<String> sessionSql) {
        return new FirebirdSource(endpoint, sessionSql);
    }

    @Override
    public List<String> caseGroups() {
        return FirebirdDatabase.majorVersion() < 4 ? List.of("firebird") : List.of("firebird", "firebird-4");
    }

    @Override
    public Set<Capability> lacks() {
        return FirebirdDatabase.majorVersion() < 4
                ? Set.of(
                        Capability.SCHEMAS,
                        Capability.SERVER_DIGESTS,
                        Capability.TEXT_RANGES,
                        Capability.SHARED_SNAPSHOT)
                : Set.of(Capability.SCHEMAS, Capability.SERVER_DIGESTS, Capability.TEXT_RANGES);
    }

    /** DAY is reserved, only NOT NULL gives old rows a default, and an INSERT takes one row. */
    @Override
    public String spell(String portable) {
        return Script.statements(portable.replaceAll("\\bday\\b", "\"DAY\"")
                        .replace("DROP COLUMN", "DROP")
                        .replaceAll("ADD \\w+ int DEFAULT \\d+", "$0 NOT NULL"))
                .stream()
                .map(FirebirdFixture::rowByRow)
                .collect(Collectors.joining(";\n"));
    }

    @Override
    public String stored(String name) {
        return name.toUpperCase(Locale.ROOT);
    }

    @Override
    public String caseInsensitiveTable(String otherColumns) {
        return "CREATE TABLE t (k varchar(40) PRIMARY KEY COLLATE unicode_ci, " + otherColumns + ")";
    }

    @Override
    public String binaryType() {
        return "varchar(16) CHARACTER SET octets";
    }

    @Override
    public String uuidType() {
        return "char(36)";
    }

    @Override
    public int decimalDigits() {
        return 18;
    }

    @Override
    public String timestampType() {
        return "timestamp";
    }

    @Override
    public int timeDigits() {
        return 4;
    }

    @Override
    public String analyze(String table) {
        return """
                EXECUTE BLOCK AS DECLARE name VARCHAR(63);
                BEGIN
                  FOR SELECT RDB$INDEX_NAME FROM RDB$INDICES WHERE RDB$RELATION_NAME = '%s' INTO name
                  DO EXECUTE STATEMENT 'SET STATISTICS INDEX ' || name;
                END""".formatted(stored(table));
    }

    @Override
    public String retype(String table, String column, String type) {
        // An integer may only become a wider type.
        return Fixture.super.retype(table, column, type.replace("float(24)", "double precision"));
    }

    private static String rowByRow(String statement) {
        Matcher insert = INSERT.matcher(statement);
        if (!insert.matches()) {
            return statement;
        }
        List<String> rows = Script.groups(insert.group(2));
        StringBuilder blocks = new StringBuilder();
        for (int from = 0; from < rows.size(); from += ROWS_PER_BLOCK) {
            blocks.append("EXECUTE BLOCK AS BEGIN ");
            rows.subList(from, Math.min(rows.size(), from + ROWS_PER_BLOCK))
                    .forEach(row -> blocks.append(insert.group(1)).append(row).append(";\n"));
            blocks.append("END;\n");
        }
        return blocks.toString();
    }
}
