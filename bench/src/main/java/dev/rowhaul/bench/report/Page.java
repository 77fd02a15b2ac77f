package dev.rowhaul.bench.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;

/** Rewrites the part of the benchmark page between its markers, and the chart beside it. */
public final class Page {
    private static final String START = "<!-- results: written by scripts/bench -->\n";
    private static final String END = "<!-- end of results -->";
    private static final String CHART = "benchmarks.svg";

    private Page() {}

    public static void write(Path template, Path page, List<Section> sections) throws IOException {
        String text = Files.readString(template);
        int start = text.indexOf(START);
        int end = text.indexOf(END);
        if (start < 0 || end < start) {
            throw new IOException(template + " has lost its markers: " + START + END);
        }
        List<Section> measured = sections.stream()
                .filter(section -> !section.figures().results().isEmpty())
                .toList();
        if (measured.isEmpty()) {
            return;
        }
        String results = setups(measured) + "\n![rowhaul's speed beside the fastest peer's](" + CHART + ")\n\n"
                + measured.stream().map(Section::markdown).collect(joining("\n"));
        Files.writeString(page, text.substring(0, start) + START + "\n" + results + "\n" + text.substring(end));
        Files.writeString(page.resolveSibling(CHART), Chart.draw(measured));
    }

    private static String setups(List<Section> sections) {
        StringBuilder text = new StringBuilder();
        sections.stream()
                .flatMap(section -> section.figures().results().stream())
                .collect(groupingBy(Result::setup, TreeMap::new, mapping(Result::date, toCollection(TreeSet::new))))
                .forEach((setup, dates) ->
                        text.append("Measured on " + String.join(", ", dates) + ": " + setup + ".\n"));
        return text.toString();
    }
}
