package dev.rowhaul.singer.tap;

import dev.rowhaul.run.Failure;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.log.Handover;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Origin;
import dev.rowhaul.table.TableName;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sends the log from the streams' bookmarks up to the position that is current at the start. A stream that the log cannot
 * bring up to date is then sent whole, as a new version, whose activation removes the rows that are gone.
 */
final class LogBased {
    private final Job job;
    private final Origin origin;
    private final Log log;
    private final Map<TableName, LoggedRecords> following = new LinkedHashMap<>();
    private final Map<String, Boolean> retained = new HashMap<>();

    /** The oldest position in the state that was handed in. Only what lies before it is known to be in the target. */
    private @Nullable Position safe;

    private LogBased(Job job, Origin origin) {
        Options options = job.options();
        // A slot's name must differ from those of a server's other databases.
        String name = Objects.requireNonNullElse(options.slot(), Names.withHash("tap", origin.database()));
        this.job = job;
        this.origin = origin;
        this.log = job.source()
                .log(new Log.Settings(name, options.publication(), options.serverId()))
                .orElseThrow(
                        () -> Failure.config(
                                "only MySQL, MariaDB and PostgreSQL have a log that can be read. Use FULL_TABLE or INCREMENTAL."));
    }

    static void send(Job job, List<Stream> streams) {
        new LogBased(job, streams.get(0).plan().origin()).send(streams);
    }

    private void send(List<Stream> all) {
        if (all.stream().map(stream -> stream.plan().from().name()).distinct().count() < all.size()) {
            throw Failure.config("two LOG_BASED streams read one table. Keep one of them.");
        }
        // Before subscribing, which replaces a slot that was lost.
        all.forEach(this::resume);
        Map<TableName, Failure> refused =
                log.subscribe(all.stream().map(Stream::plan).toList());
        following.keySet().removeAll(refused.keySet());
        Position goal = log.current();
        log.drift(following.entrySet().stream()
                        .filter(entry -> entry.getValue().isLive())
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, entry -> entry.getValue().definition())))
                .forEach(drift ->
                        Objects.requireNonNull(following.get(drift.table())).giveUp(drift.why()));
        if (safe != null) {
            try (Log.Stream stream = log.stream(safe)) {
                stream.acknowledge(safe);
                new Listener(job, log, following, safe, goal).read(stream);
            }
        }
        for (Stream stream : all) {
            Failure refusal = refused.get(stream.plan().from().name());
            LoggedRecords changes = following.get(stream.plan().from().name());
            if (refusal != null) {
                job.failures().put(stream.id(), refusal);
            } else if (!job.failures().containsKey(stream.id()) && (changes == null || !changes.isLive())) {
                job.attempt(stream.choice(), () -> sendWhole(changes == null ? stream : job.replan(stream), changes));
            }
        }
    }

    private void resume(Stream stream) {
        LogBookmark bookmark =
                LogBookmark.read(job.messages().handedIn(stream.id()), log).orElse(null);
        if (bookmark == null) {
            return;
        }
        LoggedRecords changes = new LoggedRecords(job, stream, bookmark);
        following.put(stream.plan().from().name(), changes);
        Position position = bookmark.position();
        boolean sameServer = bookmark.server().equals(LogBookmark.server(origin));
        if (!retained.computeIfAbsent(
                sameServer + position.text(),
                any -> sameServer ? log.retains(position) : log.retainsAfterFailover(position))) {
            changes.giveUp("the source no longer has its log from " + position.text());
            return;
        }
        if (safe == null || safe.covers(position)) {
            safe = position;
        } else if (!position.covers(safe)) {
            changes.giveUp("its bookmark is neither before nor after those of the other streams");
        }
        if (!bookmark.plan().equals(LogBookmark.plan(stream.plan()))) {
            changes.giveUp("its columns or its key changed");
        }
    }

    private void sendWhole(Stream planned, @Nullable LoggedRecords earlier) {
        Messages messages = job.messages();
        long version = messages.nextVersion(planned.id());
        // A target may load a file ahead of the older records that it still holds.
        Batches batches =
                earlier != null && earlier.count() > 0 ? null : job.options().batches();
        Map.Entry<Stream, Handover> opened = job.open(planned, stream -> log.snapshot(stream.plan(), 1));
        Stream stream = opened.getKey();
        Handover handover = opened.getValue();
        try (Snapshot snapshot = handover.snapshot();
                Records records = new Records(
                        job, stream, version, batches, handover.from().ordinal())) {
            FullTable.copy(snapshot, stream, records);
        }
        messages.activate(stream, version, job.options().allowEmpty() || (earlier != null && earlier.hasLostRows()));
        String plan = LogBookmark.plan(stream.plan());
        messages.bookmark(
                stream.id(),
                new LogBookmark(handover.from(), LogBookmark.server(origin), plan, handover.definition(), version)
                        .json());
        messages.checkpoint();
    }
}
