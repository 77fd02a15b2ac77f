package dev.rowhaul.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JanitorTest extends OnAProject {
    private static final String OLD = "_rowhaul_archive__20200102t030405z__";
    private static final String ARCHIVED = "_rowhaul_archive__TIME__";

    @Test
    void archivesAndStagesExpireByTheTimeInTheirNames() {
        model("m", "", READINGS);
        built();
        for (String name : List.of(
                "marts." + OLD + "migration_stage__m",
                "marts." + OLD + "read",
                "raw." + OLD + "elsewhere",
                "marts.users",
                "marts._rowhaul_archive__29990102t030405z__young",
                "marts._rowhaul_archive__20201399t000000z__odd",
                "marts." + OLD + "base")) {
            db.execute("CREATE TABLE " + name + " (id int)");
        }
        db.execute("CREATE VIEW raw.mine AS TABLE marts." + OLD + "read; CREATE VIEW marts." + OLD
                + "view AS TABLE marts." + OLD + "base");

        assertThat(with(rowhaul -> rowhaul.janitor(List.of(), chores -> false)).done())
                .isFalse();
        assertThat(relations()).hasSize(8);
        assertThat(sweep())
                .filteredOn(chore -> chore.startsWith("drop"))
                .containsExactlyInAnyOrder(
                        "drop " + OLD + "base", "drop " + OLD + "migration_stage__m", "drop " + OLD + "view");
        assertThat(relations()).containsExactly(ARCHIVED + "read", ARCHIVED + "odd", ARCHIVED + "young", "m", "users");
        assertThat(db.rows("TABLE raw." + OLD + "elsewhere")).isEmpty();
    }

    @Test
    void historyThatWasNeverMigratedGoesOnlyWhenNamed() {
        model("moved", MERGE, READINGS + " WHERE id > 0");
        model("plain", "", READINGS);
        withHistory("lonely");
        rename("moved", "heir");
        remove("plain");
        remove("lonely");
        built();
        assertThat(sweep()).containsExactly("keep lonely", "keep moved", "keep plain");

        config = config.withRetention(Duration.ZERO);
        assertThat(sweep()).containsExactly("archive moved", "archive plain", "keep lonely");
        assertThat(sweep("lonely")).contains("archive lonely");
        assertThat(relations())
                .containsExactlyInAnyOrder(ARCHIVED + "lonely", ARCHIVED + "moved", ARCHIVED + "plain", "heir");
        assertThat(plan().diagnostics()).isEmpty();
        assertThatThrownBy(() -> sweep("heir"))
                .hasMessageContaining("heir is neither an archive nor a model that has left");
    }

    @Test
    void whatAPendingMigrationNeedsIsKeptEvenWhenNamed() {
        withHistory("a");
        db.execute("CREATE TABLE marts." + OLD + "x AS TABLE marts.a");
        rename("a", "b");
        model("c", MERGE + ", migrate_from " + OLD + "x", READINGS);

        assertThat(sweep("a")).containsExactly("keep " + OLD + "x", "keep a");
        built();
        assertThat(List.of(ids("b"), ids("c"))).containsOnly("1,2,3");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTableThatWasForcedAsideNeverExpires(boolean isUsers) {
        withHistory("a");
        if (isUsers) {
            db.execute("CREATE TABLE marts.b AS TABLE marts.a");
        } else {
            withHistory("b");
        }
        model("b", MERGE + ", migrate_from a, migrate_force true", READINGS);
        built();
        String archive = db.value("SELECT archive FROM _rowhaul.migrations");
        db.execute("ALTER TABLE marts." + archive + " RENAME TO " + OLD
                + "b; UPDATE _rowhaul.migrations SET archive = '" + OLD + "b'");

        assertThat(sweep()).containsExactly("keep " + OLD + "b");
        assertThat(sweep(OLD + "b")).containsExactly("drop " + OLD + "b");
    }

    private List<String> sweep(String... named) {
        return with(rowhaul -> rowhaul.janitor(List.of(named), chores -> true)).chores().stream()
                .map(chore -> chore.action() + " " + chore.relation().name())
                .toList();
    }
}
