package dev.rowhaul.source.postgres.wal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.api.SourceConfig;
import dev.rowhaul.api.TargetConfig;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.source.postgres.SourceTest;
import dev.rowhaul.table.TableSettings;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Adds a target, into whose public schema the source is followed. */
@Timeout(90)
abstract class FollowingTest extends SourceTest {
    /** Too large and too random to stay in its row. */
    static final String TOASTED = "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 400) n)";

    /** Those of the last run. */
    final List<String> notices = new CopyOnWriteArrayList<>();

    TestDatabase target;
    TableSettings settings = TableSettings.NONE;

    @BeforeEach
    void createTarget() {
        target = Server.POSTGRES.newDatabase();
    }

    @AfterEach
    void dropTarget() {
        if (target != null) {
            target.close();
        }
    }

    /** Catches up, and returns the errors by table. */
    Map<String, String> attempt(String url) {
        notices.clear();
        Config config = new Config(
                TargetConfig.of(target.ownerUrl()), List.of(SourceConfig.of(url).withDefaults(settings)));
        try (Rowhaul rowhaul = Rowhaul.open(config, new Budget(2, 1 << 20), event -> {
            if (event instanceof Event.Notice notice) {
                notices.add(notice.subject() + " " + notice.text());
            }
        })) {
            return rowhaul.follow(Selection.ALL, true).stream()
                    .filter(result -> result.failure() != null)
                    .collect(Collectors.toMap(TableResult::table, TableResult::error));
        }
    }

    void follow() {
        assertThat(attempt(database.followerUrl())).isEmpty();
    }

    /** Catches up from the log alone. */
    void stream() {
        follow();
        assertThat(healed()).isEmpty();
    }

    List<String> healed() {
        return notices.stream().filter(notice -> notice.contains("re-synced")).toList();
    }

    void assertCopied(String... tables) {
        for (String table : tables) {
            String query = "SELECT * FROM " + table;
            assertThat(target.rows(query)).as(table).containsExactlyInAnyOrderElementsOf(database.rows(query));
        }
    }
}
