package dev.rowhaul.source.mysql.binlog;

import com.github.shyiko.mysql.binlog.network.protocol.command.Command;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogCommand;
import dev.rowhaul.connect.Session;
import dev.rowhaul.source.log.Position;

/** @param server the UUID of the server, since its files mean nothing on another */
record FilePlace(String server, String file, long offset) implements Place {
    static final String PREFIX = "file ";
    static final long FIRST_EVENT = 4;

    private static final long LOW_32_BITS = 0xFFFF_FFFFL;
    private static final String ON = " on ";

    static FilePlace parse(String text) {
        int on = text.lastIndexOf(ON);
        int colon = text.lastIndexOf(':', on);
        return new FilePlace(
                text.substring(on + ON.length()),
                text.substring(0, colon),
                Long.parseLong(text.substring(colon + 1, on)));
    }

    static boolean isNumbered(String file) {
        return file.matches("(?s).*\\.\\d{1,18}");
    }

    /** An event's header has only 32 bits for where it ends, and one transaction can take a file past that. */
    static long unwrap(long previous, long end) {
        return previous + ((end - previous) & LOW_32_BITS);
    }

    /** The nearest place at or before this one that the server can be asked for. */
    FilePlace reachable() {
        return offset > LOW_32_BITS ? new FilePlace(server, file, FIRST_EVENT) : this;
    }

    @Override
    public boolean covers(Position position) {
        return Place.of(position) instanceof FilePlace other
                && server.equals(other.server)
                && (file.equals(other.file) ? offset >= other.offset : number() > other.number());
    }

    @Override
    public String text() {
        return PREFIX + file + ":" + offset + ON + server;
    }

    @Override
    public Command dump(Session session, long replicaId) {
        return new DumpBinaryLogCommand(replicaId, file, reachable().offset);
    }

    private long number() {
        return Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
    }
}
