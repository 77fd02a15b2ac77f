package dev.rowhaul.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.model.plan.Plan;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiscoveryTest extends OnAProject {
    private static final String REPLAYING = MERGE + ", replay_on_change full";

    @Test
    void aRenameIsFoundWhateverItsCommentsLayoutAliasesAndStorage() {
        model(
                "a",
                MERGE,
                "WITH recent AS (SELECT r.* FROM __source(\"raw.readings\") r) SELECT recent.id, at, kwh FROM recent");
        built();
        db.execute("UPDATE raw.readings SET id = 3, at = '2024-01-03' WHERE id = 1");
        remove("a");
        model(
                "sub/b",
                "materialized incremental, incremental_strategy delete_insert, unique_key id, cursor at, lookback 1h, on_schema_change fail, replay_on_change full",
                "-- tidied\nwith Fresh as (\n  select x.* from __source(\"raw.readings\") as x\n)\nselect fresh.id, at, kwh from fresh;");
        Plan plan = built().plan();

        assertThat(moves(plan)).containsExactly("a migrate b");
        assertThat(plan.diagnostics()).isEmpty();
        assertThat(ids("b")).isEqualTo("1,2,3");
        assertThat(moves(plan())).isEmpty();
    }

    @Test
    void aChainResolvesFromTheBottomEvenWhenHalfDone() {
        chain("stg", "mid", "top");
        built();
        purge(3);
        List.of("stg", "mid", "top").forEach(this::remove);
        chain("stg2", "mid2", "top2");

        assertThat(moves(plan())).containsExactly("stg renamed stg2", "mid migrate mid2", "top migrate top2");
        assertThat(moves(built(only("+mid2")).plan())).hasSize(2);
        db.execute("DROP VIEW marts.stg; DROP TABLE marts.mid");
        assertThat(moves(built().plan())).containsExactly("top migrate top2");
        assertThat(ids("top2")).isEqualTo("1,2,3");
    }

    @Test
    void nothingBelowARenamedViewOrTableReplays() {
        for (String kind : List.of("view", "table")) {
            model(kind + "1", "materialized " + kind, READINGS + " WHERE '" + kind + "' > ''");
            model("on_" + kind, REPLAYING, "SELECT " + kind + "1.* FROM __ref(\"" + kind + "1\")");
        }
        built();
        for (int next : List.of(2, 3, 1)) {
            purge(db.rows("TABLE marts.on_view").size() + 1);
            for (String kind : List.of("view", "table")) {
                rename(kind + (next == 1 ? 3 : next - 1), kind + next);
                model("on_" + kind, REPLAYING, "SELECT " + kind + next + ".* FROM __ref(\"" + kind + next + "\")");
            }
            assertThat(built().plan().steps())
                    .filteredOn(step -> step.model().name().startsWith("on_"))
                    .allMatch(step -> step.reason() == null);
        }
        assertThat(List.of(ids("on_view"), ids("on_table"))).containsOnly("1,2,3,4,5");
        assertThat(db.rows("SELECT DISTINCT decision, count(*) FROM _rowhaul.migrations GROUP BY 1"))
                .containsExactly("renamed|6");
    }

    @Test
    void onlyOneToOneMatchesCountAndADeclarationWins() {
        model("a2", MERGE, READINGS);
        withHistory("a1");
        rename("a1", "b1");
        rename("a2", "b2");
        Plan plan = plan();

        assertThat(moves(plan)).isEmpty();
        assertThat(codes(plan)).containsExactlyInAnyOrder("M107 b1", "M107 b2", "M108 a1", "M108 a2");

        model("b1", MERGE + ", migrate_from a2", READINGS);
        assertThat(moves(plan())).containsExactly("a2 migrate b1", "a1 migrate b2");
    }

    @Test
    void historyThatMatchesNothingIsReportedWithTheLineToAdd() {
        withHistory("a");
        remove("a");
        model("b", MERGE, READINGS + " WHERE id > 0");

        assertThat(built().plan().diagnostics())
                .singleElement()
                .asString()
                .contains("M108 a", "add `migrate_from a` to ", "b.sql");
        assertThat(plan().diagnostics()).singleElement().asString().contains("`migrate_from a, migrate_force true`");
        assertThat(ids("a")).isEqualTo("1,2");
    }

    @Test
    void aCopyOfALivingModelAndAMixedPairMoveNothing() {
        withHistory("a");
        model("copy", MERGE, READINGS);
        assertThat(moves(plan())).isEmpty();

        remove("a");
        model("copy", "materialized table", READINGS);
        assertThat(codes(built().plan())).containsExactly("M108 a");
    }

    @Test
    void aNameThatIsReusedGetsItsNewHistoryAfterTheOldHasLeft() {
        String odd = READINGS + " WHERE id % 2 = 1";
        String even = READINGS + " WHERE id % 2 = 0";
        model("a", MERGE, odd);
        model("b", MERGE, even);
        built();
        purge(3);
        model("a", MERGE, even);
        model("b", MERGE, odd);
        assertThat(codes(build().plan())).containsExactly("M103 a", "M103 b");

        rename("a", "c");
        assertThat(codes(build(only("b")).plan())).contains("M103 b");
        assertThat(moves(built().plan())).containsExactly("b migrate c", "a superseded_replace b");
        assertThat(List.of(ids("b"), ids("c"))).containsExactly("1,3", "2");
    }

    private void chain(String bottom, String middle, String top) {
        model(bottom, "", READINGS);
        model(middle, REPLAYING + ", cursor_inputs (" + bottom + " at)", "SELECT * FROM __ref(\"" + bottom + "\")");
        model(top, REPLAYING, "SELECT " + middle + ".id, at FROM __ref(\"" + middle + "\")");
    }
}
