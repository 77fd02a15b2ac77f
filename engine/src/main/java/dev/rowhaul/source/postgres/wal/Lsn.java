package dev.rowhaul.source.postgres.wal;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.log.Position;
import java.util.OptionalLong;
import org.postgresql.replication.LogSequenceNumber;

/** A place in the write-ahead log. A transaction is before it if its commit record starts before it. */
record Lsn(long value) implements Position {
    /**
     * Only flushed log is sent, and an idle server leaves its tail unflushed for many seconds. A transaction that takes
     * an id ends in a commit record, which is flushed soon, and with it everything before.
     */
    private static final String CURRENT = """
            SELECT inserted, CASE WHEN inserted > pg_current_wal_flush_lsn() THEN txid_current() END
            FROM pg_current_wal_insert_lsn() AS inserted WHERE NOT pg_is_in_recovery()""";

    static Lsn parse(String text) {
        return new Lsn(LogSequenceNumber.valueOf(text).asLong());
    }

    /** @param session outside any transaction */
    static Lsn current(Session session) {
        return session.first(CURRENT, row -> parse(row.getString(1))).orElseThrow(() -> Failure.source(Slot.STANDBY));
    }

    @Override
    public boolean covers(Position other) {
        return value >= ((Lsn) other).value;
    }

    @Override
    public OptionalLong ordinal() {
        return OptionalLong.of(value);
    }

    @Override
    public String text() {
        return LogSequenceNumber.valueOf(value).asString();
    }
}
