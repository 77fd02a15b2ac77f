package dev.rowhaul.api;

import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.singer.Connection;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.singer.Plugin;
import dev.rowhaul.singer.target.Loader;
import dev.rowhaul.singer.target.Options;
import dev.rowhaul.target.Target;
import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;

/** PostgreSQL as a Singer target. */
public final class SingerTarget implements AutoCloseable {
    public static final Plugin PLUGIN = Options.PLUGIN;

    private final Loader loader;
    private volatile boolean stopping;

    /** @param config as {@link Plugin#config} reads it */
    public SingerTarget(JsonValue config, Budget budget, Consumer<Event> listener) {
        this.loader = new Loader(
                new Options(config),
                new Target(Connection.endpoint(config, "postgresql")),
                new Run(budget, listener),
                () -> stopping);
    }

    /**
     * Loads messages until the input ends.
     *
     * @param states gets a state's JSON, on another thread, once every record before it has committed
     * @throws Failure at the first fault. After one in the input, what came before it has committed.
     */
    public List<TableResult> load(InputStream messages, Consumer<String> states) {
        return loader.load(messages, states);
    }

    /** From any thread: has {@link #load} commit what it has read, and then throw a {@code CancellationException}. */
    public void stop() {
        stopping = true;
    }

    @Override
    public void close() {
        loader.target().close();
    }
}
