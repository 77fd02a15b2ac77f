package dev.rowhaul.model.build;

import dev.rowhaul.connect.Session;
import dev.rowhaul.model.project.Audit;
import dev.rowhaul.model.project.Model;
import dev.rowhaul.model.project.Project;
import dev.rowhaul.model.project.Query;
import dev.rowhaul.pg.Output;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Tally;
import java.util.List;
import java.util.Map;

/** Runs a model's audits on rows that no reader can see yet. */
record Auditor(Session session, Project project, Model model, List<Audit> audits, Tally tally) {
    private record Finding(long rows, String example) {}

    /** @param rows the table or subquery that stands for the model */
    void check(String rows) {
        audits.forEach(audit -> run(audit, rows));
    }

    void checkDelta(String rows) {
        audits.stream().filter(Audit::onDelta).forEach(audit -> run(audit, rows));
    }

    private void run(Audit audit, String rows) {
        tally.phase("audit");
        Query.Text text = audit.query()
                .render(
                        read -> project.relationOf(read).equals(model.relation())
                                ? rows
                                : Sql.name(project.relationOf(read)),
                        Map.of());
        Statements.send(text, sql -> Output.of(session, sql));
        Finding found = Statements.at(
                audit.query().place(),
                () -> session.first(
                                "SELECT count(*), min(left(ROW(failing.*)::text, 200) COLLATE \"C\") FROM ("
                                        + text.sql() + "\n) failing",
                                row -> new Finding(row.getLong(1), String.valueOf(row.getString(2))))
                        .orElseThrow());
        if (found.rows() == 0) {
            return;
        }
        String words = "the audit " + audit.name() + " found " + found.rows()
                + (found.rows() == 1 ? " row: " : " rows, such as ") + found.example();
        if (audit.blocks()) {
            throw Failure.blocked(audit.query().place() + ": " + words
                    + ". The model is left as it was. Mend the rows, or give the audit `severity warn`.");
        }
        tally.note("warning: " + words);
    }
}
