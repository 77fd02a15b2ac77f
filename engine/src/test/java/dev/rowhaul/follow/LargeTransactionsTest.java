package dev.rowhaul.follow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.run.Budget;
import dev.rowhaul.table.Setting;
import dev.rowhaul.testing.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions of thousands of rows. */
class LargeTransactionsTest extends FollowSuite {
    @Test
    void aTransactionLargerThanTheBudgetCommitsOnce() {
        once();
        source.execute("INSERT INTO a SELECT seq + 10, repeat('x', 150) FROM " + numbers(20000));
        once();
        assertThat(target.value("SELECT count(*), count(DISTINCT xmin::text) FROM copy.a WHERE id > 10"))
                .isEqualTo("20000|1");
    }

    @Test
    void aBacklogOfHugeTransactionsCommitsOneByOne() {
        once();
        for (int i = 1; i <= 6; i++) {
            source.execute("INSERT INTO a SELECT seq + " + i + "0000, repeat('x', 150) FROM " + numbers(3000));
        }
        once();
        assertThat(target.value("SELECT count(*), count(DISTINCT xmin::text) FROM copy.a WHERE id > 10"))
                .isEqualTo("18000|6");
    }

    /** @param flagged what every row looked like when the statistics were taken */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oldStatisticsOfTheFlagDoNotMakeAMergeQuadratic(boolean flagged) {
        settings = settings.with(Setting.LAYOUT, Setting.Layout.TRACKED);
        budget = Budget.defaults();
        source.execute("INSERT INTO a SELECT seq + 2, '' FROM " + numbers(19998));
        once();
        target.execute("""
                ALTER TABLE copy.a SET (autovacuum_enabled = false);
                UPDATE copy.a SET _deleted_in_source = %s; ANALYZE copy.a; UPDATE copy.a SET _deleted_in_source = false;
                CREATE TABLE scans (n bigint); GRANT ALL ON scans TO PUBLIC;
                CREATE FUNCTION count_scans() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                  INSERT INTO public.scans SELECT idx_scan FROM pg_stat_xact_all_tables WHERE relid = TG_RELID;
                  RETURN NULL;
                END $$;
                CREATE TRIGGER count_scans AFTER INSERT ON copy.a EXECUTE FUNCTION count_scans()
                """.formatted(flagged));
        source.execute("BEGIN; DELETE FROM a WHERE id % 100 = 0; UPDATE a SET v = 'new' WHERE id % 10 = 1; COMMIT");
        once();

        assertThat(target.value("SELECT count(*) FILTER (WHERE v = 'new'), sum(_deleted_in_source::int) FROM copy.a"))
                .isEqualTo("2000|200");
        // The update and the revival each look every row up. Their only other plan reads the stage over and over.
        assertThat(Long.parseLong(target.value("SELECT max(n) FROM scans"))).isGreaterThanOrEqualTo(2 * 2000);
    }

    private String numbers(int last) {
        return server == Server.POSTGRES ? "generate_series(1, " + last + ") seq" : "seq_1_to_" + last;
    }
}
