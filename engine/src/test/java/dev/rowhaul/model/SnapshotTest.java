package dev.rowhaul.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.model.plan.BuildOptions;
import dev.rowhaul.model.plan.BuildOptions.Flag;
import java.util.List;
import org.junit.jupiter.api.Test;

class SnapshotTest extends OnAProject {
    private static final String CHECK =
            "materialized snapshot, unique_key [id], snapshot_strategy check, check_columns [kwh]";
    private static final String TIMESTAMP =
            "materialized snapshot, unique_key [id], snapshot_strategy timestamp, updated_at at";
    private static final String HARD = ", invalidate_hard_deletes true";

    @Test
    void checkOpensAVersionOnlyWhenACheckedColumnChanges() {
        model("s", CHECK + HARD, READINGS);
        built();
        db.execute("UPDATE raw.readings SET at = now(), kwh = CASE id WHEN 2 THEN kwh END");
        built();
        assertThat(built().tables().get(0)).matches(one -> one.inserted() + one.updated() == 0);
        db.execute(
                "CREATE TABLE raw.away AS SELECT * FROM raw.readings WHERE id = 2; DELETE FROM raw.readings WHERE id = 2");
        built();
        built();
        db.execute("INSERT INTO raw.readings TABLE raw.away");
        built();

        assertThat(
                        db.rows(
                                "SELECT id, kwh, valid_to IS NULL, sign(extract(epoch FROM valid_from - lag(valid_to) OVER (PARTITION BY id ORDER BY valid_from))) FROM marts.s ORDER BY id, valid_from"))
                .containsExactly("1|1.0|f|NULL", "1|NULL|t|0", "2|2.0|f|NULL", "2|2.0|t|1");
    }

    @Test
    void timestampGoesByTheColumnAlone() {
        model("s", TIMESTAMP + ", valid_from_column since, valid_to_column until", READINGS);
        built();
        db.execute(
                "UPDATE raw.readings SET kwh = 7, at = CASE id WHEN 1 THEN timestamp '2024-01-05' ELSE '2023-01-01' END");
        built();
        db.execute("DELETE FROM raw.readings");
        built();

        assertThat(db.rows("SELECT id, kwh, since, until FROM marts.s ORDER BY 1, 3"))
                .containsExactly(
                        "1|1.0|2024-01-01 00:00:00|2024-01-05 00:00:00",
                        "1|7.0|2024-01-05 00:00:00|NULL",
                        "2|2.0|2024-01-02 00:00:00|NULL");
    }

    @Test
    void aKeyThatReturnsUnchangedOrFromTheFutureOverwritesNoVersion() {
        db.execute(
                "UPDATE raw.readings SET at = '2999-01-01' WHERE id = 2; CREATE TABLE raw.away AS TABLE raw.readings");
        model("s", TIMESTAMP + HARD, READINGS);
        built();
        db.execute("TRUNCATE raw.readings");
        built();
        db.execute("INSERT INTO raw.readings TABLE raw.away");
        built();

        assertThat(
                        db.rows(
                                "SELECT id, valid_to > valid_from, valid_from >= lag(valid_to) OVER (PARTITION BY id ORDER BY valid_from) FROM marts.s ORDER BY id, valid_from"))
                .containsExactly("1|t|NULL", "1|NULL|t", "2|t|NULL", "2|NULL|t");
    }

    @Test
    void picturesGiveTheSameHistoryAtOnceOrOneByOne() {
        db.execute(
                "CREATE TABLE raw.pictures AS SELECT id, date '2024-01-01' + day - 1 AS at, kwh FROM (VALUES"
                        + " (1, 1, 1), (2, 1, 2), (1, 2, 1), (1, 3, 5), (2, 3, 2), (3, 3, 3), (2, 4, 2), (2, 5, 6), (1, 5, 5)) v (id, day, kwh); TRUNCATE raw.readings");
        String header = CHECK + HARD + ", observed_at at";
        model("stepwise", header, READINGS);
        for (int day = 1; day <= 5; day++) {
            db.execute((day == 4 ? "TRUNCATE raw.readings; " : "")
                    + "INSERT INTO raw.readings SELECT * FROM raw.pictures WHERE at = '2024-01-0" + day + "'");
            built();
        }
        model("at_once", header, "SELECT id, at, kwh::numeric(6, 1) FROM __source(\"raw.pictures\")");
        built();
        built();

        for (String model : List.of("stepwise", "at_once")) {
            assertThat(versions(model))
                    .as(model)
                    .containsExactly(
                            "1|1.0|1|3",
                            "1|5.0|3|4",
                            "1|5.0|5|NULL",
                            "2|2.0|1|2",
                            "2|2.0|3|5",
                            "2|6.0|5|NULL",
                            "3|3.0|3|4");
        }
    }

    @Test
    void changesAreChainedAndOldOnesIgnored() {
        model("s", TIMESTAMP + ", historical_input changes", READINGS);
        db.execute("INSERT INTO raw.readings VALUES (1, '2024-01-03', 3)");
        built();
        db.execute("INSERT INTO raw.readings VALUES (1, '2024-01-02', 0), (1, '2024-01-06', 6), (1, '2024-01-05', 5)");
        built();

        assertThat(versions("s"))
                .containsExactly("1|1.0|1|3", "1|3.0|3|5", "1|5.0|5|6", "1|6.0|6|NULL", "2|2.0|2|NULL");
    }

    @Test
    void badInputChangesNothing() {
        model("s", TIMESTAMP, READINGS);
        built();
        db.execute("INSERT INTO raw.readings VALUES (1, '2024-02-01', 1)");
        assertThat(errors(build())).singleElement().asString().contains("several rows with the key id=1");

        db.execute("UPDATE raw.readings SET id = 3, at = NULL WHERE at = '2024-02-01'");
        assertThat(errors(build())).singleElement().asString().contains("in which at is NULL");
        assertThat(ids("s")).isEqualTo("1,2");
    }

    @Test
    void aFullRefreshIsDeniedOrNeedsConfirming() {
        model("current", CHECK + ", snapshot_full_refresh allow", READINGS);
        model("historical", CHECK + ", observed_at at", READINGS);
        built();
        purge(3);

        assertThat(codes(build(BuildOptions.ALL.with(Flag.FULL_REFRESH)).plan()))
                .containsExactly("M110 current", "M110 historical");
        assertThat(codes(build(BuildOptions.ALL.with(Flag.FULL_REFRESH, Flag.ALLOW_SNAPSHOT_FULL_REFRESH))
                        .plan()))
                .containsExactly("M110 current");
        built(only("historical").with(Flag.FULL_REFRESH, Flag.ALLOW_SNAPSHOT_FULL_REFRESH));
        assertThat(List.of(ids("current"), ids("historical"))).containsExactly("1,2", "3");
    }

    @Test
    void newColumnsNeedConfirmingUnderAWildcard() {
        String wildcard = CHECK.replace("[kwh]", "[*]");
        model("named", CHECK, READINGS);
        model("wild", wildcard, READINGS);
        built();
        String wider = "SELECT id, kwh, '{\"a\": 1}'::json AS extra FROM __source(\"raw.readings\")";
        model("named", CHECK, wider);
        model("wild", wildcard, wider);

        assertThat(errors(build())).singleElement().asString().contains("marts.wild", "--allow-snapshot-schema-change");
        built(BuildOptions.ALL.with(Flag.ALLOW_SNAPSHOT_SCHEMA_CHANGE));
        built();
        assertThat(ids("named")).isEqualTo("1,2");
        assertThat(db.rows("SELECT at::date, extra FROM marts.wild WHERE id = 1 ORDER BY valid_from"))
                .containsExactly("2024-01-01|NULL", "NULL|{\"a\": 1}");
    }

    private List<String> versions(String model) {
        return db.rows("SELECT id, kwh, extract(day FROM valid_from), extract(day FROM valid_to) FROM marts." + model
                + " ORDER BY id, valid_from");
    }
}
