package dev.rowhaul.api;

import dev.rowhaul.api.yaml.Fields;
import dev.rowhaul.api.yaml.Value;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What only {@code serve} reads of a file, so that other commands need none of its variables.
 *
 * @param schedules by source; one without a schedule is only shown
 * @param maxRuns how many sources may be syncing at once
 * @param buildEvery how often to build the models of tables that change outside a scheduled run
 */
public record ServeConfig(
        Map<String, Schedule> schedules,
        ZoneId zone,
        String host,
        int port,
        @Nullable Secret token,
        @Nullable Secret webhook,
        int maxRuns,
        Duration buildEvery) {
    public static final int MOST_PORT = 65_535;
    public static final ServeConfig DEFAULTS =
            new ServeConfig(Map.of(), ZoneId.of("UTC"), "127.0.0.1", 7680, null, null, 4, Duration.ofMinutes(1));

    private static final int MOST_RUNS = 1024;
    private static final List<String> KEYS =
            List.of("timezone", "host", "port", "token", "webhook", "max_runs", "build_every");

    /** @param top a file that {@link ConfigFile} has found valid */
    static ServeConfig read(Fields top) {
        Optional<Fields> section = top.get("serve").map(value -> value.fields(KEYS));
        Function<String, Optional<Value>> get = key -> section.flatMap(fields -> fields.get(key));
        ZoneId zone = get.apply("timezone").map(ServeConfig::zone).orElse(DEFAULTS.zone);
        Map<String, Schedule> schedules = new LinkedHashMap<>();
        top.require("sources").entries().forEach((name, source) -> {
            Value schedule = source.isMap() ? source.entries().get("schedule") : null;
            if (schedule != null) {
                String text = schedule.text();
                schedules.put(name, ConfigFile.atLineOf(schedule, () -> Schedule.parse(text, zone)));
            }
        });
        return new ServeConfig(
                schedules,
                zone,
                get.apply("host").map(Value::text).orElse(DEFAULTS.host),
                get.apply("port").map(port -> (int) port.number(0, MOST_PORT)).orElse(DEFAULTS.port),
                get.apply("token")
                        .map(value -> secret(value, ServeConfig::token))
                        .orElse(null),
                get.apply("webhook")
                        .map(value -> secret(value, ServeConfig::webhook))
                        .orElse(null),
                get.apply("max_runs")
                        .map(most -> (int) most.number(1, MOST_RUNS))
                        .orElse(DEFAULTS.maxRuns),
                get.apply("build_every").map(ServeConfig::period).orElse(DEFAULTS.buildEvery));
    }

    public static Secret token(String text) {
        if (!text.matches("[!-~]{16,}")) {
            throw Failure.config("the token must be at least 16 ASCII characters, without spaces."
                    + " `openssl rand -hex 16` makes one.");
        }
        return new Secret(text);
    }

    /** The whole URL is the secret, as services put their key in its path. */
    public static Secret webhook(String text) {
        try {
            URI url = HttpRequest.newBuilder(URI.create(text)).build().uri();
            if (url.getPort() <= MOST_PORT) {
                return new Secret(text);
            }
        } catch (IllegalArgumentException e) {
            // Its message would quote the URL.
        }
        throw Failure.config(
                "the webhook must be an http:// or https:// URL, with any space or brace percent-encoded.");
    }

    private static Secret secret(Value value, Function<String, Secret> check) {
        String text = value.secret().strip();
        return ConfigFile.atLineOf(value, () -> check.apply(text));
    }

    private static Duration period(Value value) {
        if (value.duration().isZero()) {
            throw value.invalid("must be at least 1s.");
        }
        return value.duration();
    }

    private static ZoneId zone(Value value) {
        try {
            return ZoneId.of(value.text().strip());
        } catch (DateTimeException e) {
            throw value.invalid("is not a time zone. Give a name such as Europe/Prague or UTC.");
        }
    }
}
