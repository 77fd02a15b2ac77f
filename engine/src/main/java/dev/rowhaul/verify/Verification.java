package dev.rowhaul.verify;

import dev.rowhaul.run.TableResult;
import dev.rowhaul.target.merge.Differences;

/**
 * The outcome of verifying one table.
 *
 * @param result rows read, time and any failure; after a repair, also what was inserted, updated and deleted
 * @param repaired whether the differences have been mended
 */
public record Verification(TableResult result, Differences differences, boolean repaired) {
    public int exitCode() {
        return Math.max(result.exitCode(), differences.isEmpty() || repaired ? 0 : 1);
    }
}
