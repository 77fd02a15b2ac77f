package dev.rowhaul.source.postgres.wal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.table.Setting;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.OwnServers;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What may be published, and what happens when the publication or the slot is not as it was left. */
class PostgresPublicationTest extends FollowingTest {
    private static final String OUR_SLOT = " FROM pg_replication_slots WHERE database = current_database()";

    @Test
    void noTableIsPublishedWhoseWritesThatWouldBreak() {
        boolean virtual = database.value("SHOW server_version").startsWith("18");
        database.execute("""
                CREATE TABLE fine (id int PRIMARY KEY); CREATE TABLE heir () INHERITS (fine);
                CREATE TABLE loses (id int PRIMARY KEY);
                CREATE TABLE none (id int PRIMARY KEY); ALTER TABLE none REPLICA IDENTITY NOTHING;
                CREATE TABLE deferred (id int PRIMARY KEY DEFERRABLE);
                CREATE TABLE deferred_full (id int PRIMARY KEY DEFERRABLE); ALTER TABLE deferred_full REPLICA IDENTITY FULL;
                CREATE UNLOGGED TABLE fast (id int PRIMARY KEY);
                CREATE TABLE parts (id int) PARTITION BY LIST (id); CREATE TABLE part PARTITION OF parts DEFAULT;
                ALTER TABLE part REPLICA IDENTITY FULL;
                CREATE TABLE computed (id int, twice int GENERATED ALWAYS AS (2 * id) %s);
                ALTER TABLE computed REPLICA IDENTITY FULL""".formatted(virtual ? "VIRTUAL" : "STORED"));
        Map<String, String> errors = attempt(database.followerUrl());
        assertThat(errors).hasSize(virtual ? 7 : 6);
        for (String table : List.of("heir", "none", "deferred")) {
            assertThat(errors.get("public." + table)).contains("no replica identity", "REPLICA IDENTITY FULL");
        }
        assertThat(errors.get("public.deferred_full")).contains("deferrable");
        assertThat(errors.get("public.fast")).contains("unlogged");
        assertThat(errors.get("public.parts")).contains("each new partition");

        database.execute("ALTER TABLE loses DROP CONSTRAINT loses_pkey");
        assertThat(attempt(database.followerUrl()).get("public.loses")).contains("no replica identity");
        for (String table : List.of("fine", "heir", "loses", "none", "deferred", "parts", "computed")) {
            assertThat(database.value(
                            "INSERT INTO %1$s VALUES (1); DELETE FROM ONLY fine; UPDATE %1$s SET id = 2; SELECT 1"
                                    .formatted(table)))
                    .isEqualTo("1");
        }
    }

    @Test
    void aConfiguredKeyMustBeInTheReplicaIdentity() {
        database.execute("CREATE TABLE t (id int PRIMARY KEY, code text NOT NULL); INSERT INTO t VALUES (1, 'a')");
        settings = settings.with(Setting.KEY, List.of(new Setting.KeyPart("code", null)));
        assertThat(attempt(database.followerUrl()).get("public.t")).contains("REPLICA IDENTITY FULL");
        database.execute("ALTER TABLE t REPLICA IDENTITY FULL");
        follow();
        database.execute("UPDATE t SET code = 'b'");
        stream();
        assertThat(target.rows("SELECT * FROM t")).containsExactly("1|b");
    }

    @Test
    void anExistingPublicationServesAUserWhoOwnsNothing() {
        database.execute("""
                CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE filtered (id int PRIMARY KEY);
                CREATE TABLE listed (id int PRIMARY KEY, v text); CREATE TABLE lacking (id int PRIMARY KEY);
                CREATE PUBLICATION "Joe's, all" FOR TABLE t, filtered WHERE (id > 0), listed (id)""");
        database.executeAsAdmin("ALTER ROLE " + reader() + " REPLICATION");
        assertThat(attempt(database.readerUrl()).get("*")).contains("may not create a publication");

        settings = settings.with(Setting.PUBLICATION, "Joe's, all");
        Map<String, String> errors = attempt(database.readerUrl());
        assertThat(errors).containsOnlyKeys("public.filtered", "public.listed", "public.lacking");
        assertThat(errors.get("public.filtered")).contains("filters its rows");
        assertThat(errors.get("public.lacking")).contains("ADD TABLE \"public\".\"lacking\"");

        database.execute("""
                INSERT INTO t VALUES (1); ALTER PUBLICATION "Joe's, all" DROP TABLE t; COMMIT;
                INSERT INTO t VALUES (2); COMMIT;
                ALTER PUBLICATION "Joe's, all" SET TABLE t, filtered, listed, lacking""");
        assertThat(attempt(database.readerUrl())).isEmpty();
        assertThat(healed()).singleElement().asString().contains("public.t", "its publication changed");
        assertThat(target.rows("SELECT * FROM t")).containsExactlyInAnyOrder("1", "2");
        assertThat(database.rows("SELECT pubname FROM pg_publication")).containsExactly("Joe's, all");
    }

    @Test
    void aSlotOrPublicationThatWasLostIsReplacedAloud() {
        database.execute("CREATE TABLE t (id int PRIMARY KEY)");
        follow();
        String name = database.value("SELECT slot_name" + OUR_SLOT);
        List<String> losses = List.of(
                "SELECT pg_drop_replication_slot(slot_name)" + OUR_SLOT,
                "SELECT pg_replication_slot_advance(slot_name, pg_current_wal_lsn())" + OUR_SLOT,
                "DROP PUBLICATION " + name);
        for (int id = 0; id < losses.size(); id++) {
            database.execute("INSERT INTO t VALUES (" + id + ")");
            database.execute(losses.get(id));
            database.execute("INSERT INTO t VALUES (" + (100 + id) + ")");
            follow();
            assertThat(notices).as(losses.get(id)).anyMatch(notice -> notice.contains("slot lost"));
            assertCopied("t");
        }
    }

    @Test
    void aSlotThatTheServerInvalidatedIsReplacedAloud() {
        close();
        try (OwnServers own = OwnServers.start(server)) {
            open(own.newDatabase(server));
            database.execute("CREATE TABLE t (id int PRIMARY KEY)");
            follow();
            database.execute("INSERT INTO t VALUES (1)");
            database.executeAsAdmin("ALTER SYSTEM SET max_slot_wal_keep_size = 0");
            Await.until("the slot is invalidated", () -> {
                database.executeAsAdmin(
                        "SELECT pg_reload_conf(), pg_logical_emit_message(false, 'filler', ''), pg_switch_wal()");
                database.executeAsAdmin("CHECKPOINT");
                return database.value("SELECT wal_status" + OUR_SLOT).equals("lost");
            });
            follow();
            assertThat(notices).anyMatch(notice -> notice.contains("slot lost"));
            assertThat(target.rows("SELECT * FROM t")).containsExactly("1");
        } finally {
            // It went with its server.
            source.close();
            database = null;
        }
    }

    @Test
    void theSlotAdvancesWhileOnlyOtherTablesChange() {
        database.execute("CREATE TABLE t (id int PRIMARY KEY)");
        follow();
        target.execute("CREATE TABLE elsewhere AS SELECT generate_series(1, 1000)");
        database.execute("CREATE MATERIALIZED VIEW unfollowed AS SELECT generate_series(1, 1000)");
        String written = database.value("SELECT pg_current_wal_insert_lsn()");
        stream();
        assertThat(database.value("SELECT confirmed_flush_lsn >= '" + written + "'" + OUR_SLOT))
                .isEqualTo("t");
    }
}
