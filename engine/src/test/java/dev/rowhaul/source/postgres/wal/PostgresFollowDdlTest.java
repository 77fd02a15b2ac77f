package dev.rowhaul.source.postgres.wal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The log has no DDL, so each of these must be found some other way. */
class PostgresFollowDdlTest extends FollowingTest {
    @Test
    void alteredTablesAreHealedWhetherOrNotARowMoves() {
        String[] tables = {"filled", "volatile", "rewritten", "replaced", "retyped", "same"};
        for (String table : tables) {
            database.execute(
                    "CREATE TABLE %1$s (id int PRIMARY KEY, n int); INSERT INTO %1$s VALUES (1, 1)".formatted(table));
        }
        follow();
        database.execute("""
                ALTER TABLE filled ADD late int DEFAULT 7; INSERT INTO filled VALUES (2, 2, 2);
                ALTER TABLE volatile ADD late float8 DEFAULT random();
                ALTER TABLE rewritten ALTER n TYPE int USING n + 40;
                ALTER TABLE replaced DROP n, ADD n int DEFAULT 5;
                ALTER TABLE retyped ALTER n TYPE float4; INSERT INTO retyped VALUES (2, 0.5);
                TRUNCATE same; INSERT INTO same VALUES (2, 2)""");
        database.execute("VACUUM FULL same");
        follow();
        assertThat(target.rows("SELECT * FROM filled")).containsExactlyInAnyOrder("1|1|7", "2|2|2");
        assertCopied(tables);
        assertThat(healed()).noneMatch(notice -> notice.startsWith("public.same"));
    }

    @Test
    void aNewEnumLabelHealsItsTable() {
        database.execute("CREATE TYPE mood AS ENUM ('ok'); CREATE TABLE t (id int PRIMARY KEY, m mood)");
        follow();
        database.execute("ALTER TYPE mood ADD VALUE 'gone'; COMMIT; INSERT INTO t VALUES (1, 'gone')");
        database.execute("ALTER TYPE mood RENAME VALUE 'gone' TO 'sad'");
        follow();
        assertThat(target.rows("SELECT * FROM t")).containsExactly("1|sad");
        assertThat(notices).noneMatch(notice -> notice.contains("set aside"));
    }

    @Test
    void renamesAreFollowedByOidAndColumnNumber() {
        String[] tables = {"busy", "quiet", "moves", "returns", "reborn", "goes"};
        for (String table : tables) {
            database.execute(
                    "CREATE TABLE %1$s (id int PRIMARY KEY, n int); INSERT INTO %1$s VALUES (1, 1)".formatted(table));
        }
        follow();
        target.execute("CREATE VIEW users_view AS SELECT b.n AS b, q.n AS q, m.n AS m FROM busy b, quiet q, moves m");
        database.execute("""
                ALTER TABLE busy RENAME n TO count; UPDATE busy SET count = 2;
                ALTER TABLE quiet RENAME n TO count;
                ALTER TABLE moves RENAME TO moved; UPDATE moved SET n = 3;
                ALTER TABLE returns RENAME TO away; UPDATE away SET n = 4; ALTER TABLE away RENAME TO returns;
                DROP TABLE reborn; CREATE TABLE reborn (id int PRIMARY KEY, n int); INSERT INTO reborn VALUES (5, 5);
                DROP TABLE goes""");
        follow();
        database.execute("INSERT INTO reborn VALUES (6, 6); UPDATE moved SET n = n + 10");
        stream();
        assertCopied("busy", "quiet", "moved", "returns", "reborn");
        assertThat(target.value("SELECT * FROM users_view")).isEqualTo("2|1|13");
        assertThat(target.value("SELECT to_regclass('goes')")).isEqualTo("NULL");
    }

    @Test
    void partitionsReachTheirRootAndAreHealedWhenTheyComeOrGo() {
        String[] tables = {"written", "attached", "detached", "truncated", "fleeting"};
        for (String table : tables) {
            database.execute("""
                    CREATE TABLE %1$s (id int PRIMARY KEY, v text) PARTITION BY RANGE (id);
                    CREATE TABLE %1$s_0 PARTITION OF %1$s FOR VALUES FROM (0) TO (10);
                    CREATE TABLE %1$s_1 (v text, id int NOT NULL);
                    ALTER TABLE %1$s ATTACH PARTITION %1$s_1 FOR VALUES FROM (10) TO (20);
                    INSERT INTO %1$s VALUES (1, 'a'), (11, 'b')""".formatted(table));
        }
        follow();
        database.execute("""
                INSERT INTO written_1 VALUES ('c', 12); UPDATE written SET id = 13 WHERE id = 1;
                CREATE TABLE late (id int NOT NULL, v text); INSERT INTO late VALUES (21, 'late');
                ALTER TABLE attached ATTACH PARTITION late DEFAULT;
                ALTER TABLE detached DETACH PARTITION detached_1; DROP TABLE detached_1;
                TRUNCATE truncated_0;
                CREATE TABLE brief PARTITION OF fleeting DEFAULT; INSERT INTO fleeting VALUES (21, 'brief'); COMMIT;
                DROP TABLE brief""");
        follow();
        assertThat(target.rows("SELECT * FROM written")).containsExactlyInAnyOrder("11|b", "12|c", "13|a");
        assertCopied(tables);
        assertThat(healed()).hasSize(4).noneMatch(notice -> notice.startsWith("public.written"));
    }
}
