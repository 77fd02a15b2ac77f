package dev.rowhaul.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowhaul.api.Config;
import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Models;
import dev.rowhaul.cli.output.Progress;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.model.Janitor;
import dev.rowhaul.model.project.ModelConfig;
import dev.rowhaul.run.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "janitor", description = "Archive the tables of models that are gone, and drop expired archives.")
final class JanitorCommand extends ConfiguredCommand {
    @Parameters(
            paramLabel = "NAME",
            converter = Converters.Name.class,
            description =
                    "A model that is gone, or an archive. It goes now, even with history that was never migrated.")
    List<String> named = new ArrayList<>();

    @Option(
            names = {"-y", "--auto-approve"},
            description = "Do not ask. Under --json, nothing is done without this.")
    boolean approved;

    @Option(names = "--retention-days", paramLabel = "N", description = "Archive a model N days after its last build.")
    @Nullable
    Integer days;

    @Override
    Config config() {
        Config config = super.config();
        ModelConfig models = config.models();
        if (days != null && days < 0) {
            throw Failure.config("--retention-days must be 0 or more.");
        }
        return days == null || models == null
                ? config
                : new Config(config.target(), config.sources(), models.withRetention(Duration.ofDays(days)));
    }

    /** A live display would draw over the question. */
    @Override
    Progress progress(Console console) {
        return console.quiet().progress();
    }

    @Override
    Report run(Rowhaul rowhaul, Console console) {
        List<Janitor.Chore> shown = new ArrayList<>();
        Janitor.Sweep sweep = rowhaul.janitor(named, chores -> {
            if (approved || json) {
                return approved;
            }
            shown.addAll(chores);
            console.print(new Report().say(Models.lines(chores)).say("Go ahead? Type yes or no."));
            return answersYes();
        });
        return Models.ofJanitor(sweep, !sweep.chores().equals(shown));
    }

    private static boolean answersYes() {
        try {
            String answer = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
            return answer != null && answer.strip().matches("(?i)y(es)?");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
