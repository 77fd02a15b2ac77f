package dev.rowhaul.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.model.plan.Plan;
import dev.rowhaul.model.project.ModelConfig;
import dev.rowhaul.testing.Await;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Every row of the decision table. */
class MigrationTest extends OnAProject {
    private static final String EDITED = READINGS + " WHERE id > 0";
    private static final String PREVIOUS = "_rowhaul_archive__TIME__migration_previous__";

    @Test
    void migrateAndThenDoneEvenOnceTheOriginIsGone() {
        withHistory("a");
        remove("a");
        model("b", MERGE + ", migrate_from a, migrate_force true", EDITED);

        assertThat(moves(plan())).containsExactly("a migrate b");
        assertThat(relations()).containsExactly("a");
        assertThat(built().tables().get(0).inserted()).isEqualTo(1);
        assertThat(List.of(ids("a"), ids("b"))).containsExactly("1,2", "1,2,3");

        db.execute("DROP TABLE marts.a");
        Plan again = built().plan();
        assertThat(moves(again)).containsExactly("a done b");
        assertThat(codes(again)).containsExactly("M101 b");
        assertThat(db.rows("SELECT origin_name, destination_name, discovery, decision FROM _rowhaul.migrations"))
                .containsExactly("a|b|manual|migrate");
    }

    @Test
    void indexesGrantsAndPoliciesComeAlongAndViewsOnTheOriginAreListed() {
        withHistory("a");
        String role = db.newRole();
        db.execute(
                "CREATE INDEX a_by_time ON marts.a (at DESC) WHERE kwh > 0; GRANT SELECT (id) ON marts.a TO " + role
                        + "; ALTER TABLE marts.a ENABLE ROW LEVEL SECURITY, ADD CHECK (kwh >= 0), ADD UNIQUE (at); CREATE POLICY own ON marts.a USING (id = 1);"
                        + " COMMENT ON COLUMN marts.a.kwh IS 'mine'; CREATE VIEW raw.mine AS TABLE marts.a;"
                        + " CREATE TRIGGER quiet BEFORE UPDATE ON marts.a FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()");
        rename("a", "b");
        Plan plan = built().plan();

        assertThat(plan.diagnostics())
                .singleElement()
                .asString()
                .startsWith("M109 b: these views still read marts.a")
                .contains("raw.mine");
        assertThat(db.rows("SELECT indexdef FROM pg_indexes WHERE tablename = 'b' ORDER BY indexname"))
                .containsExactly(
                        "CREATE UNIQUE INDEX b_at_key ON marts.b USING btree (at)",
                        "CREATE INDEX b_by_time ON marts.b USING btree (at DESC) WHERE (kwh > (0)::numeric)",
                        "CREATE UNIQUE INDEX b_pkey ON marts.b USING btree (id)");
        assertThat(db.value("SELECT has_column_privilege('" + role + "', oid, 'id', 'SELECT'), has_column_privilege('"
                        + role
                        + "', oid, 'kwh', 'SELECT'), relrowsecurity, relchecks, col_description(oid, 3), (SELECT count(*) FROM pg_policy WHERE polrelid = c.oid)"
                        + " FROM pg_class c WHERE oid = 'marts.b'::regclass"))
                .isEqualTo("t|f|t|1|mine|1");
        assertThat(db.rows("TABLE raw.mine")).hasSize(2);
    }

    @Test
    void errorsComeFirstAndBlockBeforeAnythingMoves() {
        model("orphan", MERGE, EDITED + " AND true");
        model("taken", MERGE, EDITED);
        withHistory("a");
        remove("a");
        remove("orphan");
        model("b", MERGE + ", migrate_from a", READINGS);
        model("lost", MERGE + ", migrate_from nowhere", READINGS);
        model("taken", MERGE + ", migrate_from a", EDITED);
        Outcome outcome = build();

        assertThat(moves(outcome.plan()))
                .containsExactly("a migrate b", "nowhere origin_missing lost", "a conflict taken");
        assertThat(codes(outcome.plan())).containsExactly("M102 lost", "M103 taken", "M108 orphan");
        assertThat(outcome.tables()).isEmpty();
        assertThat(relations()).containsExactly("a", "orphan", "taken");
    }

    @Test
    void aForcedReplacementArchivesTheDestinationAndKeepsWhatHungOnIt() {
        withHistory("a");
        remove("a");
        model("b", MERGE, EDITED);
        built();
        String role = db.newRole();
        db.execute(
                "CREATE VIEW raw.mine WITH (security_barrier) AS SELECT id FROM marts.b; ALTER TABLE marts.b SET UNLOGGED; GRANT SELECT ON marts.b TO "
                        + role);
        model("b", MERGE + ", migrate_from a, migrate_force true", EDITED);

        assertThat(moves(built().plan())).containsExactly("a forced_replace b");
        assertThat(relations()).containsExactly(PREVIOUS + "b", "a", "b");
        assertThat(db.rows("TABLE raw.mine ORDER BY 1")).containsExactly("1", "2", "3");
        assertThat(db.value("SELECT relpersistence, has_table_privilege('" + role
                        + "', oid, 'SELECT') FROM pg_class WHERE oid = 'marts.b'::regclass"))
                .isEqualTo("u|t");
        assertThat(ids(db.value("SELECT archive FROM _rowhaul.migrations"))).isEqualTo("3");
    }

    @Test
    void renamingBackReplacesTheSupersededTable() {
        withHistory("a");
        remove("a");
        model("b", MERGE + ", migrate_from a", READINGS);
        built();
        purge(4);
        remove("b");
        model("a", MERGE + ", migrate_from b", READINGS);
        assertThat(moves(built().plan())).containsExactly("b superseded_replace a");

        purge(5);
        remove("a");
        model("b", MERGE + ", migrate_from a", READINGS);
        assertThat(moves(built().plan())).containsExactly("a superseded_replace b");
        assertThat(ids("b")).isEqualTo("1,2,3,4,5");
    }

    @Test
    void aSupersededTableThatWasBuiltAgainHasHistoryOfItsOwn() {
        withHistory("a");
        model("b", MERGE + ", migrate_from a", EDITED);
        built();
        model("b", MERGE, EDITED);
        model("a", MERGE + ", migrate_from b", READINGS);

        assertThat(moves(plan())).containsExactly("b conflict a");
    }

    @Test
    void aLineFromAnEarlierRenameLeadsToTheLatestHistory() {
        withHistory("a");
        remove("a");
        model("b", MERGE + ", migrate_from a", READINGS);
        built();
        purge(4);
        rename("b", "c");

        assertThat(moves(built().plan())).containsExactly("b migrate c");
        assertThat(moves(built().plan())).containsExactly("a done c");
        purge(5);
        rename("c", "b");
        assertThat(moves(built().plan())).containsExactly("c superseded_replace b");
        assertThat(ids("b")).isEqualTo("1,2,3,4,5");
    }

    @Test
    void onlyATableThatRowhaulMadeIsRedone() {
        model("ours", MERGE, EDITED);
        withHistory("a");
        db.execute("DELETE FROM _rowhaul.models WHERE model = 'ours'; CREATE TABLE marts.theirs AS TABLE marts.a");
        model("ours", MERGE + ", migrate_from a", EDITED);
        model("theirs", MERGE + ", migrate_from a", EDITED);
        assertThat(moves(plan())).containsExactly("a redo ours", "a conflict theirs");

        remove("theirs");
        built();
        assertThat(relations()).containsExactly(PREVIOUS + "ours", "a", "ours", "theirs");
    }

    @Test
    void anyTableCanBeAnOriginAndIsNotReplayed() {
        db.execute(
                "CREATE DOMAIN raw.energy AS numeric(6, 1); CREATE TABLE raw.\"Old\" AS SELECT 0 AS id, timestamp '2020-01-01' AS at, 0::raw.energy AS kwh");
        model("m", MERGE + ", migrate_from 'raw.Old', replay_on_change full", READINGS);
        built();

        assertThat(ids("m")).isEqualTo("0,1,2");
    }

    @Test
    void anOriginThatDoesNotFitIsRefused() {
        String snapshot = "materialized snapshot, unique_key id, snapshot_strategy check, check_columns [kwh]";
        model("v", "", READINGS);
        model("s", snapshot, READINGS);
        withHistory("a");
        String source = " FROM __source(\"raw.readings\")";
        model("from_view", MERGE + ", migrate_from v", READINGS);
        model("family", MERGE + ", migrate_from a", "SELECT id, at, kwh::text" + source);
        model("strict", MERGE + ", migrate_from a, on_schema_change fail", "SELECT id, at" + source);
        model("numeric", MERGE + ", migrate_from a", "SELECT id::bigint, at::date, kwh" + source);
        model("undated", snapshot + ", migrate_from a", READINGS);
        model("wider", snapshot + ", migrate_from s", "SELECT id::bigint, at, kwh" + source);
        model("denied", snapshot + ", migrate_from s, snapshot_schema_change deny", "SELECT *, 1 AS more" + source);

        assertThat(codes(plan()))
                .containsExactly(
                        "M104 denied", "M104 family", "M104 from_view", "M104 strict", "M104 undated", "M104 wider");
    }

    @Test
    void aFailedMigrationLeavesNothingAndStopsTheBuild() {
        withHistory("a");
        remove("a");
        db.execute("UPDATE marts.a SET kwh = 1");
        model("b", MERGE.replace("[id]", "[kwh]") + ", migrate_from a", READINGS);
        model("other", "", READINGS);
        Outcome outcome = build();

        assertThat(codes(outcome.plan())).containsExactly("M106 b");
        assertThat(errors(outcome)).singleElement().asString().contains("several rows have the key kwh=1.0");
        assertThat(relations()).containsExactly("a");
    }

    @Test
    void aReaderInAnOlderSnapshotNeverSeesTheDestinationEmpty() throws SQLException {
        withHistory("a");
        remove("a");
        model("b", MERGE, EDITED);
        built();
        model("b", MERGE + ", migrate_from a, migrate_force true", EDITED);
        CompletableFuture<Outcome> build;
        try (Connection reader = db.connect()) {
            db.rows(reader, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
            build = CompletableFuture.supplyAsync(this::built);
            Await.until(
                    "the migration waits",
                    () -> !db.rows(
                                    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND query LIKE '%backend_xmin::text%' AND pid <> pg_backend_pid()")
                            .isEmpty());

            assertThat(db.rows(reader, "SELECT id FROM marts.b")).containsExactly("3");
        }
        build.join();
        assertThat(ids("b")).isEqualTo("1,2,3");
    }

    @Test
    void aPublicationOfAllTablesGetsAMergeInstead() {
        withHistory("a");
        db.executeAsAdmin("CREATE PUBLICATION everything FOR ALL TABLES");
        db.execute("CREATE INDEX a_at ON marts.a (at)");
        rename("a", "b");
        built();
        rename("b", "a");
        built();

        assertThat(ids("a")).isEqualTo("1,2,3");
        assertThat(db.rows("SELECT 1 FROM pg_indexes WHERE tablename = 'a'")).hasSize(2);
    }

    @Test
    void aNewAliasTakesTheHistoryAndANewSchemaSaysHow() {
        withHistory("a");
        model("a", MERGE + ", alias 'Other name'", EDITED);
        assertThat(moves(built().plan())).containsExactly("a migrate Other name");

        config = ModelConfig.of(config.path(), "elsewhere");
        assertThat(plan().diagnostics()).singleElement().asString().contains("M108", "add `migrate_from");
    }
}
