package dev.rowhaul.source.postgres.wal;

import dev.rowhaul.source.log.TableChanges.Operation;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message of pgoutput's protocol version 1, as the manual's "Logical Replication Message Formats" lays it out. */
sealed interface Message {
    Instant EPOCH = Instant.parse("2000-01-01T00:00:00Z");

    /** @param commit where its commit record starts */
    record Begin(long commit, int transaction) implements Message {}

    record Commit(Lsn after, Instant time) implements Message {}

    record Relation(Layout layout) implements Message {}

    /** @param old the replica identity's columns, if a delete or an update logged them */
    record Change(
            Operation operation,
            long table,
            @Nullable Tuple old,
            @Nullable Tuple row) implements Message {}

    record Truncate(List<Long> tables) implements Message {}

    /** A type's name or a transaction's origin. */
    record Remark() implements Message {}

    record Malformed(String why) implements Message {}

    static Message read(ByteBuffer bytes, Charset charset) {
        try {
            Message message = parse(bytes, charset);
            return message instanceof Remark || !bytes.hasRemaining() ? message : new Malformed("it is too long");
        } catch (BufferUnderflowException e) {
            return new Malformed("it is cut short");
        } catch (IllegalArgumentException e) {
            return new Malformed(String.valueOf(e.getMessage()));
        }
    }

    private static Message parse(ByteBuffer bytes, Charset charset) {
        byte tag = bytes.get();
        return switch (tag) {
            case 'B' -> begin(bytes);
            case 'C' -> commit(bytes);
            case 'R' -> new Relation(Layout.read(bytes, charset));
            case 'I' -> change(Operation.INSERT, bytes);
            case 'U' -> change(Operation.UPDATE, bytes);
            case 'D' -> change(Operation.DELETE, bytes);
            case 'T' -> truncate(bytes);
            case 'Y', 'O' -> new Remark();
            default -> throw new IllegalArgumentException("its tag is " + tag);
        };
    }

    private static Begin begin(ByteBuffer bytes) {
        long commit = bytes.getLong();
        // The time, which the commit repeats.
        bytes.getLong();
        return new Begin(commit, bytes.getInt());
    }

    private static Commit commit(ByteBuffer bytes) {
        // Unused flags, and where the record starts.
        bytes.get();
        bytes.getLong();
        return new Commit(new Lsn(bytes.getLong()), EPOCH.plus(bytes.getLong(), ChronoUnit.MICROS));
    }

    private static Change change(Operation operation, ByteBuffer bytes) {
        long table = Layout.oid(bytes);
        Tuple old = null;
        byte part = bytes.get();
        if (operation != Operation.INSERT && (part == 'K' || part == 'O')) {
            old = new Tuple(bytes);
            if (operation == Operation.DELETE) {
                return new Change(operation, table, old, null);
            }
            part = bytes.get();
        }
        if (part != 'N' || operation == Operation.DELETE) {
            throw new IllegalArgumentException("a row is missing");
        }
        Tuple row = new Tuple(bytes);
        if (old != null) {
            row.complete(old);
        }
        return new Change(operation, table, old, row);
    }

    private static Truncate truncate(ByteBuffer bytes) {
        int count = bytes.getInt();
        // CASCADE and RESTART IDENTITY. The tables that a cascade reached are listed.
        bytes.get();
        List<Long> tables = new ArrayList<>();
        while (tables.size() < count) {
            tables.add(Layout.oid(bytes));
        }
        return new Truncate(tables);
    }
}
