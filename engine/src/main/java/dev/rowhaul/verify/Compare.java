package dev.rowhaul.verify;

import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.target.Target;
import dev.rowhaul.target.compare.Likeness;
import dev.rowhaul.target.compare.TablePair;
import dev.rowhaul.transfer.Retry;
import dev.rowhaul.transfer.Threads;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Compares pairs of the target's tables, several at once. A pair that fails does not stop the others. */
public final class Compare {
    private final Target target;
    private final Run run;

    public Compare(Target target, Run run) {
        this.target = target;
        this.run = run;
    }

    public List<Likeness> run(List<TablePair> pairs) {
        Likeness[] results = new Likeness[pairs.size()];
        AtomicInteger next = new AtomicInteger();
        Threads threads = new Threads(() -> next.set(pairs.size()));
        for (int job = 0; job < Math.min(run.budget().jobs(), pairs.size()); job++) {
            threads.start(() -> {
                for (int i = next.getAndIncrement(); i < pairs.size(); i = next.getAndIncrement()) {
                    results[i] = compare(pairs.get(i));
                    if (pairs.size() > 1) {
                        run.emit(new Event.Notice(
                                pairs.get(i).toString(), results[i].verdict().toString()));
                    }
                }
            });
        }
        threads.join();
        return List.of(results);
    }

    private Likeness compare(TablePair pair) {
        try {
            return Retry.call(run, pair.toString(), () -> target.compare(pair));
        } catch (Failure e) {
            run.checkCancelled();
            return Likeness.failed(pair, e);
        }
    }
}
