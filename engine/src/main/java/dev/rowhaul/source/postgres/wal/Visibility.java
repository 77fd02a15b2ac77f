package dev.rowhaul.source.postgres.wal;

import dev.rowhaul.connect.Session;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Which transactions a snapshot holds. The log has only the low 32 bits of their ids, which wrap around.
 *
 * @param next the first id that had not finished
 */
record Visibility(int next, Set<Integer> running) {
    static String read(Session session) {
        return session.strings("SELECT txid_current_snapshot()").get(0);
    }

    /** @param text {@code xmin:xmax:running,...} */
    static Visibility parse(String text) {
        String[] parts = text.split("[:,]", -1);
        return new Visibility(
                (int) Long.parseLong(parts[1]),
                Arrays.stream(parts, 2, parts.length)
                        .filter(id -> !id.isEmpty())
                        .map(id -> (int) Long.parseLong(id))
                        .collect(Collectors.toSet()));
    }

    boolean holds(int transaction) {
        return transaction - next < 0 && !running.contains(transaction);
    }
}
