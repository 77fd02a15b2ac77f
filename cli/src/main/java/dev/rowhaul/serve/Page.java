package dev.rowhaul.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowhaul.cli.output.Text;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** What the pages share. Their links are relative, so a proxy can serve them under any path. */
abstract class Page {
    final State.Snapshot snapshot;
    final ZoneId zone;
    private final DateTimeFormatter clock;

    Page(State.Snapshot snapshot, ZoneId zone) {
        this.snapshot = snapshot;
        this.zone = zone;
        this.clock =
                DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(zone);
    }

    /** The script renews each element of the class {@code live}, by its id. */
    final Html frame(String title, Html content) {
        return Html.of("""
                <!doctype html>
                <html lang="en">
                <meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <title>{} · rowhaul</title>
                <link rel="icon" href="icon.svg">
                <link rel="stylesheet" href="page.css">
                <script src="page.js" defer></script>
                <header><a href="./"><img src="icon.svg" alt="">rowhaul</a>
                <span id="taken" class="live">{} {}</span></header>
                <main>
                <p id="offline" class="banner failing" hidden>rowhaul does not answer, so this page is out of date.</p>
                {}
                </main>
                </html>
                """, title, time(snapshot.taken()), zone.getId(), content);
    }

    final String time(Instant time) {
        return clock.format(time);
    }

    final Html ago(Instant time) {
        long seconds = Duration.between(time, snapshot.taken()).toSeconds();
        return Html.of("<span title=\"{}\">{}</span>", time(time), seconds < 1 ? "just now" : span(seconds) + " ago");
    }

    /** Without the tenths that would claim more than is known. */
    static String span(long seconds) {
        return Text.time((double) seconds).replace(".0s", "s");
    }

    static String lag(Standing table) {
        return table.lagSeconds() == null ? "–" : Text.time(table.lagSeconds());
    }

    static String name(Standing table) {
        return table.isWholeSource()
                ? "all of " + table.status().source()
                : table.status().table();
    }

    static Html badge(Standing.Health health, String word) {
        return Html.of("<span class=\"badge {}\">{}</span>", health, word);
    }

    static Html badge(Standing table) {
        return badge(
                table.health(),
                table.health() == Standing.Health.STALE && table.isSound()
                        ? "stale"
                        : table.status().status());
    }

    /** A message, with what it puts in backticks set as code. */
    static Html prose(String message) {
        String[] parts = message.split("`", -1);
        if (parts.length % 2 == 0) {
            return Html.of("{}", message);
        }
        return Html.each(
                IntStream.range(0, parts.length).boxed().toList(),
                i -> Html.of(i % 2 == 0 ? "{}" : "<code>{}</code>", parts[i]));
    }

    static Html why(String message) {
        return message.isEmpty() ? Html.NONE : Html.of("<p class=\"why\">{}</p>", prose(message));
    }

    static String encoded(String parameter) {
        return URLEncoder.encode(parameter, UTF_8);
    }

    /** @param headings one that starts with {@code >} is over numbers */
    static Html grid(Html rows, String... headings) {
        return Html.of(
                "<div class=\"card\"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>",
                Html.each(
                        List.of(headings),
                        heading -> heading.startsWith(">")
                                ? Html.of("<th class=\"n\">{}</th>", heading.substring(1))
                                : Html.of("<th>{}</th>", heading)),
                rows);
    }

    static Html nothing(String sentence) {
        return Html.of("<p class=\"card empty\">{}</p>", prose(sentence));
    }
}
