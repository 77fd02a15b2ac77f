package dev.rowhaul.cli;

import dev.rowhaul.api.Rowhaul;
import dev.rowhaul.api.Selection;
import dev.rowhaul.cli.output.JsonObject;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;

@Command(name = "doctor", description = "Check connections, rights and server settings, and print each fix.")
final class DoctorCommand extends JobCommand {
    @Override
    Report run(Rowhaul rowhaul, Selection selection) {
        List<Finding> findings = rowhaul.doctor(selection);
        Report report = new Report()
                .put("findings", findings.stream().map(DoctorCommand::json).toList());
        for (Finding finding : findings) {
            report.say(String.format(Locale.ROOT, "%-7s %s: %s", status(finding), finding.subject(), finding.text()));
            if (finding.fix() != null) {
                report.say("        fix: " + finding.fix());
            }
            Failure.Kind fault = finding.fault();
            if (fault != null) {
                report.exitWith(fault.exitCode());
            }
        }
        return report;
    }

    private static String status(Finding finding) {
        if (finding.fault() != null) {
            return "failed";
        }
        return finding.fix() == null ? "ok" : "advice";
    }

    private static JsonObject json(Finding finding) {
        return new JsonObject()
                .put("subject", finding.subject())
                .put("status", status(finding))
                .put("text", finding.text())
                .put("fix", finding.fix());
    }
}
