package dev.rowhaul.model.project;

import java.util.Locale;

public enum Materialization {
    VIEW,
    TABLE,
    INCREMENTAL,
    SNAPSHOT;

    /** Whether its table may hold rows that its query can no longer give. */
    public boolean hasHistory() {
        return this == INCREMENTAL || this == SNAPSHOT;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
