package dev.rowhaul.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowhaul.cli.output.JsonObject;
import dev.rowhaul.cli.output.Text;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import dev.rowhaul.run.TableResult;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Posts failures and recoveries as JSON. No message says anything of its URL, and no redirect is followed. */
final class Webhook {
    /** @param source null for the target itself */
    record Item(
            @Nullable String source, String table, @Nullable String error) {
        static Item target(@Nullable String error) {
            return new Item(null, TableResult.WHOLE_SOURCE, error);
        }

        String line() {
            String whole = source == null ? "the target" : source;
            return (table.equals(TableResult.WHOLE_SOURCE) ? whole : table) + (error == null ? "" : ": " + error);
        }
    }

    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int MOST_LINES = 5;

    private final URI url;
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();

    Webhook(Secret url) {
        this.url = URI.create(url.value());
    }

    void failed(List<Item> items) {
        post("failure", items);
    }

    void recovered(List<Item> items) {
        post("recovery", items);
    }

    private void post(String event, List<Item> items) {
        JsonObject body = new JsonObject()
                .put("event", event)
                .put("time", Instant.now().truncatedTo(ChronoUnit.SECONDS))
                .put("text", text(event, items))
                .put(
                        "tables",
                        items.stream()
                                .map(item -> new JsonObject()
                                        .put("source", item.source())
                                        .put("table", item.table())
                                        .put("error", item.error()))
                                .toList());
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .timeout(TIMEOUT)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body.toString()));
        if (url.getUserInfo() != null) {
            request.header(
                    "Authorization",
                    "Basic "
                            + Base64.getEncoder()
                                    .encodeToString(url.getUserInfo().getBytes(UTF_8)));
        }
        int status = send(request.build());
        if (status / 100 != 2) {
            throw undelivered("it answered with the status " + status);
        }
    }

    /** As a stream, so that the call ends with the headers and a body that never does cannot hold it up. */
    private int send(HttpRequest request) {
        try {
            HttpResponse<InputStream> response = client.send(request, HttpResponse.BodyHandlers.ofInputStream());
            response.body().close();
            return response.statusCode();
        } catch (IOException e) {
            throw undelivered(e.getClass().getSimpleName());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    /** For chat services, to which {@code <!channel>} in a table's name would be a command. */
    private static String text(String event, List<Item> items) {
        Stream<String> more =
                items.size() > MOST_LINES ? Stream.of("and " + (items.size() - MOST_LINES) + " more") : Stream.empty();
        return Stream.concat(items.stream().limit(MOST_LINES).map(item -> Text.printable(item.line())), more)
                .collect(Collectors.joining("\n", "rowhaul " + event + "\n", ""))
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }

    private static Failure undelivered(String cause) {
        return Failure.config(
                "a message was not delivered (" + cause + "), and will be sent again. Check the webhook's URL.");
    }
}
