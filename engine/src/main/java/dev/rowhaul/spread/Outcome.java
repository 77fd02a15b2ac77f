package dev.rowhaul.spread;

/**
 * How a step ended, as far as the orchestrator needs to know. A table's own success or failure is in the target.
 *
 * @param ranges how many the load was split into
 * @param worker which process says so
 * @param source the name of the one whose configuration differs, or empty
 */
public record Outcome(Verdict verdict, int ranges, String worker, String source) {
    public enum Verdict {
        DONE,
        /** The ranges come next, and then the finish. */
        SPLIT,
        /** A range could not be loaded. The finish loads what is left, and so meets and reports any lasting fault. */
        GAVE_UP,
        /** The worker's target has no such run: it has ended, or is another target's. */
        UNKNOWN_RUN,
        OTHER_SETTINGS
    }

    public static Outcome of(Verdict verdict) {
        return new Outcome(verdict, 0, "", "");
    }

    /** Whether no further step should start. */
    public boolean endsRun() {
        return verdict == Verdict.UNKNOWN_RUN || verdict == Verdict.OTHER_SETTINGS;
    }

    public Outcome by(String who) {
        return new Outcome(verdict, ranges, who, source);
    }
}
