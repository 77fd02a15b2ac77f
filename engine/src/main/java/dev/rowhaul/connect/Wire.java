package dev.rowhaul.connect;

import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import jdk.net.ExtendedSocketOptions;

/**
 * A driver's socket that knows how long a read or a write has been waiting on it. A socket time-out will not do: it
 * ends the connection without asking why it is silent, and it does not cover writes.
 */
public final class Wire extends Socket {
    private static final long NOT_WAITING = 0;

    /** A longer write is cut up, so that a slow link still shows progress. */
    private static final int PIECE = 128 << 10;

    private static final int NONE = -1;

    /** The byte that ended {@link #awaitInput}, which the driver has yet to read. */
    private int early = NONE;

    private volatile long readingSince = NOT_WAITING;
    private volatile long writingSince = NOT_WAITING;

    private volatile Socket outermost = this;

    /** Probes an idle peer after a minute rather than two hours, so that a firewall does not forget the connection. */
    Wire() throws IOException {
        if (supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
            setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 60);
            setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, 10);
            setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 6);
        }
    }

    /** In nanoseconds; zero while nobody waits on it. */
    long silence() {
        long writing = writingSince;
        long since = writing == NOT_WAITING ? readingSince : writing;
        return since == NOT_WAITING ? 0 : System.nanoTime() - since;
    }

    public void wrapIn(Socket tls) {
        outermost = tls;
    }

    /** What MariaDB's driver talks through: this, or the TLS socket around it. */
    Socket outermost() {
        return outermost;
    }

    boolean isWriting() {
        return writingSince != NOT_WAITING;
    }

    /** Sleeps until there is something to read, and says whether there is. For the thread that reads. */
    boolean awaitInput(Duration longest) throws IOException {
        if (early != NONE) {
            return true;
        }
        int timeout = getSoTimeout();
        setSoTimeout((int) longest.toMillis());
        try {
            early = super.getInputStream().read();
        } catch (SocketTimeoutException e) {
            return false;
        } finally {
            setSoTimeout(timeout);
        }
        if (early == NONE) {
            throw new EOFException();
        }
        return true;
    }

    /** Fails whoever waits on it, without a goodbye that could wait too. */
    void cut() {
        try {
            close();
        } catch (IOException e) {
            // It is closed either way.
        }
    }

    @Override
    public InputStream getInputStream() throws IOException {
        return new FilterInputStream(super.getInputStream()) {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (early != NONE && length > 0) {
                    bytes[offset] = (byte) early;
                    early = NONE;
                    return 1;
                }
                readingSince = now();
                try {
                    return in.read(bytes, offset, length);
                } finally {
                    readingSince = NOT_WAITING;
                }
            }
        };
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        return new FilterOutputStream(super.getOutputStream()) {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                try {
                    for (int done = 0; done < length; done += PIECE) {
                        writingSince = now();
                        out.write(bytes, offset + done, Math.min(PIECE, length - done));
                    }
                } finally {
                    writingSince = NOT_WAITING;
                }
            }
        };
    }

    /** Odd, so never {@link #NOT_WAITING}. */
    private static long now() {
        return System.nanoTime() | 1;
    }
}
