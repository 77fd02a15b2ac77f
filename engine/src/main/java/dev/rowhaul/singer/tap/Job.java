package dev.rowhaul.singer.tap;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.Tally;
import dev.rowhaul.singer.Advice;
import dev.rowhaul.source.Source;
import dev.rowhaul.transfer.Retry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * What the parts of one run share.
 *
 * @param tallies by stream, as are the failures
 */
record Job(
        Source source,
        Tables tables,
        Options options,
        Messages messages,
        Run run,
        Map<String, Tally> tallies,
        Map<String, Failure> failures) {

    /** A stream's fault is that stream's alone, and the others go on. */
    void attempt(Choice stream, Runnable work) {
        attempt(List.of(stream), work);
    }

    void attempt(List<Choice> streams, Runnable work) {
        try {
            work.run();
        } catch (Failure e) {
            run.checkCancelled();
            streams.forEach(stream -> failures.putIfAbsent(stream.id(), e));
        }
    }

    Tally tally(Choice stream) {
        return tallies.computeIfAbsent(stream.id(), id -> new Tally(run, tables.database(), id));
    }

    void report(Choice stream) {
        tally(stream).strategy(stream.method().name(), null);
        Failure failure = failures.get(stream.id());
        tally(stream).finish(failure == null ? null : Advice.reworded(failure));
    }

    /** Opens something for a stream. After a passing fault the table is described anew, as it may have been altered. */
    <T> Map.Entry<Stream, T> open(Stream planned, Function<Stream, T> opener) {
        AtomicBoolean again = new AtomicBoolean();
        return Retry.call(run, planned.id(), () -> {
            Stream stream = again.getAndSet(true) ? replan(planned) : planned;
            return Map.entry(stream, opener.apply(stream));
        });
    }

    Stream replan(Stream stream) {
        tables.describe(List.of(stream.choice()));
        return tables.stream(stream.choice());
    }
}
