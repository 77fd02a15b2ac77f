package dev.rowhaul.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.model.plan.BuildOptions;
import dev.rowhaul.model.plan.BuildOptions.Flag;
import dev.rowhaul.testing.Server;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class IncrementalTest extends OnAProject {
    private static final String APPEND = "materialized incremental, incremental_strategy append";
    private static final String DELETE_INSERT = "materialized incremental, incremental_strategy delete_insert";

    @Override
    Server server() {
        return Server.POSTGRES15;
    }

    @Test
    void mergeUpdatesWithinTheLookbackAndSparesExcludedColumns() {
        model(
                "m",
                MERGE + ", lookback 12h, merge_exclude_columns [first]",
                "SELECT *, kwh AS first FROM __source(\"raw.readings\")");
        built();
        db.execute(
                "UPDATE raw.readings SET kwh = 9; INSERT INTO raw.readings VALUES (3, '2024-01-01 12:00', 3), (4, '2024-01-01 11:59', 4)");

        assertThat(built().tables())
                .singleElement()
                .matches(one -> one.read() == 2 && one.inserted() == 1 && one.updated() == 1);
        assertThat(db.rows("SELECT id, kwh, first FROM marts.m ORDER BY 1"))
                .containsExactly("1|1.0|1.0", "2|9.0|2.0", "3|3.0|3.0");
    }

    @Test
    void aRepeatedOrMissingKeyIsRefused() {
        withHistory("m");
        db.execute("INSERT INTO raw.readings TABLE raw.readings");
        assertThat(errors(build()))
                .singleElement()
                .asString()
                .contains("m.sql, line 1: the query gives several rows with the key id=3");

        db.execute("UPDATE raw.readings SET id = NULL");
        assertThat(errors(build())).singleElement().asString().contains("a row in which id is NULL");
        assertThat(ids("m")).isEqualTo("1,2");
    }

    @Test
    void appendTakesLateRowsAtTheBoundaryWithoutRepeatingAny() {
        model("m", APPEND + ", cursor at", READINGS);
        model("after", APPEND + ", cursor id, append_cursor_inclusive false", READINGS);
        model("always", APPEND, READINGS);
        built();
        db.execute("INSERT INTO raw.readings VALUES (2, '2024-01-02', 2), (3, '2024-01-02', 3)");
        built();
        built();

        assertThat(ids("m")).isEqualTo("1,2,2,3");
        assertThat(ids("after")).isEqualTo("1,2,3");
        assertThat(ids("always")).isEqualTo("1,1,1,2,2,2,2,2,3,3");
    }

    @Test
    void deleteInsertReplacesWholeBucketsOfItsWindow() {
        model(
                "m",
                DELETE_INSERT + ", cursor day, cursor_grain day, cursor_inputs (readings at), lookback 1h",
                "SELECT at::date AS day, sum(kwh) AS kwh FROM __source(\"raw.readings\") GROUP BY 1");
        built();
        db.execute("INSERT INTO raw.readings VALUES (3, '2024-01-02 23:59:59.9', 3), (4, '2024-01-04 10:00', 4)");
        built();
        db.execute("DELETE FROM raw.readings WHERE id IN (1, 4); INSERT INTO raw.readings VALUES (5, '2024-01-05', 5)");
        built();
        db.execute("TRUNCATE raw.readings");
        built();

        assertThat(db.rows("TABLE marts.m ORDER BY 1"))
                .containsExactly("2024-01-01|1.0", "2024-01-02|5.0", "2024-01-05|5.0");
    }

    @Test
    void deleteInsertByKeyReplacesAllRowsOfAKeyWhereverTheyLie() {
        model("keyed", DELETE_INSERT + ", unique_key id", READINGS);
        model("both", DELETE_INSERT + ", unique_key id, cursor at", READINGS);
        built();
        db.execute(
                "DELETE FROM raw.readings WHERE id = 1; INSERT INTO raw.readings VALUES (1, '2024-01-05', 5), (1, '2024-01-06', 6)");
        built();

        for (String model : List.of("keyed", "\"both\"")) {
            assertThat(db.rows("SELECT id, kwh FROM marts." + model + " ORDER BY 1, 2"))
                    .containsExactly("1|5.0", "1|6.0", "2|2.0");
        }
    }

    @Test
    void rowsOutsideTheWindowAreRefusedRatherThanRepeated() {
        model(
                "m",
                DELETE_INSERT + ", cursor at",
                "SELECT id, at - interval '1 year' AS at FROM __source(\"raw.readings\")");
        built();
        db.execute("UPDATE raw.readings SET at = at - interval '6 months'");

        assertThat(errors(build())).singleElement().asString().contains("lies outside the window");
    }

    @Test
    void theWindowEndsWithTheSlowestInputAndKeepsTheLastDate() {
        db.execute("CREATE TABLE raw.days AS SELECT date '2024-01-01' AS day; CREATE TABLE raw.none (day date);"
                + " INSERT INTO raw.readings VALUES (8, NULL, 8), (9, 'infinity', 9)");
        model(
                "m",
                MERGE + ", cursor_inputs (raw.readings at, days day, none day)",
                "SELECT id, at, __cursor_end() AS seen FROM __source(\"raw.readings\") LEFT JOIN __source(\"raw.days\") d ON d.day = at"
                        + " LEFT JOIN __source(\"raw.none\") ON false WHERE d.day IS NOT NULL OR readings.at IS NULL");
        built();
        assertThat(db.rows("SELECT id, seen FROM marts.m ORDER BY 1"))
                .containsExactly("1|2024-01-01 00:00:01", "8|2024-01-01 00:00:01");

        db.execute("INSERT INTO raw.days VALUES ('2024-01-02')");
        built();
        assertThat(ids("m")).isEqualTo("1,2,8");
    }

    @Test
    void boundsComeFromTheHeaderAndTheCommandLine() {
        db.execute("INSERT INTO raw.readings VALUES (3, '2024-01-03', 3), (4, '2024-01-04', 4)");
        model("m", MERGE + ", cursor_start '2024-01-02'", READINGS);
        built(new BuildOptions(List.of(), List.of(), Map.of(), Set.of(), "7", "2024-01-03"));
        assertThat(ids("m")).isEqualTo("2,3");

        db.execute("UPDATE raw.readings SET kwh = 0");
        built(new BuildOptions(List.of(), List.of(), Map.of(), Set.of(), "2020-01-01", null));
        assertThat(db.rows("SELECT id, kwh FROM marts.m ORDER BY 1")).containsExactly("2|0.0", "3|0.0", "4|0.0");
    }

    @Test
    void schemaChangesFollowThePolicy() {
        List<String> policies = List.of("append_new_columns", "sync_all_columns", "ignore", "fail");
        policies.forEach(policy -> model(policy, MERGE + ", on_schema_change " + policy, READINGS));
        built();
        purge(3);
        policies.forEach(policy -> model(
                policy,
                MERGE + ", on_schema_change " + policy,
                "SELECT id::bigint, at, 'new' AS note FROM __source(\"raw.readings\")"));

        assertThat(errors(build()))
                .singleElement()
                .asString()
                .contains(
                        "the column note is new, the column kwh is gone, the column id changes from integer to bigint");
        assertThat(db.rows("SELECT id, kwh, note FROM marts.append_new_columns ORDER BY 1"))
                .containsExactly("1|1.0|NULL", "2|2.0|NULL", "3|NULL|new");
        assertThat(columns("sync_all_columns")).isEqualTo("id bigint, at timestamp without time zone, note text");
        assertThat(columns("ignore")).isEqualTo("id bigint, at timestamp without time zone, kwh numeric(6,1)");
        assertThat(List.of(ids("sync_all_columns"), ids("ignore"), ids("fail")))
                .containsExactly("1,2,3", "1,2,3", "1,2");
    }

    @Test
    void aValueIsNeverRoundedIntoAnOlderType() {
        withHistory("m");
        model("m", MERGE, "SELECT id, at, (kwh + 0.25)::numeric(4, 2) AS kwh FROM __source(\"raw.readings\")");
        assertThat(errors(build())).singleElement().asString().contains("cannot hold the value '3.25'");

        model("m", MERGE, "SELECT id, at, kwh::text FROM __source(\"raw.readings\")");
        assertThat(errors(build())).singleElement().asString().contains("kwh changes from numeric(6,1) to text");
    }

    @Test
    void onlyAChangeOfItsOwnQueryReplays() {
        db.execute("INSERT INTO raw.readings VALUES (9, '2024-01-09', 9)");
        Map<String, String> modes = Map.of("forward", "forward", "bounded", "bounded-8d", "whole", "full");
        modes.forEach((name, mode) -> model(
                name, MERGE + ", replay_on_change " + mode, "SELECT id, at, r.kwh FROM __source(\"raw.readings\") r"));
        built();
        db.execute("UPDATE raw.readings SET kwh = 5");
        modes.forEach((name, mode) -> model(
                name,
                MERGE + ", tags [x], replay_on_change " + mode,
                "select id,\nat, X.kwh -- same\nfrom __source(\"raw.readings\") AS x;"));
        built();
        assertThat(kwh("whole")).isEqualTo("1.0,2.0,5.0");

        modes.forEach((name, mode) -> model(name, MERGE + ", replay_on_change " + mode, READINGS + " WHERE true"));
        built();
        assertThat(List.of(kwh("forward"), kwh("bounded"), kwh("whole")))
                .containsExactly("1.0,2.0,5.0", "1.0,5.0,5.0", "5.0,5.0,5.0");
    }

    @Test
    void aFullRefreshStartsAgainUnlessTheModelForbidsIt() {
        model("guarded", MERGE + ", full_refresh false", READINGS);
        withHistory("m");
        built(BuildOptions.ALL.with(Flag.FULL_REFRESH));

        assertThat(List.of(ids("m"), ids("guarded"))).containsExactly("3", "1,2,3");
    }

    @Test
    void aColumnIsRenamedInPlaceAndNothingReplays() {
        model("m", MERGE + ", replay_on_change full", READINGS);
        built();
        purge(3);
        db.execute("CREATE VIEW raw.mine AS SELECT kwh FROM marts.m");
        String header =
                "materialized incremental, unique_key nr, cursor seen, cursor_inputs (readings at), replay_on_change full, on_schema_change fail,"
                        + " columns (energy (migrate_from kwh), seen (migrate_from at), nr (migrate_from id))";
        model("m", header, "SELECT id AS nr, at AS seen, kwh AS energy FROM __source(\"raw.readings\")");
        built();
        built();

        assertThat(db.rows("SELECT nr, energy FROM marts.m ORDER BY 1")).containsExactly("1|1.0", "2|2.0", "3|3.0");
        assertThat(db.rows("TABLE raw.mine")).hasSize(3);
    }

    @Test
    void aColumnRenameThatComesTooLateIsRefused() {
        withHistory("m");
        String query = "SELECT id, at, kwh AS energy FROM __source(\"raw.readings\")";
        model("m", MERGE, query);
        assertThat(built().tables().get(0).notes()).anyMatch(note -> note.contains("loses kwh and gains energy"));

        model("m", MERGE + ", columns (energy (migrate_from kwh))", query);
        assertThat(errors(build())).singleElement().asString().contains("the table has both");
    }

    private String kwh(String model) {
        return db.value("SELECT string_agg(kwh::text, ',' ORDER BY id) FROM marts." + model);
    }
}
