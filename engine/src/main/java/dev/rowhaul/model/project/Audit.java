package dev.rowhaul.model.project;

/**
 * A query that passes by returning no rows. It reads its model by {@code __ref}, which stands for the rows that are
 * about to be promoted.
 *
 * @param blocks whether a failure stops the promotion, rather than warns
 * @param onDelta whether an incremental model's new rows are also checked before they are merged
 */
public record Audit(String name, Query query, boolean blocks, boolean onDelta) {}
