package dev.rowhaul.source.mysql.binlog;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** The events inside a transaction that MySQL compressed, inflated straight from the connection. */
final class Payload {
    private static final int END_OF_FIELDS = 0;
    private static final int COMPRESSION = 2;
    private static final int ZSTD = 0;
    private static final int NONE = 255;

    private final LogEvent inner = new LogEvent();

    /** @param outer has been read up to its body */
    void read(LogEvent outer, InputStream log, boolean checksummed, Consumer<LogEvent> each) {
        CRC32 checksum = outer.summed();
        try (InputStream body = BoundedInputStream.builder()
                        .setInputStream(new CheckedInputStream(log, checksum))
                        .setMaxCount(outer.size() - LogEvent.HEADER - (checksummed ? LogEvent.CHECKSUM : 0))
                        .setPropagateClose(false)
                        .get();
                InputStream events = inflated(body)) {
            while (inner.read(events, false)) {
                each.accept(inner);
            }
            if (checksummed) {
                LogEvent.require(checksum, Bytes.little(log.readNBytes(LogEvent.CHECKSUM), 0, LogEvent.CHECKSUM));
            }
        } catch (IOException e) {
            throw new Malformed(String.valueOf(e.getMessage()));
        }
    }

    /** Fields of a type, a length and a value come first. */
    private static InputStream inflated(InputStream body) throws IOException {
        long compression = NONE;
        for (int field = body.read(); field > END_OF_FIELDS; field = body.read()) {
            byte[] value = body.readNBytes(Math.max(0, body.read()));
            if (field == COMPRESSION) {
                compression = new Bytes(value, 0, value.length).packed();
            }
        }
        if (compression != ZSTD && compression != NONE) {
            throw new Malformed("it is compressed by the unknown method " + compression);
        }
        return compression == NONE ? body : new BufferedInputStream(new ZstdInputStreamNoFinalizer(body));
    }
}
