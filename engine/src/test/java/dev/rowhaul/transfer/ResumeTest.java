package dev.rowhaul.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.api.SourceConfig;
import dev.rowhaul.api.TargetConfig;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableSettings;
import dev.rowhaul.testing.Proxy;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A load that was cut short goes on from its finished ranges, and ends as one that was not. */
@ParameterizedClass
@EnumSource(names = {"POSTGRES", "MARIADB"})
class ResumeTest {
    private static final int ROWS = 30_000;

    @Parameter
    Server server;

    private TestDatabase source;
    private TestDatabase target;
    private Proxy link;
    private TableSettings settings = TableSettings.NONE;

    @BeforeEach
    void fillSource() {
        source = server.newDatabase();
        target = Server.POSTGRES.newDatabase();
        link = Proxy.to(source.readerUrl());
        boolean postgres = server == Server.POSTGRES;
        source.execute("CREATE TABLE t (id int PRIMARY KEY, v varchar(200)); INSERT INTO t SELECT 2 * seq,"
                + " repeat(md5(concat(seq)), 4) FROM "
                + (postgres
                        ? "generate_series(1, " + ROWS + ") seq; ANALYZE t"
                        : "seq_1_to_" + ROWS + "; ANALYZE TABLE t"));
    }

    @AfterEach
    void close() {
        link.close();
        source.close();
        target.close();
    }

    @Test
    void aLostConnectionCostsOnlyTheUnfinishedRanges() {
        // The stall keeps the rest of the table out of the sockets' buffers, so that the cut always loses something.
        link.stallAfter(4_000_000);
        AtomicLong read = new AtomicLong();
        AtomicBoolean cut = new AtomicBoolean();
        TableResult result = sync(event -> {
            if (event instanceof Event.Progress progress
                    && read.addAndGet(progress.rows()) > ROWS / 2
                    && !cut.getAndSet(true)) {
                link.cut();
                link.resume();
            }
        });
        assertThat(result.read()).isBetween(1L, ROWS * 2L / 3);
        assertThat(result.notes()).contains("resumes an interrupted load after " + (ROWS - result.read()) + " rows");
        assertThat(result.inserted()).isEqualTo(ROWS);
        assertEqual();
    }

    @Test
    void changesBetweenSeveralAttemptsAllArrive() {
        for (int attempt = 1; attempt <= 2; attempt++) {
            AtomicLong read = new AtomicLong();
            interrupt(event -> event instanceof Event.Progress progress && read.addAndGet(progress.rows()) > ROWS / 3);
            assertThat(target.value("SELECT to_regclass('copy.t')")).isEqualTo("NULL");
            source.execute(
                    ("UPDATE t SET v = 'changed %1$d' WHERE id %% 1000 = 2 * %1$d; DELETE FROM t WHERE id %% 3000 = 10 * %1$d;"
                                    + " INSERT INTO t SELECT id + 1, 'new' FROM t WHERE id %% 5000 = 100 * %1$d")
                            .formatted(attempt));
        }
        assertThat(sync(event -> {}).read()).isLessThan(ROWS * 3L / 4);
        assertEqual();

        TableResult next = sync(event -> {});
        assertThat(List.of(next.strategy(), next.read())).containsExactly("hash_diff", 0L);
    }

    @Test
    void aFollowerThatResumesItsFirstLoadMissesNoChangeToTheRangesThatItHad() {
        link.close();
        link = Proxy.to(source.followerUrl());
        AtomicLong read = new AtomicLong();
        interrupt(
                rowhaul -> rowhaul.follow(Selection.ALL, true),
                event -> event instanceof Event.Progress progress && read.addAndGet(progress.rows()) > ROWS / 2);
        assertThat(target.value("SELECT to_regclass('copy.t')")).isEqualTo("NULL");
        source.execute("UPDATE t SET v = 'changed' WHERE id % 1000 = 2; DELETE FROM t WHERE id % 3000 = 10");
        try (Rowhaul rowhaul = open(event -> {})) {
            assertThat(rowhaul.follow(Selection.ALL, true))
                    .extracting(TableResult::error)
                    .containsOnlyNulls();
        }
        assertEqual();
    }

    @Test
    void aLoadThatDiedAfterItsIndexesReadsNothingAgain() {
        interrupt(new Event.Phase("copy.t", "promote")::equals);
        assertThat(sync(event -> {}).read()).isZero();
        assertEqual();
    }

    @Test
    void anotherPlanStartsAgain() {
        interrupt(new Event.Phase("copy.t", "promote")::equals);
        settings = settings.with(Setting.WHERE, "id <= 50000");
        assertThat(sync(event -> {}).read()).isEqualTo(25_000);
        assertThat(target.value("SELECT count(*), max(id) FROM copy.t")).isEqualTo("25000|50000");
    }

    @Test
    void aChangeThatDigestsCannotSeeStillArrives() {
        settings = settings.with(Setting.HASH_EXCLUDE, List.of("v"));
        interrupt(new Event.Phase("copy.t", "promote")::equals);
        source.execute("UPDATE t SET v = 'changed' WHERE id = 2");

        sync(event -> {});

        assertThat(target.value("SELECT v FROM copy.t WHERE id = 2")).isEqualTo("changed");
    }

    private void interrupt(Predicate<Event> when) {
        interrupt(rowhaul -> rowhaul.sync(Selection.ALL), when);
    }

    private void interrupt(Consumer<Rowhaul> job, Predicate<Event> when) {
        AtomicReference<Rowhaul> running = new AtomicReference<>();
        try (Rowhaul rowhaul = open(event -> {
            if (when.test(event)) {
                running.get().cancel();
            }
        })) {
            running.set(rowhaul);
            assertThatThrownBy(() -> job.accept(rowhaul)).isInstanceOf(CancellationException.class);
        }
    }

    private TableResult sync(Consumer<Event> listener) {
        try (Rowhaul rowhaul = open(listener)) {
            TableResult result = rowhaul.sync(Selection.ALL).get(0);
            assertThat(result.error()).isNull();
            return result;
        }
    }

    private Rowhaul open(Consumer<Event> listener) {
        SourceConfig from = SourceConfig.of(link.url()).withSchema("copy").withDefaults(settings);
        return Rowhaul.open(
                new Config(TargetConfig.of(target.ownerUrl()), List.of(from)), new Budget(2, 1 << 20), listener);
    }

    private void assertEqual() {
        assertThat(target.rows("SELECT * FROM copy.t ORDER BY id"))
                .isEqualTo(source.rows("SELECT * FROM t ORDER BY id"));
        assertThat(target.rows("SELECT relname FROM pg_class WHERE relname LIKE '\\_rowhaul%'"))
                .isEmpty();
    }
}
