package dev.rowhaul.cli.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.cli.campaign.Campaign.Entry;
import dev.rowhaul.cli.campaign.Campaign.Job;
import dev.rowhaul.cli.campaign.Campaign.Result;
import dev.rowhaul.testing.Server;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

class CampaignTest {
    /** After a failure it keeps every run's log. */
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @Test
    void aFewFaultsAreSurvived() {
        survives(List.of(new Entry(Job.RELOAD, Server.MARIADB), new Entry(Job.MIGRATION, Server.POSTGRES)), 2, 1);
    }

    /** {@code scripts/campaign} runs this. */
    @Test
    @EnabledIfSystemProperty(named = "faults", matches = ".+")
    void everyJobSurvivesItsShare() {
        String only = System.getProperty("only", "");
        List<Entry> entries = Campaign.entries().stream()
                .filter(entry -> entry.toString().matches("(" + only + ").*"))
                .toList();
        assertThat(entries)
                .as("the trials that start with %s, of %s", only, Campaign.entries())
                .isNotEmpty();
        survives(entries, Integer.getInteger("faults"), Long.getLong("seed", 1));
    }

    private void survives(List<Entry> entries, int faults, long seed) {
        List<Result> results = Campaign.run(entries, faults, seed, folder);

        System.out.println("\nSeed " + seed + "\n" + Campaign.summary(results));
        assertThat(results.stream().filter(result -> result.failure() != null).map(Result::entry))
                .as("the trials that failed, whose logs are in %s", folder)
                .isEmpty();
        assertThat(results.stream().flatMap(result -> result.hits().stream())).hasSizeGreaterThanOrEqualTo(faults);
    }
}
