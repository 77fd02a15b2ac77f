package dev.rowhaul.temporal;

import dev.rowhaul.run.LibraryLogs;
import dev.rowhaul.spread.Hub;
import java.util.logging.Level;
import java.util.logging.Logger;

public final class TemporalProvider implements Hub.Provider {
    /** A field, because a logger that nobody holds forgets its level. */
    private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

    @Override
    public Hub connect(Hub.Options options) {
        LibraryLogs.silenceSlf4j();
        if (GRPC_LOG.getLevel() == null) {
            GRPC_LOG.setLevel(Level.OFF);
        }
        return new TemporalHub(new Service(options));
    }
}
