package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Databases whose drivers the program does not have, until it is given their jars. */
class DriverJarsTest {
    @AutoClose
    final TestDatabase target = Server.POSTGRES.newDatabase();

    @TempDir
    Path folder;

    @Test
    void aSqliteFileNeedsOnlyItsDriver() throws SQLException {
        execute("jdbc:sqlite:" + folder.resolve("shop.db"), "CREATE TABLE t AS SELECT CAST(7 AS int) AS n");
        Program program = Program.in(folder);
        String driver = Program.driverJar("sqlite-jdbc");

        assertThat(program.run("sync", "jdbc:sqlite:shop.db?password=hush-hush", target.ownerUrl())
                        .exited(2)
                        .hides("hush-hush")
                        .err())
                .contains("no JDBC driver takes the URL jdbc:sqlite:shop.db", "--driver");
        assertThat(program.run("sync", "jdbc:sqlite:typo.db", target.ownerUrl(), "--driver", driver)
                        .exited(3)
                        .err())
                .contains("typo.db", "unable to open");
        assertThat(folder.resolve("typo.db")).doesNotExist();
        assertThat(program.run("sync", "jdbc:sqlite:shop.db", target.ownerUrl(), "--driver", "shop.db")
                        .exited(2)
                        .err())
                .contains("shop.db is not a jar file");
        assertThat(program.run("sync", "jdbc:sqlite:shop.db", target.ownerUrl(), "--driver", driver, "--quiet")
                        .exited(0)
                        .err())
                .isEmpty();

        assertThat(target.rows("SELECT n FROM shop.t")).containsExactly("7");
    }

    @Test
    void aDatabaseWithoutADialectIsReadOnItsMetadata() throws SQLException, IOException {
        String url = h2("""
                CREATE SCHEMA sales;
                CREATE TABLE sales.t_1 (
                  b int, a bigint, yes boolean, tiny tinyint, r real, d double precision, n numeric(30,10), c char(3),
                  v varchar(9), words clob, bytes blob, u uuid, dt date, tm time(9), ts timestamp(9),
                  tz timestamp(9) with time zone, PRIMARY KEY (a, b));
                COMMENT ON TABLE sales.t_1 IS 'Sold';
                CREATE INDEX by_v ON sales.t_1 (v);
                CREATE TABLE sales.tx1 (other int);
                INSERT INTO sales.t_1 (a, b) VALUES (0, 0);
                INSERT INTO sales.t_1 VALUES (1, -9223372036854775808, true, -128, 7.654321, 0.30000000000000004,
                  99999999999999999999.9999999999, 'ž', STRINGDECODE('a\\ud83d\\ud83d\\ude00'), STRINGDECODE('a\\u0000'), X'00ff',
                  '00112233-4455-6677-8899-aabbccddeeff', '1582-10-10', '23:59:59.999999999', '2023-09-24 03:00:00.000001',
                  '1500-03-01 00:00:00.0000001-03:00')""");
        String[] sync = {"sync", url, target.ownerUrl(), "--json", "--table", "t_1", "--driver", Program.driverJar("h2")
        };

        JsonNode table =
                Program.in(folder).run(sync).exited(0).hides("hush-hush").json().at("/tables/0");

        assertThat(table.get("substitutions")).hasToString("{\"tm\":1,\"tz\":1,\"v\":1,\"words\":1}");
        assertThat(table.toString()).contains("not point-in-time");
        assertThat(target.rows("SET TimeZone = 'UTC'; SELECT t::text FROM sales.t_1 t ORDER BY a"))
                .containsExactly(
                        "(1,-9223372036854775808,t,-128,7.654321,0.30000000000000004,99999999999999999999.9999999999,\"ž  \","
                                + "a\uFFFD😀,a\uFFFD,\"\\\\x00ff\",00112233-4455-6677-8899-aabbccddeeff,1582-10-10,23:59:59.999999,"
                                + "\"2023-09-24 03:00:00.000001\",\"1500-03-01 03:00:00+00\")",
                        "(0,0,,,,,,,,,,,,,,)");
        assertThat(target.rows("SELECT column_name, original FROM _rowhaul.substitutions ORDER BY 1"))
                .containsExactly("v|\\x61003dd83dd800de", "words|\\x6100");
        assertThat(
                        target.rows(
                                "SELECT obj_description(indrelid), indisprimary, indkey FROM pg_index WHERE indrelid = 'sales.t_1'::regclass ORDER BY 2"))
                .containsExactly("Sold|f|9", "Sold|t|2 1");

        execute(url, "UPDATE sales.t_1 SET v = 'new' WHERE a = 0");
        assertThat(Program.in(folder).run(sync).exited(0).json().at("/tables/0").toString())
                .contains("\"strategy\":\"hash_diff\"", "\"read\":1,\"inserted\":0,\"updated\":1,\"deleted\":0");
    }

    @Test
    void anOutsideJarAddsADialect() throws SQLException, IOException {
        String url = h2("""
                CREATE TABLE t (id int PRIMARY KEY, changed timestamp, doc json, size enum('s', 'l'));
                INSERT INTO t VALUES (1, '2020-01-01 10:00:00', JSON '{"b":1,"a":2}', 'l')""");
        String h2 = Program.driverJar("h2");
        String example = Program.CHECKOUT.resolve("examples/h2-source").toString();
        String classes = folder.resolve("classes").toString();
        tool(
                "javac",
                "-cp",
                System.getProperty("java.class.path"),
                "-proc:none",
                "-d",
                classes,
                example + "/H2Provider.java");
        tool("jar", "cf", folder.resolve("dialect.jar").toString(), "-C", classes, ".", "-C", example, "META-INF");
        Files.writeString(folder.resolve("rowhaul.yaml"), """
                target: %s
                sources:
                  shop:
                    url: %s
                    driver: [%s, dialect.jar]
                    defaults: {strategy: incremental, cursor: changed}
                """.formatted(target.ownerUrl(), url, h2));

        assertThat(Program.in(folder).run("sync", "--driver", h2).exited(3).err())
                .contains("DOC has the type json");
        Program.in(folder).run("sync").exited(0);
        execute(url, "INSERT INTO t (id, changed) VALUES (2, '2020-01-01 08:00:00'), (3, '2020-01-02 00:00:00')");
        Program.in(folder).run("sync").exited(0);

        assertThat(target.rows("SELECT id, doc, size FROM t ORDER BY id"))
                .containsExactly("1|{\"a\": 2, \"b\": 1}|l", "3|NULL|NULL");
    }

    private String h2(String sql) throws SQLException {
        String url = "jdbc:h2:" + folder.resolve("shop") + ";USER=ann;PASSWORD=hush-hush";
        execute(url, sql);
        return url;
    }

    private static void execute(String url, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url)) {
            connection.createStatement().execute(sql);
        }
    }

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .as(name)
                .isZero();
    }
}
