package dev.rowhaul.source.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.contract.Reads;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.source.Filter;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.Source;
import dev.rowhaul.table.ColumnDefault;
import dev.rowhaul.table.Constraints;
import dev.rowhaul.table.Key;
import dev.rowhaul.table.Range;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a case folder cannot show: open transactions, isolation levels and query plans. */
class SqlServerSourceTest {
    @AutoClose
    private TestDatabase database;

    @BeforeEach
    void createDatabase() {
        database = Server.SQLSERVER.newDatabase();
    }

    @Test
    void aMarkStaysBelowATransactionThatWasOpenWhenTheSnapshotBegan() throws SQLException {
        database.execute("CREATE TABLE t (id int PRIMARY KEY, version rowversion); INSERT INTO t (id) VALUES (1)");
        try (Source source = open();
                Connection slow = database.connect()) {
            TablePlan plan = Reads.plan(source, "t");
            database.rows(slow, "BEGIN TRANSACTION; INSERT INTO t (id) VALUES (2)");
            database.execute("INSERT INTO t (id) VALUES (3)");
            try (Snapshot snapshot = source.snapshot(List.of(plan), 1)) {
                database.rows(slow, "COMMIT");
                assertThat(mark(snapshot, plan)).contains(version(1));
            }
            try (Snapshot snapshot = source.snapshot(List.of(plan), 1)) {
                Filter since = new Filter.Since(List.of(plan.columns().get(1).source()), List.of(version(1)));
                assertThat(Reads.rows(snapshot.reader(), plan, plan.key(), since))
                        .containsExactlyInAnyOrder("1", "2", "3");
                assertThat(mark(snapshot, plan)).contains(version(3));
            }
        }
    }

    @Test
    void withoutSnapshotIsolationItSaysSoAndReadsNothingUncommitted() throws SQLException {
        database.execute("ALTER DATABASE CURRENT SET ALLOW_SNAPSHOT_ISOLATION OFF");
        database.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        try (Source source = open("SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED", "SET LOCK_TIMEOUT 200");
                Connection writer = database.connect()) {
            TablePlan plan = Reads.plan(source, "t");
            assertThat(plan.from().pointInTime()).isFalse();
            assertThat(source.diagnose(List.of(plan.from())))
                    .extracting(Finding::fix)
                    .contains("ALTER DATABASE [" + database.name() + "] SET ALLOW_SNAPSHOT_ISOLATION ON;");

            database.rows(writer, "BEGIN TRANSACTION; INSERT INTO t VALUES (2)");
            assertThatThrownBy(() -> Reads.rows(source, plan))
                    .isInstanceOfSatisfying(
                            Failure.class, e -> assertThat(e.retryable()).isTrue());
            database.rows(writer, "ROLLBACK");
            assertThat(Reads.rows(source, plan)).containsExactly("1");
        }
    }

    @Test
    void sessionSqlCannotLeaveRowsOutOrCutValues() {
        database.execute("CREATE TABLE t (a varchar(max)); INSERT INTO t VALUES ('first value'), ('second value')");
        try (Source source = open("SET ROWCOUNT 1", "SET TEXTSIZE 4")) {
            assertThat(Reads.rows(source, Reads.plan(source, "t")))
                    .containsExactlyInAnyOrder("first value", "second value");
        }
    }

    @Test
    void aSecurityPolicyFailsItsTableAlone() {
        database.execute("""
                CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2);
                CREATE TABLE u (id int PRIMARY KEY); INSERT INTO u VALUES (3); GRANT VIEW DEFINITION TO public
                GO
                CREATE FUNCTION admits (@id int) RETURNS TABLE WITH SCHEMABINDING AS RETURN SELECT 1 AS yes WHERE @id = 1
                GO
                CREATE SECURITY POLICY few ADD FILTER PREDICATE dbo.admits(id) ON dbo.t""");
        try (Source source = open()) {
            assertThatThrownBy(() -> Reads.rows(source, Reads.plan(source, "t")))
                    .hasMessageContaining("allow_row_security");
            assertThat(Reads.rows(source, Reads.plan(source, "u"))).containsExactly("3");
        }
    }

    @Test
    void aCutOverLearnsOfCountersAndOfDefaultsThatItCannotRead() {
        database.execute("CREATE TABLE t (id int IDENTITY(100, -5), n int DEFAULT 7 CONSTRAINT c CHECK (n > 0));"
                + " INSERT INTO t DEFAULT VALUES");
        try (Source source = open()) {
            TableName table = new TableName("dbo", "t");
            Constraints blind = source.constraints(table);
            assertThat(blind.counters())
                    .containsEntry("id", new Constraints.Counter(BigInteger.valueOf(95), -5, false));
            assertThat(blind.unportable())
                    .contains("the check c")
                    .anyMatch(note -> note.startsWith("the default of n"));

            database.execute("GRANT VIEW DEFINITION TO public");
            assertThat(source.constraints(table).defaults())
                    .containsEntry("n", new ColumnDefault(ColumnDefault.Kind.CONSTANT, "7"));
        }
    }

    /** Each line has a type, then a value that the server sorts lower and one that it sorts higher. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            datetime         | '2020-01-02T03:04:05.997'              | '2020-01-02T03:04:06.003'
            smalldatetime    | '1900-01-01T00:00:00'                  | '2079-06-06T23:59:00'
            datetime2(6)     | '0001-01-01T00:00:00.000001'           | '9999-12-31T23:59:59.999999'
            datetimeoffset(3)| '2020-01-02T10:00:00.001+09:00'        | '2020-01-02T03:00:00-01:30'
            time(6)          | '00:00:00'                             | '23:59:59.999999'
            money            | -922337203685477.5807                  | 922337203685477.5807
            tinyint          | 0                                      | 255
            bit              | 0                                      | 1
            uniqueidentifier | 'ffffffff-0000-0000-0000-000000000001' | '00000000-0000-0000-0000-000000000002'
            hierarchyid      | '/9/'                                  | '/10/'
            nvarchar(20)     | N'a\\' + NCHAR(10) + N'b'              | N'z{limit 1}'' ]'
            varchar(9) COLLATE SQL_Latin1_General_CP1_CI_AS | 'a-c'   | 'ab'
            varchar(9) COLLATE Cyrillic_General_CI_AS       | N'ж'    | N'я'
            """)
    void aKeyFindsItsOwnRowAndPartsItFromTheNext(String type, String lower, String higher) {
        createKeyed(type, lower, higher);
        try (Source source = open()) {
            TablePlan plan = Reads.plan(source, "t");
            try (Snapshot snapshot = source.snapshot(List.of(plan), 1)) {
                List<String> rows = Reads.rows(snapshot.reader(), plan);
                assertThat(rows).hasSize(2);
                for (String row : rows) {
                    Key key = Key.of(row.substring(0, row.length() - 2));
                    boolean first = row.endsWith("|1");
                    assertThat(Reads.rows(snapshot.reader(), plan, plan.columns(), new Filter.WithKeys(List.of(key))))
                            .containsExactly(row);
                    assertThat(Reads.rows(
                                    snapshot.reader(), plan, plan.key(), new Filter.InRange(new Range(null, key))))
                            .hasSize(first ? 1 : 2);
                    assertThat(Reads.rows(
                                    snapshot.reader(), plan, plan.key(), new Filter.InRange(new Range(key, null))))
                            .hasSize(first ? 1 : 0);
                }
            }
        }
    }

    /** An nvarchar literal would make the server convert the column, and scan. */
    @Test
    void aLegacyVarcharKeyIsSought() throws SQLException {
        createKeyed("varchar(9) COLLATE SQL_Latin1_General_CP1_CI_AS", "'a'", "'b'");
        try (Source source = open();
                Connection connection = database.connect()) {
            SourceColumn key = Reads.plan(source, "t").key().get(0).source();
            database.rows(connection, "SET SHOWPLAN_TEXT ON");
            assertThat(database.rows(connection, "SELECT n FROM t WHERE k = " + Literals.of(key, "é")))
                    .anyMatch(line -> line.contains("Index Seek"));
        }
    }

    @Test
    void aWrongPasswordOrDatabaseIsNamed() {
        String url = database.readerUrl();
        assertThat(outcome(url.replaceFirst(":\\w+@", ":not-this-one@")))
                .contains("wrong password")
                .doesNotContain("not-this-one");
        assertThat(outcome(url + "_absent")).contains("Check the database's name");
    }

    /** The server has the certificate that it generated for itself. */
    @Test
    void anUntrustedCertificateServesOnlyTheModesThatDoNotVerify() {
        for (String mode : List.of("disable", "allow", "prefer", "require")) {
            assertThat(outcome(database.readerUrl() + "?sslmode=" + mode)).isEqualTo("listed []");
        }
        for (String mode : List.of("verify-ca", "verify-full")) {
            assertThat(outcome(database.readerUrl() + "?sslmode=" + mode)).contains("certificate cannot be verified");
        }
    }

    private static String outcome(String url) {
        try (Source source = new SqlServerSource(Endpoint.parse(url, null), List.of())) {
            return "listed " + source.list();
        } catch (Failure e) {
            return e.getMessage();
        }
    }

    private void createKeyed(String type, String lower, String higher) {
        database.execute(
                "CREATE TABLE t (k %s PRIMARY KEY, n int); INSERT INTO t VALUES (%s, 1); INSERT INTO t VALUES (%s, 2)"
                        .formatted(type, lower, higher));
    }

    private Source open(String... sessionSql) {
        return new SqlServerSource(Endpoint.parse(database.readerUrl(), null), List.of(sessionSql));
    }

    private String version(int id) {
        return database.value("SELECT CAST(version AS bigint) FROM t WHERE id = " + id);
    }

    private static Optional<String> mark(Snapshot snapshot, TablePlan plan) {
        return snapshot.reader().highest(plan, plan.columns().get(1).source(), Filter.NONE, null, 0);
    }
}
