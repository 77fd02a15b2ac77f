package dev.rowhaul.bench.tool;

/** What a tool is asked to do. */
public enum Task {
    /** Fill an empty target. */
    LOAD,
    /** Make a loaded target match, by the tool's cheapest way that sees every change. */
    SYNC,
    /** Replace a loaded target's rows. */
    RELOAD,
    /** Upsert the rows whose {@code updated_at} is past the last run's. */
    INCREMENTAL,
    VERIFY,
    /** Do what must come before the changes that {@link #CATCH_UP} reads: a first copy, a slot, a position. */
    BEGIN,
    /** Apply what waits in the log, then exit. */
    CATCH_UP,
    /** Apply the log until stopped. */
    FOLLOW,
    /** Sync once a day, and show the status page, until stopped. */
    SERVE,
    /** The same, with one sync after another. */
    SERVE_BUSILY,
    /** Say what building the models would do. */
    PLAN,
    BUILD,
    /** Give a table another name, and keep the old one. */
    MIGRATE,
    HELP
}
