package dev.rowhaul.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.model.plan.BuildOptions;
import dev.rowhaul.model.plan.BuildOptions.Flag;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.testing.Await;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class BuildTest extends OnAProject {
    @Test
    void viewsAndTablesAreBuiltInOrderWithExactTypes() {
        model(
                "a_top",
                "materialized table, description 'It''s all', columns (kwh (description \"Energy\"))",
                "SELECT id, kwh, 'x'::varchar(5) AS tag FROM __ref(\"z_base\") WHERE z_base.id > 1");
        model("z_base", "", READINGS);

        assertThat(plan().steps())
                .extracting(step -> step.model().name() + " " + step.reason())
                .containsExactly("z_base first run", "a_top first run");
        assertThat(db.value("SELECT count(*) FROM pg_namespace WHERE nspname IN ('marts', '_rowhaul')"))
                .isEqualTo("0");
        built();

        assertThat(db.rows("TABLE marts.a_top")).containsExactly("2|2.0|x");
        assertThat(columns("a_top")).isEqualTo("id integer, kwh numeric(6,1), tag character varying(5)");
        assertThat(db.value(
                        "SELECT obj_description('marts.a_top'::regclass), col_description('marts.a_top'::regclass, 2)"))
                .isEqualTo("It's all|Energy");
        assertThat(plan().steps()).allMatch(step -> step.reason() == null);
    }

    @Test
    void whatUsersBuiltSurvivesEveryChangeOfForm() {
        model("m", "materialized table", READINGS);
        built();
        String role = db.newRole();
        db.execute("CREATE VIEW raw.mine AS SELECT id FROM marts.m; GRANT SELECT ON marts.m TO " + role);

        for (String form : List.of("table", "view", "view", "table", "incremental, unique_key id")) {
            purge(db.rows("SELECT id FROM raw.mine").size() + 6);
            model(
                    "m",
                    "materialized " + form,
                    form.length() % 2 == 0 ? "SELECT kwh, id FROM __source(\"raw.readings\")" : READINGS);
            built();

            assertThat(db.rows("TABLE raw.mine")).as(form).contains(db.value("SELECT id FROM raw.readings"));
            assertThat(db.value("SELECT has_table_privilege('" + role + "', 'marts.m', 'SELECT')"))
                    .isEqualTo("t");
            assertThat(relations()).containsExactly("m");
        }
    }

    @Test
    void aViewKeepsItsOptionsAndAUsersViewBlocksTheLossOfItsColumn() {
        model("v", "", READINGS);
        built();
        db.execute("ALTER VIEW marts.v SET (security_barrier); CREATE VIEW raw.mine AS SELECT kwh FROM marts.v");
        built();
        model("v", "", "SELECT kwh::float8, id FROM __source(\"raw.readings\")");
        built();

        assertThat(db.value("SELECT reloptions FROM pg_class WHERE oid = 'marts.v'::regclass"))
                .isEqualTo("{security_barrier=true}");
        model("v", "", "SELECT id FROM __source(\"raw.readings\")");

        assertThat(errors(build())).singleElement().asString().contains("raw.mine cannot survive");
        assertThat(db.rows("TABLE raw.mine")).containsExactly("1", "2");
    }

    @Test
    void aColumnCanBeRenamedThroughAChainOfModels() {
        model("t", "materialized table", READINGS);
        model("v", "", "SELECT * FROM __ref(\"t\")");
        model("w", "", "SELECT v.kwh FROM __ref(\"v\") JOIN __ref(\"t\") USING (id, kwh)");
        built();
        model(
                "t",
                "materialized table, audits [not_null (column nothing)]",
                "SELECT id, kwh AS energy, NULL AS nothing FROM __source(\"raw.readings\")");
        model("w", "", "SELECT v.energy FROM __ref(\"v\") JOIN __ref(\"t\") USING (id, energy)");

        assertThat(errors(build())).hasSize(3);
        assertThat(db.value("SELECT pg_get_viewdef('marts.w')")).contains("marts.t");
        built(BuildOptions.ALL.with(Flag.NO_AUDITS));

        assertThat(columns("v")).isEqualTo("id integer, energy numeric(6,1), nothing text");
        assertThat(db.rows("SELECT energy FROM marts.w ORDER BY 1")).containsExactly("1.0", "2.0");
        assertThat(db.rows("SELECT relname FROM pg_class WHERE relname ~ '^_rowhaul_(frozen|archive)'"))
                .isEmpty();
    }

    @Test
    void failingSqlGivesItsLineChangesNothingAndSkipsWhatIsBelow() {
        model("a", "materialized table", READINGS);
        model("b", "materialized table", "SELECT id FROM __ref(\"a\")");
        model("c", "materialized table", READINGS);
        built();
        purge(3);
        model(
                "a",
                "materialized\ntable",
                "/* 😀\n */ SELECT id, '😀😀😀😀😀😀',\n\n kwhh\nFROM __source(\"raw.readings\")");
        Outcome outcome = build();

        assertThat(errors(outcome).get(0)).contains("a.sql, line 6: column \"kwhh\" does not exist");
        assertThat(errors(outcome).get(1)).contains("marts.b: skipped, because marts.a failed");
        assertThat(outcome.tables()).extracting(TableResult::exitCode).containsExactly(2, 0, 2);
        assertThat(List.of(ids("a"), ids("b"), ids("c"))).containsExactly("1,2", "1,2", "3");

        model("a", "materialized table", "\nSELECT id / (id - 3) AS id FROM __source(\"raw.readings\")");
        assertThat(errors(build()).get(0)).contains("a.sql, line 3: division by zero");
        assertThat(ids("a")).isEqualTo("1,2");
    }

    @Test
    void aModelCannotWrite() {
        model(
                "a",
                "materialized table",
                "WITH gone AS (DELETE FROM __source(\"raw.readings\") RETURNING id) SELECT * FROM gone");
        model("b", "materialized table", "DELETE FROM __source(\"raw.readings\")");

        assertThat(errors(build())).hasSize(2).allMatch(error -> error.contains(".sql, line 2"));
        assertThat(db.rows("TABLE raw.readings")).hasSize(2);
    }

    @Test
    void auditsBlockPromotionOfEveryKind() {
        String audited = "columns (kwh (audits [not_null, accepted_values (values [1, 2, 4], severity warn)]))";
        model("v", audited, READINGS);
        model("t", "materialized table, " + audited, READINGS);
        model("i", MERGE + ", " + audited, READINGS);
        model(
                "s",
                "materialized snapshot, unique_key id, snapshot_strategy check, check_columns [*], " + audited,
                READINGS);
        built();
        db.execute("INSERT INTO raw.readings VALUES (3, '2024-01-03', NULL)");

        assertThat(errors(build()))
                .hasSize(4)
                .allMatch(error -> error.contains("line 1: the audit not_null on kwh found 1 row: (3,"));
        assertThat(List.of(ids("t"), ids("i"), ids("s"))).containsOnly("1,2");

        db.execute("UPDATE raw.readings SET kwh = 3 WHERE id = 3");
        assertThat(built().tables())
                .allMatch(one -> one.notes().contains("warning: the audit accepted_values on kwh found 1 row: (3.0)"));
        assertThat(List.of(ids("t"), ids("i"), ids("s"))).containsOnly("1,2,3");
    }

    @Test
    void ownAuditsAndRelationshipsSeeTheNewRows() {
        write(
                "audits/generic/at_most.sql",
                "AUDIT ();\nSELECT * FROM @relation WHERE @column > @most OR @column::text = @'never'");
        write(
                "audits/singular/same_count.sql",
                "AUDIT (severity error);\nSELECT FROM __ref(\"a\") HAVING count(*) <> (SELECT count(*) FROM __ref(\"z\"))");
        model(
                "a",
                "materialized table, columns (id (audits [unique, relationships (to __ref(\"z\"), field id), at_most (most 5, never \"it's\")]))",
                READINGS);
        model("z", "materialized table", READINGS + " WHERE id <> 4");
        built();

        purge(4);
        assertThat(errors(build())).singleElement().asString().contains("the audit relationships on id found 1 row");
        purge(6);
        assertThat(errors(build())).singleElement().asString().contains("at_most.sql, line 2: the audit at_most on id");
        purge(1);
        model("z", "materialized table", "SELECT generate_series(1, 2) AS id");
        assertThat(errors(build())).singleElement().asString().contains("the audit same_count found 1 row");
        assertThat(ids("a")).isEqualTo("1,2");
    }

    @Test
    void variablesStayTextAndHooksRun() {
        config = config.withVars(Map.of("text", "it's \\ $$ \"", "least", "2"));
        model(
                "t",
                "materialized table, post_hooks ['CREATE INDEX IF NOT EXISTS mine ON __ref(\"t\") (id)']",
                "SELECT id, '@@text' AS a, E'@@text' AS b, $$@@text$$ AS \"@@text\", '{\"a\":1}'::jsonb ? 'a' AS c, 'x' @@to_tsquery('x') AS d"
                        + " FROM __source(\"raw.readings\") WHERE id >= @@least -- @@nothing");
        built();
        built();

        assertThat(db.rows("TABLE marts.t")).containsExactly("2" + "|it's \\ $$ \"".repeat(3) + "|t|t");
        assertThat(db.rows("SELECT indexname FROM pg_indexes WHERE schemaname = 'marts'"))
                .containsExactly("mine");
        assertThat(db.value("SELECT outline FROM _rowhaul.models")).doesNotContain("it's");
    }

    @Test
    void whatIsNotTheModelsIsNeverReplaced() {
        db.execute(
                "CREATE SCHEMA marts; CREATE TABLE marts.t AS SELECT 9 AS id; CREATE VIEW marts.v AS SELECT 9 AS id");
        model("t", "materialized table", READINGS);
        model("v", "", READINGS);
        model("w", "", READINGS);

        assertThat(codes(build().plan())).containsExactly("M110 t", "M110 v");
        assertThat(relations()).containsExactly("t", "v");
        assertThat(List.of(ids("t"), ids("v"))).containsOnly("9");
    }

    @Test
    void historyIsNotDroppedByAChangeOfMaterialization() {
        withHistory("m");
        model("m", "materialized table", READINGS);

        assertThat(codes(build().plan())).containsExactly("M110 m");
        assertThat(ids("m")).isEqualTo("1,2");
        built(BuildOptions.ALL.with(Flag.FULL_REFRESH));
        assertThat(ids("m")).isEqualTo("3");
    }

    @Test
    void anUnselectedModelIsReadAsItStands() {
        model("a", "materialized table", READINGS);
        model("b", "materialized table", "SELECT id FROM __ref(\"a\")");

        assertThat(codes(build(only("b")).plan())).containsExactly("S301 b");
        built(only("+b"));
        purge(3);
        built(only("b"));
        assertThat(ids("b")).isEqualTo("1,2");
    }

    @Test
    void modelsAreBuiltSideBySideAndASecondBuildIsTurnedAway() throws SQLException {
        model("a", "materialized table", "SELECT pg_advisory_xact_lock_shared(7)::text");
        model("b", "materialized table", "SELECT pg_advisory_xact_lock_shared(7)::text");
        CompletableFuture<Outcome> first;
        try (Connection gate = db.connect()) {
            db.rows(gate, "SELECT pg_advisory_lock(7)");
            first = CompletableFuture.supplyAsync(this::built);
            Await.until(
                    "both models run",
                    () -> db.value(
                                    "SELECT count(*) FROM pg_locks WHERE objid = 7 AND NOT granted"
                                            + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())")
                            .equals("2"));

            assertThatThrownBy(this::build).hasMessageContaining("another run is working on these models: rowhaul");
        }
        assertThat(first.join().tables()).hasSize(2);
    }
}
