package dev.rowhaul.api.imports.dbextractors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.api.imports.dbextractors.Extraction.Status;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.sync.Preview;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.SshServer;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The target tables and their damage are as dbextractors 2.2.1 leaves them. */
class TakeoverTest {
    private static final String METADATA =
            "row_hash text DEFAULT 'old', _timestamp text DEFAULT '2026-01-01T00:00:00+00:00',"
                    + " _deleted_in_source boolean NOT NULL DEFAULT false";
    private static final String DEFINITION = """
            SELECT attrelid::text || attname || format_type(atttypid, atttypmod) || relname
            FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
            WHERE relnamespace = 'raw'::regnamespace AND attnum > 0 ORDER BY attrelid, attnum""";

    @TempDir
    Path folder;

    private final List<TestDatabase> databases = new ArrayList<>();
    private TestDatabase source;
    private TestDatabase target;
    private String connection = "";
    private String schema = "raw";
    private String output = "t";
    private int port;
    private String top = "";
    private List<TableResult> results;

    @BeforeEach
    void createTarget() {
        target = database(Server.POSTGRES);
        target.execute("CREATE SCHEMA raw");
    }

    @AfterEach
    void dropDatabases() {
        databases.forEach(TestDatabase::close);
    }

    @Test
    void repairsDamagedValuesInPlaceAndChangesNothingElse() throws IOException {
        source = database(Server.MARIADB);
        source.execute("""
                CREATE TABLE t (ID int PRIMARY KEY, `Order` varchar(9), `Price (%)` decimal(30,4), big bigint,
                  seen datetime(6), tags set('x','z'), bin varbinary(4), code char(4), status enum('0','1'));
                INSERT INTO t VALUES (1, 'right', 10.5, 5, '2026-01-02 03:04:05', NULL, 'abcd', 'ab', '0'),
                  (2, '', 12345678901234567890.1234, 9007199254740993, '2026-01-02 03:04:05.25', 'x,z', x'ff01', 'nan', '1'),
                  (3, 'new', 1, 1, NULL, NULL, NULL, NULL, NULL)""");
        target.execute("""
                CREATE TABLE raw.t (id int, _order varchar, price numeric, big bigint, seen timestamp, tags text,
                  bin text, code text, _status boolean, %s);
                CREATE UNIQUE INDEX idx_t_id_unique ON raw.t (id);
                CREATE VIEW raw.v AS TABLE raw.t;
                INSERT INTO raw.t VALUES (1, 'right', 10.5, 5, '2026-01-02 03:04:05', NULL, 'abcd', 'ab', false),
                  (2, NULL, 12345678901234567168, 9007199254740992, '2026-01-02 03:04:05', '{''x'', ''z''}', '?', NULL, true);
                INSERT INTO raw.t (id, _order, _deleted_in_source) VALUES (8, 'lost', false), (9, 'flagged', true)
                """.formatted(METADATA));
        List<String> definition = target.rows(DEFINITION);
        List<String> rows = target.rows("SELECT xmin, * FROM raw.t ORDER BY id");
        String load = "load_method: hash, primary_column: ID, hash_exclude_columns: [code]";
        String counts = "takes the table over: repairs 7 values in 1 row"
                + " (_order 1, price 1, big 1, seen 1, tags 1, bin 1, code 1), adds 1 row, flags 1 row";

        assertThat(plan(load).changes()).containsExactly(counts);
        assertThat(target.rows("SELECT xmin, * FROM raw.t ORDER BY id")).isEqualTo(rows);
        assertThat(target.value("SELECT to_regnamespace('_rowhaul') IS NULL")).isEqualTo("t");

        assertThat(run(load))
                .containsExactly(new Status("raw.t", null, 3, "full", false, true, "first load", "direct", null));
        assertThat(results.get(0).notes()).containsExactly(counts);
        assertThat(target.rows(DEFINITION)).isEqualTo(definition);
        assertThat(target.rows("SELECT xmin, * FROM raw.t WHERE id IN (1, 9) ORDER BY id"))
                .containsExactly(rows.get(0), rows.get(3));
        assertThat(target.value("SELECT concat_ws('|', _order, price, big, seen, tags, bin, code, length(row_hash))"
                        + " FROM raw.v WHERE id = 2"))
                .isEqualTo("|12345678901234567890.1234|9007199254740993|2026-01-02 03:04:05.25|x,z|\\xff01|nan|64");
        assertThat(target.rows("SELECT id FROM raw.v WHERE _deleted_in_source ORDER BY id"))
                .containsExactly("8", "9");
        assertThat(target.rows("SELECT _timestamp FROM raw.v"))
                .allMatch(time -> time.matches("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+\\+00:00"));

        source.execute("UPDATE t SET big = 2 WHERE ID = 3; UPDATE t SET code = 'cd' WHERE ID = 1");
        assertThat(run(load)).containsExactly(new Status("raw.t", null, 1, "hash", true, true, null, "direct", null));
        top = "RUNTIME: {forced_full_load: ano}";
        assertThat(run(load)).containsExactly(new Status("raw.t", null, 3, "full", false, true, null, "direct", null));
        assertThat(results.get(0).notes()).isEmpty();
        assertThat(target.rows("SELECT code, row_hash, _deleted_in_source FROM raw.t WHERE id IN (1, 9) ORDER BY id"))
                .containsExactly("cd|old|f", "NULL|old|t");
    }

    @Test
    void aFullLoadLeavesNoRowThatTheSourceHasLost() throws IOException {
        source = database(Server.POSTGRES);
        source.execute("""
                CREATE TABLE t (n numeric(9,2), updated_by text, code char(4), ip inet, row_hash text);
                INSERT INTO t VALUES (1.5, NULL, 'ab', '10.0.0.1', 'theirs'), (2, 'kim', NULL, NULL, NULL)""");
        target.execute("""
                CREATE TABLE raw.t (n numeric, updated_by text, code text, ip text, %s);
                INSERT INTO raw.t VALUES (1.5, NULL, 'ab  ', '10.0.0.1'), (2, NULL, NULL, NULL), (3, NULL, NULL, NULL)
                """.formatted(METADATA));

        run("partition_by: code");

        assertThat(results.get(0).notes())
                .containsExactly(
                        "ignores `partition`, as the adopted table is not partitioned",
                        "takes the table over: adds 1 row, deletes 2 rows");
        assertThat(target.rows("SELECT n, updated_by, row_hash = 'old' FROM raw.t ORDER BY n"))
                .containsExactly("1.5|NULL|t", "2.00|kim|f");
    }

    @Test
    void keepsOtherMetadataColumnsAndTheConfiguredZone() throws IOException {
        source = database(Server.MARIADB);
        source.execute("""
                CREATE TABLE t (`key` int PRIMARY KEY, `timestamp` int, source text, paid timestamp NULL, pin int);
                SET time_zone = '+00:00'; INSERT INTO t VALUES (1, 7, 'a', '2026-07-01 10:00', 0), (2, 8, 'b', NULL, 0)""");
        target.execute("""
                CREATE TABLE raw.t (_key int, _timestamp int, _source text, paid timestamp, chk text, _deleted_in_source bool);
                INSERT INTO raw.t VALUES (1, 7, 'a', '2026-07-01 12:00', 'old', NULL)""");
        List<String> definition = target.rows(DEFINITION);
        String table = "only_selected_columns: true, selected_columns: [key, timestamp, source, paid, gone]";
        String load = "load_method: hash, primary_column: _key, hash_column: chk";

        for (String zone : List.of("Europe/Prague", "'+2:00'")) {
            connection = "time_zone: " + zone;
            run(table, load);
            assertThat(target.rows("SELECT _key, _timestamp, _source, paid, length(chk) FROM raw.t ORDER BY 1"))
                    .containsExactly("1|7|a|2026-07-01 12:00:00|3", "2|8|b|NULL|64");
        }
        assertThat(target.rows(DEFINITION)).isEqualTo(definition);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", PRIMARY KEY (id)", ", PRIMARY KEY (id, paid)", ", PRIMARY KEY (paid)"})
    void localTimesShiftOnlyIfAsked(String key) throws IOException {
        source = database(Server.MARIADB);
        source.execute("CREATE TABLE t (id int, paid timestamp(3) NOT NULL" + key + "); SET time_zone = '+00:00';"
                + " INSERT INTO t VALUES (1, '2026-07-01 10:00:00.5'), (2, '2026-12-01 10:00')");
        target.execute("CREATE TABLE raw.t (id int, paid timestamp, " + METADATA + ");"
                + " INSERT INTO raw.t VALUES (1, '2026-07-01 11:00'), (2, '2026-12-01 10:00'), (3, 'infinity')");
        List<String> before = target.rows("TABLE raw.t");

        assertThat(plan("").failure()).hasMessageContainingAll("column paid", "+01:00", "`time_zone`");
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(run("").get(0).error()).contains("column paid", "+01:00");
        }
        assertThat(target.rows("TABLE raw.t")).isEqualTo(before);

        connection = "time_zone: UTC";
        run("");
        assertThat(target.rows("SELECT paid FROM raw.t ORDER BY id"))
                .containsExactly("2026-07-01 10:00:00.5", "2026-12-01 10:00:00");
    }

    @Test
    void anEditedTimeIsNoLocalTime() throws IOException {
        source = database(Server.POSTGRES);
        source.execute("CREATE TABLE t (id int PRIMARY KEY, due timestamptz);"
                + " INSERT INTO t SELECT generate_series(1, 20), '2026-07-01 10:00+00'");
        target.execute("CREATE TABLE raw.t (id int, due timestamp, " + METADATA + ");"
                + " INSERT INTO raw.t SELECT generate_series(2, 20), '2026-07-01 10:00';"
                + " INSERT INTO raw.t VALUES (1, '2026-07-01 11:00')");

        run("");

        assertThat(results.get(0).notes()).containsExactly("takes the table over: repairs 1 value in 1 row (due 1)");
    }

    @Test
    void twoPipelinesOfOneSourceTableLeaveEachOtherAlone() throws IOException {
        source = database(Server.MARIADB);
        source.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
        run("load_method: hash");
        source.execute("DELETE FROM t WHERE id = 2");
        run("load_method: hash");
        target.execute("CREATE VIEW raw.v AS TABLE raw.t");

        output = "current";
        run("load_method: full");
        assertThat(target.rows("SELECT id FROM raw.current")).containsExactly("1");
        source.execute("INSERT INTO t VALUES (3); DELETE FROM t WHERE id = 1");
        run("load_method: full");
        output = "t";
        run("load_method: hash");

        assertThat(target.rows("SELECT id, _deleted_in_source FROM raw.v ORDER BY id"))
                .containsExactly("1|t", "2|t", "3|f");
    }

    @Test
    void anExcludedKeyIsCopiedOnlyByTheMethodsThatAlwaysDid() throws IOException {
        source = database(Server.MARIADB);
        source.execute("CREATE TABLE t (pin int, n int); INSERT INTO t VALUES (1234, 1)");

        assertThat(run("excluded_columns: [pin]", "primary_column: pin").get(0).error())
                .contains("the key column pin is not among the copied columns");
        run("excluded_columns: [pin]", "primary_column: pin, load_method: hash");

        assertThat(target.rows("SELECT pin FROM raw.t")).containsExactly("1234");
    }

    @Test
    void aFullLoadKeepsTheFlaggedRowsOfATableWhoseNameWasCut() throws IOException {
        source = database(Server.MARIADB);
        source.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        output = "ž".repeat(40);
        schema = "č".repeat(40);
        target.execute("""
                CREATE SCHEMA %1$s; CREATE TABLE %1$s.%2$s (id int, %3$s);
                INSERT INTO %1$s.%2$s VALUES (8, '', '', false), (9, '', '', true)""".formatted(schema, output, METADATA));

        run("");
        run("");

        assertThat(target.rows("SELECT id, _deleted_in_source FROM " + schema + "." + output + " ORDER BY id"))
                .containsExactly("1|f", "9|t");
    }

    @Test
    void aValueThatTheOldTypeCannotHoldShowsInThePlan() throws IOException {
        source = database(Server.MARIADB);
        source.execute("CREATE TABLE t (id int PRIMARY KEY, bits bit(8)); INSERT INTO t VALUES (1, 1), (2, 5)");
        target.execute("CREATE TABLE raw.t (id int, bits boolean, " + METADATA + ")");

        assertThat(plan("").failure()).hasMessageContainingAll("id=2", "column bits", "00000101");
    }

    @Test
    void eachDatabaseReplacesOnlyItsOwnRows() throws IOException {
        source = database(Server.MARIADB);
        source.execute("CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a'), (2, '')");
        target.execute("""
                CREATE TABLE raw.t (id int, v text, %1$s, origin text) PARTITION BY LIST (origin);
                CREATE TABLE raw.t__%2$s PARTITION OF raw.t FOR VALUES IN ('%2$s');
                CREATE TABLE raw.t__closed PARTITION OF raw.t FOR VALUES IN ('Closed');
                INSERT INTO raw.t (id, v, row_hash, origin) VALUES (1, 'a', NULL, '%2$s'), (2, NULL, NULL, '%2$s'),
                  (3, 'gone', NULL, '%2$s'), (3, 'kept', NULL, 'Closed')
                """.formatted(METADATA, source.name()));
        top = "DATABASES: [t_absent, " + source.name() + "]";
        String load =
                "load_method: full_by_source, primary_column: id, partition_by_source: true, source_column: origin";

        assertThat(run(load))
                .map(row -> row.source() + " " + row.loadMethod() + " " + row.rowsWritten())
                .containsExactly("t_absent error 0", source.name() + " full_by_source 2");
        assertThat(target.rows("SELECT id, v, row_hash FROM raw.t ORDER BY id"))
                .containsExactly("1|a|NULL", "2||NULL", "3|kept|NULL");
        assertThat(run(load).get(1))
                .isEqualTo(new Status("raw.t", source.name(), 0, "unchanged", false, true, null, "direct", null));
    }

    @Test
    void readsFirebirdsDayNumbersAsDates() throws IOException {
        source = database(Server.FIREBIRD);
        source.execute("CREATE TABLE t (id char(4) NOT NULL PRIMARY KEY, edited$date double precision)");
        String today = "(current_date - date '1899-12-30')";
        String insert = "INSERT INTO t VALUES ('%s', " + today + " + %s)";
        source.execute(insert.formatted("old", -900.5));
        source.execute(insert.formatted("last", -600.5));
        source.execute(insert.formatted("typo", 3000));
        target.execute(
                "CREATE TABLE raw.t (id text, editeddate float8, " + METADATA + "); INSERT INTO raw.t VALUES ('old ')");
        String load = "load_method: incremental, primary_column: ID, incremental_date_column: EDITED$DATE";
        run(load);
        source.execute(insert.formatted("new", -590.25));

        assertThat(run(load))
                .containsExactly(new Status("raw.t", null, 1, "incremental", true, true, null, "direct", null));
        assertThat(results.get(0).read()).isEqualTo(3);
        assertThat(target.rows("SELECT id FROM raw.t ORDER BY editeddate"))
                .containsExactly("old ", "last", "new ", "typo");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PRIMARY KEY", ""})
    void theTakeoverOfChildrenKeepsThoseThatOnlyTheCopyHas(String key) throws IOException {
        source = database(Server.MARIADB);
        source.execute("""
                CREATE TABLE p (id int PRIMARY KEY, edited date); CREATE TABLE t (id int %s, parent_id int);
                INSERT INTO p VALUES (1, current_date); INSERT INTO t VALUES (1, 1), (2, 1)""".formatted(key));
        target.execute("CREATE TABLE raw.t (id int, parent_id int, " + METADATA + "); INSERT INTO raw.t VALUES (9, 9)");
        String load = "load_method: incremental, incremental_parent_table: p, incremental_parent_date_column: edited";
        run(load);
        source.execute("DELETE FROM t WHERE id = 2");

        assertThat(run(load).get(0).loadMethod()).isEqualTo("parent_incremental");
        assertThat(target.rows("SELECT id, _deleted_in_source FROM raw.t ORDER BY id"))
                .containsExactly("1|f", "9|t");
    }

    @Test
    void tunnelsOnlyIfTheHostDoesNotAnswer() throws IOException {
        SshServer ssh = new SshServer();
        source = database(Server.MARIADB);
        source.execute("CREATE TABLE t (id int); INSERT INTO t VALUES (1)");
        Endpoint real = Endpoint.parse(source.readerUrl(), null);
        connection =
                "ssh_address_or_host: %s, ssh_port: %s, ssh_username: %s, ssh_pkey: '%s', ssh_host_key_checking: off, remote_bind_address: [%s, %s]"
                        .formatted(ssh.host(), ssh.port(), ssh.user(), ssh.newKey(folder), real.host(), real.port());
        assertThat(run("").get(0).connectionMode()).isEqualTo("direct");

        // Bound but not listening, so that it refuses.
        try (Socket closed = new Socket()) {
            closed.bind(new InetSocketAddress(real.host(), 0));
            port = closed.getLocalPort();
            assertThat(run("")).containsExactly(new Status("raw.t", null, 1, "full", false, true, null, "ssh", null));
        }
    }

    private TestDatabase database(Server server) {
        databases.add(server.newDatabase());
        return databases.get(databases.size() - 1);
    }

    private Preview plan(String load) throws IOException {
        try (Rowhaul rowhaul = Rowhaul.open(extraction("", load).config().orElseThrow())) {
            return rowhaul.plan(Selection.ALL).get(0);
        }
    }

    private List<Status> run(String load) throws IOException {
        return run("", load);
    }

    private List<Status> run(String table, String load) throws IOException {
        Extraction extraction = extraction(table, load);
        assertThat(extraction.warnings()).isEmpty();
        try (Rowhaul rowhaul = Rowhaul.open(extraction.config().orElseThrow())) {
            results = rowhaul.sync(Selection.ALL, extraction.options());
        }
        return extraction.status(results);
    }

    private Extraction extraction(String table, String load) throws IOException {
        Endpoint from = Endpoint.parse(source.readerUrl(), null);
        String config = """
                {DIALECT: %s, SOURCE_DB: {host: %s, port: %s, user: %s, password: '%s', database: '%s', %s},
                 TABLE: {source_name: t, output_schema: %s, output_name: %s, %s}, LOAD_SETTINGS: {%s}, %s}
                """.formatted(
                        from.scheme(),
                        from.host(),
                        port == 0 ? from.port() : port,
                        from.user(),
                        from.password().value(),
                        from.database(),
                        connection,
                        schema,
                        output,
                        table,
                        load,
                        top);
        return new Extraction(
                Files.writeString(folder.resolve("config.yaml"), config),
                null,
                new Warehouse(Map.of("DBX_TARGET_DSN", target.ownerUrl()), null));
    }
}
