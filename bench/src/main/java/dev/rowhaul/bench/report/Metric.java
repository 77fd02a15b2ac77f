package dev.rowhaul.bench.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** Something measured about a run. */
public enum Metric {
    SECONDS("Seconds", " s"),
    CPU("CPU seconds", " s"),
    MEMORY("Peak MB", " MB"),
    SENT("MB from the source", " MB"),
    SENT_SHARE("% of the table's bytes", "%"),
    READER_WAIT("Reader's longest wait, ms", " ms"),
    MEDIAN_DELAY("Median delay, ms", " ms"),
    DELAY("99th percentile, ms", " ms"),
    RESPONSE("Response, ms", " ms"),
    CORE_SHARE("% of a core", "%"),
    GROWTH("Growth of peak memory, %", "%");

    final String heading;
    final String unit;

    Metric(String heading, String unit) {
        this.heading = heading;
        this.unit = unit;
    }

    /** The median of several runs, or the worst where the goal is a ceiling. */
    double summarize(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        int last = sorted.size() - 1;
        return this == MEMORY || this == READER_WAIT
                ? sorted.get(last)
                : (sorted.get(last / 2) + sorted.get((last + 1) / 2)) / 2;
    }

    /** Three significant digits. */
    static String format(double value) {
        return BigDecimal.valueOf(value).round(new MathContext(3)).toPlainString();
    }
}
