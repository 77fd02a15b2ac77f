package dev.rowhaul.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.model.plan.BuildOptions;
import dev.rowhaul.model.plan.BuildOptions.Flag;
import dev.rowhaul.model.project.ModelConfig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Refactorings after which one history could end up in another, or a model could read rows that are out of date. */
class MixedHistoryTest extends OnAProject {
    private static final String SNAPSHOT =
            "materialized snapshot, unique_key [id], snapshot_strategy check, check_columns [kwh]";
    private static final String OTHER = "SELECT -id AS id, at, kwh FROM __source(\"raw.readings\")";

    @Test
    void eachTargetStartsFromTheDeclaredTableAndNotFromAnotherTargetsCopy() {
        db.execute("CREATE TABLE raw.legacy AS TABLE raw.readings");
        model("m", MERGE + ", migrate_from raw.legacy", READINGS);
        purge(3);
        use("dev", "dev");
        built();

        purge(4);
        use("prod", "marts");
        assertThat(moves(built().plan())).containsExactly("legacy migrate m");
        assertThat(ids("m")).isEqualTo("1,2,4");
    }

    @Test
    void aCopyForAnotherTargetLeavesTheHistoryWithItsOwner() {
        use("prod", "marts");
        withHistory("a");
        use("dev", "dev");
        rename("a", "b");
        model("b", MERGE + ", migrate_from marts.a", READINGS);
        built();

        use("prod", "marts");
        model("b", MERGE, READINGS);
        assertThat(moves(built().plan())).containsExactly("a migrate b");
        assertThat(ids("b")).isEqualTo("1,2,3");
    }

    @Test
    void aNewModelUnderAnOldNameDoesNotGoOnFromTheRowsLeftThere() {
        model("a", SNAPSHOT, READINGS);
        built();
        purge(3);
        rename("a", "b");
        model("a", SNAPSHOT, OTHER);
        assertThat(codes(build().plan())).containsExactly("M110 a");

        built(only("b"));
        assertThat(codes(build().plan())).containsExactly("M110 a");
        built(only("a").with(Flag.FULL_REFRESH));
        built();
        assertThat(List.of(ids("a"), ids("b"))).containsExactly("-3", "1,2,3");
    }

    @Test
    void aRenameBackWithAnEditIsNotBuiltOnTheStaleRows() {
        withHistory("a");
        rename("a", "b");
        built();
        purge(4);
        remove("b");
        model("a", MERGE, READINGS + " WHERE id > 0");
        assertThat(codes(build().plan())).containsExactly("M110 a", "M108 b");

        model("a", MERGE + ", migrate_from b", READINGS + " WHERE id > 0");
        built();
        assertThat(ids("a")).isEqualTo("1,2,3,4");
    }

    @Test
    void aModelThatWasRenamedBackIsNotReadUntilItsHistoryIs() {
        withHistory("a");
        rename("a", "b");
        built();
        rename("b", "a");
        model("top", "materialized table", "SELECT * FROM __ref(\"a\")");

        assertThat(codes(build(only("top")).plan())).containsExactly("S301 top");
        built(only("+top"));
        assertThat(ids("top")).isEqualTo("1,2,3");
    }

    @Test
    void aSnapshotsVersionsDoNotBecomeAnIncrementalModelsRows() {
        model("a", SNAPSHOT, READINGS);
        built();
        model("a", "materialized incremental, incremental_strategy delete_insert, unique_key id, alias b", READINGS);

        assertThat(codes(build().plan())).containsExactly("M104 a");
    }

    @Test
    void aFailedBuildUndoesTheRenamingOfAColumn() {
        withHistory("a");
        String before = columns("a");
        model(
                "a",
                MERGE + ", columns (energy (migrate_from kwh, audits [accepted_values (values [1])]))",
                "SELECT id, at, kwh AS energy, 1 AS extra FROM __source(\"raw.readings\")");

        assertThat(errors(build())).singleElement().asString().contains("left as it was");
        assertThat(columns("a")).isEqualTo(before);
    }

    @Test
    void columnsThatTradeNamesAreRefused() {
        model("a", MERGE, "SELECT id, at, 1 AS x, 2 AS y FROM __source(\"raw.readings\")");
        built();
        model(
                "a",
                MERGE + ", columns (x (migrate_from y), y (migrate_from x))",
                "SELECT id, at, 1 AS y, 2 AS x FROM __source(\"raw.readings\")");

        assertThat(errors(build())).singleElement().asString().contains("the table has both");
        assertThat(db.rows("SELECT DISTINCT x, y FROM marts.a")).containsExactly("1|2");
    }

    @Test
    void theJanitorKeepsWhatAModelReadsAsASource() {
        model("a", "materialized table", READINGS);
        built();
        remove("a");
        model("b", "materialized table", "SELECT id FROM __source(\"marts.a\")");
        config = config.withRetention(Duration.ZERO);

        with(rowhaul -> rowhaul.janitor(List.of(), chores -> true));
        assertThat(relations()).containsExactly("a");
    }

    @Test
    void aKeyThatDoesNotFitTheRowsSoFarIsRefused() {
        model("s", SNAPSHOT, "SELECT *, 'x' AS code FROM __source(\"raw.readings\")");
        db.execute("DELETE FROM raw.readings WHERE id = 2");
        withHistory("m");
        built();
        model("s", SNAPSHOT.replace("[id]", "[code]"), "SELECT *, 'x' AS code FROM __source(\"raw.readings\")");
        model("m", MERGE.replace("[id]", "[number]"), "SELECT id AS number, at, kwh FROM __source(\"raw.readings\")");

        assertThat(errors(build()))
                .satisfiesExactly(
                        error -> assertThat(error).contains("columns (number (migrate_from OLD_NAME))"),
                        error -> assertThat(error).contains("`unique_key` does not tell", "code=x"));
    }

    @Test
    void appendCountsNoRowTwiceAfterAReplayOrANewColumn() {
        String append = "materialized incremental, cursor at";
        model("replayed", append + ", replay_on_change bounded-30d", READINGS);
        model("widened", append, "SELECT id, at FROM __source(\"raw.readings\")");
        built();
        db.execute("UPDATE raw.readings SET id = 3, at = '2024-01-03' WHERE id = 1");
        model("replayed", append + ", replay_on_change bounded-30d", READINGS.replace("kwh", "-kwh AS kwh"));
        model("widened", append, READINGS);
        built();
        built();

        assertThat(db.rows("SELECT id, kwh FROM marts.replayed ORDER BY 1"))
                .containsExactly("1|1.0", "2|-2.0", "3|-1.0");
        assertThat(ids("widened")).isEqualTo("1,2,3");
    }

    @Test
    void anEditThatWouldAppendRowsAgainAsksWhatToDoWithThem() {
        String append = "materialized incremental, cursor at";
        String negated = READINGS.replace("kwh", "-kwh AS kwh");
        List.of("harmless", "kept", "replaced", "traded").forEach(name -> model(name, append, READINGS));
        built();
        db.execute("INSERT INTO raw.readings VALUES (3, '2024-01-02', 3), (4, '2024-01-04', 4)");
        model("harmless", append, READINGS.replace("kwh", "kwh::numeric(9, 3)"));
        model("kept", append, negated);
        model("replaced", append, negated);
        model("traded", append, READINGS.replace("kwh", "1 AS other"));

        assertThat(errors(build()))
                .hasSize(3)
                .allMatch(error -> error.contains("2024-01-02") && error.contains("`replay_on_change bounded-1s`"));
        assertThat(List.of(ids("harmless"), ids("kept"), ids("traded"))).containsExactly("1,2,3,4", "1,2", "1,2");

        remove("traded");
        model("replaced", append + ", replay_on_change bounded-1s", negated);
        built(new BuildOptions(List.of("kept"), List.of(), Map.of(), Set.of(), "2024-01-03", null));
        built();
        assertThat(db.rows("SELECT kwh FROM marts.kept ORDER BY id")).containsExactly("1.0", "2.0", "-4.0");
        assertThat(db.rows("SELECT kwh FROM marts.replaced ORDER BY id"))
                .containsExactly("1.0", "-2.0", "-3.0", "-4.0");
    }

    @Test
    void historyInTheProjectsFormerSchemaIsReportedUntilItHasMoved() {
        use("prod", "before");
        withHistory("a");
        use("prod", "marts");
        assertThat(codes(built().plan())).containsExactly("M108 a");
        assertThat(codes(built().plan())).containsExactly("M108 a");

        model("a", MERGE + ", migrate_from before.a, migrate_force true", READINGS);
        assertThat(codes(built().plan())).isEmpty();
        model("a", MERGE, READINGS);
        assertThat(codes(plan())).isEmpty();
        assertThat(ids("a")).isEqualTo("1,2,3");
    }

    @Test
    void aNamesakeThatIsStillBuiltIsAnotherProjects() {
        model("a", MERGE, READINGS);
        for (String schema : List.of("theirs", "marts", "theirs", "marts")) {
            use("prod", schema);
            built();
        }
        assertThat(codes(plan())).isEmpty();
        use("prod", "theirs");
        assertThat(codes(plan())).isEmpty();
    }

    private void use(String target, String schema) {
        config = new ModelConfig(
                config.path(), schema, target, Map.of(), config.defaults(), config.snapshots(), config.retention());
    }
}
