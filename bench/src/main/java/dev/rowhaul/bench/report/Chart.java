package dev.rowhaul.bench.report;

import dev.rowhaul.bench.tool.BareRead;
import dev.rowhaul.bench.tool.Modellers;
import dev.rowhaul.bench.tool.PostgresAlone;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** One bar for each piece of work that a peer did too: rowhaul's speed as a multiple of the fastest peer's. */
final class Chart {
    /** They do only part of the job, to show how much room is left. */
    private static final Set<String> NO_PEERS = Set.of(PostgresAlone.NAME, BareRead.NAME, Modellers.PLAIN_COPY);

    private static final int WIDTH = 860;
    private static final int LABEL_END = 320;
    private static final int EVEN = 400;
    private static final int PER_DOUBLING = 40;
    private static final int LINE = 20;

    private final StringBuilder shapes = new StringBuilder();
    private int y = 0;

    private Chart() {}

    static String draw(List<Section> sections) {
        Chart chart = new Chart();
        chart.text(
                10,
                chart.nextLine(),
                " font-weight='bold'",
                "rowhaul's speed as a multiple of the fastest peer's (log scale; left of the line is slower)");
        chart.y += LINE / 2;
        for (Section section : sections) {
            Figures figures = section.figures();
            for (String work : figures.works()) {
                figures.peers(work).stream()
                        .filter(peer -> !NO_PEERS.contains(peer) && !work.contains(Section.ACROSS))
                        .filter(peer -> !Double.isNaN(figures.lead(work, peer)))
                        .min(Comparator.comparingDouble(peer -> figures.lead(work, peer)))
                        .ifPresent(peer -> chart.bar(
                                section.title() + ": " + work,
                                figures.lead(work, peer),
                                peer + (isScaled(figures, work, peer) ? ", scaled" : "")));
            }
        }
        int height = chart.nextLine();
        return "<svg xmlns='http://www.w3.org/2000/svg' width='" + WIDTH + "' height='" + height
                + "' font-family='sans-serif' font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n"
                + chart.shapes + "<path d='M" + EVEN + " 32V" + (height - 12) + "' stroke='#444'/>\n</svg>\n";
    }

    private static boolean isScaled(Figures figures, String work, String peer) {
        return figures.at(work).stream()
                .anyMatch(result -> result.tool().equals(peer) && result.notes().contains("scaled from"));
    }

    private void bar(String label, double lead, String peer) {
        int baseline = nextLine();
        long end = Math.max(LABEL_END + 4, EVEN + Math.round(PER_DOUBLING * Math.log(lead) / Math.log(2)));
        text(LABEL_END, baseline, " text-anchor='end'", label.replace("`", ""));
        shapes.append("<rect x='" + Math.min(EVEN, end) + "' y='" + (baseline - 12) + "' width='" + Math.abs(end - EVEN)
                + "' height='15' fill='" + (lead < 1 ? "#d9822b" : "#0b6bcb") + "'/>\n");
        text(Math.max(EVEN, end) + 6, baseline, "", Metric.format(lead) + "x " + peer);
    }

    private void text(long x, int baseline, String attributes, String text) {
        shapes.append("<text x='" + x + "' y='" + baseline + "'" + attributes + ">"
                + text.replace("&", "&amp;").replace("<", "&lt;") + "</text>\n");
    }

    private int nextLine() {
        y += LINE;
        return y;
    }
}
