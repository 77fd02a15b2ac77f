package dev.rowhaul.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;

/**
 * Sends the rows of each value {@link Case} through the source's log: they are loaded, deleted and inserted again, and
 * must then be as the case expects of a load, without any table having been healed.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LoggedCasesContract {
    private static final Set<String> COMMON = Set.of(
            "common/standard-types",
            "common/null-empty-and-escapes",
            "common/names-are-data",
            "common/keyless-twins",
            "common/upper-case-column-fills-an-adopted-one");

    private final Rig rig;

    LoggedCasesContract(Fixture fixture) {
        rig = new Rig(fixture);
    }

    /** The cases that have a view, or a table that cannot be followed. */
    abstract Set<String> leftOut();

    boolean includes(String name) {
        return !leftOut().contains(name);
    }

    /** The cases with values that the log cannot tell, which must therefore heal. */
    abstract Set<String> healed();

    /** Does what the source demands before its tables can be followed. */
    abstract void prepare(TestDatabase source);

    /** Deletes every row, keeping it where the connection alone can see it. */
    abstract void takeRowsOut(TestDatabase source, Connection connection);

    abstract void putRowsBack(TestDatabase source, Connection connection);

    @AfterAll
    void dropDatabases() {
        rig.close();
    }

    @TestFactory
    @Tag("cases")
    Stream<DynamicTest> folders() {
        return Stream.concat(
                        Case.in(Case.COMMON).stream().filter(one -> COMMON.contains(one.name())),
                        rig.fixture().caseGroups().stream().flatMap(group -> Case.in(group).stream()))
                .filter(one -> one.succeeds() && includes(one.name()))
                .filter(one -> one.name().contains(System.getProperty("case", "")))
                .map(one -> dynamicTest(one.name(), () -> run(one)));
    }

    private void run(Case one) throws SQLException {
        try (Scene scene = rig.newScene();
                Connection connection = scene.source.connect()) {
            one.setUp(scene);
            prepare(scene.source);
            follow(scene, one, new ArrayList<>());

            List<String> notices = new ArrayList<>();
            takeRowsOut(scene.source, connection);
            follow(scene, one, notices);
            for (String table : scene.inTarget("SELECT oid::regclass FROM pg_class WHERE relkind = 'r'"
                    + " AND relnamespace = '" + Scene.SCHEMA + "'::regnamespace")) {
                assertThat(scene.inTarget("SELECT * FROM " + table)).as(table).isEmpty();
            }
            putRowsBack(scene.source, connection);
            follow(scene, one, notices);
            one.checkFirstRows(scene);
            assertThat(notices.stream().anyMatch(notice -> notice.contains("re-synced")))
                    .as("a table was healed: %s", notices)
                    .isEqualTo(healed().contains(one.name()));
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("cases/" + one.name() + ": " + e.getMessage(), e);
        }
    }

    private static List<TableResult> follow(Scene scene, Case one, List<String> notices) {
        try (Rowhaul rowhaul =
                Rowhaul.open(scene.config(scene.source.followerUrl(), one.settings()), Scene.BUDGET, event -> {
                    if (event instanceof Event.Notice notice) {
                        notices.add(notice.subject() + " " + notice.text());
                    }
                })) {
            return Scene.succeeded(rowhaul.follow(Selection.ALL, true));
        }
    }
}
