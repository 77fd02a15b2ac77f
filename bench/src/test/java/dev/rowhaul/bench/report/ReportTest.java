package dev.rowhaul.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.bench.row.FullLoad;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @TempDir
    Path folder;

    @Test
    void summaryIsTheMedianTimeAndTheWorstMemory() {
        Sample summary = Sample.summarize(List.of(
                seconds(9).with(Metric.MEMORY, 100),
                seconds(1).with(Metric.MEMORY, 300),
                seconds(2).with(Metric.MEMORY, 200)));

        assertThat(summary.get(Metric.SECONDS)).isEqualTo(2);
        assertThat(summary.get(Metric.MEMORY)).isEqualTo(300);
    }

    @Test
    void scalingDoesNotMultiplyStartUp() {
        Sample scaled = seconds(3).scaled(10, seconds(1));

        assertThat(scaled.get(Metric.SECONDS)).isEqualTo(21);
        assertThat(scaled.notes()).containsExactly("scaled from 1/10 of the work");
    }

    @Test
    void aLaterRunReplacesOnlyItsOwnResult() throws IOException {
        results().put(result("rowhaul", seconds(5)));
        results().put(result("Sling", seconds(20)));
        results().put(result("rowhaul", seconds(4)));

        assertThat(results().of("load").lead("orders", "Sling")).isEqualTo(5);
    }

    @Test
    void aWrongResultRemovesTheEarlierTimeAndMeetsNoGoal() throws IOException {
        results().put(result("rowhaul", seconds(5)));
        results().put(result("Sling", seconds(20)));
        results().put(result("rowhaul", Sample.EMPTY.noting("wrong\tresult\nin qty")));

        assertThat(section().markdown())
                .contains("| 2x as fast as Sling |  | no result |")
                .contains("| rowhaul 1.0 |  |  | 3 | wrong result in qty |");
    }

    @Test
    void pageKeepsItsProseAndJudgesEachGoal() throws Exception {
        Results results = results();
        results.put(result("rowhaul", seconds(5)));
        results.put(result("PostgreSQL alone", seconds(6)));
        results.put(result("ingestr", seconds(4).scaled(2, seconds(0))));
        results.put(result("pgloader", seconds(20)));
        Path page = Files.writeString(
                folder.resolve("page.md"),
                "before\n<!-- results: written by scripts/bench -->\nstale\n<!-- end of results -->\nafter\n");

        Page.write(page, page, List.of(section()));

        assertThat(Files.readString(page))
                .startsWith("before\n")
                .endsWith("after\n")
                .doesNotContain("stale")
                .contains("| 1x as fast as PostgreSQL alone | 1.2x | met |")
                .contains("| 1x as fast as ingestr | 1.6x | met |")
                .contains("| 4.5x as fast as pgloader | 4.0x | **not met** |");
        int backgroundAndBars = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("benchmarks.svg").toFile())
                .getElementsByTagName("rect")
                .getLength();
        assertThat(backgroundAndBars).isEqualTo(2);
        assertThat(Files.readString(folder.resolve("benchmarks.svg"))).contains(">1.6x ingestr, scaled<");
    }

    private Results results() throws IOException {
        return new Results(folder.resolve("results.tsv"));
    }

    private Section section() throws IOException {
        Figures figures = results().of("load");
        return new Section("load", "Full load", figures, new FullLoad().goals(figures));
    }

    private static Result result(String tool, Sample sample) {
        return new Result("load", "orders", tool, "1.0", 3, "a machine", "2027-01-01", sample);
    }

    private static Sample seconds(double seconds) {
        return Sample.EMPTY.with(Metric.SECONDS, seconds).with(Metric.CPU, seconds);
    }
}
