package dev.rowhaul.follow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.api.SourceConfig;
import dev.rowhaul.api.TargetConfig;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.sync.SyncOption;
import dev.rowhaul.table.Setting;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import dev.rowhaul.verify.Verification;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A follower beside other runs on the same tables. */
class OtherRunsTest extends FollowSuite {
    @Test
    void otherRunsHandTheirWorkToTheFollower() {
        start();
        assertThat(with(other -> other.follow(Selection.ALL, true)).get(0).error())
                .contains("another run is following");
        target.execute("UPDATE copy.a SET v = 'damaged' WHERE id = 2");

        assertThat(with(other -> other.verify(Selection.ALL)))
                .extracting(Verification::exitCode)
                .containsExactly(1, 0);
        assertThat(with(other -> other.repair(Selection.tables("a"))).get(0).exitCode())
                .isZero();
        assertThat(rows("a")).containsExactly("1|one", "2|two");

        String before = target.value("SELECT 'copy.a'::regclass::oid");
        TableResult reloaded = with(other -> other.sync(Selection.tables("a"), SyncOption.FULL))
                .get(0);
        assertThat(List.of(reloaded.status().toString(), reloaded.inserted())).containsExactly("ok", 2L);
        assertThat(target.value("SELECT 'copy.a'::regclass::oid")).isNotEqualTo(before);
        source.execute("INSERT INTO a VALUES (3, 'three')");
        awaitRows("SELECT count(*) FROM copy.a", "3");
    }

    @Test
    void verifyAndReloadsSeeNoFalseDifferencesUnderWrites() {
        start();
        underWrites(() -> {
            assertThat(with(other -> other.sync(Selection.ALL))).allMatch(result -> result.failure() == null);
            assertThat(with(other -> other.sync(Selection.ALL, SyncOption.FULL)))
                    .allMatch(result -> result.failure() == null);
            assertThat(with(other -> other.verify(Selection.ALL)))
                    .extracting(Verification::exitCode)
                    .containsOnly(0);
        });
        Await.until("the copy is equal", () -> rows("a").equals(source.rows("SELECT * FROM a ORDER BY 1, 2")));
    }

    @Test
    void doctorAdvisesOnMissingLogRightsUntilTheSourceIsFollowed() {
        SourceConfig reader =
                SourceConfig.of(source.readerUrl()).withName("shop").withSchema("copy");
        try (Rowhaul rowhaul = Rowhaul.open(new Config(TargetConfig.of(target.ownerUrl()), List.of(reader)))) {
            assertThat(rowhaul.doctor(Selection.ALL))
                    .allMatch(finding -> finding.fault() == null)
                    .anyMatch(finding -> finding.text().startsWith("for follow") && finding.fix() != null);
            once();
            if (server == Server.MARIADB) {
                source.execute("REVOKE REPLICATION SLAVE ON *.* FROM " + source.name() + "_reader");
            }
            assertThat(rowhaul.doctor(Selection.ALL)).anyMatch(finding -> finding.fault() != null);
        }
        assertThat(with(rowhaul -> rowhaul.doctor(Selection.ALL))).allMatch(finding -> finding.fault() == null);
    }

    @Test
    void aSyncBetweenFollowersLosesNoChange() {
        once();
        source.execute("UPDATE a SET v = 'first' WHERE id = 1");
        with(other -> other.sync(Selection.ALL));
        with(other -> other.follow(Selection.tables("b"), true));
        source.execute("UPDATE a SET v = 'second' WHERE id = 2");
        with(other -> other.follow(Selection.tables("b"), true));
        once();
        assertThat(rows("a")).containsExactly("1|first", "2|second");
    }

    @Test
    void twoSourcesFollowIntoOneTable() {
        try (TestDatabase second = server.newDatabase()) {
            second.execute("CREATE TABLE a (id int PRIMARY KEY, v varchar(200)); INSERT INTO a VALUES (1, 'other')");
            Config config = new Config(
                    TargetConfig.of(target.ownerUrl()),
                    List.of(
                            from(source).withName("x").withDefaults(settings.with(Setting.LABEL, "x")),
                            from(second).withName("y").withDefaults(settings.with(Setting.LABEL, "y"))));
            for (int round = 0; round < 2; round++) {
                source.execute("UPDATE a SET v = concat(v, '+')");
                second.execute("UPDATE a SET id = id + 1");
                try (Rowhaul rowhaul = Rowhaul.open(config)) {
                    assertThat(rowhaul.follow(Selection.tables("a"), true))
                            .extracting(TableResult::error)
                            .containsOnlyNulls();
                }
            }
            assertThat(rows("a")).containsExactly("1|one++|x", "2|two++|x", "3|other|y");
        }
    }
}
