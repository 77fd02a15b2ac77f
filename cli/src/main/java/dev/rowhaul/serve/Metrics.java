package dev.rowhaul.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A snapshot in Prometheus's text format. The gauges come from the target, so they outlast a restart. */
final class Metrics {
    static final String TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private static final String PREFIX = "rowhaul_";

    private final MetricSnapshots.Builder all = MetricSnapshots.builder();

    private Metrics() {}

    static String of(State.Snapshot snapshot) throws IOException {
        Metrics metrics = new Metrics();
        metrics.gauge(
                "target_up",
                "Whether the target can be read.",
                Map.of(Labels.EMPTY, snapshot),
                one -> flag(one.fault().isEmpty()));
        metrics.addSources(snapshot);
        metrics.addTables(snapshot.tables());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(out, metrics.all.build());
        return out.toString(UTF_8);
    }

    private void addSources(State.Snapshot snapshot) {
        Map<Labels, Activity.Now> sources = snapshot.sources().stream()
                .collect(Collectors.toMap(one -> Labels.of("source", one.source()), one -> one));
        Set<String> down = snapshot.tables().stream()
                .filter(Standing::isWholeSource)
                .map(one -> one.status().source())
                .collect(Collectors.toSet());
        gauge(
                "source_failing",
                "Whether the source has failed as a whole.",
                snapshot.fault().isEmpty() ? sources : Map.of(),
                (Activity.Now one) -> flag(down.contains(one.source())));
        gauge(
                "source_next_run_timestamp_seconds",
                "When the next scheduled run is due.",
                sources,
                one -> seconds(one.due()));
        counter("runs", "Runs that have ended.", sources, one -> one.goodRuns() + one.failedRuns());
        counter("failed_runs", "Runs in which anything failed.", sources, Activity.Now::failedRuns);
        counter("rows_read", "Rows read from the source or its log.", sources, Activity.Now::rowsRead);
    }

    private void addTables(List<Standing> standings) {
        Map<Labels, Standing> tables = standings.stream()
                .filter(one -> !one.isWholeSource())
                .collect(Collectors.toMap(
                        one -> Labels.of(
                                "source",
                                one.status().source(),
                                "table",
                                one.status().table()),
                        one -> one));
        gauge(
                "table_failing",
                "Whether the table failed, was blocked or is set aside.",
                tables,
                one -> flag(one.health() == Standing.Health.FAILING));
        gauge(
                "table_stale",
                "Whether the table is older than it should be, without having failed.",
                tables,
                one -> flag(one.health() == Standing.Health.STALE));
        gauge("table_rows", "Rows in the copy.", tables, one -> one.status().rows());
        gauge("table_lag_seconds", "The age of the copy.", tables, Standing::lagSeconds);
        gauge(
                "table_last_run_seconds",
                "How long the last run took.",
                tables,
                one -> one.status().seconds());
    }

    /** @param value null leaves the subject out */
    private <T> void gauge(String name, String help, Map<Labels, T> subjects, Function<T, @Nullable Number> value) {
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name(PREFIX + name).help(help);
        subjects.forEach((labels, subject) -> Optional.ofNullable(value.apply(subject))
                .ifPresent(number -> gauge.dataPoint(GaugeDataPointSnapshot.builder()
                        .labels(labels)
                        .value(number.doubleValue())
                        .build())));
        all.metricSnapshot(gauge.build());
    }

    private <T> void counter(String name, String help, Map<Labels, T> subjects, ToDoubleFunction<T> value) {
        CounterSnapshot.Builder counter =
                CounterSnapshot.builder().name(PREFIX + name).help(help);
        subjects.forEach((labels, subject) -> counter.dataPoint(CounterDataPointSnapshot.builder()
                .labels(labels)
                .value(value.applyAsDouble(subject))
                .build()));
        all.metricSnapshot(counter.build());
    }

    private static int flag(boolean set) {
        return set ? 1 : 0;
    }

    private static @Nullable Long seconds(@Nullable Instant time) {
        return time == null ? null : time.getEpochSecond();
    }
}
