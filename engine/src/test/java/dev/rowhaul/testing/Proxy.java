package dev.rowhaul.testing;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** A loopback relay that cuts or stalls the way to a server. Byte limits count both directions, from the call on. */
public final class Proxy implements AutoCloseable {
    private static final long NEVER = Long.MAX_VALUE;

    private final URI server;
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();
    private final AtomicLong bytesFromServer = new AtomicLong();
    private long relayed;
    private long cutAt = NEVER;
    private long stallAt = NEVER;
    private long silenceAt = NEVER;
    private long packets;
    private long stallAtPacket = NEVER;
    private boolean away;
    private boolean leavesAtCut;
    private int turnedAway;

    private Proxy(URI server) throws IOException {
        this.server = server;
        this.listener = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
    }

    public static Proxy to(String url) {
        try {
            Proxy proxy = new Proxy(URI.create(url));
            inBackground(proxy::accept);
            return proxy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same URL, through this proxy. */
    public String url() {
        String login = server.getRawUserInfo() == null ? "" : server.getRawUserInfo() + "@";
        return server.toString().replace(server.getRawAuthority(), login + "127.0.0.1:" + listener.getLocalPort());
    }

    /** Closes every open connection. New ones are still accepted. */
    public synchronized void cut() {
        sockets.forEach(this::drop);
        notifyAll();
    }

    /** Cuts once. */
    public synchronized void cutAfter(long bytes) {
        cutAt = relayed + bytes;
    }

    /** Relays nothing until {@link #resume()}, but keeps connections open. */
    public void stall() {
        stallAfter(0);
    }

    public synchronized void stallAfter(long bytes) {
        stallAt = relayed + bytes;
        notifyAll();
    }

    /** Stalls ahead of a packet, which is one read in either direction: a short request or reply, or part of a long one. */
    public synchronized void stallAfterPackets(long count) {
        stallAtPacket = packets + count;
    }

    public synchronized long packets() {
        return packets;
    }

    /** Leaves the connections of that moment half open for good: neither bytes nor a close pass. New ones work. */
    public synchronized void silenceAfter(long bytes) {
        silenceAt = relayed + bytes;
        silenceIfDue();
    }

    /** Cuts every connection, and each new one until {@link #resume()}. */
    public synchronized void goAway() {
        away = true;
        cut();
    }

    public synchronized void goAwayAfter(long bytes) {
        cutAfter(bytes);
        leavesAtCut = true;
    }

    public synchronized int turnedAway() {
        return turnedAway;
    }

    public synchronized boolean isStalled() {
        return relayed >= stallAt;
    }

    public synchronized void resume() {
        stallAt = NEVER;
        stallAtPacket = NEVER;
        away = false;
        notifyAll();
    }

    public long bytesFromServer() {
        return bytesFromServer.get();
    }

    @Override
    public void close() {
        closeQuietly(listener);
        cut();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                link(listener.accept());
            } catch (IOException e) {
                // Either the proxy was closed, or the server refused and the client has been dropped.
            }
        }
    }

    private synchronized void link(Socket client) throws IOException {
        if (away) {
            turnedAway++;
            client.close();
            return;
        }
        sockets.add(client);
        try {
            Socket upstream = new Socket(server.getHost(), server.getPort());
            sockets.add(upstream);
            client.setTcpNoDelay(true);
            upstream.setTcpNoDelay(true);
            inBackground(() -> relay(client, upstream, new AtomicLong()));
            inBackground(() -> relay(upstream, client, bytesFromServer));
        } catch (IOException e) {
            drop(client);
            throw e;
        }
    }

    private void relay(Socket from, Socket to, AtomicLong counter) {
        byte[] buffer = new byte[1 << 16];
        try {
            for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
                countPacket();
                for (int offset = 0; offset < length; ) {
                    int admitted = admit(to, length - offset);
                    counter.addAndGet(admitted);
                    to.getOutputStream().write(buffer, offset, admitted);
                    offset += admitted;
                }
            }
        } catch (IOException | InterruptedException e) {
            // One side is gone, and the other follows.
        } finally {
            if (!silenced.contains(from)) {
                drop(from);
                drop(to);
            }
        }
    }

    private synchronized void countPacket() {
        if (packets++ == stallAtPacket) {
            stall();
        }
    }

    /** Waits out a stall, then says how many bytes may pass before the next limit. */
    private synchronized int admit(Socket to, int wanted) throws IOException, InterruptedException {
        silenceIfDue();
        while ((isStalled() || silenced.contains(to)) && !to.isClosed()) {
            wait();
        }
        if (relayed >= cutAt) {
            cutAt = NEVER;
            away |= leavesAtCut;
            cut();
        }
        if (to.isClosed()) {
            throw new IOException("cut");
        }
        int admitted = (int) Math.min(wanted, Math.min(cutAt, Math.min(stallAt, silenceAt)) - relayed);
        relayed += admitted;
        return admitted;
    }

    private void silenceIfDue() {
        if (relayed >= silenceAt) {
            silenceAt = NEVER;
            silenced.addAll(sockets);
        }
    }

    private void drop(Socket socket) {
        sockets.remove(socket);
        closeQuietly(socket);
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            // It is closed either way.
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "proxy");
        thread.setDaemon(true);
        thread.start();
    }
}
