package dev.rowhaul.target;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Session;
import dev.rowhaul.target.stage.Scratch;
import org.junit.jupiter.api.Test;

class ScratchTest extends TargetSuite {
    private static final String SETTING = "SELECT current_setting('synchronous_commit')";

    @Test
    void onlyItsOwnCommitSkipsTheWait() {
        try (Target door = new Target(Endpoint.parse(target.ownerUrl(), null));
                Session session = door.session()) {
            Scratch.execute(session, "CREATE TABLE seen AS " + SETTING);
            session.transact(() -> Scratch.execute(session, "INSERT INTO seen " + SETTING));
            session.execute("INSERT INTO seen " + SETTING);
        }

        assertThat(target.rows("TABLE seen")).containsExactly("off", "on", "on");
    }

    @Test
    void rowsBecomeVisibleDurablyAndWithStatistics() {
        source.execute("CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 1)");
        sync();
        assertThat(target.rows("SELECT attname FROM pg_stats WHERE tablename = 't'"))
                .containsExactlyInAnyOrder("id", "v");
        target.execute("""
                CREATE FUNCTION check_commit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                  RAISE 'synchronous_commit is %', current_setting('synchronous_commit'); END $$;
                CREATE CONSTRAINT TRIGGER last AFTER UPDATE ON copy.t INITIALLY DEFERRED
                  FOR EACH ROW EXECUTE FUNCTION check_commit()""");
        source.execute("UPDATE t SET v = 2");

        assertThat(failure(4)).contains("synchronous_commit is on");
    }
}
