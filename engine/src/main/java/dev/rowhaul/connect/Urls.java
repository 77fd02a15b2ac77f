package dev.rowhaul.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** Spells the parts of a database URL. */
public final class Urls {
    private Urls() {}

    /** A user, a database or a parameter's value. */
    public static String encode(String part) {
        return URLEncoder.encode(part, UTF_8).replace("+", "%20");
    }

    /** With an IPv6 address in brackets. */
    public static String host(String host) {
        return host.contains(":") ? "[" + host + "]" : host;
    }
}
