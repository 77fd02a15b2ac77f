package dev.rowhaul.serve;

import dev.rowhaul.api.Schedule;
import dev.rowhaul.cli.output.Text;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.target.state.TableStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table's status, judged against its source's schedule.
 *
 * @param why what is wrong or under way; empty if nothing is
 * @param lagSeconds the age of the copy; null if there is no copy yet
 */
record Standing(
        TableStatus status,
        Health health,
        String why,
        @Nullable Double lagSeconds) {

    /** The most pressing first. */
    enum Health {
        FAILING,
        STALE,
        RUNNING,
        OK;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final Duration GRACE = Duration.ofMinutes(1);
    private static final Duration MOST_LAG = Duration.ofMinutes(5);

    static Standing of(TableStatus status, Activity.Now source, Instant now) {
        Instant success = status.lastSuccess();
        Double lag = status.lagSeconds(now);
        String error = Objects.requireNonNullElse(status.error(), "");
        String doing = source.tables().getOrDefault(status.table(), "");
        // Two runs, since the first may still be on its way to this table.
        boolean overdue = success != null
                && source.schedule() instanceof Schedule.Timed schedule
                && schedule.after(schedule.after(success)).plus(GRACE).isBefore(now);
        String missed = "it has missed two runs of its schedule, " + source.schedule() + ".";
        // Trying again is not yet recovering, or an alert on this would reset at each run.
        if (status.hasFailed() || (status.status().equals("running") && !error.isEmpty())) {
            return new Standing(status, Health.FAILING, error, lag);
        }
        return switch (status.status()) {
            case "interrupted" -> new Standing(status, Health.STALE, error, lag);
            case "stopped" -> new Standing(status, Health.STALE, "its follower is not running.", lag);
            case "running", "loading", "healing" ->
                new Standing(status, overdue ? Health.STALE : Health.RUNNING, (error + " " + doing).strip(), lag);
            case "streaming", "filtered" ->
                lag != null && lag > MOST_LAG.toSeconds()
                        ? new Standing(
                                status, Health.STALE, "its follower is " + Text.time(lag) + " behind the source.", lag)
                        : new Standing(status, Health.OK, "", lag);
            default ->
                overdue || !error.isEmpty()
                        ? new Standing(status, Health.STALE, error.isEmpty() ? missed : error, lag)
                        : new Standing(status, Health.OK, "", lag);
        };
    }

    /** Whether its last attempt has ended well. One that is neither this nor failing has yet to show. */
    boolean isSound() {
        return Set.of("ok", "streaming", "filtered", "detached").contains(status.status());
    }

    boolean isWholeSource() {
        return status.table().equals(TableResult.WHOLE_SOURCE);
    }
}
