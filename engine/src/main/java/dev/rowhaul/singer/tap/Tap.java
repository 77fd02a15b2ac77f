package dev.rowhaul.singer.tap;

import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.singer.Advice;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.singer.Plugin;
import dev.rowhaul.source.Source;
import dev.rowhaul.transfer.Retry;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sends a source's tables as Singer messages. A stream that fails leaves its bookmark alone and the others go on; the
 * failures are thrown together at the end.
 */
public final class Tap {
    public static final Plugin PLUGIN = Options.PLUGIN;

    private final Options options;
    private final Supplier<Source> connect;
    private final Run run;

    /** @param connect gives the source, which stays its caller's to close */
    public Tap(JsonValue config, Supplier<Source> connect, Run run) {
        this.options = Options.of(config);
        this.connect = connect;
        this.run = run;
    }

    public void discover(OutputStream out) {
        Messages messages = new Messages(out, null);
        perform(messages, job -> messages.out.line(job.tables().catalog()));
    }

    /** @param catalog null for every table */
    public void sync(@Nullable JsonValue catalog, @Nullable JsonValue state, OutputStream out) {
        List<Choice> chosen = catalog == null ? null : Choice.selectedIn(catalog, options.method());
        perform(new Messages(out, state), job -> {
            List<Stream> logged = new ArrayList<>();
            for (Stream stream : plan(job, chosen)) {
                Choice choice = stream.choice();
                if (choice.method() == Method.LOG_BASED) {
                    logged.add(stream);
                } else {
                    boolean whole = choice.method() == Method.FULL_TABLE;
                    job.attempt(
                            choice, whole ? () -> FullTable.send(job, stream) : () -> Incremental.send(job, stream));
                    job.report(choice);
                }
            }
            if (!logged.isEmpty()) {
                List<Choice> choices = logged.stream().map(Stream::choice).toList();
                job.attempt(choices, () -> LogBased.send(job, logged));
                choices.forEach(job::report);
            }
            job.messages().finish();
            job.failures().keySet().forEach(job.messages()::leaveUnfinished);
        });
    }

    /** Sends each stream's schema and at most one record, and no state. */
    public void test(@Nullable JsonValue catalog, boolean schemaOnly, OutputStream out) {
        List<Choice> chosen = catalog == null ? null : Choice.selectedIn(catalog, options.method());
        perform(
                new Messages(out, null),
                job -> plan(job, chosen)
                        .forEach(stream ->
                                job.attempt(stream.choice(), () -> FullTable.sample(job, stream, schemaOnly))));
    }

    private void perform(Messages messages, Consumer<Job> work) {
        try {
            connectAndPerform(messages, work);
        } catch (Failure e) {
            throw Advice.reworded(e);
        }
    }

    private void connectAndPerform(Messages messages, Consumer<Job> work) {
        Source source = connect.get();
        Tables tables = Retry.call(run, "source", () -> new Tables(source, source.origin(), options, run));
        Map<String, Failure> failures = new LinkedHashMap<>();
        try {
            work.accept(new Job(source, tables, options, messages, run, new HashMap<>(), failures));
            messages.out.flush();
        } catch (UncheckedIOException e) {
            throw Failure.of(
                    Failure.Kind.TARGET,
                    "cannot write the output ("
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage()
                            + "). Look at the target's own error, or at the disk.",
                    e);
        }
        if (!failures.isEmpty()) {
            throw together(failures);
        }
    }

    private List<Stream> plan(Job job, @Nullable List<Choice> chosen) {
        List<Choice> choices = chosen == null ? job.tables().everything() : chosen;
        if (choices.isEmpty()) {
            run.emit(new Event.Notice("source", "no stream is selected"));
        }
        // A mistyped name would otherwise send the rows that its conditions are there to hold back.
        options.streams().forEach((id, value) -> {
            if (!job.tables().has(id)
                    && choices.stream().noneMatch(choice -> choice.id().equals(id))) {
                throw value.invalid("names no stream. See their tap_stream_id in the output of --discover.");
            }
        });
        Retry.call(run, "source", () -> {
            job.tables().describe(choices);
            return true;
        });
        List<Stream> streams = new ArrayList<>();
        choices.forEach(choice -> job.attempt(choice, () -> streams.add(job.tables().stream(choice))));
        Map<String, Long> estimates = new HashMap<>();
        streams.forEach(
                stream -> estimates.put(stream.id(), stream.plan().from().estimatedRows()));
        run.emit(new Event.Planned(estimates));
        return streams;
    }

    private static Failure together(Map<String, Failure> failures) {
        Map<String, List<String>> byMessage = new LinkedHashMap<>();
        failures.forEach((id, failure) -> byMessage
                .computeIfAbsent(failure.getMessage(), first -> new ArrayList<>())
                .add(id));
        Failure worst = failures.values().stream()
                .max(Comparator.comparing(Failure::kind))
                .orElseThrow();
        String message = byMessage.entrySet().stream()
                .map(same -> String.join(", ", same.getValue()) + ": " + same.getKey())
                .collect(Collectors.joining(" "));
        return Failure.of(worst.kind(), message, worst);
    }
}
