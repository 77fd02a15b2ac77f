package dev.rowhaul.testing;

/** The Temporal server of {@code scripts/servers}, with the namespaces {@code default} and {@code other}. */
public final class TemporalServer {
    private TemporalServer() {}

    /** Its {@code host:port}. Skips the test if it is absent; with {@code CI=true} that fails it instead. */
    public static String address() {
        return Variables.url("TEMPORAL");
    }
}
