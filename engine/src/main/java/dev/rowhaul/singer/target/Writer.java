package dev.rowhaul.singer.target;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.claim.Following;
import dev.rowhaul.target.promote.Promote;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.transfer.Retry;
import dev.rowhaul.transfer.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The one session that writes. It does a piece of work at a time, in order, while the reader goes on to the next. */
final class Writer {
    private volatile boolean failed;
    private final Threads thread = new Threads(() -> failed = true);
    private @Nullable Following session;

    Writer(Target target, Run run) {
        start(() -> session = Retry.call(run, "target", () -> {
            target.open();
            return target.follow(Layout.SOURCE, run);
        }));
    }

    /** Waits for the work before it, and throws if that failed. */
    void start(Runnable work) {
        thread.join();
        thread.start(work);
    }

    /** Waits for all work, after which the caller may use the session itself. */
    Following await() {
        thread.join();
        return Objects.requireNonNull(session);
    }

    void throwIfFailed() {
        if (failed) {
            thread.join();
        }
    }

    /**
     * Merges commit together, in the order of their foreign keys. A swap goes alone, or it would become a merge.
     *
     * @param activations each commits with its table's upserts, or readers would see deleted rows beside their successors
     */
    static void commit(
            List<Destination> tables,
            Map<Destination, Runnable> activations,
            boolean overwriting,
            boolean tapSendsStates) {
        List<Runnable> withUpserts = new ArrayList<>();
        List<Runnable> afterwards = new ArrayList<>();
        activations.forEach((table, activation) -> {
            if (tables.contains(table) && !table.isWhole()) {
                withUpserts.add(activation);
            } else {
                afterwards.add(() -> table.transact(activation));
            }
        });
        List<Delivery> together = new ArrayList<>();
        for (Destination table : tables) {
            Delivery delivery = table.seal(tapSendsStates);
            if (delivery.stage().isReplacement() && !overwriting) {
                promote(List.of(delivery), List.of());
                table.committed();
            } else {
                together.add(delivery);
            }
        }
        if (!together.isEmpty()) {
            promote(together, withUpserts);
        }
        tables.forEach(Destination::committed);
        afterwards.forEach(Runnable::run);
    }

    /** Drops what did not commit. If it cannot, the next run does. */
    void close(List<Destination> tables) {
        try {
            thread.join();
        } catch (RuntimeException e) {
            // The reader has thrown this already, or a fault of its own.
        }
        if (session != null) {
            try (Following open = session) {
                if (!open.isLost()) {
                    tables.forEach(Destination::dropStage);
                }
            } catch (Failure e) {
                // As above.
            }
        }
    }

    private static void promote(List<Delivery> deliveries, List<Runnable> last) {
        Promote promote = new Promote(deliveries, () -> last.forEach(Runnable::run));
        try {
            promote.commit();
        } catch (Failure e) {
            throw promote.culprit()
                    .or(() -> deliveries.stream()
                            .filter(only -> deliveries.size() == 1)
                            .findFirst())
                    .map(one -> Destination.about(one.table().plan().target(), e))
                    .orElse(e);
        }
    }
}
