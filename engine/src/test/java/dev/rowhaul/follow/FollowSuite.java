package dev.rowhaul.follow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.api.SourceConfig;
import dev.rowhaul.api.TargetConfig;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.table.TableSettings;
import dev.rowhaul.target.state.TableStatus;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A source with the tables a and b, a target, and ways to follow one into the other. */
@ParameterizedClass
@EnumSource(names = {"POSTGRES", "MARIADB"})
@Timeout(90)
abstract class FollowSuite {
    @Parameter
    Server server;

    final Queue<String> notices = new ConcurrentLinkedQueue<>();
    TestDatabase source;
    TestDatabase target;
    TableSettings settings = TableSettings.NONE;
    Budget budget = new Budget(2, 1 << 20);
    volatile boolean stopsAtNotice;
    private Rowhaul running;
    CompletableFuture<List<TableResult>> following;

    @BeforeEach
    void createDatabases() {
        source = server.newDatabase();
        target = Server.POSTGRES.newDatabase();
        source.execute("""
                CREATE TABLE a (id int PRIMARY KEY, v varchar(200)); INSERT INTO a VALUES (1, 'one'), (2, 'two');
                CREATE TABLE b (id int PRIMARY KEY, v varchar(200)); INSERT INTO b VALUES (1, 'one')
                """);
    }

    @AfterEach
    void stopAndDrop() {
        try {
            if (running != null) {
                running.stop();
                following.join();
            }
        } finally {
            source.close();
            target.close();
        }
    }

    void underWrites(Runnable body) {
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            try (Connection connection = source.connect()) {
                for (int n = 10; writing.get(); n++) {
                    source.rows(
                            connection,
                            "UPDATE a SET v = '%d' WHERE id = 1; INSERT INTO a VALUES (%1$d, 'x'); DELETE FROM a WHERE id = %d"
                                    .formatted(n, n - 3));
                }
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        });
        try {
            body.run();
        } finally {
            writing.set(false);
            writer.join();
        }
    }

    SourceConfig from(TestDatabase database) {
        return SourceConfig.of(database.followerUrl())
                .withName("shop")
                .withSchema("copy")
                .withDefaults(settings);
    }

    private Rowhaul open() {
        Config config = new Config(TargetConfig.of(target.ownerUrl()), List.of(from(source)));
        return Rowhaul.open(config, budget, event -> {
            if (event instanceof Event.Notice notice) {
                notices.add(notice.subject() + " " + notice.text());
                if (stopsAtNotice) {
                    running.stop();
                }
            }
        });
    }

    <T> List<T> with(Function<Rowhaul, List<T>> job) {
        try (Rowhaul rowhaul = open()) {
            return job.apply(rowhaul);
        }
    }

    List<TableResult> once() {
        List<TableResult> results = with(rowhaul -> rowhaul.follow(Selection.ALL, true));
        assertThat(results).extracting(TableResult::error).containsOnlyNulls();
        return results;
    }

    void start() {
        running = open();
        following = CompletableFuture.supplyAsync(
                () -> running.follow(Selection.ALL, false), work -> new Thread(work).start());
        awaitStatus("a", "streaming");
        awaitStatus("b", "streaming");
    }

    List<String> rows(String table) {
        return target.rows("SELECT * FROM copy." + table + " ORDER BY 1, 2");
    }

    TableStatus status(String table) {
        return with(rowhaul -> rowhaul.status(Selection.tables(table))).get(0);
    }

    void awaitStatus(String table, String status) {
        Await.until(table + " is " + status, () -> {
            assertThat(following.getNow(null)).as("the follower has not ended").isNull();
            return with(rowhaul -> rowhaul.status(Selection.tables(table))).stream()
                    .anyMatch(one -> one.status().equals(status));
        });
    }

    void awaitRows(String query, String... expected) {
        Await.until(query, () -> Set.copyOf(target.rows(query)).equals(Set.of(expected)));
    }
}
