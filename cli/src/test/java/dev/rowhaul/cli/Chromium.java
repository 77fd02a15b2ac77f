package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rowhaul.testing.Variables;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A headless Chromium, driven through the few WebDriver commands that the tests need. */
final class Chromium implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String session;

    Chromium() {
        String[] driver = Variables.url("CHROMIUM").split("#", 2);
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));
        if (System.getProperty("user.name").equals("root")) {
            flags.add("--no-sandbox");
        }
        Map<String, Object> options = Map.of("goog:chromeOptions", Map.of("binary", driver[1], "args", flags));
        JsonNode started = send("POST", driver[0] + "/session", Map.of("capabilities", Map.of("alwaysMatch", options)));
        this.session = driver[0] + "/session/" + started.get("sessionId").asText();
    }

    void open(String url) {
        send("POST", session + "/url", Map.of("url", url));
    }

    void click(String selector) {
        send("POST", element(selector) + "/click", Map.of());
    }

    void type(String selector, String text) {
        send("POST", element(selector) + "/value", Map.of("text", text));
    }

    /** The visible text of each element that matches. */
    List<String> texts(String selector) {
        List<String> texts = new ArrayList<>();
        run(
                        "return [...document.querySelectorAll(arguments[0])].map(one => one.innerText ?? one.textContent)",
                        selector)
                .forEach(text -> texts.add(text.asText()));
        return texts;
    }

    JsonNode run(String script, String... arguments) {
        return send("POST", session + "/execute/sync", Map.of("script", script, "args", arguments));
    }

    @Override
    public void close() {
        send("DELETE", session, Map.of());
    }

    private String element(String selector) {
        JsonNode found = send("POST", session + "/element", Map.of("using", "css selector", "value", selector));
        return session + "/element/" + found.elements().next().asText();
    }

    private JsonNode send(String method, String url, Object body) {
        try {
            HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                    .timeout(Duration.ofMinutes(2))
                    .method(method, HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)))
                    .build();
            HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
            assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
            return JSON.readTree(response.body()).get("value");
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
