package dev.rowhaul.cli.output;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.target.merge.Differences;
import dev.rowhaul.verify.Verification;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The reports of the jobs that read or move rows. */
public final class Results {
    private Results() {}

    public static Report ofSync(List<TableResult> results) {
        Report report =
                new Report().put("tables", results.stream().map(Results::json).toList());
        if (results.isEmpty()) {
            return report;
        }
        Grid grid = new Grid("TABLE", "STRATEGY", "STATUS", ">READ", ">INSERTED", ">UPDATED", ">DELETED", ">TIME");
        for (TableResult result : results) {
            grid.add(
                    name(result, results),
                    result.strategy(),
                    result.status().toString(),
                    Text.number(result.read()),
                    Text.number(result.inserted()),
                    Text.number(result.updated()),
                    Text.number(result.deleted()),
                    Text.time(result.seconds()));
        }
        if (results.size() > 1) {
            long ok =
                    results.stream().filter(result -> result.failure() == null).count();
            grid.add(
                    Text.count(results.size(), "table"),
                    "",
                    ok + " ok",
                    total(results, TableResult::read),
                    total(results, TableResult::inserted),
                    total(results, TableResult::updated),
                    total(results, TableResult::deleted));
        }
        report.say(grid.lines()).say(reasons(results));
        results.forEach(result -> explain(result, report));
        return report;
    }

    public static Report ofVerify(List<Verification> verifications) {
        Report report = new Report()
                .put("tables", verifications.stream().map(Results::json).toList());
        List<TableResult> results =
                verifications.stream().map(Verification::result).toList();
        Grid grid = new Grid("TABLE", "RESULT", ">READ", ">MISSING", ">EXTRA", ">CHANGED", ">TIME");
        for (Verification verification : verifications) {
            Differences differences = verification.differences();
            grid.add(
                    name(verification.result(), results),
                    outcome(verification),
                    Text.number(verification.result().read()),
                    Text.number(differences.missing()),
                    Text.number(differences.extra()),
                    Text.number(differences.changed()),
                    Text.time(verification.result().seconds()));
        }
        report.say(grid.lines());
        for (Verification verification : verifications) {
            listDifferences(verification.result().table(), verification.differences(), report);
            explain(verification.result(), report);
            report.exitWith(verification.exitCode());
        }
        if (verifications.stream().anyMatch(verification -> verification.exitCode() == 1)) {
            report.say("Run `rowhaul verify --repair` to mend these rows.");
        }
        return report;
    }

    public static Report ofDetach(List<TableResult> results) {
        Report report =
                new Report().put("tables", results.stream().map(Results::json).toList());
        results.forEach(result -> explain(result, report));
        return report.say(reasons(results))
                .say("Detached " + Text.count(results.size(), "table") + ", which rowhaul will not write again.");
    }

    /** The table, or the source if that failed before its tables were known. */
    public static String subject(String source, String table) {
        return table.equals(TableResult.WHOLE_SOURCE) ? source : table;
    }

    /** With its source where several sources fill the table. */
    private static String name(TableResult result, List<TableResult> all) {
        boolean shared = result.table().equals(TableResult.WHOLE_SOURCE)
                || all.stream()
                        .anyMatch(other -> other.table().equals(result.table())
                                && !other.source().equals(result.source()));
        return shared ? result.table() + " (" + result.source() + ")" : result.table();
    }

    /** One line for all the tables that share a reason. */
    private static List<String> reasons(List<TableResult> results) {
        Map<String, List<String>> tables = new LinkedHashMap<>();
        for (TableResult result : results) {
            if (result.reason() != null) {
                tables.computeIfAbsent(result.strategy() + " (" + result.reason() + ")", why -> new ArrayList<>())
                        .add(result.table());
            }
        }
        return tables.entrySet().stream()
                .map(group -> Text.some(group.getValue()) + ": " + group.getKey())
                .toList();
    }

    private static void explain(TableResult result, Report report) {
        String subject = subject(result.source(), result.table());
        result.substitutions()
                .forEach((column, count) ->
                        report.say(subject + ": " + Text.count(count, "value") + " substituted in " + column));
        if (result.setAside() > 0) {
            report.say(subject + ": " + Text.count(result.setAside(), "row") + " set aside in _rowhaul.rejects");
        }
        result.notes().forEach(note -> report.say(subject + ": " + note));
        Failure failure = result.failure();
        if (failure != null) {
            report.fail(subject, failure);
        }
    }

    private static void listDifferences(String table, Differences differences, Report report) {
        for (Differences.Sample sample : differences.samples()) {
            String columns = sample.columns().isEmpty() ? "" : " in " + String.join(", ", sample.columns());
            report.say(table + ": " + sample.kind() + " (" + sample.key() + ")" + columns);
        }
        long unlisted = differences.missing()
                + differences.extra()
                + differences.changed()
                - differences.samples().size();
        if (unlisted > 0) {
            report.say(table + ": and " + Text.number(unlisted) + " more");
        }
    }

    private static String outcome(Verification verification) {
        if (verification.result().failure() != null) {
            return verification.result().status().toString();
        } else if (verification.differences().isEmpty()) {
            return "equal";
        }
        return verification.repaired() ? "repaired" : "different";
    }

    private static String total(List<TableResult> results, ToLongFunction<TableResult> count) {
        return Text.number(results.stream().mapToLong(count).sum());
    }

    static JsonObject json(TableResult result) {
        return new JsonObject()
                .put("source", result.source())
                .put("table", result.table())
                .put("strategy", result.strategy())
                .put("reason", result.reason())
                .put("status", result.status())
                .put("read", result.read())
                .put("inserted", result.inserted())
                .put("updated", result.updated())
                .put("deleted", result.deleted())
                .put("substituted", result.substituted())
                .put("seconds", result.seconds())
                .put("phases", result.phases())
                .put("error", result.error())
                .put("substitutions", result.substitutions())
                .put("set_aside", result.setAside())
                .put("notes", result.notes());
    }

    private static JsonObject json(Verification verification) {
        Differences differences = verification.differences();
        List<JsonObject> samples = differences.samples().stream()
                .map(sample -> new JsonObject()
                        .put("kind", sample.kind())
                        .put("key", sample.key())
                        .put("columns", sample.columns()))
                .toList();
        return json(verification.result())
                .put("result", outcome(verification))
                .put("missing", differences.missing())
                .put("extra", differences.extra())
                .put("changed", differences.changed())
                .put("samples", samples);
    }
}
