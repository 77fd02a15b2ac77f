package dev.rowhaul.source.mysql.binlog;

import dev.rowhaul.connect.ReplicaChannel;
import dev.rowhaul.source.log.Position;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;

/** A server's own events, to be edited into what no test server would send, and played to a transcript. */
final class Recording {
    static final int TYPE = 4;
    static final int SIZE = 9;
    static final int END_IN_FILE = 13;

    /** Without checksums, which would stop every edit at the door. */
    final List<byte[]> events = new ArrayList<>();

    final BinlogTranscript transcript;
    final Position end;
    private final Place start;

    /** From the transcript's position to the end of the log, on a server that nobody else writes to. */
    Recording(BinlogTranscript transcript) {
        this.transcript = transcript;
        this.start = Place.of(transcript.position());
        this.end = transcript.log.current();
        boolean checksummed = false;
        try (ReplicaChannel channel = log().dump(start, log().replicaId())) {
            for (boolean more = true; more; ) {
                byte[] event = new byte[LogEvent.HEADER];
                channel.read(event, 0, event.length);
                event = Arrays.copyOf(event, header(event).getInt(SIZE));
                channel.read(event, LogEvent.HEADER, event.length - LogEvent.HEADER);
                if (event[TYPE] == LogEvent.FORMAT_DESCRIPTION) {
                    checksummed = true;
                } else if (event[TYPE] == LogEvent.HEARTBEAT || event[TYPE] == LogEvent.HEARTBEAT_V2) {
                    more = events.size() < 5;
                } else {
                    events.add(sized(Arrays.copyOf(event, event.length - (checksummed ? LogEvent.CHECKSUM : 0))));
                }
            }
        }
    }

    static ByteBuffer header(byte[] event) {
        return ByteBuffer.wrap(event).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** With its true size in its header. */
    static byte[] sized(byte[] event) {
        return event.length < LogEvent.HEADER
                ? event
                : header(event).putInt(SIZE, event.length).array();
    }

    /** The rows that were inserted or updated. */
    List<String> play(List<byte[]> edited) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        edited.forEach(all::writeBytes);
        InputStream silence = new InputStream() {
            @Override
            public int read() {
                throw new CancellationException();
            }

            @Override
            public int read(byte[] bytes, int offset, int length) {
                return read();
            }
        };
        InputStream in = new SequenceInputStream(new ByteArrayInputStream(all.toByteArray()), silence);
        return transcript.readAll(new BinlogStream(log(), in, start, start));
    }

    /** Where the last play would be resumed. */
    Position reached() {
        return transcript.position();
    }

    Bytes bodyOf(int type) {
        byte[] event =
                events.stream().filter(one -> one[TYPE] == type).findFirst().orElseThrow();
        return new Bytes(event, LogEvent.HEADER, event.length);
    }

    private Binlog log() {
        return (Binlog) transcript.log;
    }
}
