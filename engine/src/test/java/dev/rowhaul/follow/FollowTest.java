package dev.rowhaul.follow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.api.Selection;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.table.Setting;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Server;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the follower does with any log. */
class FollowTest extends FollowSuite {
    @Test
    void aBacklogIsAppliedWithoutReadingTheTablesAgain() {
        once();
        source.execute("""
                INSERT INTO a VALUES (3, 'three'), (4, 'four'); UPDATE a SET id = 9 WHERE id = 1; DELETE FROM a WHERE id = 3;
                UPDATE a SET v = 'moved' WHERE id = 9; TRUNCATE TABLE b; INSERT INTO b VALUES (5, 'five')
                """);
        assertThat(once()).extracting(TableResult::read).containsExactly(5L, 1L);
        assertThat(rows("a")).containsExactly("2|two", "4|four", "9|moved");
        assertThat(rows("b")).containsExactly("5|five");
        assertThat(status("a").rows()).isEqualTo(3);
        assertThat(status("a").status()).isEqualTo("stopped");
    }

    @Test
    void oneOfTwoKeylessTwinsGoes() {
        source.execute("CREATE TABLE k (n int, v varchar(9)); INSERT INTO k VALUES (1, 'x'), (1, 'x'), (NULL, 'y')"
                + (server == Server.POSTGRES ? "; ALTER TABLE k REPLICA IDENTITY FULL" : ""));
        once();
        source.execute(
                (server == Server.POSTGRES
                                ? "DELETE FROM k WHERE ctid = (SELECT min(ctid) FROM k WHERE n = 1)"
                                : "DELETE FROM k WHERE n = 1 LIMIT 1")
                        + "; UPDATE k SET v = 'z' WHERE n IS NULL; INSERT INTO k VALUES (2, 'w'), (3, 'w'); DELETE FROM k WHERE n = 2");
        once();
        assertThat(rows("k")).containsExactly("1|x", "3|w", "NULL|z");
        assertThat(notices).noneMatch(notice -> notice.contains("re-synced"));
    }

    @Test
    void rowsEnterAndLeaveAFilter() {
        settings = settings.with(Setting.WHERE, "v LIKE 'o%'").with(Setting.LAYOUT, Setting.Layout.TRACKED);
        once();
        source.execute("UPDATE a SET v = 'gone' WHERE id = 1; UPDATE a SET v = 'ours', id = 7 WHERE id = 2");
        once();
        assertThat(target.rows("SELECT id, v, _deleted_in_source FROM copy.a ORDER BY id"))
                .containsExactly("1|one|t", "7|ours|f");
        assertThat(notices).noneMatch(notice -> notice.contains("re-synced"));
    }

    @Test
    void aKeyThatIsAnExpressionIsFollowedByDiffs() {
        settings = settings.with(Setting.KEY, List.of(new Setting.KeyPart("k", "id * 10")));
        once();
        source.execute("UPDATE a SET id = 3 WHERE id = 1");
        once();
        assertThat(target.rows("SELECT k, v FROM copy.a ORDER BY k")).containsExactly("20|two", "30|one");
    }

    @Test
    void aRunEndsThoughEveryWriteAsksForAnotherHeal() {
        settings = settings.with(Setting.KEY, List.of(new Setting.KeyPart("k", "id * 10")));
        once();
        source.execute("UPDATE a SET v = 'before' WHERE id = 2");
        underWrites(this::once);
        assertThat(target.value("SELECT v FROM copy.a WHERE k = 20")).isEqualTo("before");
        assertThat(notices).filteredOn(notice -> notice.contains("re-synced")).hasSizeLessThanOrEqualTo(2);
    }

    @Test
    void aCascadeReachesPastATableThatIsThenTruncated() {
        source.execute("""
                CREATE TABLE c (id int PRIMARY KEY, a int, FOREIGN KEY (a) REFERENCES a (id) ON DELETE CASCADE);
                CREATE TABLE d (id int PRIMARY KEY, c int, FOREIGN KEY (c) REFERENCES c (id) ON DELETE CASCADE);
                INSERT INTO c VALUES (1, 1), (2, 2); INSERT INTO d VALUES (1, 1), (2, 2)
                """);
        once();
        source.execute("DELETE FROM a WHERE id = 1; "
                + (server == Server.POSTGRES
                        ? "ALTER TABLE d DROP CONSTRAINT d_c_fkey; TRUNCATE c"
                        : "SET foreign_key_checks = 0; TRUNCATE c; SET foreign_key_checks = 1"));
        once();
        assertThat(rows("c")).isEmpty();
        assertThat(rows("d")).containsExactly("2|2");
    }

    @Test
    void skippedDeletesStaySkippedThroughAHeal() {
        settings = settings.with(Setting.SKIP_EVENTS, Set.of(Setting.SkippedEvent.DELETE));
        once();
        source.execute("DELETE FROM a WHERE id = 1; UPDATE a SET v = 'new'");
        once();
        assertThat(rows("a")).containsExactly("1|one", "2|new");
        source.execute("ALTER TABLE a ADD n int DEFAULT 3");
        once();
        assertThat(rows("a")).containsExactly("1|one|NULL", "2|new|3");
    }

    @Test
    void tablesAndColumnsComeChangeNamesAndGo() {
        start();
        target.execute("CREATE VIEW mine AS SELECT id, v FROM copy.a");
        source.execute("""
                ALTER TABLE a RENAME COLUMN v TO w; UPDATE a SET w = 'renamed' WHERE id = 1;
                CREATE TABLE c (id int PRIMARY KEY); INSERT INTO c VALUES (1)
                """);
        awaitRows("SELECT v FROM mine WHERE id = 1", "renamed");
        awaitStatus("c", "streaming");

        source.execute("ALTER TABLE a RENAME TO a2; INSERT INTO a2 VALUES (3, 'three'); DROP TABLE b");
        awaitStatus("a2", "streaming");
        awaitRows("SELECT count(*) FROM mine", "3");
        awaitRows(
                "SELECT regexp_replace(tablename, '[0-9]{8}t[0-9]{6}z', '') FROM pg_tables WHERE schemaname = 'copy'",
                "a2", "c", "_rowhaul_archive____b");
    }

    @Test
    void aTableThatTheTargetRefusesIsSetAsideAndRejoins() {
        start();
        target.execute("ALTER TABLE copy.a ADD CONSTRAINT short CHECK (length(v) < 5)");
        source.execute("INSERT INTO a VALUES (3, 'too long'); INSERT INTO b VALUES (2, 'two')");
        awaitStatus("a", "set aside");
        assertThat(status("a").error()).contains("id=3");
        awaitRows("SELECT count(*) FROM copy.b", "2");

        target.execute("ALTER TABLE copy.a DROP CONSTRAINT short");
        source.execute("DELETE FROM a WHERE id = 1");
        awaitStatus("a", "streaming");
        assertThat(rows("a")).containsExactly("2|two", "3|too long");
        assertThat(status("a").lagSeconds()).isLessThan(10);
    }

    @Test
    void anIdleSourceKeepsItsHeartbeatAndGainsNoLag() {
        start();
        target.execute(
                "UPDATE _rowhaul.streams SET current_at = now() - interval '1 hour', heartbeat_at = now() - interval '1 hour'");
        Await.until("the lag is gone", () -> status("a").lagSeconds() < 600);
        awaitRows("SELECT heartbeat_at > now() - interval '10 minutes' FROM _rowhaul.streams", "t");
    }

    @Test
    void aSourceThatIsEmptyForNoLoggedReasonNeverEmptiesTheCopy() {
        with(other -> other.sync(Selection.ALL));
        source.execute("DELETE FROM b");
        for (int run = 0; run < 3; run++) {
            assertThat(with(other -> other.follow(Selection.ALL, true)).get(1).error())
                    .contains("reads as empty");
        }
        assertThat(rows("b")).containsExactly("1|one");
    }

    @Test
    void aRenameIsRememberedByAFollowerThatStopsAtOnce() {
        start();
        target.execute("CREATE VIEW mine AS SELECT id, v FROM copy.a");
        stopsAtNotice = true;
        source.execute("ALTER TABLE a RENAME COLUMN v TO w; UPDATE a SET w = 'renamed' WHERE id = 1");
        following.join();
        stopsAtNotice = false;
        once();
        assertThat(target.value("SELECT v FROM mine WHERE id = 1")).isEqualTo("renamed");
    }
}
