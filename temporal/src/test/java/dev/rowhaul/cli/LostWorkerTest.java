package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each test starts with one worker held at two gates: in a range's second transaction, and in the transaction that
 * commits a whole table.
 */
class LostWorkerTest {
    private static final String GATES = """
            CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS $$
            BEGIN
              IF TG_TABLE_NAME = 'slices' THEN
                PERFORM pg_advisory_xact_lock_shared(1) WHERE NEW.source_table = 'keyless';
              ELSE
                PERFORM pg_advisory_xact_lock_shared(1) FROM _rowhaul.steps WHERE place = NEW.place[:2] AND rows_read > 0;
              END IF;
              RETURN NEW;
            END $$;
            CREATE TRIGGER gate BEFORE INSERT ON _rowhaul.digests FOR EACH ROW EXECUTE FUNCTION gate();
            CREATE TRIGGER gate BEFORE UPDATE OF row_count ON _rowhaul.slices FOR EACH ROW EXECUTE FUNCTION gate();
            SELECT pg_advisory_lock(1)
            """;

    @TempDir
    Path folder;

    private TestDatabase source;
    private TestDatabase target;
    private Crew crew;
    private Connection gate;
    private Program.Running first;
    private Program.Running sync;

    @BeforeEach
    void holdAWorkerInMidRange() throws IOException {
        source = Server.POSTGRES.newDatabase();
        target = Server.POSTGRES.newDatabase();
        source.execute("""
                CREATE TABLE orders (id int PRIMARY KEY, note text);
                INSERT INTO orders SELECT n, repeat(md5(n::text), 8) FROM generate_series(1, 15000) n;
                CREATE TABLE keyless AS SELECT * FROM orders LIMIT 100;
                ANALYZE orders
                """);
        crew = new Crew(folder, """
                target: "%s"
                sources: {shop: {url: "%s"}}
                """.formatted(target.ownerUrl(), source.readerUrl()));
        first = crew.worker();
        gate = target.connect();
        target.rows(gate, GATES);
        sync = crew.sync();
        Await.until("the worker is at both gates", () -> sessions("wait_event = 'advisory'") == 2);
    }

    @AfterEach
    void cleanUp() throws Exception {
        for (AutoCloseable one : new AutoCloseable[] {crew, gate, source, target}) {
            if (one != null) {
                one.close();
            }
        }
    }

    @Test
    void anotherWorkerGoesOnFromAKilledOnesLastCommit() throws Exception {
        first.close();
        Await.until("its sessions have ended", () -> sessions("application_name LIKE '%/%'") == 0);
        String firstRows = target.value("SELECT min(id) FROM _rowhaul.digests");
        // No worker holds the table's lock now, and it is still taken.
        assertThat(here("status").values("status")).containsExactly("running");
        assertThat(here("sync").exited(5).error()).contains("public.orders", "another run is writing this table");
        gate.close();
        crew.worker();

        assertLoadedOnce(sync.await());
        assertThat(target.value("SELECT min(id) FROM _rowhaul.digests WHERE live"))
                .isEqualTo(firstRows);
    }

    @Test
    void aFrozenWorkerHoldsNothingUpAndChangesNothingWhenItWakes() throws Exception {
        freezeInOpenTransactions();
        // Behind the range's progress, so only the closing diff can see it.
        String loaded = target.value("SELECT up_to_key[1] FROM _rowhaul.digests ORDER BY id LIMIT 1");
        source.execute("UPDATE orders SET note = 'changed' WHERE id = " + loaded + "; DELETE FROM orders WHERE id = "
                + loaded + " - 1; INSERT INTO orders VALUES (0, 'new')");
        // Holds the finish before its commit, so that the frozen worker wakes while the stage is still there.
        try (Connection finish = target.connect()) {
            target.rows(finish, """
                    CREATE OR REPLACE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS $$
                    BEGIN
                      PERFORM pg_advisory_xact_lock_shared(2) WHERE current_setting('application_name') LIKE '%/-1/%';
                      RETURN NEW;
                    END $$;
                    SELECT pg_advisory_lock(2)
                    """);
            crew.worker();
            Await.until(
                    "the other worker has all but finished",
                    () -> sessions("wait_event = 'advisory'") == 1
                            && target.value("SELECT to_regclass('keyless') IS NOT NULL")
                                    .equals("t"));
            Crew.signal(first, "CONT");
            Await.until(
                    "it has dropped both steps", () -> Crew.log(first).split("left a step unfinished", -1).length > 2);
        }

        assertLoadedOnce(sync.await());
        assertThat(first.process().isAlive()).isTrue();
    }

    @Test
    void ctrlCCancelsTheWorkflowAndTheNextRunResumes() throws Exception {
        // A test's children ignore SIGINT if its shell runs it in the background. The program treats both alike.
        Crew.signal(sync, "TERM");
        assertThat(sync.await().exited(143).error()).contains("cancelled");
        assertThat(crew.history("Canceled")).anyMatch(event -> event.hasWorkflowExecutionCanceledEventAttributes());
        Await.until("the worker has let go", () -> sessions("application_name LIKE 'rowhaul%'") == 0);
        assertThat(target.value("SELECT to_regclass('orders'), to_regclass('keyless')"))
                .isEqualTo("NULL|NULL");
        gate.close();

        assertThat(crew.sync().await().exited(0).out()).contains("resumes an interrupted load");
        assertSameRows();
        assertThat(Crew.log(first)).contains("range 2 loaded");
    }

    @Test
    void aLocalSyncTakesOverFromAKilledSubmitterAndItsFrozenWorker() throws Exception {
        freezeInOpenTransactions();
        sync.close();
        Await.until("the submitter's sessions have ended", () -> sessions("application_name ~ '^rowhaul [^/]*$'") == 0);

        assertThat(here("sync", "--memory=1MB").exited(0).out()).contains("resumes an interrupted load");
        assertThat(sessions("application_name LIKE '%/%'")).isZero();
        assertThat(target.rows("TABLE orders ORDER BY id")).isEqualTo(source.rows("TABLE orders ORDER BY id"));
    }

    private void freezeInOpenTransactions() throws IOException, InterruptedException, SQLException {
        Crew.freeze(first);
        gate.close();
        Await.until(
                "it holds both transactions open",
                () -> sessions("application_name LIKE '%/%' AND xact_start IS NOT NULL AND wait_event = 'ClientRead'")
                        >= 2);
    }

    private Program.Outcome here(String command, String... options) {
        List<String> arguments = new ArrayList<>(List.of(
                command,
                "--json",
                "--table=orders",
                "--config",
                folder.resolve("rowhaul.yaml").toString()));
        arguments.addAll(List.of(options));
        return Program.inThisJvm(arguments.toArray(String[]::new));
    }

    private void assertLoadedOnce(Program.Outcome outcome) throws IOException {
        JsonNode tables = outcome.exited(0).json().get("tables");
        assertThat(tables.findValuesAsText("inserted")).containsExactly("100", "15000");
        assertSameRows();
        assertThat(target.value("SELECT sum(row_count) FROM _rowhaul.digests WHERE live"))
                .isEqualTo("15000");
        assertThat(here("sync").exited(0).values("read")).containsExactly("0");
    }

    private void assertSameRows() {
        for (String query : List.of("TABLE orders ORDER BY id", "TABLE keyless ORDER BY id")) {
            assertThat(target.rows(query)).isEqualTo(source.rows(query));
        }
    }

    private int sessions(String condition) {
        return Integer.parseInt(target.value(
                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND " + condition));
    }
}
