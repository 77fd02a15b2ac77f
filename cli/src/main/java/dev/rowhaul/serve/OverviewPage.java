package dev.rowhaul.serve;

import dev.rowhaul.cli.output.Text;
import dev.rowhaul.model.build.Plans;
import dev.rowhaul.serve.Standing.Health;
import dev.rowhaul.target.state.TableStatus;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Every table at a glance, with what needs attention first. */
final class OverviewPage extends Page {
    private final String search;
    private final String show;

    /**
     * @param search words that a table's name, source, status or error must all hold
     * @param show the one health to list; empty for all
     */
    OverviewPage(State.Snapshot snapshot, ZoneId zone, String search, String show) {
        super(snapshot, zone);
        this.search = search;
        this.show = show;
    }

    Html html() {
        long failing = snapshot.count(Health.FAILING);
        return frame(
                failing > 0 ? failing + " failing" : "Status",
                Html.of(
                        """
                <section id="summary" class="live">{}{}</section>
                <form role="search" action="./"><h2>Tables</h2><input type="hidden" name="show" value="{}">
                <input type="search" name="q" value="{}" placeholder="Search names and errors" aria-label="Search" autocomplete="off">
                </form>
                <section id="tables" class="live">{}</section>
                """,
                        snapshot.fault()
                                .map(fault -> Html.of(
                                        "<p class=\"banner failing\">The target cannot be read: {}</p>",
                                        prose(fault.getMessage())))
                                .orElseGet(() -> Html.of(
                                        "<nav class=\"tiles\">{}</nav>",
                                        Html.each(List.of(Health.values()), this::tile))),
                        grid(
                                Html.each(snapshot.sources(), this::source),
                                "Source",
                                "Schedule",
                                "Now",
                                ">Tables",
                                ">Failing",
                                ">Stale"),
                        show,
                        search,
                        snapshot.fault().isPresent() ? Html.NONE : tables()));
    }

    private Html tile(Health health) {
        long count = snapshot.count(health);
        boolean chosen = show.equals(health.toString());
        return Html.of(
                "<a class=\"card tile {}\" aria-current=\"{}\" href=\"?show={}&amp;q={}\"><b>{}</b>{}</a>",
                count == 0 ? "" : health,
                chosen,
                chosen ? "" : health,
                encoded(search),
                Text.number(count),
                health);
    }

    private Html source(Activity.Now source) {
        List<Standing> own = snapshot.tables().stream()
                .filter(one -> one.status().source().equals(source.source()))
                .toList();
        return Html.of(
                """
                <tr><td class="name"><a href="?q={}">{}</a></td><td>{}</td><td>{}</td><td class="n">{}</td>{}{}</tr>""",
                encoded(source.source()),
                source.source(),
                source.source().equals(Plans.SOURCE) ? "after changes" : Objects.toString(source.schedule(), "none"),
                now(source, own.stream().anyMatch(Standing::isWholeSource)),
                Text.number(own.stream().filter(one -> !one.isWholeSource()).count()),
                count(own, Health.FAILING),
                count(own, Health.STALE));
    }

    private Html now(Activity.Now source, boolean down) {
        String doing = source.doing();
        if (doing.isEmpty() && source.due() != null) {
            long left = Duration.between(snapshot.taken(), source.due()).toSeconds();
            doing = source.due().isAfter(snapshot.taken())
                    ? "next run in " + span(Math.max(1, left))
                    : "waiting to run";
        }
        return Html.of("{} {}", down ? badge(Health.FAILING, "failed") : Html.NONE, doing.isEmpty() ? "idle" : doing);
    }

    private static Html count(List<Standing> tables, Health health) {
        long count = tables.stream().filter(one -> one.health() == health).count();
        return Html.of("<td class=\"n {}\">{}</td>", count == 0 ? "faint" : "loud " + health, Text.number(count));
    }

    private Html tables() {
        List<String> words = List.of(search.toLowerCase(Locale.ROOT).strip().split("\\s+"));
        List<Standing> shown = snapshot.tables().stream()
                .filter(one -> show.isEmpty() || show.equals(one.health().toString()))
                .filter(one -> words.stream().allMatch(searchable(one)::contains))
                .toList();
        if (shown.isEmpty()) {
            return nothing(snapshot.tables().isEmpty() ? "No table has been synced yet." : "No table matches.");
        }
        return grid(
                Html.each(shown, this::table),
                "Status",
                "Table",
                "Source",
                "Strategy",
                ">Rows",
                ">Lag",
                ">Last run",
                ">Took");
    }

    private static String searchable(Standing table) {
        TableStatus status = table.status();
        return String.join(
                        " ",
                        status.table(),
                        status.source(),
                        status.status(),
                        table.health().toString(),
                        table.why())
                .toLowerCase(Locale.ROOT);
    }

    private Html table(Standing table) {
        TableStatus status = table.status();
        return Html.of(
                """
                <tr><td>{}</td><td class="name"><a href="table?source={}&amp;name={}">{}</a>{}</td><td>{}</td><td>{}</td>\
                <td class="n">{}</td><td class="n">{}</td><td class="n">{}</td><td class="n">{}</td></tr>""",
                badge(table),
                encoded(status.source()),
                encoded(status.table()),
                name(table),
                why(table.why()),
                status.source(),
                status.strategy().equals("none") ? "–" : status.strategy(),
                table.isWholeSource() ? "–" : Text.number(status.rows()),
                lag(table),
                ago(status.lastRun()),
                status.seconds() == 0 ? "–" : Text.time(status.seconds()));
    }
}
