package dev.rowhaul.bench.data;

import java.util.List;

/** Source tables, and what a right copy of them sums to. */
public interface Workload {
    Database source();

    default List<String> tables() {
        return List.of("orders");
    }

    /** Empty for none. */
    default List<String> key() {
        return List.of("id");
    }

    Checksum expected();

    default Checksum foundIn(Database target) {
        return Checksum.ofTables(target, tables());
    }
}
