package dev.rowhaul.serve;

import dev.rowhaul.cli.output.Text;
import dev.rowhaul.serve.Standing.Health;
import dev.rowhaul.target.state.Ledger;
import dev.rowhaul.target.state.Ledger.PastRun;
import dev.rowhaul.target.state.TableStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** One table: its plots, its last verify, what was substituted in it, and its recent runs. */
final class TablePage extends Page {
    private static final int RUNS_SHOWN = 30;

    private final Standing table;
    private final Ledger.Past past;

    TablePage(State.Snapshot snapshot, ZoneId zone, Standing table, Ledger.Past past) {
        super(snapshot, zone);
        this.table = table;
        this.past = past;
    }

    Html html() {
        TableStatus status = table.status();
        return frame(
                name(table),
                Html.of(
                        """
                <section id="table" class="live">
                <h1><span class="name">{}</span> {}</h1>
                <p class="faint">From {} by {} · {} · lag {} · last run {}</p>
                {}
                <div class="plots">{}</div>
                <div class="halves"><div><h2>Last verify</h2>{}</div><div><h2>Substitutions</h2>{}</div></div>
                <h2>Recent runs</h2>{}
                </section>
                """,
                        name(table),
                        badge(table),
                        status.source(),
                        status.strategy(),
                        Text.count(status.rows(), "row"),
                        lag(table),
                        ago(status.lastRun()),
                        table.why().isEmpty()
                                ? Html.NONE
                                : Html.of("<p class=\"banner {}\">{}</p>", table.health(), prose(table.why())),
                        plots(),
                        past.verified()
                                .map(this::verified)
                                .orElseGet(() -> nothing(
                                        "Never verified. `rowhaul verify` compares its real rows with the source's.")),
                        substitutions(),
                        runs()));
    }

    private Html plots() {
        Plot rows = new Plot("Rows", value -> Text.number(Math.round(value)), zone);
        Plot duration = new Plot("Duration", Text::time, zone);
        Plot lag = new Plot("Lag", Text::time, zone);
        boolean followed = table.status().isFollowed();
        Instant copied = null;
        for (PastRun run : past.runs()) {
            duration.add(run.finished(), run.seconds(), !run.status().equals("ok"));
            if (run.succeeded() && !followed) {
                rows.add(run.finished(), (double) run.rows(), false);
                // The copy is at its oldest just before a run replaces it, and then as old as that run is long.
                if (copied != null) {
                    lag.add(
                            run.finished(),
                            Duration.between(copied, run.finished()).toMillis() / 1000.0,
                            false);
                }
                copied = run.finished().minusMillis(Math.round(run.seconds() * 1000));
            }
        }
        if (followed) {
            for (Ledger.Sample sample : past.samples()) {
                rows.add(sample.taken(), (double) sample.rows(), false);
                lag.add(sample.taken(), sample.lagSeconds(), false);
            }
        }
        if (table.lagSeconds() != null) {
            rows.add(snapshot.taken(), (double) table.status().rows(), false);
            lag.add(snapshot.taken(), table.lagSeconds(), false);
        }
        return Html.each(List.of(rows, duration, lag), Plot::html);
    }

    private Html verified(Ledger.Verified verified) {
        Html verdict;
        if (verified.error() != null) {
            verdict = Html.of("{} {}", badge(Health.FAILING, "failed"), prose(verified.error()));
        } else if (verified.missing() + verified.extra() + verified.changed() == 0) {
            verdict = Html.of("{} {} compared", badge(Health.OK, "equal"), Text.count(verified.read(), "row"));
        } else {
            verdict = Html.of(
                    "{} {} missing, {} extra, {} changed",
                    verified.repaired() ? badge(Health.OK, "repaired") : badge(Health.FAILING, "different"),
                    Text.number(verified.missing()),
                    Text.number(verified.extra()),
                    Text.number(verified.changed()));
        }
        return Html.of(
                "<p id=\"verify\" class=\"card note\">{} <span class=\"faint\">· {}</span></p>",
                verdict,
                ago(verified.finished()));
    }

    private Html substitutions() {
        if (past.substituted().isEmpty()) {
            return nothing("None on record. Zero dates and cut times are only counted, in each run.");
        }
        return grid(
                Html.each(
                        past.substituted(),
                        one -> Html.of(
                                "<tr><td class=\"name\">{}</td><td>{}</td><td class=\"n\">{}</td></tr>",
                                one.column(),
                                one.kind().replace('_', ' '),
                                Text.number(one.count()))),
                "Column",
                "Cause",
                ">Values");
    }

    private Html runs() {
        List<PastRun> runs = new ArrayList<>(past.runs());
        Collections.reverse(runs);
        return runs.isEmpty()
                ? nothing("No run has ended yet.")
                : grid(
                        Html.each(
                                IntStream.range(0, Math.min(RUNS_SHOWN, runs.size()))
                                        .boxed()
                                        .toList(),
                                index -> run(runs, index)),
                        "Status",
                        "Finished",
                        "Strategy",
                        ">Took",
                        ">Read",
                        ">Inserted",
                        ">Updated",
                        ">Deleted",
                        ">Substituted");
    }

    private Html run(List<PastRun> runs, int index) {
        PastRun run = runs.get(index);
        boolean repeats = index > 0
                && run.remark() != null
                && run.remark().equals(runs.get(index - 1).remark());
        return Html.of(
                "<tr><td>{}</td><td class=\"wide\">{}{}</td><td>{}</td><td class=\"n\">{}</td>{}</tr>",
                badge(run.status().equals("ok") ? Health.OK : Health.FAILING, run.status()),
                time(run.finished()),
                why(repeats ? "as in the run above" : Objects.requireNonNullElse(run.remark(), "")),
                run.strategy(),
                Text.time(run.seconds()),
                Html.each(
                        List.of(run.read(), run.inserted(), run.updated(), run.deleted(), run.substituted()),
                        count -> Html.of("<td class=\"n {}\">{}</td>", count == 0 ? "faint" : "", Text.number(count))));
    }
}
