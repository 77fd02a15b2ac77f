package dev.rowhaul.api;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.spread.Hub;
import dev.rowhaul.spread.Worker;
import dev.rowhaul.sync.SyncOption;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.remote.Submission;
import dev.rowhaul.transfer.Retry;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The configuration that a submitter and its workers each read for themselves, and must agree on. */
final class Fleet {
    private static final Duration POLL = Duration.ofMillis(200);

    private final Map<String, SourceConfig> sources = new HashMap<>();
    private final Map<String, String> digests = new HashMap<>();

    Fleet(Config config, Selection selection) {
        if (config.target().folder().isPresent()) {
            throw Failure.config(
                    "an embedded target belongs to one process, so workers cannot share it. Give a postgresql:// URL.");
        }
        for (SourceConfig source : Sources.selected(config, selection)) {
            sources.put(source.name(), source);
            digests.put(source.name(), digest(source));
        }
    }

    Submission.Terms terms(long rangeBytes, SyncOption... options) {
        if (rangeBytes < 1 << 20) {
            throw Failure.config("the range size must be at least 1MB.");
        }
        return new Submission.Terms(Stream.of(options).map(SyncOption::name).toList(), rangeBytes, digests);
    }

    void work(Hub hub, Endpoint endpoint, Run run, BooleanSupplier stopping, Consumer<String> log) {
        // A worker that cannot reach its target would only hold up the others.
        try (Target target = new Target(endpoint)) {
            Retry.run(run, "target", target::open);
        }
        hub.employ(
                new Worker(
                        endpoint,
                        digests,
                        (name, own) -> Sources.feed(Objects.requireNonNull(sources.get(name)), own),
                        run.budget()),
                log);
        log.accept("waiting for work on " + hub.queue());
        while (!stopping.getAsBoolean()) {
            run.pause(POLL);
        }
    }

    /** The user counts, since rights and row security decide what is read. */
    private static String digest(SourceConfig source) {
        Endpoint endpoint = Sources.endpoint(source);
        String all = String.join(
                "\0", endpoint.location(), endpoint.namingSettings(), endpoint.user(), ConfigWriter.essence(source));
        return HexFormat.of().toHexDigits(Hashing.xxh3_64().hashCharsToLong(all));
    }
}
