package dev.rowhaul.temporal;

import dev.rowhaul.run.LibraryLogs;
import dev.rowhaul.spread.Hub;
import java.util.logging.Level;
import java.util.logging.Logger;

public final class TemporalProvider implements Hub.Provider {
    /** A field, because a logger that nobody holds forgets its level. */
    private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

    private static final String NETTY = "io.grpc.netty.shaded.io.netty.";

    @Override
    public Hub connect(Hub.Options options) {
        LibraryLogs.silenceSlf4j();
        if (GRPC_LOG.getLevel() == null) {
            GRPC_LOG.setLevel(Level.OFF);
        }
        // Setting up flight recording and a native transport would be a good part of the start.
        System.getProperties().putIfAbsent(NETTY + "jfr.enabled", "false");
        System.getProperties().putIfAbsent(NETTY + "transport.noNative", "true");
        return new TemporalHub(new Service(options));
    }
}
