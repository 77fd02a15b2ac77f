package dev.rowhaul.source.mysql.binlog;

import dev.rowhaul.run.Failure;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Events that may yet be undone: in memory while they are few, and then in a file that has no name. */
final class Spool implements AutoCloseable {
    private static final int IN_MEMORY = 256 << 10;

    private final Map<String, Long> savepoints = new HashMap<>();
    private ByteBuffer tail = ByteBuffer.allocate(4 << 10);
    private @Nullable FileChannel file;
    private long spilled;

    void add(LogEvent event) {
        ByteBuffer bytes = event.withoutChecksum();
        int needed = tail.position() + bytes.remaining();
        if (needed > IN_MEMORY) {
            spill(tail.flip());
            tail.clear();
            spill(bytes);
            return;
        } else if (needed > tail.capacity()) {
            tail = ByteBuffer.allocate(Math.min(IN_MEMORY, 4 * needed)).put(tail.flip());
        }
        tail.put(bytes);
    }

    void savepoint(String name) {
        savepoints.put(name, spilled + tail.position());
    }

    /** Returns false if there is no such savepoint. */
    boolean rollBackTo(String name) {
        Long size = savepoints.get(name);
        if (size != null) {
            spilled = Math.min(spilled, size);
            tail.position((int) (size - spilled));
        }
        return size != null;
    }

    void replay(LogEvent event, Consumer<LogEvent> each) {
        try {
            if (file != null) {
                replay(
                        new BufferedInputStream(
                                Channels.newInputStream(file.truncate(spilled).position(0))),
                        event,
                        each);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        replay(new ByteArrayInputStream(tail.array(), 0, tail.position()), event, each);
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static void replay(InputStream events, LogEvent event, Consumer<LogEvent> each) {
        while (event.read(events, false)) {
            each.accept(event);
        }
    }

    private void spill(ByteBuffer bytes) {
        try {
            if (file == null) {
                file = FileChannel.open(
                        Files.createTempFile("rowhaul", ".events"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            while (bytes.hasRemaining()) {
                spilled += file.write(bytes, spilled);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static Failure failure(IOException cause) {
        return Failure.of(
                Failure.Kind.CONFIG,
                "cannot hold an undecided transaction in " + System.getProperty("java.io.tmpdir") + " (" + cause
                        + "). Free some space there, or set java.io.tmpdir.",
                cause);
    }
}
