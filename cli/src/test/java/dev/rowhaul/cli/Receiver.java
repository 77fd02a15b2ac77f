package dev.rowhaul.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.rowhaul.testing.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The other end of a webhook, on loopback. */
final class Receiver implements AutoCloseable {
    static final String KEY = "hook-key-5f0c2a9e71";

    final List<JsonNode> accepted = new CopyOnWriteArrayList<>();
    volatile boolean refusing;

    private final HttpServer server;

    Receiver() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/" + KEY, exchange -> {
            try (exchange) {
                JsonNode message = new ObjectMapper().readTree(exchange.getRequestBody());
                if (refusing) {
                    exchange.sendResponseHeaders(500, -1);
                } else {
                    accepted.add(message);
                    exchange.sendResponseHeaders(204, -1);
                }
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + KEY;
    }

    /** Waits for that many messages, and gives each as its event, then its first source and table. */
    List<String> await(int count) {
        Await.until("the webhook has " + count + " messages", () -> accepted.size() >= count);
        return accepted.stream()
                .map(message -> Stream.of("/event", "/tables/0/source", "/tables/0/table")
                        .map(field -> message.at(field).asText())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
