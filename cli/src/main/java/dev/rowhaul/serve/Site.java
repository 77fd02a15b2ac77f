package dev.rowhaul.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.rowhaul.api.ServeConfig;
import dev.rowhaul.run.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** The read-only HTTP side: the pages, {@code /metrics} and {@code /healthz}. */
final class Site implements AutoCloseable {
    private record Reply(int status, String type, String body) {
        static Reply text(int status, String text) {
            return new Reply(status, "text/plain; charset=utf-8", text + "\n");
        }

        static Reply page(int status, Html page) {
            return new Reply(status, "text/html; charset=utf-8", page.markup());
        }

        static Reply file(String name, String type) throws IOException {
            try (InputStream in = Objects.requireNonNull(Site.class.getResourceAsStream(name))) {
                return new Reply(200, type, new String(in.readAllBytes(), UTF_8));
            }
        }
    }

    private static final int THREADS = 16;
    private static final String POLICY = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self';"
            + " img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    private final Access access;
    private final ZoneId zone;
    private final State state;
    private final BooleanSupplier healthy;
    private final ServiceLog log;

    /** Takes the port, and answers once it is started. */
    Site(ServeConfig config, State state, BooleanSupplier healthy, ServiceLog log) {
        this.server = bind(config);
        this.access = new Access(config.token());
        this.zone = config.zone();
        this.state = state;
        this.healthy = healthy;
        this.log = log;
    }

    void start() {
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
        InetAddress address = server.getAddress().getAddress();
        String host = address.isAnyLocalAddress() ? "localhost" : address.getHostAddress();
        host = host.contains(":") ? "[" + (address.isLoopbackAddress() ? "::1" : host) + "]" : host;
        log.listening("http://" + host + ":" + server.getAddress().getPort() + "/");
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private static HttpServer bind(ServeConfig config) {
        // The server has no other way to be told: to send at once, and to drop clients that hold a thread by being
        // slow.
        Map.of("nodelay", "true", "maxReqTime", "10", "maxRspTime", "60")
                .forEach((name, value) -> System.getProperties().putIfAbsent("sun.net.httpserver." + name, value));
        try {
            InetAddress address = InetAddress.getByName(config.host());
            if (!address.isLoopbackAddress() && config.token() == null) {
                throw Failure.config("the page shows table names and errors, so off loopback it needs a token."
                        + " Set `token` under `serve`, or the variable ROWHAUL_TOKEN.");
            }
            return HttpServer.create(new InetSocketAddress(address, config.port()), 0);
        } catch (IOException e) {
            throw Failure.config("cannot listen on " + config.host() + ", port " + config.port() + " (" + e.getMessage()
                    + "). Choose another with --host or --port.");
        }
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Reply reply;
            try {
                reply = answer(exchange);
            } catch (RuntimeException e) {
                Failure failure = Failure.from(e);
                log.error("status page", failure);
                reply = Reply.text(500, failure.getMessage());
            }
            Headers headers = exchange.getResponseHeaders();
            headers.set("Content-Type", reply.type());
            headers.set("Content-Security-Policy", POLICY);
            headers.set("X-Content-Type-Options", "nosniff");
            headers.set("Referrer-Policy", "no-referrer");
            headers.set("Cache-Control", "no-store");
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(reply.status(), -1);
            } else {
                byte[] body = reply.body().getBytes(UTF_8);
                exchange.sendResponseHeaders(reply.status(), body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Reply answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        if (!List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
            exchange.getResponseHeaders().set("Allow", "GET, HEAD");
            return Reply.text(405, "This site is read-only.");
        } else if (path.equals("/healthz")) {
            // Open to all, since probes cannot always send a token, and it tells them nothing else.
            return healthy.getAsBoolean() ? Reply.text(200, "ok") : Reply.text(503, "unhealthy");
        } else if (access.admits(exchange)) {
            return route(path, parameters(exchange.getRequestURI()));
        } else if (access.token() == null) {
            return Reply.text(
                    403, "Without a token this site answers only as localhost. Use that name, or set a token.");
        }
        exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"rowhaul\"");
        return Reply.text(401, "Give the token as the password, with any user name, or as a bearer token.");
    }

    private Reply route(String path, UnaryOperator<String> parameter) throws IOException {
        return switch (path) {
            case "/" -> overview(state.snapshot(), parameter);
            case "/table" -> table(state.snapshot(), parameter);
            case "/metrics" -> new Reply(200, Metrics.TYPE, Metrics.of(state.snapshot()));
            case "/page.css" -> Reply.file("page.css", "text/css");
            case "/page.js" -> Reply.file("page.js", "text/javascript");
            case "/icon.svg" -> Reply.file("icon.svg", "image/svg+xml");
            default -> Reply.text(404, "There is no such page.");
        };
    }

    private Reply overview(State.Snapshot snapshot, UnaryOperator<String> parameter) {
        OverviewPage page = new OverviewPage(snapshot, zone, parameter.apply("q"), parameter.apply("show"));
        return Reply.page(snapshot.fault().isEmpty() ? 200 : 503, page.html());
    }

    private Reply table(State.Snapshot snapshot, UnaryOperator<String> parameter) {
        if (snapshot.fault().isPresent()) {
            return overview(snapshot, parameter);
        }
        return snapshot.tables().stream()
                .filter(one -> one.status().source().equals(parameter.apply("source"))
                        && one.status().table().equals(parameter.apply("name")))
                .findFirst()
                .map(one -> Reply.page(200, new TablePage(snapshot, zone, one, state.past(one.status())).html()))
                .orElseGet(() -> Reply.text(404, "There is no such table."));
    }

    /** The server has already refused a malformed escape. A parameter that is absent is empty. */
    private static UnaryOperator<String> parameters(URI uri) {
        Map<String, String> given = new HashMap<>();
        for (String pair : Objects.requireNonNullElse(uri.getRawQuery(), "").split("&")) {
            String[] parts = pair.split("=", 2);
            given.put(parts[0], parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "");
        }
        return name -> given.getOrDefault(name, "");
    }
}
