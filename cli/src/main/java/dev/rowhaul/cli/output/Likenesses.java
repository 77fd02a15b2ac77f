package dev.rowhaul.cli.output;

import dev.rowhaul.run.Failure;
import dev.rowhaul.target.compare.Likeness;
import dev.rowhaul.target.compare.Likeness.Level;
import dev.rowhaul.target.compare.Likeness.Mismatch;
import dev.rowhaul.target.compare.Likeness.Verdict;
import dev.rowhaul.target.merge.Differences;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What {@code compare} found, as text and JSON. */
public final class Likenesses {
    private static final String DETAIL = "      ";
    private static final Map<String, String> KINDS =
            Map.of("missing", "only_left", "extra", "only_right", "changed", "changed");

    private Likenesses() {}

    public static Report report(List<Likeness> results) {
        Verdict worst = results.stream()
                .map(Likeness::verdict)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        Report report = new Report()
                .put("verdict", worst)
                .put("tables", results.stream().map(Likenesses::json).toList())
                .exitWith(worst == Verdict.DIFF ? 1 : 0);
        for (Likeness result : results) {
            report.say(result.pair() + ": " + result.verdict());
            // In a batch, a plain match needs no more than its line.
            if (results.size() == 1 || result.verdict() != Verdict.MATCH) {
                result.levels().forEach(level -> describe(report, result, level));
            }
            if (result.failure() != null) {
                report.fail(result.pair().toString(), result.failure());
            }
        }
        if (results.size() > 1) {
            report.say(Text.count(results.size(), "pair") + ": "
                    + results.stream()
                            .collect(Collectors.groupingBy(Likeness::verdict, TreeMap::new, Collectors.counting()))
                            .entrySet()
                            .stream()
                            .map(tally -> Text.number(tally.getValue()) + " " + tally.getKey())
                            .collect(Collectors.joining(", ")));
        }
        return report;
    }

    private static void describe(Report report, Likeness result, Level level) {
        Differences rows = level.number() == 5 ? result.rows() : null;
        String gist = "";
        if (level.number() == 1 && level.verdict() == Verdict.MATCH) {
            gist = Text.count(Objects.requireNonNull(result.leftRows()), "row");
        } else if (rows != null) {
            gist = (result.key().isEmpty() ? "by whole rows" : "by " + String.join(", ", result.key()))
                    + (rows.isEmpty()
                            ? ""
                            : ": " + Text.number(rows.missing()) + " only left, " + Text.number(rows.extra())
                                    + " only right, " + Text.number(rows.changed()) + " changed");
        }
        report.say(
                String.format(Locale.ROOT, "  %d %-10s  %-7s  %s", level.number(), level.name(), level.verdict(), gist)
                        .stripTrailing());
        level.mismatches().forEach(mismatch -> report.say(DETAIL + line(mismatch)));
        level.notes().forEach(note -> report.say(DETAIL + note));
        if (rows != null) {
            rows.samples()
                    .forEach(sample -> report.say(DETAIL + kind(sample).replace('_', ' ') + ": " + sample.key()
                            + (sample.columns().isEmpty() ? "" : " (" + String.join(", ", sample.columns()) + ")")));
        }
    }

    private static String line(Mismatch mismatch) {
        return (mismatch.column() == null ? "" : mismatch.column() + ": ")
                + mismatch.what()
                + (mismatch.left() == null && mismatch.right() == null
                        ? ""
                        : " " + Objects.toString(mismatch.left(), "NULL") + " | "
                                + Objects.toString(mismatch.right(), "NULL"))
                + (mismatch.tolerated() ? " (tolerated)" : "");
    }

    private static String kind(Differences.Sample sample) {
        return Objects.requireNonNull(KINDS.get(sample.kind()));
    }

    private static JsonObject json(Likeness result) {
        Differences rows = result.rows();
        Failure failure = result.failure();
        return new JsonObject()
                .put("left", result.pair().left())
                .put("right", result.pair().right())
                .put("label", result.pair().label())
                .put("verdict", result.verdict())
                .put("left_rows", result.leftRows())
                .put("right_rows", result.rightRows())
                .put("key", result.key())
                .put("levels", result.levels().stream().map(Likenesses::json).toList())
                .put("rows", rows == null ? null : json(rows))
                .put("error", failure == null ? null : failure.getMessage());
    }

    private static JsonObject json(Level level) {
        return new JsonObject()
                .put("level", level.number())
                .put("name", level.name())
                .put("verdict", level.verdict())
                .put(
                        "differences",
                        level.mismatches().stream()
                                .map(mismatch -> new JsonObject()
                                        .put("column", mismatch.column())
                                        .put("what", mismatch.what())
                                        .put("left", mismatch.left())
                                        .put("right", mismatch.right())
                                        .put("tolerated", mismatch.tolerated()))
                                .toList())
                .put("notes", level.notes());
    }

    private static JsonObject json(Differences rows) {
        return new JsonObject()
                .put("only_left", rows.missing())
                .put("only_right", rows.extra())
                .put("changed", rows.changed())
                .put(
                        "samples",
                        rows.samples().stream()
                                .map(sample -> new JsonObject()
                                        .put("kind", kind(sample))
                                        .put("key", sample.key())
                                        .put("columns", sample.columns()))
                                .toList());
    }
}
