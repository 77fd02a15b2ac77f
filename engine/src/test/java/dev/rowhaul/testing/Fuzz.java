package dev.rowhaul.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.function.ThrowingConsumer;

/**
 * Gives a parser damaged input, which it must take or refuse in words, in little time and memory. {@code -Dseed} and
 * {@code -Drounds} explore further.
 */
public final class Fuzz<T> {
    private static final long MOST_BYTES = 256 << 20;
    private static final Duration MOST_CPU = Duration.ofSeconds(5);
    private static final Duration HUNG = Duration.ofSeconds(60);
    private static final Pattern UNCLEAR = Pattern.compile("Exception|\\bjava\\.|a bug in rowhaul|: null\\.");
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Class<? extends RuntimeException> refusal;
    private final ThrowingConsumer<T> parser;
    /** The first of each kind, so that one run shows them all. */
    private final Map<String, String> faults = new ConcurrentHashMap<>();

    private final AtomicInteger done = new AtomicInteger();
    private volatile T input;
    private int refused;

    private Fuzz(Class<? extends RuntimeException> refusal, ThrowingConsumer<T> parser) {
        this.refusal = refusal;
        this.parser = parser;
    }

    /** @param refusal all that the parser may throw */
    public static <T> void run(
            int usualRounds,
            Class<? extends RuntimeException> refusal,
            Function<Mutator, T> inputs,
            ThrowingConsumer<T> parser) {
        int rounds = Integer.getInteger("rounds", usualRounds);
        Mutator mutator = new Mutator(Long.getLong("seed", 1));
        Fuzz<T> fuzz = new Fuzz<>(refusal, parser);
        fuzz.watch(() -> {
            do {
                fuzz.input = inputs.apply(mutator);
                fuzz.attempt();
            } while (fuzz.done.incrementAndGet() < rounds);
        });
        assertThat(fuzz.faults.values()).isEmpty();
        assertThat(fuzz.refused).as("some inputs are refused and some are not").isBetween(1, rounds - 1);
    }

    private void watch(Runnable rounds) {
        FutureTask<Void> task = new FutureTask<>(rounds, null);
        Thread thread = new Thread(task, "fuzz");
        thread.setDaemon(true);
        thread.start();
        for (int seen = -1; seen != done.get(); ) {
            seen = done.get();
            try {
                task.get(HUNG.toSeconds(), TimeUnit.SECONDS);
                return;
            } catch (TimeoutException e) {
                // Only a round that never ends is a fault.
            } catch (InterruptedException | ExecutionException e) {
                throw new AssertionError(e);
            }
        }
        note("it hangs", thread.getStackTrace());
    }

    private void attempt() {
        long bytes = THREADS.getCurrentThreadAllocatedBytes();
        long nanos = THREADS.getCurrentThreadCpuTime();
        try {
            parser.accept(input);
        } catch (Throwable thrown) {
            refused++;
            if (!refusal.isInstance(thrown)
                    || UNCLEAR.matcher(String.valueOf(thrown.getMessage())).find()) {
                note(thrown.toString(), thrown.getStackTrace());
            }
        }
        if (THREADS.getCurrentThreadAllocatedBytes() - bytes > MOST_BYTES) {
            note("it takes too much memory");
        } else if (THREADS.getCurrentThreadCpuTime() - nanos > MOST_CPU.toNanos()) {
            note("it takes too long");
        }
    }

    private void note(String fault, StackTraceElement... trace) {
        String where = Arrays.stream(trace)
                .filter(frame -> frame.getClassName().startsWith("dev.rowhaul"))
                .limit(2)
                .toList()
                .toString();
        faults.computeIfAbsent(
                trace.length == 0 ? fault : where,
                kind -> "\nround %s: %.400s at %s on %.600s".formatted(done, fault, where, shown()));
    }

    private String shown() {
        if (input instanceof byte[] bytes) {
            String text = new String(bytes, UTF_8);
            return text.startsWith("{") ? text : HexFormat.of().formatHex(bytes);
        }
        return input instanceof String text ? text : "the input of that round";
    }
}
