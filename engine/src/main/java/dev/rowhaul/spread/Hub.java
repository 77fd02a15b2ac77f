package dev.rowhaul.spread;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection to the orchestrator that hands steps to workers, and hands them out again when a worker is lost. */
public interface Hub extends AutoCloseable {
    /**
     * @param address {@code host:port}
     * @param authorities whom to trust under TLS; null for the JVM's own list
     */
    record Options(
            String address,
            String namespace,
            String queue,
            boolean tls,
            @Nullable Path authorities,
            @Nullable Path certificate,
            @Nullable Path key,
            @Nullable Secret apiKey) {}

    /** Found by {@link ServiceLoader}, so that the engine runs without one. */
    interface Provider {
        /** @throws Failure if the orchestrator cannot be reached, or refuses */
        Hub connect(Options options);
    }

    enum Presence {
        /** A worker answers, however busy it is. */
        ANSWERING,
        /** One was there lately, and is slow, frozen or gone. */
        SILENT,
        NONE
    }

    /** An agenda under way. Closing it cancels whatever is left. */
    interface Submitted extends AutoCloseable {
        /** @return nothing if it has not ended within that time */
        Optional<Outcome> await(Duration longest);

        /** @throws Failure if the orchestrator itself does not answer */
        Presence workers();

        @Override
        void close();
    }

    static Hub connect(Options options) {
        return ServiceLoader.load(Provider.class)
                .findFirst()
                .orElseThrow(() -> Failure.config("this installation of rowhaul lacks its Temporal module. Add"
                        + " rowhaul-temporal and its libraries to the class path, or leave out --temporal."))
                .connect(options);
    }

    /** Names the place where workers wait, for messages. */
    String queue();

    /** How long it may take for a lost worker's steps to reach another. */
    Duration takeover();

    Submitted submit(Agenda agenda);

    /** Starts giving steps to the worker, until this is closed. */
    void employ(Worker worker, Consumer<String> log);

    @Override
    void close();
}
