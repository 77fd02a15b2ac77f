package dev.rowhaul.target.state;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.table.Key;
import dev.rowhaul.table.Range;
import dev.rowhaul.target.claim.Claimed;
import java.sql.Array;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;

/**
 * A table's stored digests, and one run's changes to them. New ones are written as they are found, and replace the old
 * ones in the transaction that commits their rows.
 */
public final class Digests {
    /**
     * What the rows of a range hashed to.
     *
     * @param sum of the rows' digests, wrapping at 64 bits
     * @param listed whether each row's key and digest are stored too
     * @param place sorts a load's ranges in the source's order
     */
    public record Stored(long id, Range range, long rows, long sum, boolean listed, List<Integer> place) {}

    private final Claimed table;
    private final boolean fromScratch;
    private final Set<Long> replaced = ConcurrentHashMap.newKeySet();
    private volatile boolean added;

    /** @param fromScratch whether the run will store digests for the whole table, in place of all that there are */
    public Digests(Claimed table, boolean fromScratch) {
        this.table = table;
        this.fromScratch = fromScratch;
    }

    /** The stored ranges in the source's order; none unless they cover every key exactly once. */
    public List<Stored> stored() {
        List<Stored> all = read(table, "live");
        Map<Optional<Key>, Stored> byStart = new HashMap<>();
        all.forEach(one -> byStart.put(Optional.ofNullable(one.range().after()), one));
        List<Stored> chain = new ArrayList<>();
        for (Stored next = byStart.remove(Optional.<Key>empty()); next != null; ) {
            chain.add(next);
            if (next.range().upTo() == null) {
                return chain.size() == all.size() ? chain : List.of();
            }
            next = byStart.remove(Optional.of(next.range().upTo()));
        }
        return List.of();
    }

    /** The ranges that an interrupted load has committed, in order. Whatever else it left is dropped. */
    public static List<Stored> done(Claimed table) {
        table.session()
                .execute(
                        "DELETE FROM _rowhaul.digests WHERE slice_id = ? AND NOT live AND place IS NULL",
                        table.slice());
        return read(table, "NOT live ORDER BY place");
    }

    /** The ranges that earlier attempts at one part have committed, in order. */
    public static List<Stored> done(Claimed table, Part part) {
        String place = "ARRAY[" + Sql.list(part.place(), String::valueOf) + "]";
        return read(table, "NOT live AND place[:" + part.place().size() + "] = " + place + " ORDER BY place");
    }

    /**
     * The place of ranges that this run loads straight after the range at {@code before}. A later run's sort first, since
     * it fills the gap before whatever an earlier run managed to load there.
     */
    public List<Integer> placeAfter(List<Integer> before, int lane) {
        List<Integer> place = new ArrayList<>(before);
        place.addAll(List.of((int) -table.epoch(), lane));
        return place;
    }

    /** The keys and digests of these ranges' rows, in binary COPY format. */
    public List<byte[]> entries(Session session, List<Stored> ranges) {
        return session.call(jdbc -> {
            try (PreparedStatement query =
                    jdbc.prepareStatement("SELECT entries FROM _rowhaul.digests WHERE id = ANY (?)")) {
                // Only a statement that is prepared from the start gets its bytea back as bytes rather than hex.
                query.unwrap(PGStatement.class).setPrepareThreshold(-1);
                query.setObject(1, ranges.stream().mapToLong(Stored::id).toArray());
                List<byte[]> entries = new ArrayList<>();
                try (ResultSet rows = query.executeQuery()) {
                    while (rows.next()) {
                        entries.add(Objects.requireNonNull(rows.getBytes(1)));
                    }
                }
                return entries;
            }
        });
    }

    /**
     * @param entries each row's key and digest; null to store only the range's sum
     * @param place empty unless the range is a load's
     */
    public void add(Session session, Range range, long rows, long sum, byte @Nullable [] entries, List<Integer> place) {
        added = true;
        session.execute(
                "INSERT INTO _rowhaul.digests (slice_id, after_key, up_to_key, row_count, digest_sum, entries, place)"
                        + " VALUES (?, ?::text[], ?::text[], ?, ?, ?::bytea, nullif(?::integer[], '{}'))",
                table.slice(),
                array(range.after()),
                array(range.upTo()),
                rows,
                sum,
                entries,
                place.stream().mapToInt(Integer::intValue).toArray());
    }

    public void replace(Collection<Stored> ranges) {
        ranges.forEach(range -> replaced.add(range.id()));
    }

    /** Voids a table's digests, so that its next diff compares real rows. */
    public static void forget(Claimed table) {
        table.session().execute("DELETE FROM _rowhaul.digests WHERE slice_id = ?", table.slice());
    }

    /** As {@link #forget}, but a load that is under way keeps the ranges that it has done. */
    public static void forgetLive(Session session, long slice) {
        session.execute("DELETE FROM _rowhaul.digests WHERE slice_id = ? AND live", slice);
    }

    /** Within the transaction that commits the rows. */
    public void publish() {
        Session session = table.session();
        if (fromScratch) {
            forgetLive(session, table.slice());
        }
        dropReplaced();
        if (added || fromScratch) {
            session.execute("UPDATE _rowhaul.digests SET live = true WHERE slice_id = ? AND NOT live", table.slice());
        }
    }

    public void dropReplaced() {
        if (!replaced.isEmpty()) {
            long[] ids = replaced.stream().mapToLong(Long::longValue).toArray();
            table.session().execute("DELETE FROM _rowhaul.digests WHERE id = ANY (?)", (Object) ids);
        }
    }

    private static List<Stored> read(Claimed table, String condition) {
        return table.session()
                .query(
                        "SELECT id, after_key, up_to_key, row_count, digest_sum, entries IS NOT NULL, coalesce(place, '{}')"
                                + " FROM _rowhaul.digests WHERE slice_id = ? AND " + condition,
                        row -> new Stored(
                                row.getLong(1),
                                new Range(key(row.getArray(2)), key(row.getArray(3))),
                                row.getLong(4),
                                row.getLong(5),
                                row.getBoolean(6),
                                List.of((Integer[]) row.getArray(7).getArray())),
                        table.slice());
    }

    public static String @Nullable [] array(@Nullable Key key) {
        return key == null ? null : key.values().toArray(String[]::new);
    }

    public static @Nullable Key key(@Nullable Array values) throws SQLException {
        return values == null ? null : Key.of((String[]) values.getArray());
    }
}
