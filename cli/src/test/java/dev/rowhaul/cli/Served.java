package dev.rowhaul.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.testing.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A running {@code rowhaul serve}. */
final class Served implements AutoCloseable {
    record Reply(int status, String text) {}

    private static final Pattern LISTENING = Pattern.compile("the status page is at http://127\\.0\\.0\\.1:(\\d+)/");

    private final Program.Running running;
    private final int port;

    Served(Path folder, String file, String... options) throws IOException {
        Files.writeString(folder.resolve("rowhaul.yaml"), file);
        running = Program.in(folder)
                .with("XDG_STATE_HOME", folder.toString())
                .start(Stream.concat(Stream.of("serve", "--port=0"), Stream.of(options))
                        .toArray(String[]::new));
        Await.until(
                "it listens",
                () -> LISTENING.matcher(log()).find() || !running.process().isAlive());
        Matcher found = LISTENING.matcher(log());
        assertThat(found.find()).as(log()).isTrue();
        port = Integer.parseInt(found.group(1));
    }

    String address() {
        return "127.0.0.1:" + port;
    }

    String log() {
        try {
            return new String(Files.readAllBytes(running.err()), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Reply get(String path) {
        return request("GET " + path, "Host: " + address());
    }

    /** Over a bare socket, since Java's clients will not send another host's name. */
    Reply request(String line, String... headers) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write((line + " HTTP/1.0\r\n" + String.join("\r\n", headers) + "\r\n\r\n").getBytes(UTF_8));
            String reply = new String(socket.getInputStream().readAllBytes(), UTF_8);
            return new Reply(Integer.parseInt(reply.split(" ", 3)[1]), reply);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** NaN if there is no such series. */
    double metric(String series) {
        return get("/metrics")
                .text()
                .lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length() + 1)))
                .findFirst()
                .orElse(Double.NaN);
    }

    void awaitRuns(String source, int count) {
        Await.until(source + " has run " + count + " times", () -> runs(source) >= count);
    }

    double runs(String source) {
        return metric("rowhaul_runs_total{source=\"" + source + "\"}");
    }

    /** Sends SIGTERM. */
    Program.Outcome stop() {
        running.process().destroy();
        return running.await().exited(0);
    }

    /** As {@code kill -9} does. */
    @Override
    public void close() {
        running.close();
    }
}
