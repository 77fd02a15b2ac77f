package dev.rowhaul.api.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** Other tools give in parts what rowhaul takes as a URL. */
public final class Urls {
    private Urls() {}

    public static String encode(String part) {
        return URLEncoder.encode(part, UTF_8).replace("+", "%20");
    }
}
