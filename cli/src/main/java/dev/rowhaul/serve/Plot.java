package dev.rowhaul.serve;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;

/** One measure over time, as inline SVG. Its scale starts at zero, so that a wobble does not look like a cliff. */
final class Plot {
    private record Point(Instant time, double value, boolean failed) {}

    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("d MMM HH:mm:ss", Locale.ENGLISH);
    private static final int WIDTH = 340;
    private static final int TOP = 18;
    private static final int BOTTOM = 100;
    private static final int MARGIN = 4;

    /** Beyond this many points, only failures get a dot. */
    private static final int MOST_DOTS = 40;

    private final String title;
    private final DoubleFunction<String> unit;
    private final ZoneId zone;
    private final List<Point> points = new ArrayList<>();

    Plot(String title, DoubleFunction<String> unit, ZoneId zone) {
        this.title = title;
        this.unit = unit;
        this.zone = zone;
    }

    /** Oldest first. */
    void add(Instant time, double value, boolean failed) {
        points.add(new Point(time, value, failed));
    }

    Html html() {
        if (points.isEmpty()) {
            return Html.of(
                    "<figure class=\"card\"><figcaption>{}</figcaption><p class=\"empty\">Nothing yet.</p></figure>",
                    title);
        }
        Point first = points.get(0);
        Point last = points.get(points.size() - 1);
        double most = points.stream().mapToDouble(Point::value).max().orElseThrow();
        String line =
                points.stream().map(point -> x(point) + "," + y(point, most)).collect(Collectors.joining(" "));
        return Html.of(
                """
                <figure class="card"><figcaption>{} <b>{}</b></figcaption>
                <svg viewBox="0 0 340 120" role="img" aria-label="{} over time">
                <path class="rule" d="M0 18H340M0 100H340"/>
                <polygon points="{},100 {} {},100"/><polyline points="{}"/>{}
                <text y="11">{}</text><text y="116">{}</text><text x="340" y="116" text-anchor="end">{}</text>
                </svg></figure>""",
                title,
                unit.apply(last.value()),
                title,
                x(first),
                line,
                x(last),
                line,
                Html.each(points, point -> point.failed() || points.size() <= MOST_DOTS ? dot(point, most) : Html.NONE),
                unit.apply(most),
                time(first),
                points.size() > 1 ? time(last) : "");
    }

    private Html dot(Point point, double most) {
        return Html.of(
                "<circle class=\"{}\" cx=\"{}\" cy=\"{}\" r=\"2.5\"><title>{}: {}</title></circle>",
                point.failed() ? "failing" : "",
                x(point),
                y(point, most),
                time(point),
                unit.apply(point.value()));
    }

    private String time(Point point) {
        return CLOCK.format(point.time().atZone(zone));
    }

    private long x(Point point) {
        Instant first = points.get(0).time();
        long all = Duration.between(first, points.get(points.size() - 1).time()).toMillis();
        double share =
                all <= 0 ? 0 : (double) Duration.between(first, point.time()).toMillis() / all;
        return MARGIN + Math.round(share * (WIDTH - 2 * MARGIN));
    }

    private static long y(Point point, double most) {
        return BOTTOM - (most <= 0 ? 0 : Math.round(point.value() / most * (BOTTOM - TOP)));
    }
}
