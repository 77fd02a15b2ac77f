package dev.rowhaul.bench.report;

import dev.rowhaul.bench.tool.Rowhaul;
import java.util.Comparator;
import java.util.List;

/** Bars of seconds, one panel with its own scale for each piece of work that a peer did too. */
final class Chart {
    private static final int WIDTH = 760;
    private static final int BAR_START = 140;
    private static final int LONGEST_BAR = 490;
    private static final int LINE = 20;

    private final StringBuilder shapes = new StringBuilder();
    private int y = 0;

    private Chart() {}

    static String draw(List<Section> sections) {
        Chart chart = new Chart();
        chart.text(10, chart.nextLine(), "", "Wall time; shorter is better. Each panel has its own scale.");
        for (Section section : sections) {
            for (String work : section.figures().works()) {
                List<Result> timed = section.figures().at(work).stream()
                        .filter(result -> result.has(Metric.SECONDS))
                        .sorted(Comparator.comparingDouble(Chart::seconds))
                        .toList();
                if (timed.size() > 1 && !work.contains(Section.ACROSS)) {
                    chart.panel(section.title() + ": " + work, timed);
                }
            }
        }
        return "<svg xmlns='http://www.w3.org/2000/svg' width='" + WIDTH + "' height='" + chart.nextLine()
                + "' font-family='sans-serif' font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n"
                + chart.shapes + "</svg>\n";
    }

    private void panel(String title, List<Result> fastestFirst) {
        y += LINE / 2;
        text(10, nextLine(), " font-weight='bold'", title);
        double slowest = seconds(fastestFirst.get(fastestFirst.size() - 1));
        for (Result result : fastestFirst) {
            int baseline = nextLine();
            long length = Math.max(1, Math.round(LONGEST_BAR * seconds(result) / slowest));
            String colour = result.tool().equals(Rowhaul.NAME) ? "#0b6bcb" : "#aab2bd";
            String scaled = result.notes().contains("scaled from") ? ", scaled" : "";
            text(BAR_START - 8, baseline, " text-anchor='end'", result.tool());
            shapes.append("<rect x='" + BAR_START + "' y='" + (baseline - 12) + "' width='" + length
                    + "' height='15' fill='" + colour + "'/>\n");
            text(BAR_START + length + 6, baseline, "", Metric.format(seconds(result)) + " s" + scaled);
        }
    }

    private void text(long x, int baseline, String attributes, String text) {
        shapes.append("<text x='" + x + "' y='" + baseline + "'" + attributes + ">"
                + text.replace("&", "&amp;").replace("<", "&lt;") + "</text>\n");
    }

    private int nextLine() {
        y += LINE;
        return y;
    }

    private static double seconds(Result result) {
        return result.sample().get(Metric.SECONDS);
    }
}
