package dev.rowhaul.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.rowhaul.run.Secret;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Who may read. With a token, whoever has it. Without one the site is on loopback, and answers only requests that name
 * loopback as their host: a hostile page that has pointed its own name at 127.0.0.1 still sends that name.
 */
record Access(@Nullable Secret token) {
    private static final Pattern LOOPBACK = Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d{1,5})?");

    boolean admits(HttpExchange exchange) {
        if (token == null) {
            return LOOPBACK.matcher(header(exchange, "Host")).matches();
        }
        return MessageDigest.isEqual(
                offered(header(exchange, "Authorization")).getBytes(UTF_8),
                token.value().getBytes(UTF_8));
    }

    /** A bearer token from a program, or from a browser the password of any user. */
    private static String offered(String authorization) {
        String[] words = authorization.split(" +", 2);
        if (words.length == 2 && words[0].equalsIgnoreCase("Bearer")) {
            return words[1];
        } else if (words.length == 2 && words[0].equalsIgnoreCase("Basic")) {
            try {
                String login = new String(Base64.getDecoder().decode(words[1]), UTF_8);
                return login.substring(login.indexOf(':') + 1);
            } catch (IllegalArgumentException e) {
                return "";
            }
        }
        return "";
    }

    private static String header(HttpExchange exchange, String name) {
        return Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
    }
}
