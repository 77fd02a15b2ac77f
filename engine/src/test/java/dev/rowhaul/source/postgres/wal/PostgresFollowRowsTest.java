package dev.rowhaul.source.postgres.wal;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Rows that the log shows in part, or not in the form that a load gives them. */
class PostgresFollowRowsTest extends FollowingTest {
    @Test
    void toastedValuesThatAnUpdateLeavesAloneAreKept() {
        database.execute("""
                CREATE TABLE t (id int PRIMARY KEY, n int, big text);
                INSERT INTO t VALUES (1, 0, %1$s), (2, 0, 'moves' || %1$s);
                CREATE TABLE long_key (k text PRIMARY KEY, n int); ALTER TABLE long_key ALTER k SET STORAGE EXTERNAL;
                INSERT INTO long_key VALUES (left(%1$s, 2400), 0);
                CREATE TABLE keyless (n int, big text); ALTER TABLE keyless REPLICA IDENTITY FULL;
                INSERT INTO keyless VALUES (0, %1$s), (NULL, %1$s)""".formatted(TOASTED));
        follow();
        database.execute("""
                UPDATE t SET n = 1 WHERE id = 1; UPDATE t SET id = 9 WHERE id = 2;
                INSERT INTO t VALUES (3, 0, 'new' || %s); UPDATE t SET n = 3 WHERE id = 3;
                UPDATE long_key SET n = 1; UPDATE keyless SET n = 5 WHERE n IS NULL""".formatted(TOASTED));
        stream();
        assertThat(target.rows("SELECT id, n, length(big) FROM t ORDER BY id"))
                .containsExactly("1|1|12800", "3|3|12803", "9|0|12805");
        assertCopied("t", "long_key", "keyless");
    }

    @Test
    void aTransactionThatBeganFirstAndCommitsLastIsAppliedOnce() throws SQLException {
        database.execute("CREATE TABLE t (n int); ALTER TABLE t REPLICA IDENTITY FULL");
        follow();
        try (Connection slow = database.connect()) {
            database.rows(slow, "BEGIN; INSERT INTO t VALUES (1)");
            database.execute("INSERT INTO t VALUES (2); COMMIT; INSERT INTO t VALUES (3)");
            stream();
            assertThat(target.rows("SELECT * FROM t")).containsExactlyInAnyOrder("2", "3");
            database.rows(slow, "SET LOCAL synchronous_commit = off; COMMIT");
        }
        stream();
        assertThat(target.rows("SELECT * FROM t")).containsExactlyInAnyOrder("1", "2", "3");
    }

    @Test
    void generatedColumnsAreComputedWhereTheLogLacksThem() {
        database.execute("""
                CREATE TABLE t (id int PRIMARY KEY, a text COLLATE "en-x-icu", j jsonb, big text,
                    early bool GENERATED ALWAYS AS (a < 'B') STORED,
                    asks bool GENERATED ALWAYS AS (j ? 'why?') STORED,
                    size numeric(6,1) GENERATED ALWAYS AS (length(big) / 3.0) %s);
                INSERT INTO t VALUES (1, 'z', '{}', %s);
                CREATE TABLE keyless (a int, twice int GENERATED ALWAYS AS (2 * a) STORED);
                ALTER TABLE keyless REPLICA IDENTITY FULL; INSERT INTO keyless VALUES (1), (2)""".formatted(isVersion18() ? "VIRTUAL" : "STORED", TOASTED));
        follow();
        database.execute("""
                UPDATE t SET a = 'a'; INSERT INTO t VALUES (2, '', '{"why?": 1}', 'x'), (3, NULL, NULL, NULL);
                UPDATE keyless SET a = 3 WHERE a = 1""");
        stream();
        assertThat(target.rows("SELECT id, early, asks, size FROM t ORDER BY id"))
                .containsExactly("1|t|f|4266.7", "2|t|t|0.3", "3|NULL|NULL|NULL");
        assertThat(target.rows("SELECT * FROM keyless")).containsExactlyInAnyOrder("2|4", "3|6");
    }

    @Test
    void manyValuesOfTypesThatTravelAsTextArriveAsALoadGivesThem() {
        database.execute("""
                CREATE TYPE pair AS (n int, at timestamptz);
                CREATE TABLE t (k inet PRIMARY KEY, p pair)""");
        follow();
        database.execute("""
                INSERT INTO t SELECT '10.0.0.0'::inet + n, (n, to_timestamp(n))::pair FROM generate_series(1, 3000) n;
                UPDATE t SET k = k + 100000 WHERE (p).n % 3 = 0; DELETE FROM t WHERE (p).n % 3 = 1""");
        stream();
        assertThat(target.value("SELECT count(*) FROM t")).isEqualTo("2000");
        assertCopied("t");
    }

    @Test
    void aTypeWithNoBinaryFormTurnsTheStreamToText() {
        database.execute("CREATE TABLE t (id int PRIMARY KEY, acl aclitem[], j jsonb, d float8, a int[], b bytea)");
        follow();
        database.execute("""
                INSERT INTO t VALUES (1, '{pg_monitor=r/pg_monitor}', '{"a": "ž"}', 0.1::float8 + 0.2, '[0:0]={1}', '')""");
        stream();
        assertCopied("t");
    }

    @Test
    void aByteThatIsNoCharacterIsSubstitutedAndDoesNotStopTheStream() {
        close();
        open(server.newDatabase("WIN1252"));
        database.execute("CREATE TABLE \"é\" (id int PRIMARY KEY, \"ü\" text, a text[], j jsonb, d date)");
        follow();
        database.execute("""
                INSERT INTO "é" VALUES (1, '€' || E'\\x81', '{ß}', '"€"', '2020-01-02')""");
        stream();
        assertThat(target.rows("SELECT * FROM \"é\"")).containsExactly("1|€\uFFFD|{ß}|\"€\"|2020-01-02");
        assertThat(target.value("SELECT count(*) FROM _rowhaul.substitutions")).isEqualTo("1");
    }

    private boolean isVersion18() {
        return database.value("SHOW server_version").startsWith("18");
    }
}
