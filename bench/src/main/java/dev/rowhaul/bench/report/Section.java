package dev.rowhaul.bench.report;

import dev.rowhaul.bench.tool.Rowhaul;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A row's part of the page: its goals, then its figures. */
public record Section(String id, String title, Figures figures, List<Goal> goals) {
    /** Parts a work's name into a line and a column, for a row whose figures are shown as a matrix of seconds. */
    public static final String ACROSS = " / ";

    public String markdown() {
        boolean matrix = figures.works().stream().allMatch(work -> work.contains(ACROSS));
        return "### " + title + "\n\n`scripts/bench " + id + "`\n\n" + goalTable() + "\n"
                + (matrix ? matrix() : figureTable());
    }

    private String goalTable() {
        return table(
                List.of("Work", "Goal", "Measured", "Verdict"),
                goals.stream()
                        .map(goal -> List.of(goal.work(), goal.text(), goal.figure(), goal.verdict()))
                        .toList());
    }

    private String matrix() {
        Map<String, Map<String, String>> cells = new LinkedHashMap<>();
        Set<String> columns = new LinkedHashSet<>();
        for (Result result : figures.results()) {
            String[] place = result.work().split(ACROSS);
            String column = result.tool().equals(Rowhaul.NAME) ? place[1] : place[1] + " by " + result.tool();
            columns.add(column);
            cells.computeIfAbsent(place[0], line -> new HashMap<>())
                    .put(
                            column,
                            result.has(Metric.SECONDS)
                                    ? Metric.format(result.sample().get(Metric.SECONDS))
                                    : "no time");
        }
        return table(
                Stream.concat(Stream.of("Seconds"), columns.stream()).toList(),
                cells.entrySet().stream()
                        .map(line -> Stream.concat(
                                        Stream.of(line.getKey()),
                                        columns.stream()
                                                .map(column -> line.getValue().getOrDefault(column, "")))
                                .toList())
                        .toList());
    }

    private String figureTable() {
        List<Metric> metrics = Arrays.stream(Metric.values())
                .filter(metric -> figures.results().stream().anyMatch(result -> result.has(metric)))
                .toList();
        List<String> headings = new ArrayList<>(List.of("Work", "Tool"));
        metrics.forEach(metric -> headings.add(metric.heading));
        headings.addAll(List.of("Runs", "Notes"));
        List<List<String>> lines = new ArrayList<>();
        for (String work : figures.works()) {
            for (Result result : figures.at(work)) {
                List<String> cells = new ArrayList<>(List.of(work, (result.tool() + " " + result.version()).strip()));
                metrics.forEach(metric -> cells.add(
                        result.has(metric) ? Metric.format(result.sample().get(metric)) : ""));
                cells.add(String.valueOf(result.runs()));
                cells.add(result.notes().replaceAll("[|<*`]", "\\\\$0"));
                lines.add(cells);
            }
        }
        return table(headings, lines);
    }

    private static String table(List<String> headings, List<List<String>> lines) {
        StringBuilder table = new StringBuilder(line(headings) + line(Collections.nCopies(headings.size(), "---")));
        lines.forEach(cells -> table.append(line(cells)));
        return table.toString();
    }

    private static String line(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
