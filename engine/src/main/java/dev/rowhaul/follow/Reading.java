package dev.rowhaul.follow;

import dev.rowhaul.run.Daemons;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.log.Position;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An open stream, with the thread that reads it into a collector. */
final class Reading implements AutoCloseable {
    private final Log.Stream stream;
    private final Collector collector;
    private final CompletableFuture<Void> reader;

    Reading(Log.Stream stream, Collector collector) {
        this.stream = stream;
        this.collector = collector;
        this.reader = CompletableFuture.runAsync(this::read, work -> Daemons.start("rowhaul-log", work));
    }

    @Nullable
    Batch take(Duration patience) {
        return collector.take(patience);
    }

    void acknowledge(Position position) {
        stream.acknowledge(position);
    }

    @Override
    public void close() {
        collector.end(new CancellationException("the stream was closed"));
        stream.close();
        reader.join();
    }

    private void read() {
        try {
            stream.read(collector);
            collector.end(Failure.passing(Failure.Kind.SOURCE, "the source ended its log's stream.", null));
        } catch (RuntimeException | OutOfMemoryError e) {
            collector.end(Failure.from(e));
        }
    }
}
