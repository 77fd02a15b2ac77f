package dev.rowhaul.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;

/** Spells the parts of a database URL. */
public final class UrlParts {
    private UrlParts() {}

    /** A user, a database or a parameter's value. */
    public static String encode(String part) {
        return URLEncoder.encode(part, UTF_8).replace("+", "%20");
    }

    /** Text that is not percent-encoded UTF-8 throughout, such as {@code 100%}, is meant as it stands. */
    public static String decode(String raw) {
        try {
            String decoded = URLDecoder.decode(raw.replace("+", "%2B"), UTF_8);
            return decoded.indexOf('\uFFFD') >= 0 || decoded.indexOf('\0') >= 0 ? raw : decoded;
        } catch (IllegalArgumentException e) {
            return raw;
        }
    }

    /** With an IPv6 address in brackets. */
    public static String host(String host) {
        return host.contains(":") ? "[" + host + "]" : host;
    }
}
