package dev.rowhaul.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.api.ConfigFile;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.model.plan.BuildOptions;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Synced tables beside models: a change of their target name, and a sync before a build. */
class RenamedCopyTest extends OnAProject {
    private static final String AS_U = "layout: tracked, as: u";
    private static final String AS_V = "layout: tracked, as: v";

    private TestDatabase source;
    private String sourceName = "s";

    @BeforeEach
    void fillSource() {
        source = Server.MARIADB.newDatabase();
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, pin int, day date NOT NULL, KEY (pin)); CREATE TABLE other (id int PRIMARY KEY);"
                        + " INSERT INTO t VALUES (1, 1, '2024-01-01'), (2, 2, '2024-02-01'), (3, 3, '2024-02-01')");
    }

    @AfterEach
    void dropSource() {
        source.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"strategy: hash_diff", "strategy: id_watermark", "partition: {column: day, by: month}"})
    void rowsFlagsAndCheckpointsFollowTheNameAndBack(String setting) {
        String tracked = "layout: tracked, " + setting;
        sync("copy", tracked);
        source.execute("DELETE FROM t WHERE id = 1");
        run("copy", tracked, rowhaul -> rowhaul.repair(Selection.ALL));
        sync("copy", tracked);
        List<String> before = db.rows("TABLE copy.t ORDER BY 1");

        assertThat(run("copy", tracked + ", as: u", rowhaul -> rowhaul.plan(Selection.ALL))
                        .get(0)
                        .changes())
                .singleElement()
                .asString()
                .contains("takes over the rows and the checkpoint of copy.t");
        TableResult renamed = sync("copy", tracked + ", as: u");

        assertThat(renamed.reason()).isNull();
        assertThat(renamed.inserted() + renamed.updated()).isZero();
        assertThat(db.rows("TABLE copy.u ORDER BY 1")).isEqualTo(before).isEqualTo(db.rows("TABLE copy.t ORDER BY 1"));
        assertThat(db.rows("SELECT 1 FROM pg_indexes WHERE tablename = 'u'")).hasSize(2);

        source.execute("INSERT INTO t VALUES (4, 4, '2024-03-01')");
        sync("copy", tracked + ", as: u");
        source.execute("DELETE FROM t WHERE id = 4");
        run("copy", tracked + ", as: u", rowhaul -> rowhaul.repair(Selection.ALL));
        sync("copy", tracked);
        assertThat(db.rows("SELECT id, _deleted_in_source FROM copy.t ORDER BY 1"))
                .containsExactly("1|t", "2|f", "3|f", "4|t");
    }

    @Test
    void twoJobsThatWouldKeepReplacingEachOthersCopyAreToldToNameTheirSources() {
        List.of(AS_U, AS_V, AS_U).forEach(settings -> sync("copy", settings));
        String tables = "SELECT oid FROM pg_class WHERE relnamespace = 'copy'::regnamespace ORDER BY 1";
        List<String> before = db.rows(tables);
        source.execute("DELETE FROM t WHERE id = 1");

        assertThat(refusal(AS_V)).contains("a second time", "give their sources different names");
        for (int round = 0; round < 2; round++) {
            sourceName = "other";
            assertThat(sync("copy", AS_V).notes()).isEmpty();
            sourceName = "s";
            assertThat(sync("copy", AS_U).notes()).isEmpty();
        }

        assertThat(db.rows(tables)).isEqualTo(before);
        assertThat(db.rows("SELECT id FROM (TABLE copy.u UNION ALL TABLE copy.v) b WHERE _deleted_in_source"))
                .containsExactly("1", "1");
    }

    @Test
    void aRepeatedRenamingWritesNothingUntilTheOldTableIsGone() {
        List.of(AS_U, AS_V).forEach(settings -> sync("copy", settings));
        source.execute("INSERT INTO t VALUES (4, 4, '2024-03-01')");
        sync("copy", AS_U);
        source.execute("DELETE FROM t WHERE id = 4");

        assertThat(run("copy", AS_V, rowhaul -> rowhaul.plan(Selection.ALL))
                        .get(0)
                        .failure())
                .hasMessageContaining("a second time");
        assertThat(List.of(refusal(AS_V), refusal(AS_V))).allMatch(error -> error.contains("rename copy.v"));
        db.execute("ALTER TABLE copy.v RENAME TO kept");
        sync("copy", AS_V);

        assertThat(db.rows("SELECT id FROM copy.v WHERE _deleted_in_source")).containsExactly("4");
    }

    @Test
    void equalGrantsLetTheOldNameComeBackWithItsViews() {
        List.of(AS_U, AS_V).forEach(settings -> sync("copy", settings));
        db.execute("CREATE VIEW copy.live AS SELECT id FROM copy.u WHERE NOT _deleted_in_source;"
                + " GRANT SELECT ON copy.v TO PUBLIC");
        source.execute("DELETE FROM t WHERE id = 1");
        assertThat(refusal(AS_U)).contains("give the two the same grants");

        db.execute("GRANT SELECT ON copy.u TO PUBLIC");
        sync("copy", AS_U);

        assertThat(db.rows("TABLE copy.live ORDER BY 1")).containsExactly("2", "3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GRANT SELECT ON copy.v TO PUBLIC",
                "GRANT SELECT (pin) ON copy.u TO PUBLIC",
                "ALTER TABLE copy.u ENABLE ROW LEVEL SECURITY",
                "CREATE POLICY everyone ON copy.v USING (true)"
            })
    void aTableNeverGetsTheReadersOfAnotherJobsCopy(String change) {
        List.of(AS_U, AS_V).forEach(settings -> sync("copy", settings));
        db.execute(change);
        String before = db.value("SELECT 'copy.u'::regclass::oid");

        assertThat(refusal(AS_U)).contains("other grants or policies");
        assertThat(db.value("SELECT 'copy.u'::regclass::oid")).isEqualTo(before);
    }

    @Test
    void aSecondCopyGetsNothingThatItsSettingsLeaveOut() {
        sync("copy", "layout: tracked");
        TableResult second = sync("shared", "layout: tracked, exclude: [pin], where: id > 2");

        assertThat(second.notes()).anyMatch(note -> note.contains("does not take over the flagged rows of copy.t"));
        assertThat(db.rows("SELECT id, to_jsonb(t) ? 'pin' FROM shared.t")).containsExactly("3|f");
    }

    @Test
    void aColumnThatWasExcludedLaterReachesNoOtherSchema() {
        String narrow = "layout: tracked, exclude: [pin]";
        sync("copy", "layout: tracked");
        sync("copy", narrow);

        assertThat(sync("shared", narrow).notes()).anyMatch(note -> note.contains("copy.t, which still has pin"));
        assertThat(db.rows("SELECT DISTINCT to_jsonb(t) ? 'pin' FROM shared.t")).containsExactly("f");

        db.execute("DROP TABLE shared.t; ALTER TABLE copy.t DROP pin");
        assertThat(sync("shared", narrow).notes()).anyMatch(note -> note.contains("took over 3 rows"));
    }

    @Test
    void rowsThatAChangedFilterLeftFlaggedReachNoOtherSchema() {
        String narrow = "layout: tracked, where: id > 1";
        sync("copy", "layout: tracked");
        sync("copy", narrow);

        assertThat(sync("shared", narrow).notes()).anyMatch(note -> note.contains("before its `where` changed"));
        assertThat(db.rows("SELECT id FROM shared.t ORDER BY 1")).containsExactly("2", "3");

        source.execute("DELETE FROM t WHERE id = 2");
        sync("shared", narrow);
        sync("moved", narrow);
        assertThat(db.rows("SELECT id, _deleted_in_source FROM moved.t ORDER BY 1"))
                .containsExactly("2|t", "3|f");
    }

    @Test
    void aTableThatIsDroppedAfterItsRenamingStartsAfresh() {
        sync("copy", "layout: tracked");
        db.execute("GRANT SELECT ON copy.t TO PUBLIC");
        source.execute("DELETE FROM t WHERE id = 1");
        sync("copy", "layout: tracked, as: u");
        db.execute("DROP TABLE copy.u");

        sync("copy", "layout: tracked, as: u");

        assertThat(db.rows("SELECT id, has_table_privilege('public', 'copy.u', 'SELECT') FROM copy.u ORDER BY 1"))
                .containsExactly("2|f", "3|f");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNameThatPassesToAnotherTableMixesNoHistories(boolean follows) {
        Function<Rowhaul, List<TableResult>> all =
                rowhaul -> follows ? rowhaul.follow(Selection.ALL, true) : rowhaul.sync(Selection.ALL);
        String passed = "layout: tracked, as: u}, other: {layout: tracked, as: t";
        sync("copy", "layout: tracked");
        source.execute("DELETE FROM t WHERE id = 1; INSERT INTO other VALUES (9)");
        sync("copy", "layout: tracked");

        assertThat(run("copy", passed, all))
                .hasSize(2)
                .allSatisfy(one -> assertThat(one.error()).contains("in a run of its own"));
        sync("copy", "layout: tracked, as: u");
        assertThat(run("copy", passed, all))
                .extracting(one -> one.failure() == null)
                .containsExactly(false, true);
        db.execute("DROP TABLE copy.t");
        run("copy", passed, all);

        assertThat(db.rows("SELECT id FROM copy.t")).containsExactly("9");
        assertThat(db.rows("SELECT id FROM copy.u ORDER BY 1")).containsExactly("1", "2", "3");
    }

    @Test
    void aFollowedTableKeepsItsFlaggedRows() {
        run("copy", "layout: tracked", rowhaul -> rowhaul.follow(Selection.ALL, true));
        source.execute("DELETE FROM t WHERE id = 1");
        run("copy", "layout: tracked", rowhaul -> rowhaul.follow(Selection.ALL, true));
        source.execute("DELETE FROM t WHERE id = 2");

        List<TableResult> results = run("moved", "layout: tracked", rowhaul -> rowhaul.follow(Selection.ALL, true));

        assertThat(results).allMatch(one -> one.failure() == null);
        assertThat(db.rows("SELECT id, _deleted_in_source FROM moved.t ORDER BY 1"))
                .containsExactly("1|t", "2|t", "3|f");
    }

    @Test
    void aTableThatIsCreatedAgainGetsNothingFromItsArchive() {
        Function<Rowhaul, List<TableResult>> follow = rowhaul -> rowhaul.follow(Selection.ALL, true);
        String everyTable = "}, 't*': {layout: tracked";
        source.execute("CREATE TABLE tmp (id int PRIMARY KEY); INSERT INTO tmp VALUES (1)");
        run("copy", everyTable, follow);
        source.execute("DROP TABLE tmp");
        run("copy", everyTable, follow);
        assertThat(db.rows("SELECT to_regclass('copy.tmp')")).containsExactly("NULL");

        source.execute("CREATE TABLE tmp (id int PRIMARY KEY)");

        assertThat(run("copy", everyTable, follow))
                .extracting(TableResult::error)
                .containsOnlyNulls();
        assertThat(db.rows("TABLE copy.tmp")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"layout: tracked", "layout: tracked, partition: {column: day, by: month}"})
    void flaggedRowsThatAreOlderThanTheKeyFollowTheName(String tracked) {
        sync("copy", tracked);
        source.execute("DELETE FROM t WHERE id = 1");
        sync("copy", tracked);
        source.execute("ALTER TABLE t ADD code int; UPDATE t SET code = id");
        sync("copy", tracked + ", key: [code]");

        sync("copy", tracked + ", key: [code], as: u");

        assertThat(db.rows("SELECT id, code, _deleted_in_source FROM copy.u ORDER BY 1"))
                .containsExactly("1|NULL|t", "2|2|f", "3|3|f");
    }

    @Test
    void aBuildSyncsJustWhatItsModelsReadAndSkipsThemIfThatFails() {
        model("m", "materialized table", "SELECT id FROM __source(\"copy.t\")");
        model("local", "", READINGS);
        Function<Rowhaul, Outcome> build = rowhaul -> rowhaul.build(BuildOptions.ALL.with(BuildOptions.Flag.SYNC));

        assertThat(run("copy", "}, other: {", build).tables())
                .extracting(TableResult::table)
                .containsExactly("copy.t", "marts.local", "marts.m");
        assertThat(ids("m")).isEqualTo("1,2,3");

        source.execute("DELETE FROM t");
        assertThat(errors(run("copy", "", build)))
                .hasSize(2)
                .last()
                .asString()
                .contains("marts.m: skipped, because copy.t failed");
    }

    private TableResult sync(String schema, String settings) {
        TableResult result =
                run(schema, settings, rowhaul -> rowhaul.sync(Selection.ALL)).get(0);
        assertThat(result.error()).isNull();
        return result;
    }

    private String refusal(String settings) {
        return run("copy", settings, rowhaul -> rowhaul.sync(Selection.ALL))
                .get(0)
                .error();
    }

    private <T> T run(String schema, String settings, Function<Rowhaul, T> job) {
        write(
                "rowhaul.yaml",
                "target: " + url + "\nmodels: {schema: marts}\nsources:\n  " + sourceName + ": {url: '"
                        + source.followerUrl() + "', schema: " + schema + ", tables: {t: {" + settings + "}}}");
        try (Rowhaul rowhaul = Rowhaul.open(ConfigFile.read(folder.resolve("rowhaul.yaml")))) {
            return job.apply(rowhaul);
        }
    }
}
