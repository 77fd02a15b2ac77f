package dev.rowhaul.target.remote;

import dev.rowhaul.pg.Sql;

/**
 * Names one piece of a {@link Submission}. These ids are all that an orchestrator is told.
 *
 * @param unit numbers the tables that one worker takes together
 * @param part {@link #TABLES}, or of a split load a range from 1 on or the {@link #FINISH}
 */
public record Step(String submission, int unit, int part) {
    /** Syncs the unit's tables, or else splits the load of its one table. */
    public static final int TABLES = 0;

    public static final int FINISH = -1;

    /** From a row of {@code pg_stat_activity}: the submission that the session works for, if any. */
    public static final String SUBMISSION = submissionOf("application_name");

    public static final String OWN_SUBMISSION = submissionOf("current_setting('application_name')");

    /** Its sessions bear its name and attempt, so that a later attempt can find them and end them. */
    String application(int attempt) {
        return Sql.APPLICATION + " " + submission + "/" + unit + "/" + part + "/" + attempt;
    }

    /** From a row of {@code pg_stat_activity}: whether an attempt at this step replaces the session's. */
    String replaces(int attempt) {
        String ofUnit = SUBMISSION + " = " + Sql.literal(submission) + " AND split_part(application_name, '/', 2) = '"
                + unit + "'";
        String samePart = "split_part(application_name, '/', 3) = '" + part + "'";
        String earlier = "substring(application_name FROM '/([0-9]{1,9})$')::integer < " + attempt;
        return ofUnit + " AND (" + (part == FINISH ? "NOT " + samePart + " OR " : samePart + " AND ") + earlier + ")";
    }

    /** A condition on the steps or reports of its unit. */
    String ofUnit() {
        return "submission = " + Sql.literal(submission) + " AND unit = " + unit;
    }

    private static String submissionOf(String application) {
        return "substring(" + application + " FROM '^rowhaul [0-9]+ [0-9a-f]+ ([0-9a-f]+)/')";
    }
}
