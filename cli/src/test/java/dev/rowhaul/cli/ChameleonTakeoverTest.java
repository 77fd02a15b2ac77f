package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.cli.Program.Outcome;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The target starts as pg_chameleon 2.0.21 leaves it after loading this source. */
class ChameleonTakeoverTest {
    private static final String LONG = "n".repeat(64);
    private static final String DEFINITIONS = """
            SELECT concat_ws(' ', c.oid, relname, attname, format_type(atttypid, atttypmod), attnotnull)
            FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
            WHERE relnamespace = '"Shop"'::regnamespace AND attnum > 0 ORDER BY 1""";

    @AutoClose
    final TestDatabase source = Server.MARIADB.newDatabase();

    @AutoClose
    final TestDatabase target = Server.POSTGRES.newDatabase();

    @TempDir
    Path folder;

    @BeforeEach
    void replicateAndImport() throws IOException {
        source.execute("""
                CREATE TABLE `Order Items` (Id int AUTO_INCREMENT PRIMARY KEY, Code varchar(4) NOT NULL UNIQUE,
                  paid tinyint(1), state enum('new', 'it''s') NOT NULL, photo blob, note text, weight float,
                  bits bit(9), at time, gone int NOT NULL DEFAULT 0, must int NOT NULL DEFAULT 0);
                INSERT INTO `Order Items` VALUES (1, 'a', 1, 'new', x'00FF', 'NULL', 1.1, b'100000001', '12:00:01', 0, 0),
                  (2, 'b', 7, 'it''s', NULL, '😀', 7.654321, NULL, NULL, 0, 0);
                CREATE TABLE tokens (k binary(2) PRIMARY KEY, item int UNIQUE, FOREIGN KEY (item) REFERENCES `Order Items` (Id));
                INSERT INTO tokens VALUES (x'00AB', 1);
                CREATE TABLE archive (id int PRIMARY KEY, n int);
                INSERT INTO archive VALUES (2, 2);
                CREATE TABLE LONG (id int PRIMARY KEY, LONG blob);
                INSERT INTO LONG VALUES (1, x'01')""".replace("LONG", LONG));
        target.execute("""
                CREATE SCHEMA "Shop";
                CREATE TYPE "Shop"."enum_Order Items_state" AS ENUM ('new', 'it''s');
                CREATE TABLE "Shop"."Order Items" ("Id" bigserial PRIMARY KEY, "Code" varchar(4) NOT NULL, paid boolean,
                  state "Shop"."enum_Order Items_state" NOT NULL, photo bytea, note text, weight double precision,
                  bits integer, at time, gone integer NOT NULL, must integer NOT NULL);
                CREATE UNIQUE INDEX "Code" ON "Shop"."Order Items" ("Code");
                INSERT INTO "Shop"."Order Items" VALUES (1, 'a', true, 'new', '00FF', NULL, 1.1, 257, '12:00:01', 0, 0);
                CREATE TABLE "Shop".tokens (k bytea PRIMARY KEY, item integer);
                CREATE UNIQUE INDEX item ON "Shop".tokens (item);
                INSERT INTO "Shop".tokens VALUES ('00AB', 1);
                CREATE TABLE "Shop".archive (id integer PRIMARY KEY, n integer);
                INSERT INTO "Shop".archive VALUES (1, 1), (2, 2);
                CREATE TABLE "Shop".LONG (id integer PRIMARY KEY, LONG bytea);
                INSERT INTO "Shop".LONG VALUES (1, '01');
                CREATE VIEW "Shop".codes AS SELECT "Id", "Code", state FROM "Shop"."Order Items"
                """.replace("LONG", LONG));
        URI from = URI.create(source.followerUrl());
        URI to = URI.create(target.url());
        Path file = Files.writeString(
                folder.resolve("default.yml"), """
                pg_conn: {%s, database: %s}
                type_override:
                  tinyint(1): {override_to: boolean, override_tables: ["*"]}
                sources:
                  mysql:
                    type: mysql
                    db_conn: {%s}
                    schema_mappings: {%4$s: Shop}
                    skip_events: {delete: [%4$s.archive]}
                """.formatted(login(to), target.name(), login(from), source.name()));
        Files.writeString(
                folder.resolve("rowhaul.yaml"),
                Program.inThisJvm("import", "chameleon", file.toString())
                        .exited(0)
                        .out()
                        .replace("${TARGET_PASSWORD}", password(to))
                        .replace("${MYSQL_PASSWORD}", password(from)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sync", "follow --once"})
    void correctsValuesAndKeepsDefinitions(String command) {
        List<String> before = target.rows(DEFINITIONS);

        run(command).exited(0);

        assertThat(target.rows(DEFINITIONS)).isEqualTo(before);
        assertThat(target.rows("SELECT i::text FROM \"Shop\".\"Order Items\" i ORDER BY 1"))
                .containsExactly(
                        "(1,a,t,new,\"\\\\x00ff\",NULL,1.1,257,12:00:01,0,0)", "(2,b,t,it's,,😀,7.654321,,,0,0)");
        assertThat(target.rows("SELECT encode(k, 'hex'), item FROM \"Shop\".tokens"))
                .containsExactly("00ab|1");
        assertThat(target.value("SELECT encode(" + LONG + ", 'hex') FROM \"Shop\"." + LONG))
                .isEqualTo("01");
        assertThat(target.rows("SELECT id FROM \"Shop\".archive ORDER BY 1")).containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sync", "follow --once"})
    void followsLaterChangesToTheSourcesDefinition(String command) {
        run(command).exited(0);
        source.execute("""
                ALTER TABLE `Order Items` MODIFY Code varchar(9) NOT NULL, MODIFY state enum('new', 'it''s', 'a\\\\b') NOT NULL,
                  DROP gone, MODIFY must int, ADD Extra int DEFAULT 3;
                INSERT INTO `Order Items` (Id, Code, state, must) VALUES (3, 'ninechars', 'a\\\\b', NULL)""");

        run(command).exited(0);

        assertThat(target.rows("TABLE \"Shop\".codes ORDER BY 1"))
                .containsExactly("1|a|new", "2|b|it's", "3|ninechars|a\\b");
        assertThat(target.rows("SELECT must, \"Extra\", pg_typeof(bits), to_jsonb(i) -> 'gone'"
                        + " FROM \"Shop\".\"Order Items\" i WHERE \"Id\" = 3"))
                .containsExactly("NULL|3|integer|NULL");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sync", "follow --once"})
    void rowsMaySwapTheirUniqueValues(String command) {
        run(command).exited(0);
        source.execute("""
                UPDATE `Order Items` SET Code = 'tmp' WHERE Id = 1;
                UPDATE `Order Items` SET Code = 'a' WHERE Id = 2;
                UPDATE `Order Items` SET Code = 'b' WHERE Id = 1""");

        run(command).exited(0);

        assertThat(target.rows("SELECT \"Code\" FROM \"Shop\".codes ORDER BY \"Id\""))
                .containsExactly("b", "a");
    }

    @Test
    void correctsWhatItsReplicaStreamed() {
        source.execute("""
                CREATE TABLE streamed (id int PRIMARY KEY, k binary(4), tags set('x', 'y'), bits bit(9), weight float);
                INSERT INTO streamed VALUES (1, x'0102', 'x,y', 257, 7.654321)""");
        target.execute("""
                CREATE TABLE "Shop".streamed (id int PRIMARY KEY, k bytea, tags text, bits int, weight float8);
                INSERT INTO "Shop".streamed VALUES (1, '0102', '{''x'', ''y''}', 100000001, 7.654321193695068)""");

        run("sync --table streamed").exited(0);

        assertThat(target.rows("SELECT encode(k, 'hex'), tags, bits, weight::text FROM \"Shop\".streamed"))
                .containsExactly("01020000|x,y|257|7.654321");
    }

    @Test
    void localTimesBlockOnlyTheirOwnTable() {
        source.execute("""
                CREATE TABLE visits (k binary(1) PRIMARY KEY, at timestamp NULL);
                SET time_zone = '+00:00'; INSERT INTO visits VALUES (x'AB', '2026-01-02 03:00')""");
        target.execute("""
                CREATE TABLE "Shop".visits (k bytea PRIMARY KEY, at timestamp);
                INSERT INTO "Shop".visits VALUES ('AB', '2026-01-01 23:30')""");

        assertThat(run("follow --once").exited(5).err()).contains("error: Shop.visits: the column at", "-03:30");

        assertThat(target.value("SELECT at FROM \"Shop\".visits")).isEqualTo("2026-01-01 23:30:00");
        assertThat(target.value("SELECT encode(k, 'hex') FROM \"Shop\".tokens")).isEqualTo("00ab");
    }

    @Test
    void aCascadeReachesATableWhoseKeyIsCast() {
        source.execute("""
                CREATE TABLE parts (id int AUTO_INCREMENT PRIMARY KEY, item int,
                  FOREIGN KEY (item) REFERENCES `Order Items` (Id) ON DELETE CASCADE);
                INSERT INTO parts VALUES (5, 1), (6, 2)""");
        target.execute("CREATE TABLE \"Shop\".parts (id bigserial PRIMARY KEY, item integer)");
        run("follow --once").exited(0);
        source.execute("DELETE FROM `Order Items` WHERE Id = 2");

        run("follow --once").exited(0);

        assertThat(target.rows("TABLE \"Shop\".parts")).containsExactly("5|1");
    }

    @Test
    void neitherAReloadNorARepairEmptiesAnArchive() {
        run("sync --full --table archive").exited(0);
        target.execute("UPDATE \"Shop\".archive SET n = 0 WHERE id = 2");

        run("verify --repair --table archive").exited(1);

        assertThat(target.rows("TABLE \"Shop\".archive ORDER BY 1")).containsExactly("1|1", "2|2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sync --table archive", "follow --once --table archive", "verify --repair --table archive"})
    void decodesTheRowsThatOnlyAnArchiveHas(String command) {
        source.execute("""
                DROP TABLE archive;
                CREATE TABLE archive (k binary(2) PRIMARY KEY, photo blob, digits varbinary(4), unknown blob);
                INSERT INTO archive VALUES (x'AB00', x'00FF', 'cafe', NULL)""");
        target.execute("""
                DROP TABLE "Shop".archive;
                CREATE TABLE "Shop".archive (k bytea PRIMARY KEY, photo bytea, digits bytea, unknown bytea);
                INSERT INTO "Shop".archive VALUES ('ab', '00FF', 'cafe', NULL), ('CD01', '5c78', 'beef', 'f00d')""");
        String words = "decodes the hex digits of k in every row, decodes the hex digits of photo in every row";
        assertThat(run("plan --table archive").exited(0).out()).contains(words);

        run(command).exited(command.startsWith("verify") ? 1 : 0);
        run("sync --full --table archive").exited(0);

        assertThat(target.rows("SELECT encode(k, 'hex'), encode(photo, 'hex'), encode(digits, 'escape'),"
                        + " encode(unknown, 'escape') FROM \"Shop\".archive ORDER BY 1"))
                .containsExactly("ab00|00ff|cafe|NULL", "cd01|5c78|beef|f00d");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sync", "follow --once"})
    void localTimesBlockAnArchiveToo(String command) {
        source.execute("""
                ALTER TABLE archive ADD at timestamp NULL;
                SET time_zone = '+00:00'; UPDATE archive SET at = '2026-01-02 03:00'""");
        target.execute("ALTER TABLE \"Shop\".archive ADD at timestamp DEFAULT '2026-01-02 04:00'");

        assertThat(run(command + " --table archive").exited(5).err()).contains("the column at", "+01:00");

        assertThat(target.rows("SELECT DISTINCT at FROM \"Shop\".archive")).containsExactly("2026-01-02 04:00:00");
    }

    @Test
    void detachSetsSequencesAndAddsForeignKeys() {
        run("detach --table Order* --table tokens").exited(0);

        assertThat(target.value(
                        "INSERT INTO \"Shop\".\"Order Items\" (\"Code\", state) VALUES ('c', 'new') RETURNING \"Id\""))
                .isEqualTo("3");
        assertThat(target.rows("SELECT conrelid::regclass, convalidated::text FROM pg_constraint WHERE contype = 'f'"
                        + " AND connamespace = '\"Shop\"'::regnamespace"))
                .containsExactly("\"Shop\".tokens|true");
    }

    private Outcome run(String command) {
        return Program.inThisJvm((command + " --config " + folder.resolve("rowhaul.yaml")).split(" "));
    }

    private static String login(URI url) {
        return "host: %s, port: %s, user: %s, password: unprinted"
                .formatted(url.getHost(), url.getPort(), url.getUserInfo().split(":", 2)[0]);
    }

    private static String password(URI url) {
        return "\"" + url.getUserInfo().split(":", 2)[1] + "\"";
    }
}
