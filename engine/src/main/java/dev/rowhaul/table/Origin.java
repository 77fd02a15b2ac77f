package dev.rowhaul.table;

import org.jspecify.annotations.Nullable;

/**
 * Which database a source is, so that a table can tell its own source from another.
 *
 * @param address {@code host:port}
 * @param server an id of the server that outlives a change of address, if it has one
 */
public record Origin(String address, @Nullable String server, String database) {
    /** Stands for the target itself, as the source of a model. */
    public static final Origin QUERY = new Origin("rowhaul", null, "models");

    public boolean isSameAs(Origin other) {
        return database.equals(other.database)
                && (address.equals(other.address) || (server != null && server.equals(other.server)));
    }

    @Override
    public String toString() {
        return address + "/" + database;
    }
}
