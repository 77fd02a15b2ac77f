package dev.rowhaul.singer.tap;

import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.RowCursor;
import dev.rowhaul.table.RowSink;
import dev.rowhaul.transfer.Threads;
import java.util.function.Consumer;

/** Lets reading and writing overlap: while the reader fills one buffer, another thread sends the rows of the other. */
final class Relay implements RowSink {
    /** Small enough that both stay in a processor's cache. */
    private static final int BUFFER_BYTES = 512 << 10;

    private final Consumer<RowCursor> send;
    private final Threads sender = new Threads(() -> {});
    private RowBuffer filling = new RowBuffer(BUFFER_BYTES);
    private RowBuffer sending = new RowBuffer(BUFFER_BYTES);

    private Relay(Consumer<RowCursor> send) {
        this.send = send;
    }

    /** Returns or throws only when the other thread is done. */
    static void run(Consumer<RowSink> read, Consumer<RowCursor> send) {
        Relay relay = new Relay(send);
        try {
            read.accept(relay);
        } finally {
            relay.sender.join();
        }
        relay.drain(relay.filling);
    }

    @Override
    public RowBuffer buffer() {
        if (filling.isFull()) {
            sender.join();
            RowBuffer full = filling;
            if (full.isOversized()) {
                // A huge row is written before the next is read, so that only one is in memory.
                drain(full);
            } else {
                filling = sending;
                sending = full;
                sender.start(() -> drain(full));
            }
        }
        return filling;
    }

    private void drain(RowBuffer rows) {
        for (RowCursor row = rows.cursor(); row.next(); ) {
            send.accept(row);
        }
        rows.clear();
    }
}
