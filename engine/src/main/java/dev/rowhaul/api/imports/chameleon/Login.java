package dev.rowhaul.api.imports.chameleon;

import dev.rowhaul.api.imports.Section;
import dev.rowhaul.api.yaml.Value;
import dev.rowhaul.connect.UrlParts;
import dev.rowhaul.run.Secret;
import org.jspecify.annotations.Nullable;

/**
 * A {@code pg_conn} or {@code db_conn}.
 *
 * @param server the part of a URL between the scheme and the database
 * @param parameters the part after the database
 */
record Login(String server, String parameters, @Nullable Secret password) {
    private static final long USUAL_TIMEOUT = 10;
    private static final long LONGEST_TIMEOUT = 86_400;

    static Login read(Section section) {
        String host = section.require("host").map(Login::host).orElse("");
        String port =
                section.get("port").map(one -> ":" + one.number(1, 65_535)).orElse("");
        long timeout = section.get("connect_timeout")
                .map(seconds -> seconds.number(0, LONGEST_TIMEOUT))
                .orElse(USUAL_TIMEOUT);
        section.inert("text is read in each column's own character set.", "charset");
        return new Login(
                UrlParts.encode(section.text("user")) + "@" + host + port,
                timeout == USUAL_TIMEOUT ? "" : "?connect_timeout=" + timeout,
                section.get("password")
                        .map(Value::secret)
                        .filter(text -> !text.isEmpty())
                        .map(Secret::new)
                        .orElse(null));
    }

    String url(String scheme, String database) {
        return scheme + "://" + server + "/" + UrlParts.encode(database) + parameters;
    }

    private static String host(Value value) {
        String host = value.text().strip();
        if (host.matches("[\\p{L}\\d_.-]+")) {
            return host;
        } else if (host.matches("[\\p{XDigit}.]*(:[\\p{XDigit}.]*){2,}")) {
            return "[" + host + "]";
        }
        throw value.invalid("must be one host name or address. rowhaul connects by TCP, not through a socket file.");
    }
}
